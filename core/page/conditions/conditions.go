// Package conditions describes what an agent has changed about a tab's world: the device and network that it emulates, and its routes.
package conditions

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pi-browser/core/text/wording"
)

// Set is all of a tab's conditions, or nil if it has none. A change makes a new one.
type Set struct {
	Emulation Emulation `json:"emulation,omitzero"`
	Routes    []*Route  `json:"routes,omitempty"` // the latest first, which is the order in which they are tried
}

// Value returns what s points to, or the empty set.
func (s *Set) Value() Set {
	if s == nil {
		return Set{}
	}
	return *s
}

// WithEmulation returns the set with another emulation.
func (s *Set) WithEmulation(e Emulation) *Set { return newSet(e, s.Value().Routes) }

// WithRoutes returns the set with other routes.
func (s *Set) WithRoutes(routes []*Route) *Set { return newSet(s.Value().Emulation, routes) }

func newSet(e Emulation, routes []*Route) *Set {
	if e == (Emulation{}) && len(routes) == 0 {
		return nil
	}
	return &Set{e, routes}
}

// HasRoutes reports whether any request has to be intercepted.
func (s *Set) HasRoutes() bool { return len(s.Value().Routes) > 0 }

// NeedsNetwork reports whether turning the Network domain off would undo a part of the set.
func (s *Set) NeedsNetwork() bool { return s.HasRoutes() || s.Value().Emulation.Network != "" }

// Notes returns what a tab's header says of the set.
func (s *Set) Notes() (notes []string) {
	set := s.Value()
	if set.Emulation != (Emulation{}) {
		notes = append(notes, "emulating "+set.Emulation.String())
	}
	if s.HasRoutes() {
		notes = append(notes, wording.Count(len(set.Routes), "route"))
	}
	return notes
}

// Command is a CDP command.
type Command struct {
	Method  string
	Params  any
	TopOnly bool // the sessions of cross-site frames do not take it
}

// setting is one part of a set, as the commands that make and undo it.
type setting struct {
	Command
	undo Command
	key  any // differs whenever Params do
}

func newSetting(method string, key, params, undo any) setting {
	return setting{Command{Method: method, Params: params}, Command{Method: method, Params: undo}, key}
}

func (s *Set) settings() []setting {
	all := s.Value().Emulation.settings()
	if !s.HasRoutes() {
		return all
	}
	// A request that a cache or a service worker answers is never intercepted.
	return append(all,
		newSetting(network.CommandSetCacheDisabled, true, network.SetCacheDisabledParams{CacheDisabled: true}, network.SetCacheDisabledParams{}),
		newSetting(network.CommandSetBypassServiceWorker, true, network.SetBypassServiceWorkerParams{Bypass: true}, network.SetBypassServiceWorkerParams{}))
}

// Changes returns the commands that take a session from one set to another. Those of the Fetch domain are not among them.
func Changes(from, to *Set) (commands []Command) {
	before, after := from.settings(), to.settings()
	for _, old := range before {
		// The browser takes a side that is left out for the one that it had.
		keepsSide := old.TopOnly && old.key != to.Value().Emulation.screen() && !to.Value().Emulation.hasBothSides()
		if keepsSide || !slices.ContainsFunc(after, func(s setting) bool { return s.Method == old.Method }) {
			commands = append(commands, old.undo)
		}
	}
	for _, next := range after {
		if !slices.ContainsFunc(before, func(s setting) bool { return s.Method == next.Method && s.key == next.key }) {
			commands = append(commands, next.Command)
		}
	}
	return commands
}

// UndoneBy reports whether a raw command would overwrite a part of the set.
func (s *Set) UndoneBy(method string) bool {
	if method == fetch.CommandEnable || method == fetch.CommandDisable {
		return s.HasRoutes()
	}
	// Several have an older name in another domain, or a twin that clears.
	subject := func(method string) string {
		_, name, _ := strings.Cut(method, ".")
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "set"), "clear"), "ByRule")
	}
	return slices.ContainsFunc(s.settings(), func(own setting) bool { return own.Method != addScript && subject(own.Method) == subject(method) })
}
