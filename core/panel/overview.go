package panel

import (
	"context"
	"slices"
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
	// A session with neither a tab nor a client is shown for this long after its latest action.
	lingering = 10 * time.Minute
	// However busy the agents are, the pages are told to read again no more often than this.
	changePace = 150 * time.Millisecond
)

// Overview is what the side panel shows.
type Overview struct {
	Settings session.Settings `json:"settings"`
	Sessions []Session        `json:"sessions"`
	Picks    int              `json:"picks"` // how many wait for an agent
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
	for _, state := range c.Browser.Sessions() {
		s := Session{Summary: state.Summary, Paused: state.Paused, Actions: state.Activity.Latest()}
		for _, id := range s.Tabs {
			if i := slices.IndexFunc(open, func(tab port.Tab) bool { return tab.ID == id }); i >= 0 {
				s.Held = append(s.Held, heldTab(open[i], state.Records[id]))
			}
		}
		recent := len(s.Actions) > 0 && time.Since(time.UnixMilli(s.Actions[0].Started)) < lingering
		if len(s.Held) > 0 || s.HandedOff || state.Connected || recent {
			all.Sessions = append(all.Sessions, s)
		}
	}
	c.SetValue(all)
	return nil
}

func heldTab(tab port.Tab, held ledger.Tab) HeldTab {
	return HeldTab{
		ID: tab.ID, Title: activity.Text(tab.Title, 200), URL: mask.Prose(quote.URL(tab.URL)), Site: activity.Site(tab.URL),
		Claimed: held.Claimed, Taken: held.Taken, Mark: string(held.Mark), Awaiting: mask.Prose(quote.Line(held.Awaiting)),
	}
}

// FollowChanges tells the host whenever what the extension shows may have changed, until ctx ends.
func FollowChanges(ctx context.Context, browser *session.Browser) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-browser.Changes():
		}
		browser.Port.Tell(port.OpChanged, tally(browser))
		time.Sleep(changePace)
	}
}

// tally counts for the badge. It asks the browser nothing.
func tally(browser *session.Browser) (tally port.Tally) {
	tally.Waiting = len(browser.Approvals.View().Pending)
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
