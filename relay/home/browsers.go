package home

import (
	"log"
	"maps"
	"slices"
	"time"

	"pi-browser/core/wire"
)

const (
	browsersFile    = "browsers.json"
	browsersVersion = 1
	forgetAfter     = 90 * 24 * time.Hour
)

// Browsers is what outlives the relay: the browsers it has met, and each session's choice.
type Browsers struct {
	Version  int                       `json:"version"`
	Browsers map[string]*KnownBrowser  `json:"browsers"`
	Sessions map[string]*SessionRecord `json:"sessions"`
}

// KnownBrowser is one that has connected.
type KnownBrowser struct {
	wire.Identity
	Generation int           `json:"connectionGeneration"`
	Seen       time.Time     `json:"seen"`
	Missed     []*MissedCall `json:"missed,omitempty"`
}

// SessionRecord is what the relay knows of a session.
type SessionRecord struct {
	Chosen  string    `json:"chosen,omitempty"`
	Used    []string  `json:"used,omitempty"`
	Policy  []byte    `json:"policy,omitempty"`
	Changed time.Time `json:"changed"`

	Held map[string]HeldCall `json:"held,omitempty"` // by id
}

// HeldCall is what confirming a held call needs: the browser that holds it, and the files that it named. Its other arguments are not stored.
type HeldCall struct {
	Browser  string             `json:"browser"`
	Files    wire.FileArguments `json:"files"`
	Dir      []byte             `json:"dir"` // bytes, since a folder's name need not be UTF-8
	UserHome []byte             `json:"userHome"`
	Expires  time.Time          `json:"expires"`
}

// Frame returns a call that names the same files.
func (h HeldCall) Frame() wire.Frame {
	return wire.Frame{Envelope: wire.Envelope{Dir: string(h.Dir), UserHome: string(h.UserHome)}, Body: wire.JSON(h.Files)}
}

// Browsers reads the record, without what is too old to keep.
func (h Home) Browsers() (Browsers, error) {
	stored, reset, err := LoadOrReset[Browsers](h, browsersFile, browsersVersion)
	if reset {
		log.Printf("%s was damaged, so sessions choose their browsers anew", browsersFile)
	}
	r := Browsers{Version: browsersVersion, Browsers: map[string]*KnownBrowser{}, Sessions: map[string]*SessionRecord{}}
	maps.Copy(r.Browsers, stored.Browsers)
	maps.Copy(r.Sessions, stored.Sessions)
	maps.DeleteFunc(r.Sessions, func(_ string, s *SessionRecord) bool { return s == nil || time.Since(s.Changed) > forgetAfter })
	maps.DeleteFunc(r.Browsers, func(_ string, b *KnownBrowser) bool { return b == nil || time.Since(b.Seen) > forgetAfter })
	for _, b := range r.Browsers {
		b.Missed = slices.DeleteFunc(b.Missed, func(m *MissedCall) bool { return m == nil })
	}
	return r, err
}

// MissedCall is tidying, or a decision of the user's, that a browser gets when it is back.
type MissedCall struct {
	Session string `json:"session"`
	Client  string `json:"client"`
	Method  string `json:"method"`
}

// SaveBrowsers replaces the record.
func (h Home) SaveBrowsers(record Browsers) error {
	return WriteFile(h.Path(browsersFile), wire.JSON(record))
}
