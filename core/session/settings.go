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

func (k *Browser) withDefaults(s Settings) Settings {
	profile := "Default"
	if k.Host.Session != "" {
		profile = "Launched"
	} else if k.Host.Attached {
		profile = "Attached"
	}
	if s.BrowserID = cmp.Or(s.BrowserID, k.Host.BrowserID); s.BrowserID == "" {
		family, _ := k.family()
		s.BrowserID = family + "-" + strings.ToLower(rand.Text()[:8])
	}
	s.Profile = cmp.Or(s.Profile, profile)
	s.GroupName, s.GroupColor = cmp.Or(s.GroupName, "Pi"), cmp.Or(s.GroupColor, "blue")
	return s
}

func (k *Browser) loadSettings(ctx context.Context) error {
	var found Settings
	if err := port.StoredSettings.Load(ctx, k.Port, &found); errors.Is(err, port.ErrDamaged) {
		found = Settings{}
	} else if err != nil {
		return err
	}
	if k.settings = k.withDefaults(found); k.settings == found {
		return nil
	}
	return k.Port.Do(ctx, port.OpStore, port.StoredSettings.Params(k.settings))
}

// Settings returns the settings in force.
func (k *Browser) Settings() Settings {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.settings
}

// Configure changes the settings. Live groups follow; open tabs stay in their windows.
func (k *Browser) Configure(change Change) error {
	if change.AgentWindow != nil && *change.AgentWindow && k.Host.ExtensionID == "" {
		return wire.Errorf(wire.Unsupported, "Only a browser with the extension can have an agent window.")
	}
	return k.changeSettings(func(s *Settings) {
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

func (k *Browser) changeSettings(change func(*Settings)) error {
	k.arranging.Lock()
	defer k.arranging.Unlock()
	ctx, cancel := k.chore()
	defer cancel()
	before := k.Settings()
	after := before
	change(&after)
	if after = k.withDefaults(after); after == before {
		return nil
	}
	if err := k.Port.Do(ctx, port.OpStore, port.StoredSettings.Params(after)); err != nil {
		return fmt.Errorf("cannot store the settings: %w", err)
	}
	k.mu.Lock()
	groups := slices.Collect(maps.Keys(k.book.Groups))
	k.mu.Unlock()
	if after.GroupName == before.GroupName && after.GroupColor == before.GroupColor {
		groups = nil
	}
	for _, id := range groups {
		if group, _ := port.Ask[*port.Group](ctx, k.Port, port.OpGetGroup, port.Params{GroupID: id}); k.stillOurs(group) {
			title := after.GroupName + strings.TrimPrefix(group.Title, before.GroupName)
			_ = k.Port.Do(ctx, port.OpUpdateGroup, port.Params{GroupID: id, Title: title, Color: after.GroupColor}) // it fails for a group that has gone
		}
	}
	k.mu.Lock()
	k.settings = after
	k.mu.Unlock()
	k.Port.Post(wire.Frame{Kind: wire.KindAnnounce, Body: wire.JSON(k.Identity())})
	return nil
}

// Identity describes the browser to the relay.
func (k *Browser) Identity() wire.Identity {
	k.mu.Lock()
	defer k.mu.Unlock()
	family, version := k.family()
	return wire.Identity{BrowserID: k.settings.BrowserID, Family: family, Version: version, Profile: k.settings.Profile, Session: k.Host.Session, Attached: k.Host.Attached}
}

// Reidentify gives the browser a new id. A copied profile needs one, or sessions could not tell it from the original.
func (k *Browser) Reidentify() error {
	return k.changeSettings(func(s *Settings) { s.BrowserID = "" })
}

// family tells the browsers apart. All of them also call themselves Chromium.
func (k *Browser) family() (name, version string) {
	name = "chromium"
	for _, b := range k.Host.Brands {
		if known, ok := map[string]string{"Google Chrome": "chrome", "Microsoft Edge": "edge", "Brave": "brave"}[b.Brand]; ok {
			return known, b.Version
		} else if b.Brand == "Chromium" {
			version = b.Version
		}
	}
	return name, version
}
