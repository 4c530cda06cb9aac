package remote

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// machine is the agent's: a user, network and mount namespace, which only ssh leads to. The test itself is on the desk.
type machine struct {
	nextPort net.Listener
	disk     string // a folder that each side has its own of, at the same path
	keys     string // ssh's and sshd's files
	pid      int    // of the process that holds the namespaces
	env      []string

	sshPort int
	// budget is how many more bytes the network carries. The connection that uses it up is cut.
	budget atomic.Int64
}

// An sshd that is not root needs no account and no folder of its own, so the machine's one user is not root.
const boot = `set -e
ip link set lo up
mount -t tmpfs tmpfs "$1"
mount --bind "$2/passwd" /etc/passwd
echo up
exec cat`

func newMachine(t *testing.T) *machine {
	t.Helper()
	m := &machine{disk: testbrowser.TempDir(t), keys: t.TempDir()}
	m.budget.Store(math.MaxInt64)
	variables := []string{"PI_BROWSER_HOME=" + m.path("home"), fmt.Sprint("PI_BROWSER_PORT=", m.freePort(t))}
	m.env = append([]string{"PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin", "HOME=" + m.disk}, variables...)
	m.listen(t)
	m.configure(t, variables)

	holder := exec.Command("unshare", "--map-user=1000", "--map-group=1000", "--keep-caps", "--net", "--mount", "sh", "-c", boot, "boot", m.disk, m.keys)
	holder.Env, holder.Stderr = m.env, t.Output()
	power, inputErr := holder.StdinPipe()
	output, outputErr := holder.StdoutPipe()
	rig.Check(t, inputErr, outputErr, holder.Start())
	t.Cleanup(func() { rig.Check(t, power.Close(), holder.Wait()) })
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatalf("this test needs user namespaces, or root: %v", err)
	}
	m.pid = holder.Process.Pid
	t.Cleanup(func() { m.try(t, "daemon", "stop") })
	return m
}

// freePort returns a port for the relay, and holds the next one for the self-test's pages.
func (m *machine) freePort(t *testing.T) int {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		rig.Check(t, err, listener.Close())
		port := listener.Addr().(*net.TCPAddr).Port
		if m.nextPort, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port+1)); err == nil {
			return port
		}
	}
}

func (m *machine) configure(t *testing.T, variables []string) {
	for _, name := range []string{"host", "user"} {
		rig.Check(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(m.keys, name)).Run())
	}
	for name, content := range map[string]string{
		"passwd":      "agent:x:1000:1000::" + m.disk + ":/bin/sh",
		"known_hosts": "HOST " + rig.Read(t, m.keys, "host.pub"),
		"sshd_config": fmt.Sprintf("HostKey %[1]s/host\nAuthorizedKeysFile %[1]s/user.pub\nAuthenticationMethods publickey\n"+
			"StrictModes no\nLogLevel FATAL\nSetEnv %[2]s", m.keys, strings.Join(variables, " ")),
		"ssh_config": fmt.Sprintf("HostName 127.0.0.1\nPort %[2]d\nHostKeyAlias HOST\nUser agent\nBatchMode yes\nIdentityAgent none\n"+
			"IdentityFile %[1]s/user\nUserKnownHostsFile %[1]s/known_hosts\nKexAlgorithms curve25519-sha256", m.keys, m.sshPort),
	} {
		rig.Check(t, os.WriteFile(filepath.Join(m.keys, name), []byte(content+"\n"), 0o600))
	}
}

// listen is the network between the two. Like inetd, it hands each connection to an sshd on the machine.
func (m *machine) listen(t *testing.T) {
	sshd := os.Getenv("PI_BROWSER_TEST_SSHD")
	if sshd == "" {
		t.Fatal("run this test with ./build.sh test ./testharness/clients/remote, which gets an sshd")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	m.sshPort = listener.Addr().(*net.TCPAddr).Port
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			server := m.command(t, sshd, "-i", "-e", "-f", filepath.Join(m.keys, "sshd_config"))
			server.Env = []string{"LD_LIBRARY_PATH=" + os.Getenv("PI_BROWSER_TEST_SSHD_LIBRARIES")}
			go m.carry(conn, server)
		}
	}()
}

