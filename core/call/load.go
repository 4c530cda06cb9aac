package call

import (
	"cmp"
	"context"
	"errors"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/login"
	"pi-browser/core/page"
	"pi-browser/core/page/navigation"
	"pi-browser/core/port"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

var stages = map[string]page.Stage{"commit": page.Committed, "domcontentloaded": page.ContentLoaded, "load": page.Loaded, "networkidle": page.NetworkIdle}

// LoadURL loads an address, and reports the page.
func (p *PageCall) LoadURL(ctx context.Context, args Loading, url string) error {
	return p.Load(ctx, args, url, func(ctx context.Context, deadline time.Time) error { return p.navigate(ctx, url, deadline) })
}

// Load runs a navigation to url, which is empty for a reload, and reports the page that it brings.
func (p *PageCall) Load(ctx context.Context, args Loading, url string, start Navigation) error {
	deadline := time.Now().Add(args.Timeout(NavigationTimeout))
	p.Args.TimeoutMs = new(int(time.Until(deadline).Milliseconds()))
	p.UserRequested = args.UserRequested
	err := p.Arrive(ctx, url, deadline, start)
	if errors.Is(err, errStuck) && !p.fresh {
		return p.replaceStuckTab(ctx, args, url)
	}
	if err != nil {
		return p.endLoad(ctx, args, deadline, err)
	}
	return p.endLoad(ctx, args, deadline, p.AwaitLoad(ctx, args.WaitUntil, deadline))
}

// endLoad reports a navigation that has ended with err.
func (p *PageCall) endLoad(ctx context.Context, args Loading, deadline time.Time, err error) error {
	switch {
	case err == nil, page.Blocked(err) && p.Actor.Began(): // a dialog that the navigation has opened is part of its report
		return p.ReportDetach(ctx, p.reportLoad(ctx, args.WaitUntil == "", deadline))
	case wire.HasCode(err, wire.NavigationFailed) && p.Page != nil:
		p.Tab.Reported(p.Page.Loading().Document)
		return cmp.Or(p.Page.AwaitWarning(ctx), err)
	}
	return p.ReportDetach(ctx, err)
}

// Navigation starts a navigation, and returns once that has committed or come to nothing.
type Navigation func(ctx context.Context, deadline time.Time) error

func (p *PageCall) reportLoad(ctx context.Context, settles bool, deadline time.Time) (err error) {
	var outcome action.Outcome
	if settles {
		outcome, err = p.Actor.Settle(ctx, deadline, nil)
	}
	for _, note := range outcome.Notes {
		p.Say("%s", note)
	}
	p.reportEffects(ctx)
	if err != nil {
		return err
	}
	if p.batch == nil && p.Page.Dialog() == nil && p.Page.Loading().Pending == "" {
		if err := p.ShowPage(ctx); !page.Blocked(err) {
			return err
		}
	}
	_, err = p.ReportPage(ctx, outcome)
	return err
}

var errStuck = wire.Errorf(wire.Timeout, "The tab is stuck in a script. Close it with browser_close_tab.")

// Arrive gets the navigation committed, by way of the tabs API where the debugger is of no use.
func (p *PageCall) Arrive(ctx context.Context, url string, deadline time.Time, start Navigation) error {
	if err := p.AdmitFileURL(ctx, url, p.UserRequested || url == p.Tab.RequestedFile); err != nil {
		return err
	}
	claimed := !p.fresh && p.Tab.IsUsers()
	err := p.OpenWithin(ctx, MinAnswerTime)
	switch {
	case isClosedToDebugger(err):
		p.Tab.Acting()
		return p.arriveWithoutDebugger(ctx, url, deadline)
	case errors.Is(err, page.ErrUnresponsive) && !claimed && errors.Is(p.Page.Ready(ctx, ElementTimeout), page.ErrUnresponsive):
		return errStuck // one that was merely busy would have answered by now
	case wire.HasCode(err, wire.Timeout): // it is busy, or another navigation is pending and gives way to this one
	case page.Blocked(err) && p.Page.Dialog().IsEarlier():
		if err := p.Page.DismissEarlierDialog(ctx); err != nil {
			return err
		}
		p.Say("Dismissed a dialog that was open.")
	case err != nil:
		return err
	case p.TabGuessed, claimed && p.hasMovedOn():
		return p.staleTab(ctx)
	}
	if err := p.SpareUsersWork(ctx); err != nil {
		return err
	}
	p.Tab.Acting()
	if err := p.Actor.Begin(ctx, nil); err != nil {
		return err
	}
	trace.Step(ctx, "navigating")
	return start(ctx, deadline)
}

// hasMovedOn reports whether the user has gone on to a page of their own. One that has only refreshed itself is still the same.
func (p *PageCall) hasMovedOn() bool {
	loading := p.Page.Loading()
	return p.Tab.Record().Document != "" && p.IsUnreported() && (loading.URL != p.Tab.Shown.URL || loading.IsOfForm())
}

// SpareUsersWork refuses to leave a page of the user's that may hold what they have entered.
func (p *PageCall) SpareUsersWork(ctx context.Context) error {
	if p.UserRequested || !p.Tab.Record().Claimed {
		return nil
	}
	const advice = `so nothing was done. Use browser_new_tab, or pass "userRequested": true if they asked you to leave or reload this page.`
	if err := p.Page.Ready(ctx, MinAnswerTime); err != nil {
		return wire.Errorf(wire.NotOwner, "Tab %d is the user's, and does not answer whether it holds unsaved work, %s", p.Tab.ID, advice)
	}
	field, err := p.Page.UnsavedField(ctx)
	if field == nil {
		return err
	}
	return wire.Errorf(wire.NotOwner, "Tab %d is the user's, and leaving its page may lose what they have entered in %s, %s",
		p.Tab.ID, snapshot.Describe(field, nil), advice)
}

// replaceStuckTab loads url, or the same page again, in a new tab that takes the stuck one's place.
// Extensions may not stop a script, and while it runs no page of its site can load in that tab.
func (p *PageCall) replaceStuckTab(ctx context.Context, args Loading, url string) error {
	old, err := p.Session.View(ctx, p.Tab.ID)
	if old == nil {
		return cmp.Or(err, page.ErrDetached)
	}
	mark := p.Tab.Record().Mark
	if err := p.Tab.Close(ctx); err != nil {
		return err
	}
	p.Say("Tab %d was stuck in a script, so it was closed and this one opened in its place.", old.TabID)
	if err := p.OpenAt(ctx, cmp.Or(url, old.URL), args); err != nil || mark == "" {
		return err
	}
	return p.Session.Mark(ctx, p.tabID, mark)
}

func isClosedToDebugger(err error) bool {
	return wire.HasCode(err, wire.Unsupported) || errors.Is(err, page.ErrCrashed) || page.IsWarning(err)
}

func (p *PageCall) arriveWithoutDebugger(ctx context.Context, url string, deadline time.Time) error {
	p.Tab.Detach()
	if err := p.Browser.Port.Do(ctx, cmp.Or(p.HistoryOp, port.OpLoadTab), port.Params{TabID: p.Tab.ID, URL: url}); err != nil {
		return wire.Errorf(wire.NavigationFailed, "The browser would not load the page: %v", err)
	}
	for {
		tab, err := p.Browser.Port.Tab(ctx, p.Tab.ID)
		if err != nil {
			return err
		}
		if err = p.Open(ctx); err == nil {
			return p.Actor.Begin(ctx, nil)
		}
		hasArrived := tab != nil && !tab.Loading && !errors.Is(err, page.ErrCrashed)
		if !isClosedToDebugger(err) || hasArrived || time.Now().After(deadline) {
			return err
		}
		p.Tab.Detach()
		select { // no event says when a tab can be debugged again
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// AwaitLoad waits for the stage that a waitUntil argument names, if it names one.
func (p *PageCall) AwaitLoad(ctx context.Context, waitUntil string, deadline time.Time) error {
	stage, asked := stages[waitUntil]
	if !asked {
		return nil // settling waits until the page is usable
	}
	reached, err := p.Page.AwaitStage(ctx, stage, deadline)
	if !reached && err == nil {
		return wire.Errorf(wire.Timeout, "%s did not reach %s in time. "+
			"What has loaded can be read with browser_snapshot.", quote.URL(cmp.Or(p.Page.Loading().Pending, p.Page.Loading().URL)), waitUntil)
	}
	return err
}

// ShowTab shows a tab that the session has just turned to. One that cannot be read is the session's all the same.
func (c *Call) ShowTab(ctx context.Context, id int, always bool) error {
	return c.WithTab(ctx, OnPage{OnTab: OnTab{TabID: id}}, func(p *PageCall) error {
		err := p.Open(ctx)
		if err == nil && (always || p.IsUnreported()) {
			err = p.showWhenUsable(ctx)
		}
		if !p.ShownPage {
			c.SayCurrent(ctx)
		}
		if err != nil && ctx.Err() == nil {
			c.Say("%v", err)
			return nil
		}
		return err
	})
}

// OpenAt opens a tab, makes it current and loads an address in it.
func (c *Call) OpenAt(ctx context.Context, address string, args Loading) error {
	url, err := c.Destination(address)
	if err != nil {
		return err
	}
	if err := c.AdmitFileURL(ctx, url, args.UserRequested); err != nil { // before there is a tab to leave behind
		return err
	}
	if navigation.IsData(url) {
		id, err := c.Session.Open(true, url)
		if err != nil {
			return err
		}
		return c.ShowTab(ctx, id, true)
	}
	if args.TabID, err = c.Session.Open(true, ""); err != nil {
		return err
	}
	return c.WithTab(ctx, args.OnPage, func(p *PageCall) error {
		p.fresh = true
		err := p.LoadURL(ctx, args, url)
		if p.Page != nil {
			navigation.ForgetHistory(p.Page) // of the blank page that the tab was opened with
		}
		return err
	})
}

// navigate loads a URL, once the tab has the sessionStorage that waits for it. The user's tabs get none this way, since it costs a tab its history.
func (p *PageCall) navigate(ctx context.Context, url string, deadline time.Time) error {
	var waiting []login.Origin
	if !p.Tab.Record().Claimed && login.OriginOf(url) != "" {
		waiting = p.Session.Storage().Take(p.Tab.ID, login.OriginOf(url))
	}
	if len(waiting) == 0 {
		return navigation.To(ctx, p.Page, url, deadline)
	}
	defer navigation.ForgetHistory(p.Page)
	restore := func(v login.Visitor, o login.Origin) error {
		if _, err := v.Go(ctx, o.Origin); err != nil {
			return err
		}
		return login.Session.Write(ctx, p.Page, o.Origin, o.Session)
	}
	err := login.Visiting(ctx, p.Page, func(v login.Visitor) error {
		for _, o := range waiting {
			err := restore(v, o)
			if page.Blocked(err) || err != nil && ctx.Err() != nil {
				return err
			}
			if err != nil {
				p.Say("The saved sessionStorage of %s could not be put in place.", quote.URL(o.Origin))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return navigation.To(ctx, p.Page, url, deadline)
}
