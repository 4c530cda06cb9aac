//go:build !windows

package daemon

import (
	"os/exec"
	"syscall"
)

// startDetached starts a command out of reach of the terminal's Ctrl+C and hang-up.
func startDetached(command func() *exec.Cmd) (*exec.Cmd, error) {
	cmd := command()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, cmd.Start()
}
