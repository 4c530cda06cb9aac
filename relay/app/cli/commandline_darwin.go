package cli

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// commandLineOf returns a process's program and arguments, or "" if it cannot be read.
func commandLineOf(pid int) string {
	// The number of arguments, the program's path, the arguments and the environment.
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return ""
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return strings.Join(words[:min(len(words), int(binary.NativeEndian.Uint32(raw)))], " ")
}
