package rig

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Desktop starts an X server with a window manager, and returns its DISPLAY. Headless Chromium hides lost clicks and stolen focus.
func Desktop(t testing.TB) string {
	t.Helper()
	display := ":" + startAndRead(t, exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"))
	manager := exec.Command("openbox", "--startup", "echo ready")
	manager.Env = append(os.Environ(), "DISPLAY="+display, "HOME="+t.TempDir())
	startAndRead(t, manager)
	return display
}

// startAndRead starts a program that lives as long as the test, and returns the first line it prints.
func startAndRead(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatalf("cannot start %s: %v", cmd.Path, err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt) // so that Xvfb removes its lock file
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not come up: %v", cmd.Path, err)
	}
	return strings.TrimSpace(line)
}
