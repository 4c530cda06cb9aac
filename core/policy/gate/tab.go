package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"pi-browser/core/action"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Tab is the gate of a call that has locked a tab. It implements action.Gate.
type Tab struct {
	*Gate
	Locked *session.LockedTab
	Actor  *action.Actor // nil until the debugger is attached

	from string // the site that the tab showed when the call came
}

// Inspect describes the page, and with elements also what the call would work on. It names the first of those, for the user.
type Inspect func(elements bool) (scene approval.Scene, first string)

// Arrive judges the page that the tab shows, at that address. For an approved call it must be the one that was approved.
func (t *Tab) Arrive(url string, inspect Inspect) error {
	t.from = policy.SiteOf(url)
	if err := t.checkScene(url, inspect); err != nil {
		return err
	}
	if t.onPage {
		if err := t.admit(t.from); err != nil {
			return err
		}
	}
	return t.Locked.Fence(t.sites()...)
}

func (t *Tab) checkScene(url string, inspect Inspect) error {
	h := t.approved
	if h == nil || h.Tab != t.Locked.ID || h.Scene.URL == "" {
		return nil
	}
	now, _ := inspect(len(h.Scene.Elements) > 0)
	maps.DeleteFunc(now.Elements, func(target, _ string) bool { return h.Scene.Elements[target] == "" })
	switch {
	case url != h.Scene.URL || h.Scene.Document != "" && now.Document != h.Scene.Document:
		return wire.Errorf(wire.StaleTab, "The tab has left or reloaded the page that the call was approved for, so nothing was done. "+
			"Look at it, and make the call again if it is still wanted.")
	case !maps.Equal(now.Elements, h.Scene.Elements):
		return wire.Errorf(wire.StaleRef, "The element has changed since the call was approved, so nothing was done. "+
			"Look at the page, and make the call again if it is still wanted.")
	}
	return nil
}

// Bind ties a call that is to be held to its page, at that address, and to the elements that it would work on.
func (t *Tab) Bind(s *Stop, url string, inspect Inspect) {
	s.Tab, s.Current = t.Locked.ID, t.TabID == 0
	if url == "" {
		return // the tab has closed, so the hold is withdrawn before it can be confirmed
	}
	scene, first := inspect(s.Call.Tool == "" && !s.landed)
	s.Scene, s.Detail = scene, cmp.Or(s.Detail, first)
	s.Scene.URL = url
}

// Review judges where the work, which ended with failure, has led, and the download that it has begun.
// It reports whether the reply must be dropped, since a read that a navigation overtook may hold something of the new page.
func (t *Tab) Review(failure error) (dropReply bool, err error) {
	if t.Actor == nil || !t.onPage && !t.Actor.Began() || StopIn(failure) != nil {
		return false, failure
	}
	loading := t.Actor.Page.Loading()
	if now := policy.SiteOf(loading.URL); now != t.from {
		if s := StopIn(t.Shows(now, true)); s != nil {
			return !t.Actor.Began(), s
		}
	}
	t.mu.Lock()
	s := t.download
	t.mu.Unlock()
	navigated := t.Actor.Began() && t.Actor.Document != "" && t.Actor.Document != loading.Document
	switch {
	case s == nil || failure != nil:
		return false, failure
	case s.refusal != nil:
		s.After = "The download that this began was stopped."
	case t.grants(string(policy.Purchase)) || navigated || t.Categories[0] == policy.Eval:
		return false, nil // it must not, or cannot, be done again; the reply tells of the download
	default:
		s.After = "The download that this began was stopped, and the call will be made again."
	}
	return false, s
}

// Enter implements action.Gate.
func (t *Tab) Enter(site string) error {
	if site == "" || t.knows(site) {
		return nil
	}
	if err := t.remember(site, t.Rules.JudgeSite(site, t.Categories...)); err != nil {
		return err
	}
	return t.Locked.Fence(t.sites()...)
}

// Shows implements action.Gate.
func (t *Tab) Shows(site string, top bool) error {
	if !top {
		return t.Visit(site, policy.Read)
	}
	err := t.Visit(site, policy.Read, policy.Navigation)
	s := StopIn(err)
	if s == nil {
		return err
	}
	s.Detail, s.landed = quote.URL(t.Actor.Page.Loading().URL), true
	s.After = "The call was carried out and led to " + site + ", which cannot be shown."
	if s.refusal != nil {
		s.After = "The call led to " + site + "; browser_back leaves it."
	}
	if t.Categories[0] != policy.Read {
		s.Call = approval.Call{Tool: "snapshot", Args: fmt.Appendf(nil, `{"tabId":%d}`, t.Locked.ID)}
	}
	return err
}

// Use implements action.Gate. It judges elements by their kind; their sites have been judged.
func (t *Tab) Use(subjects []action.Subject) error {
	var stops []error
	for _, subject := range subjects {
		stops = append(stops, detailed(t.stopFor(t.Rules.JudgeCategories(subject.Site, subject.Categories...), subject.State), subject.Name))
	}
	err := Join(stops)
	if s := StopIn(err); s != nil && s.refusal == nil && !t.Actor.Began() && t.grants(s.Questions[0].Reason) {
		return wire.Errorf(wire.StaleRef, "The element, its form or the sums near it have changed since the call was approved, so nothing was done. "+
			"It is now %s. Look at the page, and make the call again if it is still wanted.", s.Detail)
	}
	return err
}

// EnterPage judges the page that has answered, which may not be the one that the tab showed a moment ago.
func (t *Tab) EnterPage() error {
	if t == nil || slices.Contains(t.Categories, policy.Navigation) {
		return nil // it is about to leave
	}
	return t.Enter(policy.SiteOf(t.Actor.Page.Loading().URL))
}

// EnterFrames judges the site of each frame that a person can see, for a call that gets at them all.
func (t *Tab) EnterFrames(ctx context.Context) error {
	if t == nil {
		return nil
	}
	if p := t.Actor.Page; p.Dialog() != nil || p.Main() == nil || !p.HasFrames() {
		return nil
	}
	if _, _, err := t.Actor.ReadAll(ctx, page.AroundView); err != nil {
		return err
	}
	var stops []error
	for _, site := range t.Actor.Withheld {
		stops = append(stops, detailed(cmp.Or(t.Visit(site, policy.Read), t.Enter(site)), "a frame of "+site))
	}
	return Join(stops)
}
