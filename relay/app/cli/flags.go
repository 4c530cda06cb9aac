package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"pi-browser/core/policy"
	"pi-browser/core/wire"
	"pi-browser/relay/host/launched"
)

// globalFlags may stand anywhere. A usage begins with the name of the flag's value, in backticks.
// What they ask of a call is done in caller.go, which commands, scripts and MCP all go through.
func globalFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "json", Usage: "Print the whole reply as JSON"},
		&cli.StringFlag{Name: "session", Usage: "`ID` The session; by default one for each agent or terminal"},
		&cli.StringFlag{Name: "browser", Usage: "`NAME` A browser's id, profile label or family"},
		&cli.StringFlag{Name: "tab", Usage: "`TAB` Work in this tab: a handle such as t2, a tab id or a targetId"},
		&cli.BoolFlag{Name: "force", Usage: "Take a tab that is not the session's, if the user asked for that"},
		&cli.BoolFlag{Name: "launch", Usage: "Give the session a browser of its own, with no extension"},
		&cli.BoolFlag{Name: "headed", Usage: "With --launch, show that browser's window"},
		&cli.StringFlag{Name: "proxy", Usage: "`URL` With --launch, reach sites through this proxy"},
		&cli.BoolFlag{Name: "ignore-https-errors", Usage: "With --launch, trust any certificate"},
		&cli.StringFlag{Name: "cdp", Usage: "`URL` Work in a running browser: its debugging port, or an http or ws address"},
		&cli.StringFlag{Name: "state", Usage: "`FILE` Load this saved login first, once in a session"},
		&cli.StringFlag{Name: "session-name", Usage: "`NAME` With --launch, restore and save the browser's login under this name"},
		&cli.StringFlag{Name: "action-policy", Usage: "`FILE` Follow these rules until the session ends"},
		&cli.BoolFlag{Name: "confirm-interactive", Usage: "Ask at the terminal when a call needs approval"},
	}
}

func checkGlobalFlags(c *cli.Context) error {
	for _, name := range []string{"session", "browser", "tab", "cdp", "state", "session-name", "proxy"} {
		if c.IsSet(name) && c.String(name) == "" { // most likely a shell variable that is not set
			return usagef("--%s must not be empty", name)
		}
	}
	for name, given := range map[string]bool{"headed": c.Bool("headed"), "proxy": c.IsSet("proxy"), "ignore-https-errors": c.Bool("ignore-https-errors")} {
		if given && !c.Bool("launch") && !c.Command.Hidden {
			return usagef("--%s goes with --launch", name)
		}
	}
	if _, err := launched.ParseProxy(c.String("proxy")); err != nil && c.IsSet("proxy") {
		return usagef("--proxy %v", err)
	}
	switch {
	case c.Bool("launch") && c.String("browser") != "":
		return usagef("give either --launch or --browser")
	case c.IsSet("cdp") && (c.Bool("launch") || c.String("browser") != ""):
		return usagef("--cdp goes with neither --launch nor --browser")
	}
	_, err := cdpAddress(c)
	return err
}

// readPolicy returns the bytes of the file that the flag or the variable names. A bad one starts nothing.
func readPolicy(c *cli.Context) ([]byte, error) {
	path := os.Getenv("PI_BROWSER_ACTION_POLICY")
	if c.IsSet("action-policy") {
		path = c.String("action-policy")
	} else if path == "" {
		return nil, nil
	}
	if path == "" || path == standardInput {
		return nil, usagef("--action-policy needs a file")
	}
	data, err := readAtMost(path, wire.MaxPolicy+1)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, usagef("cannot read the action policy %s: %v", path, failed.Err)
	}
	if err == nil {
		_, err = policy.ParseFile(data)
	}
	if err != nil {
		return nil, usagef("%s: %v", path, err)
	}
	return data, nil
}
