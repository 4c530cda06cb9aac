// Package rig sets up the built product for a test: a home, the real relay, and real Chromium behind either host.
package rig

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig/testbrowser"
)

// Root returns a path in the repository.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", filepath.Join(parts...))
}

// Dist returns a path in what build.sh has built.
func Dist(t testing.TB, parts ...string) string {
	t.Helper()
	path := Root("dist", filepath.Join(parts...))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("run the tests with ./build.sh test, which builds what they need: %v", err)
	}
	return path
}

// Home is a fresh home folder. Its relay is stopped after the test.
type Home struct {
	home.Home
	// Env is the environment of the product's processes.
	Env []string
}

// NewHome makes a home. A browser that the product launches from it reaches loopback only.
func NewHome(t testing.TB) *Home {
	t.Helper()
	dir := testbrowser.TempDir(t)
	browser, err := chromium.Find()
	if err != nil {
		t.Fatal(err)
	}
	// The only proxy that it may use is a test's own.
	args := slices.DeleteFunc(slices.Clone(testbrowser.Args), func(arg string) bool { return arg == "--no-proxy-server" })
	wrapper := `#!/bin/sh
case "$*" in *--proxy-server=http://127.0.0.1:*) ;; *) set -- --no-proxy-server "$@" ;; esac
exec "$REAL_BROWSER" '` + strings.Join(args, "' '") + `' "$@"
`
	if err := os.WriteFile(filepath.Join(dir, "browser"), []byte(wrapper), 0o700); err != nil {
		t.Fatal(err)
	}
	h := &Home{Home: home.Home(filepath.Join(dir, "home"))}
	h.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "PI_BROWSER_HOME=" + string(h.Home),
		"PI_BROWSER_EXECUTABLE=" + filepath.Join(dir, "browser"), "REAL_BROWSER=" + browser,
	}
	if raceDetector {
		h.failOnRaces(t)
	}
	t.Cleanup(func() { h.Run(t, "daemon", "stop") })
	return h
}

// UnusedPort borrows a home's way to pick a port that outgoing connections will not take.
func UnusedPort(t testing.TB) int {
	t.Helper()
	pairing, err := home.Home(t.TempDir()).Pairing()
	if err != nil {
		t.Fatal(err)
	}
	return pairing.Port
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Command prepares the built binary to run in this home.
func (h *Home) Command(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(testbrowser.Context(t), program(t), args...)
	cmd.Env, cmd.Dir = h.Env, filepath.Dir(string(h.Home))
	return cmd
}

// Run runs the built binary to its end.
func (h *Home) Run(t testing.TB, args ...string) Result {
	t.Helper()
	return Finish(t, h.Command(t, args...))
}

// Finish runs a command to its end.
func Finish(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if _, exited := errors.AsType[*exec.ExitError](cmd.Run()); !exited && cmd.ProcessState == nil {
		t.Errorf("cannot run %v", cmd.Args)
		return Result{Status: -1}
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// JSON runs a command that must succeed, and decodes what it prints with --json.
func JSON[T any](t testing.TB, h *Home, args ...string) T {
	t.Helper()
	result := h.Run(t, append(args, "--json")...)
	var value T
	if err := wire.ParseJSON([]byte(result.Stdout), &value); err != nil || result.Status != 0 {
		t.Fatalf("pi-browser %v: %+v (%v)", args, result, err)
	}
	return value
}
