package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestARefThatPowerShellDropsIsFound(t *testing.T) {
	for shell, want := range map[string]string{
		`pwsh -c pi-browser type @e37 "secret"`: "@e37",
		`"C:\Program Files\PowerShell\7\pwsh.exe" -Command "& 'C:\my tools\pi-browser.exe' --session a type @e37 \"secret\""`:       "@e37",
		`C:\Windows\System32\WindowsPowerShell\v1.0\PowerShell.exe -Command "pi-browser open a; pi-browser type --json @e2 secret"`: "@e2",
		`/usr/bin/pwsh -c pi-browser type --tab t1 @e2 secret`:                                                                      "@e2",
		`pwsh -c pi-browser type e37 secret`:                                 "",
		`pwsh -c pi-browser type '@e37' other; pi-browser type secret`:       "",
		`pwsh -c pi-browser batch "type @e37 other"; pi-browser type secret`: "",
		`pwsh -c pi-browser type 'write to @e37'`:                            "",
		`pwsh -c pi-browser type secret; type @e37`:                          "",
		`bash -c pi-browser type @e37 other; pi-browser type secret; pwsh`:   "",
		`bash -c /opt/pwsh -v; pi-browser type @e37 other`:                   "",
	} {
		if got := droppedRef(shell, "type", []string{"secret"}); got != want {
			t.Errorf("%s: got %q, want %q", shell, got, want)
		}
	}
}

func TestAProcesssCommandLineIsRead(t *testing.T) {
	if line := commandLineOf(os.Getpid()); !strings.Contains(line, os.Args[0]) || !strings.Contains(line, os.Args[len(os.Args)-1]) {
		t.Fatalf("got %q for %q", line, os.Args)
	}
}

func TestHelpTeachesOnlyRefsThatEveryShellPassesOn(t *testing.T) {
	root := rootCommand()
	taught := skill + help(split(root, nil))
	eachCommand(root, func(c *cli.Command) { taught += c.Description + c.UsageText })
	if found := regexp.MustCompile(`.*@e\d.*`).FindAllString(taught, -1); found != nil || !strings.Contains(taught, "click e3") {
		t.Fatalf("refs are taught as in %q", found)
	}
}
