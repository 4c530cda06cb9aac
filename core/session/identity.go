package session

import "pi-browser/core/wire"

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
