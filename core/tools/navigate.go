package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/action"
	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("navigate", Everyday, Navigating, "Load a URL in the current tab, or a new one if you have none. Returns its snapshot.", navigate)
	declare("back", Everyday, Navigating, "Go back.", traversing(-1))
	declare("forward", Extra, Navigating, "Go forward in the tab's history.", traversing(1))
	declare("reload", Extra, Navigating, "Reload the page. It also recovers a stuck or crashed tab.", reload)
}

// Loading is in the arguments of every tool that loads a page.
type Loading struct {
	WaitUntil string `json:"waitUntil" enum:"commit domcontentloaded load networkidle"`
	// UserRequested is named by the error that calls for it.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	OnPage
}

// Revisiting is in the arguments of the tools that load a page of the tab's history, which may be the result of a form.
type Revisiting struct {
	// Resubmit is named by the error that calls for it.
	Resubmit bool `json:"resubmit" arg:"unlisted"`
	Loading
}

var stages = map[string]page.Stage{"commit": page.Committed, "domcontentloaded": page.ContentLoaded, "load": page.Loaded, "networkidle": page.NetworkIdle}

func navigate(ctx context.Context, c *call, args struct {
	URL string `json:"url" arg:"required" range:"1 2000000"`
	Loading
}) error {
	// A guess is not enough to navigate away a tab that was kept for the user.
	if args.TabID == 0 && !c.session.HasCurrent() {
		return c.openAt(ctx, args.URL, args.Loading)
	}
	url, err := c.destination(args.URL)
	if err != nil {
		return err
	}
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error { return p.loadURL(ctx, args.Loading, url) })
}

func (p *pageCall) loadURL(ctx context.Context, args Loading, url string) error {
	return p.load(ctx, args, url, func(ctx context.Context, deadline time.Time) error { return p.navigate(ctx, url, deadline) })
}

func reload(ctx context.Context, c *call, args Revisiting) error {
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		// Reload checks this too, but a tab that has crashed or is stuck does not get that far.
		if p.turn.Loading().IsOfForm() && !args.Resubmit {
			return page.ErrResubmits
		}
		return p.load(ctx, args.Loading, "", func(ctx context.Context, deadline time.Time) error {
			return p.Page.Reload(ctx, deadline, args.Resubmit)
		})
	})
}

// traverse goes to an entry of the history. The browser shows the result of a form only if it has kept it, and never sends the form again by itself.
func (p *pageCall) traverse(ctx context.Context, entry *cdppage.NavigationEntry, deadline time.Time, resubmit bool) error {
	err := p.Page.Traverse(ctx, entry, deadline)
	if err == nil || !p.Page.Loading().NeedsResubmission() {
		return err
	}
	if resubmit {
		// The browser refuses a reload while its error page is still being put in place.
		if _, err := p.Page.AwaitStage(ctx, page.Loaded, deadline); err != nil {
			return err
		}
		return p.Page.Reload(ctx, deadline, true)
	}
	return wire.Errorf(wire.NavigationFailed, "%s was the result of a form, and the browser has not kept it. The tab shows an error page there, and nothing was sent. "+
		`browser_reload {"resubmit": true} sends the form a second time.`, quote.URL(entry.URL))
}

func traversing(steps int) func(context.Context, *call, Revisiting) error {
	return func(ctx context.Context, c *call, args Revisiting) error {
		return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
			var entry *cdppage.NavigationEntry
			err := p.attach(ctx)
			if err == nil {
				entry, err = p.Page.HistoryEntry(ctx, steps)
			}
			if page.IsWarning(err) { // the history cannot be read, so the rules judge the page once it is there
				p.blindStep = map[int]string{-1: port.OpGoBack, 1: port.OpGoForward}[steps]
				return p.load(ctx, args.Loading, "", func(context.Context, time.Time) error { return err })
			}
			if err != nil {
				return err
			} else if entry == nil || strings.HasPrefix(entry.URL, session.BlankPrefix) {
				return wire.Errorf(wire.NavigationFailed, "The tab's history has no %s page.", map[int]string{-1: "earlier", 1: "later"}[steps])
			} else if _, err := c.destination(entry.URL); err != nil {
				return err
			} else if err := c.admitAddress(entry.URL); err != nil {
				return err
			}
			return p.load(ctx, args.Loading, entry.URL, func(ctx context.Context, deadline time.Time) error {
				return p.traverse(ctx, entry, deadline, args.Resubmit)
			})
		})
	}
}

// load runs a navigation to url, which is empty for a reload, and reports the page that it brings.
func (p *pageCall) load(ctx context.Context, args Loading, url string, start func(context.Context, time.Time) error) error {
	deadline := time.Now().Add(args.timeout(navigationTimeout))
	p.args.TimeoutMs = new(int(time.Until(deadline).Milliseconds()))
	p.userRequested = args.UserRequested
	err := p.arrive(ctx, url, deadline, start)
	if errors.Is(err, errStuck) && !p.fresh {
		return p.replaceStuckTab(ctx, args, url)
	}
	if err == nil {
		err = p.awaitLoad(ctx, args.WaitUntil, deadline)
	}
	switch {
	case page.Blocked(err) && p.Actor != nil && p.Began():
	case wire.HasCode(err, wire.NavigationFailed) && p.Actor != nil:
		p.turn.Reported(p.Page.Loading().Document)
		return cmp.Or(p.Page.AwaitWarning(ctx), err)
	case err != nil:
		return p.reportLoss(ctx, err)
	}
	var outcome action.Outcome
	if err = nil; args.WaitUntil == "" {
		outcome, err = p.Settle(ctx, deadline, nil)
	}
	for _, note := range outcome.Notes {
		p.say("%s", note)
	}
	p.reportSideline(ctx)
	if loading := p.Page.Loading(); err == nil && p.batch == nil && p.Page.Dialog() == nil && loading.Pending == "" {
		err = p.showPage(ctx)
	} else if err == nil {
		_, err = p.reportPage(ctx, outcome)
	}
	if page.Blocked(err) {
		_, err = p.reportPage(ctx, outcome)
	}
	return p.reportLoss(ctx, err)
}

