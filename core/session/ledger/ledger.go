// Package ledger records which session holds which tab, and decides what becomes of each when a session tidies up.
// A tab that is not in the ledger is the user's.
package ledger

import (
	"maps"
	"slices"

	"pi-browser/core/page/conditions"
	"pi-browser/core/policy"
	"pi-browser/core/wire"
)

// Mark is why an agent's tab should outlast its turn.
type Mark string

// The marks.
const (
	Deliverable Mark = "deliverable"
	Handoff     Mark = "handoff"
)

// Ledger is not safe for concurrent use.
type Ledger struct {
	Sessions map[string]*Session `json:"sessions"`
	Tabs     map[int]*Tab        `json:"tabs"`
	// Groups are the tab groups we made, with the named session each is for, or "" if unnamed sessions share it.
	Groups map[int]string `json:"groups"`
	// Opening holds the address of each tab that is being created, with its session,
	// so that a crash before its id is known does not leave it behind.
	Opening map[string]string `json:"opening"`
	// Ended holds the latest sessions that gave refs or were paused. One can be resumed with those refs still in its transcript.
	Ended []Ended `json:"ended,omitempty"`
	Clock int     `json:"clock"` // rises whenever a tab becomes current
}

// Session is an agent's work in this browser.
type Session struct {
	Client    string `json:"client"`
	Name      string `json:"name,omitempty"`
	Current   int    `json:"current,omitzero"` // the tab that calls mean; it may have been lost since
	HandedOff bool   `json:"handedOff,omitzero"`
	Paused    bool   `json:"paused,omitzero"` // handed off by the user, who alone may undo that
	// No ref above this has been given, so after a restart the next one starts here.
	RefCeiling int `json:"refCeiling,omitzero"`

	Origins []string `json:"origins,omitempty"` // those it has used
	Loaded  []string `json:"loaded,omitempty"`  // the paths of the logins it has loaded
	// Policies are the action policies that its calls have brought.
	Policies []policy.File `json:"policies,omitempty"`
	Video    *Video        `json:"video,omitzero"`
}

// Video is one that is being recorded. The host has its frames, so a later core can go on with it.
type Video struct {
	ID    string `json:"id"`
	Began int64  `json:"began"` // in Unix milliseconds
	// Site is the one that its start was allowed on, and NoSensitiveSites what that call said.
	Site             string `json:"site,omitempty"`
	NoSensitiveSites bool   `json:"noSensitiveSites,omitzero"`
}

// Tab is a tab that a session holds.
type Tab struct {
	Session  string `json:"session"`
	TargetID string `json:"targetId"` // tab ids can come round again after a restart; these do not
	Claimed  bool   `json:"claimed,omitzero"`
	GroupID  int    `json:"groupId,omitzero"` // where we put it
	Mark     Mark   `json:"mark,omitempty"`
	Renewed  bool   `json:"renewed,omitzero"`   // marked in the running turn
	Asked    bool   `json:"asked,omitzero"`     // the user was asked to step in during the running turn
	Awaiting string `json:"awaiting,omitempty"` // what the user was asked to do in it
	TurnOver bool   `json:"turnOver,omitzero"`  // the turn that asked has ended, so the session may use it again
	Taken    bool   `json:"taken,omitzero"`     // the user has taken it over, and alone may hand it back
	Document string `json:"document,omitempty"` // the latest that a reply has reported
	Selected int    `json:"selected,omitzero"`  // the Clock when it last became current

	Conditions *conditions.Set `json:"conditions,omitzero"`
}

// New returns an empty ledger.
func New() *Ledger {
	return &Ledger{Sessions: map[string]*Session{}, Tabs: map[int]*Tab{}, Groups: map[int]string{}, Opening: map[string]string{}}
}

// Sound reports whether a ledger that was read from storage has all its parts, and a session for each tab.
func (l *Ledger) Sound() bool {
	return l.Sessions != nil && l.Tabs != nil && l.Groups != nil && l.Opening != nil &&
		!slices.Contains(slices.Collect(maps.Values(l.Sessions)), nil) &&
		!slices.ContainsFunc(slices.Collect(maps.Values(l.Tabs)), func(t *Tab) bool {
			return t == nil || l.Sessions[t.Session] == nil || slices.Contains(t.Conditions.Value().Routes, nil)
		})
}

