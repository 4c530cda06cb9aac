package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"pi-browser/core/login"
	"pi-browser/core/page"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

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

// install sets the cookies and localStorage, and takes out of saved what it could not set.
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
	saved.Origins = slices.DeleteFunc(saved.Origins, func(o login.Origin) bool {
		if len(o.Local) == 0 || ctx.Err() != nil {
			return len(o.Session) == 0
		}
		s.Progress("Loading %s", quote.URL(o.Origin))
		_, failure := v.Go(ctx, o.Origin)
		if failure == nil {
			failure = login.Local.Write(ctx, p, o.Origin, o.Local)
		}
		if failure == nil && o.Local.Large() {
			failure = s.witness(ctx, o)
		}
		_ = s.warn(ctx, failure, "The storage of %s was not loaded in full", quote.URL(o.Origin))
		return failure != nil
	})
	return context.Cause(ctx)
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
