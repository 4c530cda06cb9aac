package page

import (
	"errors"
	"testing"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Without the extension, the refusal can come before the news that the tab has closed.
func TestATabThatHasLostItsSessionIsDetached(t *testing.T) {
	var browser *port.Port
	browser = port.New(func(f wire.Frame) {
		if f.Method == "Input.dispatchMouseEvent" {
			browser.Deliver(wire.Result(f.ID, nil, errors.New("Session with given id not found")))
			return
		}
		browser.Deliver(wire.Result(f.ID, wire.RawJSON(`{"frameTree":{"frame":{"id":"top"}}}`), nil))
	})
	p, err := Attach(t.Context(), browser, 1, &Config{}, func(*Page) {}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := p.SessionOf("frame").Call(t.Context(), "Input.dispatchMouseEvent", nil, nil); !port.Refused(err) || p.Ended() != nil {
		t.Errorf("a frame's loss gave %v, and the page ended with %v", err, p.Ended())
	}
	if err := p.Session().Call(t.Context(), "Input.dispatchMouseEvent", nil, nil); !errors.Is(err, ErrDetached) {
		t.Errorf("the tab's loss gave %v", err)
	}
}
