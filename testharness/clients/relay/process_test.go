// Package relay tests what every call passes through: the built binary, the relay, its links and the core's hosts.
package relay

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pi-browser/relay/app/daemon"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

// expect checks a command's exit status, and that it printed each of the texts.
func expect(t *testing.T, result rig.Result, status int, texts ...string) rig.Result {
	t.Helper()
	missing := func(text string) bool { return !strings.Contains(result.Stdout+result.Stderr, text) }
	if result.Status != status || slices.ContainsFunc(texts, missing) {
		t.Fatalf("want status %d and %q, got %+v", status, texts, result)
	}
	return result
}

func withEnv(cmd *exec.Cmd, variable string) *exec.Cmd {
	cmd.Env = append(slices.Clone(cmd.Env), variable)
	return cmd
}

func withInput(cmd *exec.Cmd, input string) *exec.Cmd {
	cmd.Stdin = strings.NewReader(input)
	return cmd
}

// processes returns the command lines, by pid, of what the product has started for a home and that has the text in it.
func processes(h *rig.Home, text string) map[int]string {
	found := map[int]string{}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		if dir, _ := os.Readlink(folder + "/cwd"); dir != string(h.Home) {
			continue
		}
		raw, _ := os.ReadFile(folder + "/cmdline")
		if line := strings.ReplaceAll(string(raw), "\x00", " "); strings.Contains(line, text) {
			pid, _ := strconv.Atoi(filepath.Base(folder))
			found[pid] = line
		}
	}
	return found
}

func kill(t *testing.T, pid int) {
	t.Helper()
	process, err := os.FindProcess(pid)
	rig.Check(t, err)
	rig.Check(t, process.Kill())
}

func startRelay(t *testing.T, h *rig.Home) daemon.Info {
	t.Helper()
	return rig.JSON[daemon.Info](t, h, "daemon", "start")
}

func pairingOf(t *testing.T, h *rig.Home) link.Pairing {
	t.Helper()
	rig.Check(t, os.MkdirAll(string(h.Home), 0o700))
	pairing, err := h.Pairing()
	rig.Check(t, err)
	return pairing
}

// squat serves on a relay's port until stop is called.
func squat(t *testing.T, pairing link.Pairing, handler http.Handler) (stop func()) {
	t.Helper()
	listener, err := net.Listen("tcp", pairing.Address())
	rig.Check(t, err)
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener) }()
	stop = func() { _, _ = server.Close(), listener.Close() }
	t.Cleanup(stop)
	return stop
}

// endless returns an expression that never settles, and a channel that is closed once a page has begun on it.
func endless(s *site.Site, path string) (expression string, begun <-chan struct{}) {
	hit := make(chan struct{})
	once := sync.OnceFunc(func() { close(hit) })
	s.HandleFunc(path, func(http.ResponseWriter, *http.Request) { once() })
	return `new Promise(() => { window.runs = (window.runs ?? 0) + 1; fetch("` + path + `") })`, hit
}
