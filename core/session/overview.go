package session

import (
	"context"
	"maps"
	"slices"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

// A session with neither a tab nor a client is shown for this long after its latest action.
const lingering = 10 * time.Minute

// Standing is a session as its user sees it.
type Standing struct {
	Summary
	Paused  bool      `json:"paused"`
	Held    []HeldTab `json:"tabs"`
	Actions []Action  `json:"actions"`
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

// Started reports whether the session has held a tab, and has not ended since.
func (s Session) Started() bool {
	s.k.mu.Lock()
	defer s.k.mu.Unlock()
	return s.k.book.Sessions[s.ID] != nil
}

// Overview describes the sessions that are worth a look.
func (k *Browser) Overview(ctx context.Context) ([]Standing, error) {
	listed, err := k.Port.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	open := map[int]port.Tab{}
	for _, tab := range listed {
		open[tab.ID] = tab
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	var all []Standing
	for _, id := range slices.Sorted(maps.Keys(k.book.Sessions)) {
		s := k.standing(id, open)
		recent := len(s.Actions) > 0 && time.Since(time.UnixMilli(s.Actions[0].Started)) < lingering
		if len(s.Held) > 0 || s.HandedOff || k.present[id] || recent {
			all = append(all, s)
		}
	}
	return all, nil
}

// standing must be called with the lock held.
func (k *Browser) standing(session string, open map[int]port.Tab) Standing {
	s := Standing{Summary: k.summary(session), Paused: k.book.Sessions[session].Paused}
	for _, id := range s.Tabs {
		if tab, ok := open[id]; ok {
			held := k.book.Tabs[id]
			s.Held = append(s.Held, HeldTab{
				ID: id, Title: forPanel(tab.Title, shownTitle), URL: mask.Prose(quote.URL(tab.URL)), Site: siteOf(tab.URL),
				Claimed: held.Claimed, Taken: held.Taken, Mark: string(held.Mark), Awaiting: mask.Prose(quote.Line(held.Awaiting)),
			})
		}
	}
	for _, action := range k.state(session).actions {
		s.Actions = append(s.Actions, *action)
	}
	return s
}

// forPanel returns page text as the side panel shows it.
func forPanel(text string, limit int) string { return mask.Prose(quote.Line(quote.Cut(text, limit))) }

// Tally counts for the badge. It asks the browser nothing.
func (k *Browser) Tally() (tally port.Tally) {
	tally.Waiting = len(k.Guard.View().Pending)
	k.mu.Lock()
	defer k.mu.Unlock()
	working := map[string]bool{}
	for _, held := range k.book.Tabs {
		if held.Awaiting != "" {
			tally.Waiting++
		}
		working[held.Session] = true
	}
	for id, session := range k.book.Sessions {
		switch {
		case session.HandedOff:
			tally.Paused++
		case working[id]:
			tally.Working++
		}
	}
	return tally
}
