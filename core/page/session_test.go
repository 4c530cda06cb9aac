package page

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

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

func TestASetUpThatWasRefusedInPartIsSentAgain(t *testing.T) {
	for name, refusedTry := range map[string]int{"on attaching": 1, "on rejoining": 2} {
		t.Run(name, func(t *testing.T) {
			var tries atomic.Int64
			sentAgain := make(chan struct{})
			var browser *port.Port
			browser = port.New(func(f wire.Frame) {
				if f.Method == "Emulation.setFocusEmulationEnabled" {
					switch int(tries.Add(1)) {
					case refusedTry:
						browser.Deliver(wire.Result(f.ID, nil, errors.New("Cannot access a chrome-extension:// URL of different extension")))
						return
					case refusedTry + 1:
						close(sentAgain)
					}
				}
				browser.Deliver(wire.Result(f.ID, wire.RawJSON(`{"frameTree":{"frame":{"id":"top"}}}`), nil))
			})
			p, err := Attach(t.Context(), browser, 1, &Config{}, func(*Page) {}, func(*Page) error { return nil })
			if err != nil {
				t.Fatal(err)
			}
			if <-p.setUp; refusedTry == 2 {
				p.Detached()
			}
			select {
			case <-sentAgain:
			case <-time.After(30 * time.Second):
				t.Fatalf("focus emulation stayed off; the page ended with %v", p.Ended())
			}
		})
	}
}
