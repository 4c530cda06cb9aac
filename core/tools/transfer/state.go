package transfer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/login"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "state", Tier: call.Extra, Category: policy.State,
		Description: "Save logins (cookies and web storage) to a file that Playwright reads too, or load them.",
	}, state)
	call.DeclareMethod(wire.SaveLogin, keepLogin)
	call.DeclareMethod(wire.RestoreLogin, keepLogin)
}

type stateArgs struct {
	Action    string `json:"action" arg:"required" enum:"save load"`
	Path      string `json:"path" is:"path" arg:"required" range:"1 4096"`
	All       bool   `json:"all" help:"Save every site of the user's profile, not only those you used"`
	Force     bool   `json:"force" help:"Load into the user's own profile, over their logins. Only if they asked"`
	Overwrite bool   `json:"overwrite" arg:"unlisted"` // named by the error that calls for it
	// Once skips a file that the session has loaded, for a flag that comes with every command.
	Once bool `json:"once" arg:"unlisted"`
	call.Anywhere
}

// Moved is the data of a reply about a saved login. It never holds a value.
type Moved struct {
	Cookies  int      `json:"cookies"`
	Origins  []string `json:"origins"`
	Warnings []string `json:"warnings,omitempty"`
}

// stateCall is a call that saves or loads a login.
type stateCall struct {
	*call.Call
	warnings []string
}

func (args stateArgs) Check() error {
	if args.All && args.Action != "save" {
		return wire.Errorf(wire.InvalidArgument, "all goes with save. A load takes the whole file.")
	}
	return nil
}

func state(ctx context.Context, c *call.Call, args stateArgs) error {
	s := &stateCall{Call: c}
	if args.Action == "save" {
		return s.save(ctx, args.Path, saveOptions{all: args.All, overwrite: args.Overwrite})
	}
	if !ownsBrowser(c) && !args.Force {
		return wire.Errorf(wire.Denied, "This is the user's own browser profile, where loading would replace their logins. "+
			"Use a launched browser (--launch), or force if the user asked for this.")
	}
	return s.load(ctx, args.Path)
}

// Skip reports whether the call asks to load once a file that the session has loaded.
func (args stateArgs) Skip(ctx context.Context, c *call.Call) bool {
	if !args.Once || args.Action != "load" {
		return false
	}
	file, err := c.Files().Stat(ctx, args.Path)
	return err == nil && c.Session.HasLoaded(file.Path)
}

func ownsBrowser(c *call.Call) bool { return c.Browser.Host.Session != "" }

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
	listed := quote.Line(strings.Join(data.Origins[:min(len(data.Origins), shown)], ", ")) + wording.When(len(data.Origins) > shown, ", …")
	names := wording.When(listed != "", " ("+listed+")")
	s.Show(fmt.Sprintf("%s %s and the storage of %s%s %s.",
		done, wording.Count(data.Cookies, "cookie"), wording.Count(len(data.Origins), "origin"), names, quote.Line(where)))
	for _, warning := range s.warnings[:min(len(s.warnings), shown)] {
		s.Show("Warning: " + warning)
	}
	if len(s.warnings) > shown {
		s.Say("[%s more]", wording.Count(len(s.warnings)-shown, "warning"))
	}
	s.Reply.Data = wire.JSON(data)
}

// inSpareTab runs work in a tab of its own, which can visit any origin without loading it.
func inSpareTab(ctx context.Context, c *call.Call, work func(*page.Page, login.Visitor) error) error {
	return c.WithBlankTab(ctx, func(p *page.Page) error {
		return login.Visiting(ctx, p, func(v login.Visitor) error { return work(p, v) })
	})
}

// inShown runs work in a tab's page, unless the tab is busy or blocked for long.
func inShown(ctx context.Context, c *call.Call, tab wire.Tab, work func(context.Context, *page.Page) error) error {
	waiting, cancel := context.WithTimeoutCause(ctx, call.ElementTimeout, page.ErrUnresponsive)
	defer cancel()
	return c.WithTabSilently(waiting, tab.TabID, func(p *call.PageCall) error {
		if err := p.Open(waiting); err != nil {
			return err
		}
		return work(ctx, p.Page)
	})
}

// webTabs lists the tabs that show a web page: the session's, with its current one last, and the others.
func webTabs(ctx context.Context, c *call.Call) (own, others []wire.Tab, err error) {
	open, err := c.Browser.Port.Tabs(ctx)
	for _, tab := range open {
		switch view := c.Session.ViewOf(tab); {
		case login.OriginOf(tab.URL) == "":
		case view.SessionID != c.Session.ID:
			others = append(others, view)
		case view.Current:
			own = append(own, view)
		default:
			own = slices.Insert(own, 0, view)
		}
	}
	return own, others, err
}