var errStuck = wire.Errorf(wire.Timeout, "The tab is stuck in a script. Close it with browser_close_tab.")

// arrive gets the navigation committed, by way of the tabs API where the debugger is of no use.
func (p *pageCall) arrive(ctx context.Context, url string, deadline time.Time, start func(context.Context, time.Time) error) error {
	if err := p.admitFileURL(ctx, url, p.userRequested || url == p.turn.RequestedFile); err != nil {
		return err
	}
	claimed := !p.fresh && p.turn.IsUsers()
	err := p.openWithin(ctx, leastToAnswer)
	switch {
	case isClosedToDebugger(err):
		p.turn.Acting()
		return p.arriveWithoutDebugger(ctx, url, deadline)
	case errors.Is(err, page.ErrUnresponsive) && !claimed && errors.Is(p.Page.Ready(ctx, elementTimeout), page.ErrUnresponsive):
		return errStuck // one that was merely busy would have answered by now
	case wire.HasCode(err, wire.Timeout): // it is busy, or another navigation is pending and gives way to this one
	case page.Blocked(err) && p.Page.Dialog().IsEarlier():
		if err := p.Page.DismissEarlierDialog(ctx); err != nil {
			return err
		}
		p.say("Dismissed a dialog that was open.")
	case err != nil:
		return err
	case p.guessed, claimed && p.turn.Record().Document != "" && p.unreported(): // the user has gone on to a page of their own
		return p.staleTab(ctx)
	}
	if err := p.spareUsersWork(ctx); err != nil {
		return err
	}
	p.turn.Acting()
	if err := p.Begin(ctx, nil); err != nil {
		return err
	}
	return start(ctx, deadline)
}

// spareUsersWork refuses to leave a page of the user's that may hold what they have entered.
func (p *pageCall) spareUsersWork(ctx context.Context) error {
	if p.userRequested || !p.turn.Record().Claimed {
		return nil
	}
	const advice = `so nothing was done. Use browser_new_tab, or pass "userRequested": true if they asked you to leave or reload this page.`
	if err := p.Page.Ready(ctx, leastToAnswer); err != nil {
		return wire.Errorf(wire.NotOwner, "Tab %d is the user's, and does not answer whether it holds unsaved work, %s", p.turn.ID, advice)
	}
	field, err := p.Page.UnsavedField(ctx)
	if field == nil {
		return err
	}
	return wire.Errorf(wire.NotOwner, "Tab %d is the user's, and leaving its page may lose what they have entered in %s, %s", p.turn.ID, snapshot.Describe(field, nil), advice)
}

// replaceStuckTab loads url, or the same page again, in a new tab that takes the stuck one's place.
// Extensions may not stop a script, and while it runs no page of its site can load in that tab.
func (p *pageCall) replaceStuckTab(ctx context.Context, args Loading, url string) error {
	old, err := p.session.View(ctx, p.turn.ID)
	if old == nil {
		return cmp.Or(err, page.ErrDetached)
	}
	mark := p.turn.Record().Mark
	if err := p.turn.Close(ctx); err != nil {
		return err
	}
	p.say("Tab %d was stuck in a script, so it was closed and this one opened in its place.", old.TabID)
	if err := p.openAt(ctx, cmp.Or(url, old.URL), args); err != nil || mark == "" {
		return err
	}
	return p.session.Mark(ctx, p.tabID, mark)
}

func isClosedToDebugger(err error) bool {
	return wire.HasCode(err, wire.Unsupported) || errors.Is(err, page.ErrCrashed) || page.IsWarning(err)
}

func (p *pageCall) arriveWithoutDebugger(ctx context.Context, url string, deadline time.Time) error {
	p.turn.Detach()
	if err := p.keeper.Port.Do(ctx, cmp.Or(p.blindStep, port.OpLoadTab), port.Params{TabID: p.turn.ID, URL: url}); err != nil {
		return wire.Errorf(wire.NavigationFailed, "The browser would not load the page: %v", err)
	}
	for {
		tab, err := p.keeper.Port.Tab(ctx, p.turn.ID)
		if err == nil {
			err = p.open(ctx)
		}
		if err == nil {
			return p.Begin(ctx, nil)
		}
		atAnotherWarning := page.IsWarning(err) && tab != nil && !tab.Loading
		if !isClosedToDebugger(err) || atAnotherWarning || time.Now().After(deadline) {
			return err
		}
		p.turn.Detach()
		select { // no event says when a tab can be debugged again
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (p *pageCall) awaitLoad(ctx context.Context, waitUntil string, deadline time.Time) error {
	stage, asked := stages[waitUntil]
	if !asked {
		return nil // settling waits until the page is usable
	}
	reached, err := p.Page.AwaitStage(ctx, stage, deadline)
	if !reached && err == nil {
		return wire.Errorf(wire.Timeout, "%s did not reach %s in time. What has loaded can be read with browser_snapshot.", quote.URL(p.Page.Loading().URL), waitUntil)
	}
	return err
}