// Join starts a session, unless it has started.
func (l *Ledger) Join(session, client string) {
	if l.Sessions[session] == nil {
		paused := l.IsPaused(session)
		l.Sessions[session] = &Session{Client: client, RefCeiling: l.RefCeiling(session), Paused: paused, HandedOff: paused}
		l.Ended = slices.DeleteFunc(l.Ended, func(e Ended) bool { return e.Session == session })
	}
}

// Ended is what is kept of a session that is over.
type Ended struct {
	Session    string `json:"session"`
	RefCeiling int    `json:"refCeiling"`
	Paused     bool   `json:"paused,omitzero"` // or an agent could lift a pause by starting again
}

// End forgets a session that holds no tabs. The command line's refs start afresh, since its ids are used again and again.
func (l *Ledger) End(id string) {
	const remembered = 50
	s := l.Sessions[id]
	if s == nil {
		return
	}
	delete(l.Sessions, id)
	ended := Ended{Session: id, Paused: s.Paused}
	if s.Client != wire.ClientCLI {
		ended.RefCeiling = s.RefCeiling
	}
	if ended.RefCeiling == 0 && !ended.Paused {
		return
	}
	if len(l.Ended) >= remembered {
		oldest := max(0, slices.IndexFunc(l.Ended, func(e Ended) bool { return !e.Paused }))
		l.Ended = slices.Delete(l.Ended, oldest, oldest+1)
	}
	l.Ended = append(l.Ended, ended)
}

// IsPaused reports whether the user has paused a session, which may have ended since.
func (l *Ledger) IsPaused(session string) bool {
	if s := l.Sessions[session]; s != nil {
		return s.Paused
	}
	return slices.ContainsFunc(l.Ended, func(e Ended) bool { return e.Session == session && e.Paused })
}

// RefCeiling returns a number above which the session has given no ref.
func (l *Ledger) RefCeiling(session string) int {
	if s := l.Sessions[session]; s != nil {
		return s.RefCeiling
	}
	if i := slices.IndexFunc(l.Ended, func(e Ended) bool { return e.Session == session }); i >= 0 {
		return l.Ended[i].RefCeiling
	}
	return 0
}

// TabsOf lists a session's tabs by rising id.
func (l *Ledger) TabsOf(session string) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.Tabs)), func(id int) bool { return l.Tabs[id].Session != session })
}

// Select makes a held tab its session's current one.
func (l *Ledger) Select(id int) {
	l.Clock++
	l.Tabs[id].Selected = l.Clock
	l.Sessions[l.Tabs[id].Session].Current = id
}

// Latest returns the session's tab that was current most recently, or 0 if it has none.
func (l *Ledger) Latest(session string) int {
	latest := 0
	for _, id := range l.TabsOf(session) {
		if latest == 0 || l.Tabs[id].Selected > l.Tabs[latest].Selected {
			latest = id
		}
	}
	return latest
}

// Observation is what the browser says of a tab.
type Observation struct {
	TargetID string
	GroupID  int
}

// Reconcile drops what the browser no longer has, and counts as claimed what the user pulled out of its group.
// When in doubt, a tab is the user's.
func (l *Ledger) Reconcile(open map[int]Observation) {
	for id, tab := range l.Tabs {
		switch seen, ok := open[id]; {
		case !ok || seen.TargetID != tab.TargetID:
			delete(l.Tabs, id)
		case tab.GroupID == 0 && !tab.Claimed:
			tab.GroupID = seen.GroupID // the core may have died after grouping it, and before recording that
		default:
			tab.SawInGroup(seen.GroupID)
		}
	}
}

// SawInGroup notes which group the tab is in.
func (t *Tab) SawInGroup(group int) {
	t.Claimed = t.Claimed || t.GroupID != 0 && t.GroupID != group
}

// SawVisit notes that the user has had the tab in front of them.
func (t *Tab) SawVisit() { t.Claimed = t.Claimed || t.Mark != "" }

// WithUser reports whether the user has been asked to step into the tab, and the session must keep out for now.
func (t *Tab) WithUser() bool { return t.Awaiting != "" && !t.TurnOver }
