package panel

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/panel/activity"
	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

const (
	// A session with neither a tab nor a client counts as finished this long after its latest action.
	lingering = 10 * time.Minute
	// However busy the agents are, the pages are told to read again no more often than this.
	changePace = 150 * time.Millisecond
)

// Overview is what the side panel shows.
type Overview struct {
	Settings session.Settings    `json:"settings"`
	Sessions []Session           `json:"sessions"`
	Finished []activity.Finished `json:"finished"` // the latest first
	Picks    int                 `json:"picks"`    // how many wait for an agent
}

// Session is a session as its user sees it.
type Session struct {
	session.Summary
	Paused  bool              `json:"paused"`
	Held    []HeldTab         `json:"tabs"`
	Actions []activity.Action `json:"actions"`
}

// HeldTab is one of its tabs.
type HeldTab struct {
	ID       int    `json:"tabId"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	Site     string `json:"site"`
	Claimed  bool   `json:"claimed"`
	Taken    bool   `json:"taken"`
	Mark     string `json:"mark,omitempty"`
	Awaiting string `json:"awaiting,omitempty"`
}

func overview(ctx context.Context, c *call.Call, _ struct{}) error {
	open, err := c.Browser.Port.Tabs(ctx)
	if err != nil {
		return err
	}
	all := Overview{Settings: c.Browser.Settings(), Picks: len(c.Browser.Picks.Waiting())}
	all.Finished = c.Browser.Ended()
	for _, state := range c.Browser.Sessions() {
		s := Session{Summary: state.Summary, Paused: state.Paused, Actions: state.Activity.Latest()}
		if isDormant(state) {
			if len(s.Actions) > 0 {
				all.Finished = append(all.Finished, activity.Finished{ID: s.ID, Name: s.Name, Client: s.Client, Actions: s.Actions})
			}
			continue
		}
		for _, id := range s.Tabs {
			if i := slices.IndexFunc(open, func(tab port.Tab) bool { return tab.ID == id }); i >= 0 {
				s.Held = append(s.Held, heldTab(open[i], state.Records[id]))
			}
		}
		all.Sessions = append(all.Sessions, s)
	}
	slices.SortStableFunc(all.Finished, func(a, b activity.Finished) int { return cmp.Compare(b.Actions[0].Started, a.Actions[0].Started) })
	all.Finished = all.Finished[:min(len(all.Finished), activity.KeptSessions)]
	c.SetValue(all)
	return nil
}

// isDormant reports whether a session that has not ended is over as far as its user can tell.
func isDormant(s session.State) bool {
	actions := s.Activity.Latest()
	recent := len(actions) > 0 && time.Since(time.UnixMilli(actions[0].Started)) < lingering
	return len(s.Tabs) == 0 && !s.HandedOff && !s.Connected && !recent
}

func clearFinished(_ context.Context, c *call.Call, _ struct{}) error {
	c.Browser.ClearHistory(slices.DeleteFunc(c.Browser.Sessions(), func(s session.State) bool { return !isDormant(s) }))
	return nil
}

func heldTab(tab port.Tab, held ledger.Tab) HeldTab {
	if tab.URL == "about:blank" && tab.Title == tab.URL || strings.HasPrefix(tab.URL, session.BlankPrefix) {
		tab.Title, tab.URL = "", "" // the panel has its own word for a blank tab
	}
	return HeldTab{
		ID: tab.ID, Title: activity.Text(tab.Title, 200), URL: mask.Prose(quote.URL(tab.URL)), Site: activity.Site(tab.URL),
		Claimed: held.Claimed, Taken: held.Taken, Mark: string(held.Mark), Awaiting: mask.Prose(quote.Line(held.Awaiting)),
	}
}

// FollowChanges tells the host whenever what the extension shows may have changed, until ctx ends.
func FollowChanges(ctx context.Context, browser *session.Browser) {
	var recheck <-chan time.Time // picks expire without a sign
	for {
		select {
		case <-ctx.Done():
			return
		case <-browser.Changes():
		case <-recheck:
		}
		now := tally(browser)
		recheck = nil
		if now.Unsaved {
			recheck = time.After(time.Minute)
		}
		browser.Port.Tell(port.OpChanged, now)
		time.Sleep(changePace)
	}
}

// tally counts for the badge. It asks the browser nothing.
func tally(browser *session.Browser) (tally port.Tally) {
	tally.Unsaved = browser.HasUnsavedWork()
	tally.Waiting = len(browser.Approvals.View().Pending)
	if r := browser.Recorder(); r != nil {
		tally.Recording = r.IsRunning()
	}
	for _, s := range browser.Sessions() {
		for _, held := range s.Records {
			if held.Awaiting != "" {
				tally.Waiting++
			}
		}
		if s.HandedOff {
			tally.Paused++
		} else if len(s.Tabs) > 0 {
			tally.Working++
		}
	}
	return tally
}
