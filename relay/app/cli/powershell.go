package cli

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// PowerShell takes an unquoted @e3 for a variable to spread into arguments, and passes nothing. A command whose target is optional
// would then act on whatever has the focus. The ref can still be seen where agents put their commands: in the shell's own arguments.

var powerShell = regexp.MustCompile(`(?i)^(?:"[^"]*[\\/]|"|\S*[\\/])?(?:pwsh|powershell)(?:-preview)?(?:\.exe)?"?(?:\s|$)`)

// droppedRef returns the first word of a command, if a PowerShell with that command line has dropped it.
func droppedRef(shell, command string, words []string) string {
	if !powerShell.MatchString(shell) {
		return ""
	}
	const sameStatement = `\s(?:[^;|&\n]*?\s)?`
	written := regexp.MustCompile(`pi-browser\S*` + sameStatement + command + `(?:\s+--\S*(?:\s+[^\s;|&"'@-]\S*)?)*\s+(@e\d+)\b`)
	if found := written.FindStringSubmatch(shell); found != nil && !slices.Contains(words, found[1]) {
		return found[1]
	}
	return ""
}

// checkDroppedRef refuses a command that has lost its ref. At a prompt or in a script that cannot be seen, so there `type` needs a target.
func (s shortcut) checkDroppedRef(in invocation) error {
	shell := commandLineOf(os.Getppid())
	if ref := droppedRef(shell, s.name, in.Args().Slice()); ref != "" {
		return usagef("PowerShell drops %s before pi-browser gets it, so nothing was done; write %s", ref, ref[1:])
	}
	if s.name == "type" && in.NArg() == 1 && !in.IsSet("target") && powerShell.MatchString(shell) && !strings.Contains(shell, "pi-browser") {
		return usagef("no target arrived, and PowerShell drops a ref such as @e3, so nothing was typed; write e3, or :focus for what has the focus")
	}
	return nil
}
