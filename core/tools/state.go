package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/login"
	"pi-browser/core/page"
	"pi-browser/core/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("state", Extra, Signing, "Save logins (cookies and web storage) to a file that Playwright reads too, or load them.", state)
}

type stateArgs struct {
	Action string `json:"action" arg:"required" enum:"save load"`
	Path   string `json:"path" arg:"required" range:"1 4096"`
	All    bool   `json:"all" help:"Save every site of the user's profile, not only those you used"`
	Force  bool   `json:"force" help:"Load into the user's own profile, over their logins. Only if they asked"`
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

func state(ctx context.Context, c *call, args stateArgs) error {
	s := &stateCall{call: c}
	switch {
	case args.Action == "save":
		return s.save(ctx, args.Path, saveOptions{all: args.All})
	case args.All:
		return wire.Errorf(wire.InvalidArgument, "all goes with save. A load takes the whole file.")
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

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// inTab runs work in a tab, and leaves it out of the reply.
func (c *call) inTab(ctx context.Context, id int, work func(*pageCall) error) error {
	inner := &call{frame: c.frame, keeper: c.keeper, session: c.session, inLine: func() {}, send: c.send}
	return inner.onTab(ctx, OnPage{OnTab: OnTab{TabID: id}}, work)
}

// inSpareTab runs work in a tab that it closes again, whatever happens.
func (c *call) inSpareTab(ctx context.Context, work func(*page.Page, login.Visitor) error) error {
	id, err := c.session.Open(false, "")
	if err != nil {
		return err
	}
	return c.inTab(context.WithoutCancel(ctx), id, func(p *pageCall) error {
		if err = p.openWithin(ctx, leastToWork); err == nil {
			err = login.Visiting(ctx, p.Page, func(v login.Visitor) error { return work(p.Page, v) })
		}
		return cmp.Or(err, p.turn.Close(context.WithoutCancel(ctx)))
	})
}

// inShown runs work in a tab's page, unless the tab is busy or blocked for long.
func (c *call) inShown(ctx context.Context, tab wire.Tab, work func(context.Context, *page.Page) error) error {
	waiting, cancel := context.WithTimeoutCause(ctx, elementTimeout, page.ErrUnresponsive)
	defer cancel()
	return c.inTab(waiting, tab.TabID, func(p *pageCall) error {
		if err := p.open(waiting); err != nil {
			return err
		}
		return work(ctx, p.Page)
	})
}

// webTabs lists the tabs that show a web page: the session's, with its current one last, and the others.
func (c *call) webTabs(ctx context.Context) (own, others []wire.Tab, err error) {
	open, err := c.keeper.Port.Tabs(ctx)
	for _, tab := range open {
		switch view := c.session.ViewOf(tab); {
		case login.OriginOf(tab.URL) == "":
		case view.SessionID != c.session.ID:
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
	file, err := s.files().Find(ctx, path)
	if err != nil {
		return err
	}
	content, readErr := s.files().Read(ctx, path, login.MaxFile)
	shown, _, err := s.webTabs(ctx)
	if err = cmp.Or(readErr, err); err != nil {
		return err
	}
	var current string
	if len(shown) > 0 && shown[len(shown)-1].Current {
		current = shown[len(shown)-1].URL
	}
	saved, err := login.Parse(content, current)
	if err != nil {
		code := map[bool]wire.Code{false: wire.InvalidArgument, true: wire.TooLarge}[wire.HasCode(err, wire.TooLarge)]
		return wire.Errorf(code, "Cannot load %s: %s. Nothing was changed.", quote.Line(file.Path), quote.Line(err.Error()))
	}
	if err := s.inSpareTab(ctx, func(p *page.Page, v login.Visitor) error { return s.install(ctx, p, v, &saved) }); err != nil {
		return err
	}
	for _, o := range saved.Origins {
		if err := s.offer(ctx, o, shown); err != nil {
			return err
		}
	}
	s.report("Loaded", saved, "from "+file.Path)
	if len(shown) > 0 {
		s.say("A page that is open shows the login after browser_reload.")
	}
	return s.session.NoteLoaded(file.Path, saved.Origins)
}

// install sets the cookies and localStorage, and takes out of saved what it could not set.
func (s *stateCall) install(ctx context.Context, p *page.Page, v login.Visitor, saved *login.State) error {
	all := len(saved.Cookies)
	saved.Cookies = slices.DeleteFunc(saved.Cookies, func(c login.Cookie) bool { return c.Expired(time.Now()) })
	if expired := all - len(saved.Cookies); expired > 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("%s had expired.", count(expired, "cookie")))
	}
	dropped, err := login.SetCookies(ctx, p.Session(), saved.Cookies)
	if err != nil {
		return err
	}
	for _, cookie := range dropped {
		s.warnings = append(s.warnings, fmt.Sprintf("The browser did not keep the cookie %s.", cookie))
	}
	saved.Cookies = saved.Cookies[len(dropped):] // only their number is of use now
	saved.Origins = slices.DeleteFunc(saved.Origins, func(o login.Origin) bool {
		if len(o.Local) == 0 || ctx.Err() != nil {
			return len(o.Session) == 0
		}
		s.progress("Loading %s", quote.URL(o.Origin))
		_, failure := v.Go(ctx, o.Origin)
		if failure == nil {
			failure = login.Local.Write(ctx, p, o.Origin, o.Local)
		}
		_ = s.warn(ctx, failure, "The storage of %s was not loaded in full", quote.URL(o.Origin))
		return failure != nil
	})
	return context.Cause(ctx)
}

// offer puts an origin's sessionStorage in the session's tabs that show it, and keeps it for the next that goes there.
func (s *stateCall) offer(ctx context.Context, o login.Origin, shown []wire.Tab) error {
	var given []int
	for _, tab := range shown {
		if len(o.Session) == 0 || login.OriginOf(tab.URL) != o.Origin {
			continue
		}
		err := s.inShown(ctx, tab, func(ctx context.Context, p *page.Page) error { return login.Session.Write(ctx, p, o.Origin, o.Session) })
		if err == nil {
			given = append(given, tab.TabID)
		} else if err := s.warn(ctx, err, "Tab %d did not get its sessionStorage", tab.TabID); err != nil {
			return err
		}
	}
	s.session.Trail().Offer(o.Origin, o.Session, given...)
	return nil
}

// navigate loads a URL, once the tab has the sessionStorage that waits for it. The user's tabs get none this way, since it costs a tab its history.
func (p *pageCall) navigate(ctx context.Context, url string, deadline time.Time) error {
	var waiting []login.Origin
	if !p.turn.Record().Claimed && login.OriginOf(url) != "" {
		waiting = p.session.Trail().Take(p.turn.ID, login.OriginOf(url))
	}
	if len(waiting) == 0 {
		return p.Page.Navigate(ctx, url, deadline)
	}
	defer p.Page.ForgetHistory()
	err := login.Visiting(ctx, p.Page, func(v login.Visitor) error {
		for _, o := range waiting {
			_, err := v.Go(ctx, o.Origin)
			if err == nil {
				err = login.Session.Write(ctx, p.Page, o.Origin, o.Session)
			}
			if page.Blocked(err) || err != nil && ctx.Err() != nil {
				return err
			} else if err != nil {
				p.say("The saved sessionStorage of %s could not be put in place.", quote.URL(o.Origin))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.Page.Navigate(ctx, url, deadline)
}
