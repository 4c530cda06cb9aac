package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/policy"
	"pi-browser/core/wire"
	"pi-browser/relay/files"
	"pi-browser/relay/host"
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
		&cli.BoolFlag{Name: "trace", Usage: "Log each step of a call, and its requests to the browser, to standard error"},
	}
}

// readGlobalFlags checks them, and returns what they ask of the browser.
func readGlobalFlags(c *cli.Context) (browserChoice, error) {
	if err := checkGlobalFlags(c); err != nil {
		return browserChoice{}, err
	}
	proxy, err := host.ParseProxy(c.String("proxy"))
	if err != nil && c.IsSet("proxy") {
		return browserChoice{}, usagef("--proxy %v", err)
	}
	choice := browserChoice{launch: c.Bool("launch"), state: c.String("state"), addressIsDefault: !c.IsSet("cdp")}
	choice.LaunchOptions = host.LaunchOptions{
		Headed: c.Bool("headed"), Name: c.String("session-name"), Proxy: proxy, IgnoreHTTPSErrors: c.Bool("ignore-https-errors"),
	}
	if c.IsSet("cdp") || choice.launch || c.IsSet("browser") { // a flag for any browser outranks the variable
		choice.address, err = parseAddress("--cdp", c.String("cdp"))
	} else {
		choice.address, err = parseAddress(host.AddressVariable, strings.TrimSpace(os.Getenv(host.AddressVariable)))
	}
	return choice, err
}

func checkGlobalFlags(c *cli.Context) error {
	for _, name := range []string{"session", "browser", "tab", "cdp", "state", "session-name", "proxy"} {
		if c.IsSet(name) && c.String(name) == "" { // most likely a shell variable that is not set
			return usagef("--%s must not be empty", name)
		}
	}
	for _, name := range []string{"headed", "proxy", "ignore-https-errors"} {
		given := c.Bool(name) || name == "proxy" && c.IsSet(name)
		if given && !c.Bool("launch") && !c.Command.Hidden {
			return usagef("--%s goes with --launch", name)
		}
	}
	switch {
	case c.Bool("launch") && c.String("browser") != "":
		return usagef("give either --launch or --browser")
	case c.IsSet("cdp") && (c.Bool("launch") || c.String("browser") != ""):
		return usagef("--cdp goes with neither --launch nor --browser")
	}
	return nil
}

// readPolicy returns the bytes of the file that the flag or the variable names. A bad one starts nothing.
func readPolicy(c *cli.Context) ([]byte, error) {
	path := os.Getenv("PI_BROWSER_ACTION_POLICY")
	if c.IsSet("action-policy") {
		path = c.String("action-policy")
	} else if path == "" || c.Command.Hidden { // a hidden command gets a policy with each call
		return nil, nil
	}
	if path == "" || path == standardInput {
		return nil, usagef("--action-policy needs a file")
	}
	data, err := readAtMost(path, wire.MaxPolicy+1)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, usagef("cannot read the action policy %s: %v", path, failed.Err)
	}
	if err != nil {
		return nil, usagef("%s: %v", path, err)
	}
	if _, err := policy.ParseFile(data); err != nil {
		return nil, usagef("%s: %v", path, err)
	}
	return data, nil
}

const standardInput = "-"

// interruptible returns what read does, or gives up when ctx ends, which a read from a terminal or a pipe does not notice.
func interruptible(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		return data, err
	}
}

// readText reads a file or standard input.
func readText(ctx context.Context, path string, limit int) (string, error) {
	data, err := interruptible(ctx, func() ([]byte, error) { return readAtMost(path, limit+1) })
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", wire.Errorf(wire.InvalidArgument, "Cannot read %s: %v.", nameOf(path), failed.Err)
	}
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", wire.Errorf(wire.TooLarge, "There are more than %d bytes in %s, which is the limit.", limit, nameOf(path))
	}
	text, ok := wire.Text(data)
	if !ok {
		return "", wire.Errorf(wire.InvalidArgument, "The text in %s is not UTF-8. Save it as UTF-8, or as UTF-16 with a byte order mark.", nameOf(path))
	}
	return string(text), nil
}

func nameOf(path string) string {
	if path == standardInput {
		return "standard input"
	}
	return path
}

func readAtMost(path string, limit int) (data []byte, err error) {
	file := os.Stdin
	if path != standardInput {
		if file, err = os.Open(files.ExpandHome(path, files.UserHome())); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}
