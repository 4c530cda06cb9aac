package page

import (
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"

	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// A PointerTrack keeps this many presses, until none has come for this long: by then they would be shown on another page.
const (
	maxPresses  = 20
	pressesKept = 2 * time.Second
)

// PointerTrack follows the mouse input that is sent to a tab, in the coordinates of that input. It is safe for concurrent use.
type PointerTrack struct {
	mu      sync.Mutex
	at      *probe.Point
	presses []probe.Point
	pressed time.Time
}

// note takes in a command. A nil track ignores it.
func (t *PointerTrack) note(method string, params any) {
	if t == nil || method != input.CommandDispatchMouseEvent && method != input.CommandDispatchDragEvent {
		return
	}
	var event struct {
		Type string  `json:"type"`
		X    float64 `json:"x"`
		Y    float64 `json:"y"`
	}
	if wire.ParseJSON(wire.JSON(params), &event) != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.at = &probe.Point{X: event.X, Y: event.Y}
	if event.Type != "mousePressed" {
		return
	}
	t.presses, t.pressed = t.recentPresses(), time.Now()
	if len(t.presses) < maxPresses && !slices.Contains(t.presses, *t.at) {
		t.presses = append(t.presses, *t.at)
	}
}

// recentPresses must be called with the lock held.
func (t *PointerTrack) recentPresses() []probe.Point {
	if time.Since(t.pressed) > pressesKept {
		return nil
	}
	return t.presses
}

// Take returns where the pointer is, or nil if it has not moved yet, and where it has been pressed since the last Take.
func (t *PointerTrack) Take() (at *probe.Point, presses []probe.Point) {
	t.mu.Lock()
	defer t.mu.Unlock()
	presses, t.presses = t.recentPresses(), nil
	return t.at, presses
}
