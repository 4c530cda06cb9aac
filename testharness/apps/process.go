//go:build apps

package apps

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// nobody is the user and group that the apps run as when the tests run as root, which Gitea and MariaDB refuse.
const nobody = 65534

// command prepares a program that has dir as its home, and none of the user's settings.
func command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = []string{"HOME=" + dir, "TMPDIR=" + dir, "USER=apps", "PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin"}
	// Pdeathsig ends it even if the tests panic or time out.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// giveToApps lets the programs that command prepares write everywhere in a folder.
func giveToApps(t testing.TB, dir string) {
	t.Helper()
	if os.Geteuid() != 0 {
		return
	}
	rig.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	}))
}

// run runs a program to its end, and fails the test if it fails.
func run(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// startServer starts a program that lives until all tests have ended, and waits until isReady accepts what it has printed.
func startServer(t testing.TB, cmd *exec.Cmd, isReady func(output string) bool) {
	t.Helper()
	log, err := os.Create(filepath.Join(cmd.Dir, filepath.Base(cmd.Path)+".log"))
	rig.Check(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	rig.Check(t, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	afterAllTests(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // its process group, which holds its workers
		<-exited
	})
	defer func() {
		if t.Failed() {
			t.Logf("%s printed:\n%s", cmd, rig.Read(t, log.Name()))
		}
	}()
	testbrowser.Eventually(t, "starting "+cmd.Path, func() bool {
		select {
		case <-exited:
			t.Fatalf("%s exited", cmd.Path)
		default:
		}
		return isReady(rig.Read(t, log.Name()))
	})
}
