package activity

import (
	"slices"

	"pi-browser/core/wire"
)

// KeptSessions is how many finished sessions the side panel shows.
const KeptSessions = 10

// Finished is what the side panel keeps of a session that is over.
type Finished struct {
	ID      string   `json:"sessionId"`
	Name    string   `json:"name,omitempty"`
	Client  string   `json:"client"`
	Actions []Action `json:"actions"` // the latest first, and at least one
}

// History is what one core leaves for the next, in the browser's memory.
type History struct {
	Ended []Finished          `json:"ended"` // the latest first
	Live  map[string][]Action `json:"live"`  // by session
}

// Prepend returns a list with a session added at its start, and without those that no longer fit.
func Prepend(ended []Finished, latest Finished) []Finished {
	return slices.Insert(ended[:min(len(ended), KeptSessions-1)], 0, latest)
}

// Replace gives the log these actions, the latest first, in place of its own. None of them counts as running.
func (l *Log) Replace(actions []Action) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.actions = nil
	for _, action := range Settled(actions) {
		l.actions = append(l.actions, &action)
	}
}

// Settled marks the actions that are still running as ones whose outcome will never be known.
func Settled(actions []Action) []Action {
	for i := range actions {
		if actions[i].Running {
			actions[i].Running, actions[i].Error = false, wire.OutcomeUnknown
		}
	}
	return actions
}
