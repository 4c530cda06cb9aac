// Package activity keeps a session's latest calls for the side panel, in memory only.
package activity

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const kept = 20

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

// Log is safe for concurrent use. The zero value is empty.
type Log struct {
	mu      sync.Mutex
	actions []*Action // the latest first
}

// Put changes an action, and adds it unless the log has it.
func (l *Log) Put(action *Action, change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	if !slices.Contains(l.actions, action) {
		l.actions = slices.Insert(l.actions[:min(len(l.actions), kept-1)], 0, action)
	}
}

// Latest returns the actions, the latest first.
func (l *Log) Latest() (actions []Action) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, action := range l.actions {
		actions = append(actions, *action)
	}
	return actions
}

// Text returns a page's text as the side panel shows it.
func Text(text string, limit int) string { return mask.Prose(quote.Line(quote.Cut(text, limit))) }

// Site returns an address's site for a person to read, or its scheme if it has none. A blank page has neither.
func Site(address string) string {
	if strings.HasPrefix(address, "about:blank") {
		return ""
	}
	return cmp.Or(policy.Readable(policy.SiteOf(address)), address[:strings.IndexByte(address, ':')+1])
}
