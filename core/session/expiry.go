package session

import (
	"time"

	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

const (
	// How long a client that vanished gets to return. It cannot while the relay is down, so that time does not count.
	vanishedGrace = 2 * time.Minute
	// The command line has no process that could vanish, so only its claims run out.
	commandLineIdle = 30 * time.Minute
)

// Presence takes in which sessions have a client connected to the relay.
func (k *Browser) Presence(sessions []string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.setPresence(true, sessions)
}

func (k *Browser) setPresence(linked bool, sessions []string) {
	was, wasLinked := k.present, k.linked
	k.present, k.linked = map[string]bool{}, linked
	for _, session := range sessions {
		k.present[session] = true
	}
	for id, session := range k.book.Sessions {
		changed := linked != wasLinked || was[id] != k.present[id]
		if session.Client != wire.ClientCLI && changed || k.state(id).expiry == nil {
			k.restartExpiry(id)
		}
	}
}

// restartExpiry starts the clock that applies to a session now, if any does. The lock must be held.
func (k *Browser) restartExpiry(id string) {
	state := k.state(id)
	if state.expiry != nil {
		state.expiry.Stop()
	}
	after, occasion := vanishedGrace, ledger.SessionEnd
	if k.book.Sessions[id].Client == wire.ClientCLI {
		after, occasion = commandLineIdle, ledger.Idle
	} else if !k.linked || k.present[id] {
		return
	}
	state.expiry = time.AfterFunc(after, func() {
		tidy := func() error { _, err := (Session{k: k, ID: id}).Tidy(occasion); return err }
		if wire.Recover(tidy)() != nil && k.life.Err() == nil {
			k.mu.Lock()
			defer k.mu.Unlock()
			if k.book.Sessions[id] != nil {
				k.restartExpiry(id)
			}
		}
	})
}
