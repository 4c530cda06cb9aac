//go:build !windows

package chromium

import (
	"os"
	"os/exec"
)

// passPipes hands the pipes over as descriptors 3 and 4, where the browser expects them.
func passPipes(cmd *exec.Cmd, commands, answers *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, answers}
	return nil
}
