package session

import "pi-browser/core/render/screenshot"

// KeepTiles notes the session's latest picture. It is kept only if one reply cannot show all of it.
func (s Session) KeepTiles(tiles screenshot.Tiles) {
	if len(tiles.Parts) <= 1 {
		tiles = screenshot.Tiles{}
	}
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	s.browser.state(s.ID).tiles = tiles
}

// Tiles returns the picture that is kept, or one without parts.
func (s Session) Tiles() screenshot.Tiles {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return s.browser.state(s.ID).tiles
}
