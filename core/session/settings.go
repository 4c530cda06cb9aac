package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Settings are a browser's own.
type Settings struct {
	BrowserID   string `json:"browserId"`
	Profile     string `json:"profile"`
	GroupName   string `json:"groupName"`
	GroupColor  string `json:"groupColor"`
	AgentWindow bool   `json:"agentWindow"`
}

// Change holds the settings that the user gives anew. An empty text brings the default back.
type Change struct {
	Profile     *string `json:"profile" range:"0 60"`
	GroupName   *string `json:"groupName" range:"0 30"`
	GroupColor  string  `json:"groupColor" enum:"grey blue red yellow green pink purple cyan orange"`
	AgentWindow *bool   `json:"agentWindow"`
}

func (b *Browser) withDefaults(s Settings) Settings {
	profile := wire.DefaultProfile
	if b.Host.Session != "" {
		profile = "Launched"
	} else if b.Host.Attached {
		profile = "Attached"
	}
	s.BrowserID = cmp.Or(s.BrowserID, b.Host.BrowserID)
	if s.BrowserID == "" {
		family, _ := b.family()
		s.BrowserID = family + "-" + strings.ToLower(rand.Text()[:8])
	}
	s.Profile = cmp.Or(s.Profile, profile)
	s.GroupName, s.GroupColor = cmp.Or(s.GroupName, "Pi"), cmp.Or(s.GroupColor, "blue")
	return s
}

func (b *Browser) loadSettings(ctx context.Context) error {
	var found Settings
	if err := port.StoredSettings.Load(ctx, b.Port, &found); errors.Is(err, port.ErrDamaged) {
		found = Settings{}
	} else if err != nil {
		return err
	}
	b.settings = b.withDefaults(found)
	if b.settings == found {
		return nil
	}
	return b.Port.Do(ctx, port.OpStore, port.StoredSettings.Params(b.settings))
}

// Settings returns the settings in force.
func (b *Browser) Settings() Settings {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.settings
}

// Configure changes the settings. Live groups follow; open tabs stay in their windows.
func (b *Browser) Configure(change Change) error {
	if change.AgentWindow != nil && *change.AgentWindow && b.Host.ExtensionID == "" {
		return wire.Errorf(wire.Unsupported, "Only a browser with the extension can have an agent window.")
	}
	return b.changeSettings(func(s *Settings) {
		if change.Profile != nil {
			s.Profile = quote.Line(*change.Profile)
		}
		if change.GroupName != nil {
			s.GroupName = quote.Line(*change.GroupName)
		}
		if change.AgentWindow != nil {
			s.AgentWindow = *change.AgentWindow
		}
		s.GroupColor = cmp.Or(change.GroupColor, s.GroupColor)
	})
}

func (b *Browser) changeSettings(change func(*Settings)) error {
	ctx, done := b.arrange()
	defer done()
	before := b.Settings()
	after := before
	change(&after)
	if after = b.withDefaults(after); after == before {
		return nil
	}
	if err := b.Port.Do(ctx, port.OpStore, port.StoredSettings.Params(after)); err != nil {
		return fmt.Errorf("cannot store the settings: %w", err)
	}
	b.mu.Lock()
	groups := slices.Collect(maps.Keys(b.book.Groups))
	b.mu.Unlock()
	if after.GroupName == before.GroupName && after.GroupColor == before.GroupColor {
		groups = nil
	}
	for _, id := range groups {
		if group, _ := port.Ask[*port.Group](ctx, b.Port, port.OpGetGroup, port.Params{GroupID: id}); b.stillOurs(group) {
			title := after.GroupName + strings.TrimPrefix(group.Title, before.GroupName)
			_ = b.Port.Do(ctx, port.OpUpdateGroup, port.Params{GroupID: id, Title: title, Color: after.GroupColor}) // it fails for a group that has gone
		}
	}
	b.mu.Lock()
	b.settings = after
	b.mu.Unlock()
	b.Port.Post(wire.Frame{Kind: wire.KindAnnounce, Body: wire.JSON(b.Identity())})
	return nil
}

// Identity describes the browser to the relay.
func (b *Browser) Identity() wire.Identity {
	b.mu.Lock()
	defer b.mu.Unlock()
	family, version := b.family()
	return wire.Identity{
		BrowserID: b.settings.BrowserID, Family: family, Version: version, Profile: b.settings.Profile, Session: b.Host.Session, Attached: b.Host.Attached,
	}
}

// Reidentify gives the browser a new id. A copied profile needs one, or sessions could not tell it from the original.
func (b *Browser) Reidentify() error { return b.changeSettings(func(s *Settings) { s.BrowserID = "" }) }

// family tells the browsers apart. All of them also call themselves Chromium.
func (b *Browser) family() (name, version string) {
	families := map[string]string{"Google Chrome": "chrome", "Microsoft Edge": "edge", "Brave": "brave"}
	for _, entry := range b.Host.Brands {
		if known, ok := families[entry.Brand]; ok {
			return known, entry.Version
		} else if entry.Brand == "Chromium" {
			version = entry.Version
		}
	}
	return "chromium", version
}
