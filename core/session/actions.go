package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pi-browser/core/policy"
	"pi-browser/core/wire"
)

const keptActions = 20 // for each session, in memory only

// Action is a call as the side panel tells of it. It holds no argument, result or path of an address, since those can be secrets.
type Action struct {
	Tool    string    `json:"tool"`
	Variant string    `json:"variant,omitempty"` // which of the tool's actions
	Element string    `json:"element,omitempty"` // the name that the page gives it
	Site    string    `json:"site,omitempty"`
	Started int64     `json:"started"` // in Unix milliseconds
	Running bool      `json:"running,omitzero"`
	Error   wire.Code `json:"error,omitempty"`
}

// Begin notes that a call has started. End takes the tab and the element that it worked on, if any, and its failure.
func (s Session) Begin(tool, variant string) (end func(tabID int, element string, failure error)) {
	k := s.k
	action := &Action{Tool: tool, Variant: variant, Started: time.Now().UnixMilli(), Running: true}
	k.mu.Lock()
	defer k.mu.Unlock()
	listed := s.list(action)
	return func(tabID int, element string, failure error) {
		site := k.siteShownIn(tabID)
		k.mu.Lock()
		defer k.mu.Unlock()
		action.Running, action.Site, action.Element = false, site, forPanel(element, 60)
		if failure != nil {
			action.Error = wire.AsError(failure).Code
		}
		if listed || s.list(action) { // this call may have started the session
			k.Changed()
		}
	}
}

// list adds an action, unless the session has not started and so would never be forgotten. The lock must be held.
func (s Session) list(action *Action) bool {
	if s.k.book.Sessions[s.ID] == nil {
		return false
	}
	state := s.k.state(s.ID)
	state.actions = slices.Insert(state.actions[:min(len(state.actions), keptActions-1)], 0, action)
	s.k.Changed()
	return true
}

func (k *Browser) siteShownIn(id int) string {
	k.mu.Lock()
	t := k.live[id]
	if t == nil || t.page == nil {
		k.mu.Unlock()
		return ""
	}
	p := t.page
	k.mu.Unlock()
	return siteOf(p.Loading().URL)
}

// siteOf returns an address's site, or its scheme if it has none.
func siteOf(address string) string {
	return cmp.Or(policy.SiteOf(address), address[:strings.IndexByte(address, ':')+1])
}