func (m *machine) carry(conn net.Conn, server *exec.Cmd) {
	defer conn.Close()
	server.Stdin, server.Stdout, server.Stderr = io.TeeReader(conn, meter{m, conn}), io.MultiWriter(meter{m, conn}, conn), os.Stderr
	server.WaitDelay = 1 // it has ended, however long the peer keeps its end open
	_ = server.Run()     // ssh reports what went wrong
}

// meter takes what is written to it from the budget.
type meter struct {
	*machine
	conn net.Conn
}

func (m meter) Write(data []byte) (int, error) {
	if m.budget.Add(-int64(len(data))) < 0 {
		_ = m.conn.Close()
		return 0, net.ErrClosed
	}
	return len(data), nil
}

// ssh prepares the desk's ssh, to which the machine is HOST.
func (m *machine) ssh(t *testing.T, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), "ssh", append([]string{"-F", filepath.Join(m.keys, "ssh_config")}, args...)...)
}

// command prepares a program to run on the machine, in its disk. It outlives any ssh, as under tmux.
func (m *machine) command(t *testing.T, args ...string) *exec.Cmd {
	enter := []string{"--target", fmt.Sprint(m.pid), "--user", "--net", "--mount", "--preserve-credentials", "env", "-C", m.disk}
	cmd := exec.CommandContext(testbrowser.Context(t), "nsenter", append(enter, args...)...)
	cmd.Env = slices.Clone(m.env)
	return cmd
}

// try runs pi-browser on the machine.
func (m *machine) try(t *testing.T, args ...string) rig.Result {
	t.Helper()
	result := rig.Finish(t, m.command(t, append([]string{rig.Dist(t, "pi-browser")}, args...)...))
	t.Logf("%.200q\n%.1000s%.1000s", args, result.Stdout, result.Stderr)
	return result
}

// do is try for a command that must succeed.
func (m *machine) do(t *testing.T, args ...string) string {
	t.Helper()
	result := m.try(t, args...)
	if result.Status != 0 {
		t.Fatalf("%s failed", args[0])
	}
	return result.Stdout
}

// fails is try for a command that must fail with each of the texts.
func (m *machine) fails(t *testing.T, args []string, texts ...string) {
	t.Helper()
	result := m.try(t, args...)
	if result.Status != 1 {
		t.Fatalf("%s should have failed", args[0])
	}
	rig.Has(t, result.Stdout+result.Stderr, texts...)
}

func (m *machine) path(name string) string { return filepath.Join(m.disk, name) }

// peek returns the path by which the test, and not the product, reaches what the machine has at a path.
func (m *machine) peek(path string) string {
	if !filepath.IsAbs(path) {
		path = m.path(path)
	}
	return fmt.Sprintf("/proc/%d/root%s", m.pid, path)
}

func (m *machine) write(t *testing.T, name, content string) {
	t.Helper()
	rig.Check(t, os.WriteFile(m.peek(name), []byte(content), 0o600))
}

// has checks a file on the machine.
func (m *machine) has(t *testing.T, name, content string) {
	t.Helper()
	if got := rig.Read(t, m.peek(name)); got != content {
		t.Fatalf("%s has %d bytes, %.40q; want %d, %.40q", name, len(got), got, len(content), content)
	}
}

// listeners returns the addresses that listen on the machine.
func (m *machine) listeners(t *testing.T) (addresses []string) {
	for line := range strings.Lines(rig.Finish(t, m.command(t, "ss", "--listening", "--tcp", "--udp", "--numeric", "--no-header")).Stdout) {
		addresses = append(addresses, strings.Fields(line)[4])
	}
	return addresses
}
