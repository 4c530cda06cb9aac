//go:build !windows

package daemon

import "syscall"

// detached keeps a child out of reach of the terminal's Ctrl+C and hang-up.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
