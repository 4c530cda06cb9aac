package cli

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// commandLineOf returns a process's program and arguments, or "" if it cannot be read.
func commandLineOf(pid int) string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return ""
	}
	defer windows.CloseHandle(process)
	var line struct {
		windows.NTUnicodeString
		_ [1 << 15]uint16 // room for the longest
	}
	if windows.NtQueryInformationProcess(process, windows.ProcessCommandLineInformation, unsafe.Pointer(&line), uint32(unsafe.Sizeof(line)), nil) != nil {
		return ""
	}
	return windows.UTF16ToString(unsafe.Slice(line.Buffer, line.Length/2))
}
