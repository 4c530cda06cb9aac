package router

import (
	"log"
	"maps"
	"slices"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

const (
	recordFile    = "browsers.json"
	recordVersion = 1
	forgetAfter   = 90 * 24 * time.Hour
)

// record is what outlives the relay: the browsers it has met, and each session's choice.
type record struct {
	Version  int                       `json:"version"`
	Browsers map[string]*knownBrowser  `json:"browsers"`
	Sessions map[string]*sessionChoice `json:"sessions"`
}

type knownBrowser struct {
	wire.Identity
	Generation int           `json:"connectionGeneration"`
	Seen       time.Time     `json:"seen"`
	Missed     []*missedCall `json:"missed,omitempty"`
}

type sessionChoice struct {
	Chosen  string    `json:"chosen,omitempty"`
	Used    []string  `json:"used,omitempty"`
	Policy  []byte    `json:"policy,omitempty"`
	Changed time.Time `json:"changed"`
}

func loadRecord(h home.Home) (record, error) {
	stored, reset, err := home.LoadOrReset[record](h, recordFile, recordVersion)
	if reset {
		log.Printf("%s was damaged, so sessions choose their browsers anew", recordFile)
	}
	r := record{Version: recordVersion, Browsers: map[string]*knownBrowser{}, Sessions: map[string]*sessionChoice{}}
	maps.Copy(r.Browsers, stored.Browsers)
	maps.Copy(r.Sessions, stored.Sessions)
	maps.DeleteFunc(r.Sessions, func(_ string, s *sessionChoice) bool { return s == nil || time.Since(s.Changed) > forgetAfter })
	maps.DeleteFunc(r.Browsers, func(_ string, b *knownBrowser) bool { return b == nil || time.Since(b.Seen) > forgetAfter })
	for _, b := range r.Browsers {
		b.Missed = slices.DeleteFunc(b.Missed, func(m *missedCall) bool { return m == nil })
	}
	return r, err
}

// save must be called with the router's lock held. A full disk must not stop calls, so it only logs.
func (r *Router) save() {
	if err := home.WriteFile(r.home.Path(recordFile), wire.JSON(r.record)); err != nil {
		log.Printf("cannot save the choice of browsers: %v", err)
	}
}

// note records that a session uses a browser. That becomes its choice if it asks, or if it has none.
func (r *Router) note(session, browserID string, choose bool) {
	s := r.entryOf(session)
	changed := time.Since(s.Changed) > 24*time.Hour
	if (choose || s.Chosen == "") && s.Chosen != browserID {
		s.Chosen, changed = browserID, true
	}
	if !slices.Contains(s.Used, browserID) {
		s.Used, changed = append(s.Used, browserID), true
	}
	if changed {
		s.Changed = time.Now()
		r.save()
	}
}

func (r *Router) entryOf(session string) *sessionChoice {
	if r.record.Sessions[session] == nil {
		r.record.Sessions[session] = &sessionChoice{}
	}
	return r.record.Sessions[session]
}

func (r *Router) choiceOf(session string) sessionChoice {
	if s := r.record.Sessions[session]; s != nil {
		return *s
	}
	return sessionChoice{}
}
