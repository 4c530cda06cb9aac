package daemon

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps a child out of reach of the console's Ctrl+C and closing.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}
