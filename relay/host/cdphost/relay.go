package cdphost

import (
	"errors"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

const redialEvery = 100 * time.Millisecond

func (h *host) stayLinked() {
	for {
		pairing, err := h.Pairing()
		if errors.Is(err, ErrHomeGone) {
			return
		} else if err == nil {
			if conn, _, err := link.Dial(h.life, pairing, link.RoleBrowser); err == nil {
				h.serveRelay(conn)
			}
		}
		select {
		case <-h.life.Done():
			return
		case <-time.After(redialEvery):
		}
	}
}

// serveRelay passes the relay's frames to the core until the link ends.
func (h *host) serveRelay(conn link.Conn) {
	defer conn.Close()
	h.mu.Lock()
	h.relay = &conn
	h.mu.Unlock()
	h.toCore.put(wire.Frame{Kind: wire.KindEvent, Method: port.LinkUp})
	conn.Serve(h.life, h.fromRelay)
	h.members.unlinked()
	h.gate.Lock() // the event would cancel the host's own calls too
	defer h.gate.Unlock()
	h.toCore.put(wire.Frame{Kind: wire.KindEvent, Method: port.LinkDown})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.relay = nil
}

func (h *host) fromRelay(f wire.Frame) error {
	var present []string
	switch {
	case f.Kind == wire.KindPresence && wire.ParseJSON(f.Body, &present) == nil:
		h.members.present(present)
	case f.Kind == wire.KindCall:
		h.gate.Lock()
		defer h.gate.Unlock()
		if !h.members.admit(f) {
			return errors.New("its host is stopping")
		}
		call := &openCall{Frame: wire.Frame{Method: f.Method, Envelope: f.Envelope}}
		if f.Session == h.Session && (f.Method == wire.TurnEnd || f.Method == wire.SessionEnd) {
			call.warning = h.saveLogin(f.Method)
		}
		h.mu.Lock()
		h.open[f.ID] = call
		h.mu.Unlock()
	}
	h.toCore.put(f)
	return nil
}
