package session

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/fetch"

	"pi-browser/core/page"
	"pi-browser/core/page/conditions"
	"pi-browser/core/policy"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// A tab's conditions are in its record, so they end when it leaves the ledger. They are in force only while the debugger is attached.
// Without it a page would be resized, and send mocked requests to their server, so it stays for as long as the tab is the agent's alone.

// SetConditions stores the locked tab's conditions and sends them to its page, as page.Impose does.
func (t *LockedTab) SetConditions(ctx context.Context, p *page.Page, next *conditions.Set) (applied func(context.Context) error, err error) {
	if err := t.Session.change(ctx, t.ID, func(_ *ledger.Ledger, held *ledger.Tab) { held.Conditions = next }); err != nil {
		return nil, err
	}
	return p.Impose(next), nil
}

// Routes returns copies of the tab's routes, with their hits so far.
func (t *Tab) Routes() (routes []conditions.Route) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for _, route := range t.conditions().Value().Routes {
		routes = append(routes, *route)
	}
	return routes
}

// conditions must be called with the lock held.
func (t *Tab) conditions() *conditions.Set {
	if held := t.browser.book.Tabs[t.ID]; held != nil {
		return held.Conditions
	}
	return nil
}

// pickRoute is the tab's page.Config.PickRoute.
func (t *Tab) pickRoute(q conditions.Request) *conditions.Route {
	b := t.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, route := range t.conditions().Value().Routes {
		if !route.Takes(q) || !mayRoute(b.rulesOf(b.book.Tabs[t.ID].Session), route, q) {
			continue
		}
		if !q.IsPreflight() {
			route.Hits++
		}
		if route.Times != 0 {
			b.saveSoon()
		}
		return route
	}
	return nil
}

// mayRoute judges a route as a script in the page that gets the answer, which is what a mock can be. No call is there to ask for approval.
func mayRoute(rules policy.Rules, route *conditions.Route, q conditions.Request) bool {
	if rules.Idle() {
		return true
	}
	reached := q.Documents
	if route.Headers["set-cookie"] != "" {
		reached = append(slices.Clone(reached), q.URL)
	}
	return !slices.ContainsFunc(reached, func(url string) bool {
		site := policy.SiteOf(url)
		asks := len(rules.JudgeSite(site, policy.Eval).Questions) > 0 && site != route.Site
		return url == "" && rules.HasSiteRules() || rules.Judge(site, policy.Eval).Refusal != nil || asks
	})
}

// endConditions is for a tab that passes to another session with the debugger on it. The lock must be held.
func (b *Browser) endConditions(id int) {
	held := b.book.Tabs[id]
	if held == nil || held.Conditions == nil {
		return
	}
	held.Conditions = nil
	if t := b.live[id]; t != nil && t.page != nil {
		t.page.Impose(nil)
	}
}

// keepsDebugger reports whether the tab has conditions, and no user whom they could mislead. The lock must be held.
func (t *Tab) keepsDebugger() bool {
	held := t.browser.book.Tabs[t.ID]
	return t.conditions() != nil && !held.Claimed && !held.Taken && held.Awaiting == "" && !t.browser.book.Sessions[held.Session].HandedOff
}

// rest lets the debugger go when the session tidies up, unless the tab keeps it.
func (t *Tab) rest(occasion ledger.Occasion) {
	b := t.browser
	b.mu.Lock()
	keeps := occasion != ledger.Idle && t.keepsDebugger()
	stays := keeps && t.calls == 0 && t.page != nil && t.page.NextTurn()
	t.resting = keeps
	b.mu.Unlock()
	if stays {
		return
	}
	t.detach(errTidied)
	if keeps {
		t.reimpose()
	}
}

// reimpose attaches outside a call, to put the conditions back in force.
func (t *Tab) reimpose() {
	if _, err := t.attach(); err != nil {
		return // the next call tries again, and says what is in the way
	}
	t.letGoUnlessKept()
}

func (t *Tab) letGoUnlessKept() {
	t.browser.mu.Lock()
	needed := t.calls > 0 || t.keepsDebugger()
	t.browser.mu.Unlock()
	if !needed {
		t.detach(page.ErrDetached)
	}
}

// yieldRestingTabs takes the debugger off those that the user has come to between turns. The lock must be held.
func (b *Browser) yieldRestingTabs() {
	for _, t := range b.live {
		if t.resting && !t.keepsDebugger() {
			t.resting = false
			background(t.letGoUnlessKept)
		}
	}
}

// recoverConditions sees to a tab whose debugger may have outlived the earlier core. The lock must be held.
func (t *Tab) recoverConditions() {
	if t.conditions() == nil {
		return
	}
	for _, route := range t.conditions().Routes {
		route.Restored = true
	}
	t.resting = t.keepsDebugger()
	if t.resting {
		background(t.reimpose)
	} else {
		background(t.letGoUnlessKept)
	}
}

// releaseStray ends an interception that no page is left to answer.
func (b *Browser) releaseStray(f wire.Frame, p *page.Page) {
	if f.Method == fetch.RequestPaused.Method && (p == nil || p.Ended() != nil) {
		b.Port.Post(wire.Frame{Kind: wire.KindCDP, Tab: f.Tab, Child: f.Child, Method: fetch.CommandDisable, Body: wire.RawJSON("{}")})
	}
}
