package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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
		Name: "state", Tier: call.Extra, Category: policy.State, Looks: "save",
		Description: "Save or load logins (cookies and storage) in Playwright's format.",
	}, state)
	call.DeclareMethod(wire.SaveLogin, keepLogin)
	call.DeclareMethod(wire.RestoreLogin, keepLogin)
}

type stateArgs struct {
	Action    string `json:"action" arg:"required" enum:"save load"`
	Path      string `json:"path" is:"path" arg:"required" range:"1 4096"`
	All       bool   `json:"all" help:"Save every site, not only those you used"`
	Force     bool   `json:"force" help:"Load over the user's own logins. Only if they asked"`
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

// Check refuses arguments that are missing, malformed or at odds.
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

func (s *stateCall) load(ctx context.Context, path string) error {
	file, err := s.Files().Find(ctx, path)
	if err != nil {
		return err
	}
	content, readErr := s.Files().Read(ctx, path, login.MaxFile)
	shown, _, err := webTabs(ctx, s.Call)
	if err = cmp.Or(readErr, err); err != nil {
		return err
	}
	var current string
	if len(shown) > 0 && shown[len(shown)-1].Current {
		current = shown[len(shown)-1].URL
	}
	saved, err := login.Parse(content, current)
	if err != nil {
		code := wire.InvalidArgument
		if wire.HasCode(err, wire.TooLarge) {
			code = wire.TooLarge
		}
		return wire.Errorf(code, "Cannot load %s: %s. Nothing was changed.", quote.Line(file.Path), quote.Line(err.Error()))
	}
	if err := inSpareTab(ctx, s.Call, func(p *page.Page, v login.Visitor) error { return s.install(ctx, p, v, &saved) }); err != nil {
		return err
	}
	for _, o := range saved.Origins {
		if err := s.offer(ctx, o, shown); err != nil {
			return err
		}
	}
	s.report("Loaded", saved, "from "+file.Path)
	if len(shown) > 0 {
		s.Say("A page that is open shows the login after browser_reload.")
	}
	return s.Session.NoteLoaded(file.Path, saved.Origins)
}

// install sets the cookies, localStorage and IndexedDB, and takes out of saved what it could not set.
func (s *stateCall) install(ctx context.Context, p *page.Page, v login.Visitor, saved *login.State) error {
	all := len(saved.Cookies)
	saved.Cookies = slices.DeleteFunc(saved.Cookies, func(c login.Cookie) bool { return c.Expired(time.Now()) })
	if expired := all - len(saved.Cookies); expired > 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("%s had expired.", wording.Count(expired, "cookie")))
	}
	dropped, err := login.SetCookies(ctx, p.Session(), saved.Cookies)
	if err != nil {
		return err
	}
	for _, cookie := range dropped {
		s.warnings = append(s.warnings, fmt.Sprintf("The browser did not keep the cookie %s.", cookie))
	}
	saved.Cookies = saved.Cookies[len(dropped):] // only their number is of use now
	for _, what := range saved.Ignored {
		s.warnings = append(s.warnings, "The file's "+what+" are not loaded.")
	}
	saved.Origins = slices.DeleteFunc(saved.Origins, func(o login.Origin) bool {
		if len(o.Local)+len(o.Databases) == 0 || ctx.Err() != nil {
			return len(o.Session) == 0
		}
		s.Progress("Loading %s", quote.URL(o.Origin))
		loaded, failure := s.writeOrigin(ctx, p, v, o)
		_ = s.warn(ctx, failure, "The storage of %s was not loaded in full", quote.URL(o.Origin))
		return failure != nil || loaded.Empty()
	})
	return context.Cause(ctx)
}

// writeOrigin visits an origin, and gives it its localStorage and its databases. It returns o without those that it has warned of.
func (s *stateCall) writeOrigin(ctx context.Context, p *page.Page, v login.Visitor, o login.Origin) (login.Origin, error) {
	if _, err := v.Go(ctx, o.Origin); err != nil {
		return o, err
	}
	o.Databases = slices.DeleteFunc(slices.Clone(o.Databases), func(db login.Database) bool {
		failure := db.Write(ctx, p, o.Origin)
		_ = s.warn(ctx, failure, "%s was not loaded", databaseOf(o.Origin, db.Name))
		return failure != nil
	})
	if err := login.Local.Write(ctx, p, o.Origin, o.Local); err != nil || !o.Local.Large() {
		return o, err
	}
	return o, s.witness(ctx, o)
}

func databaseOf(origin, name string) string {
	return "The IndexedDB database " + quote.String(name, 60) + " of " + quote.URL(origin)
}

// witness waits until another tab sees an origin's localStorage. What is still on its way when its tab closes is lost.
func (s *stateCall) witness(ctx context.Context, o login.Origin) error {
	return inSpareTab(ctx, s.Call, func(p *page.Page, v login.Visitor) error {
		if _, err := v.Go(ctx, o.Origin); err != nil {
			return err
		}
		return login.AwaitLocal(ctx, p, o.Origin, o.Local)
	})
}

// offer puts an origin's sessionStorage in the session's tabs that show it, and keeps it for the next that goes there.
func (s *stateCall) offer(ctx context.Context, o login.Origin, shown []wire.Tab) error {
	var given []int
	for _, tab := range shown {
		if len(o.Session) == 0 || login.OriginOf(tab.URL) != o.Origin {
			continue
		}
		err := inShown(ctx, s.Call, tab, func(ctx context.Context, p *page.Page) error { return login.Session.Write(ctx, p, o.Origin, o.Session) })
		if err == nil {
			given = append(given, tab.TabID)
		} else if err := s.warn(ctx, err, "Tab %d did not get its sessionStorage", tab.TabID); err != nil {
			return err
		}
	}
	s.Session.Storage().Offer(o.Origin, o.Session, given...)
	return nil
}
