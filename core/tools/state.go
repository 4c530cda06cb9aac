package tools

import (
	"context"
	"fmt"
	"strings"

	"pi-browser/core/login"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("state", Extra, Signing, "Save logins (cookies and web storage) to a file that Playwright reads too, or load them.", state)
}

type stateArgs struct {
	Action    string `json:"action" arg:"required" enum:"save load"`
	Path      string `json:"path" arg:"required" range:"1 4096"`
	All       bool   `json:"all" help:"Save every site of the user's profile, not only those you used"`
	Force     bool   `json:"force" help:"Load into the user's own profile, over their logins. Only if they asked"`
	Overwrite bool   `json:"overwrite" arg:"unlisted"` // named by the error that calls for it
	// Once skips a file that the session has loaded, for a flag that comes with every command.
	Once bool `json:"once" arg:"unlisted"`
	Anywhere
}

// Moved is the data of a reply about a saved login. It never holds a value.
type Moved struct {
	Cookies  int      `json:"cookies"`
	Origins  []string `json:"origins"`
	Warnings []string `json:"warnings,omitempty"`
}

// stateCall is a call that saves or loads a login.
type stateCall struct {
	*call
	warnings []string
}

func (args stateArgs) check() error {
	if args.All && args.Action != "save" {
		return wire.Errorf(wire.InvalidArgument, "all goes with save. A load takes the whole file.")
	}
	return nil
}

func state(ctx context.Context, c *call, args stateArgs) error {
	s := &stateCall{call: c}
	if args.Action == "save" {
		return s.save(ctx, args.Path, saveOptions{all: args.All, overwrite: args.Overwrite})
	}
	if !c.ownsBrowser() && !args.Force {
		return wire.Errorf(wire.Denied, "This is the user's own browser profile, where loading would replace their logins. Use a launched browser (--launch), or force if the user asked for this.")
	}
	return s.load(ctx, args.Path)
}

// repeatsLoad reports whether a call asks to load once a file that the session has loaded. That does nothing, so no rule asks about it again.
func (c *call) repeatsLoad(ctx context.Context, tool Tool, raw wire.RawJSON) bool {
	var args stateArgs
	if tool.Name != prefix+"state" || wire.ParseJSON(raw, &args) != nil || !args.Once || args.Action != "load" {
		return false
	}
	file, err := c.files().Stat(ctx, args.Path)
	return err == nil && c.session.HasLoaded(file.Path)
}

func (c *call) ownsBrowser() bool { return c.keeper.Host.Session != "" }

// warn notes what could not be done for one origin or tab, unless the whole call is over.
func (s *stateCall) warn(ctx context.Context, err error, format string, args ...any) error {
	if err != nil && ctx.Err() == nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "the page probe failed: "), "\n")
		s.warnings = append(s.warnings, fmt.Sprintf(format, args...)+": "+quote.Line(quote.Cut(cause, 200)))
	}
	return context.Cause(ctx)
}

func (s *stateCall) report(done string, moved login.State, where string) {
	const shown = 5
	data := Moved{Cookies: len(moved.Cookies), Warnings: s.warnings}
	for _, o := range moved.Origins {
		data.Origins = append(data.Origins, o.Origin)
	}
	names := when(len(data.Origins) > 0, " ("+quote.Line(strings.Join(data.Origins[:min(len(data.Origins), shown)], ", "))+when(len(data.Origins) > shown, ", …")+")")
	s.show(fmt.Sprintf("%s %s and the storage of %s%s %s.", done, count(data.Cookies, "cookie"), count(len(data.Origins), "origin"), names, quote.Line(where)))
	for _, warning := range s.warnings[:min(len(s.warnings), shown)] {
		s.show("Warning: " + warning)
	}
	if len(s.warnings) > shown {
		s.say("[%s more]", count(len(s.warnings)-shown, "warning"))
	}
	s.reply.Data = wire.JSON(data)
}
