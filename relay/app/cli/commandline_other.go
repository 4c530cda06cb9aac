//go:build !windows && !darwin

package cli

import (
	"fmt"
	"os"
	"strings"
)

// commandLineOf returns a process's program and arguments, or "" if it cannot be read.
func commandLineOf(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.ReplaceAll(string(line), "\x00", " ")
}
