package session

import (
	"slices"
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
func (b *Browser) Presence(sessions []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.setPresence(true, sessions)
}

func (b *Browser) setPresence(linked bool, sessions []string) {
	was, wasLinked := b.present, b.linked
	b.present, b.linked = slices.Clone(sessions), linked
	for id, session := range b.book.Sessions {
		changed := linked != wasLinked || slices.Contains(was, id) != slices.Contains(b.present, id)
		if session.Client != wire.ClientCLI && changed || b.state(id).expiry == nil {
			b.restartExpiry(id)
		}
	}
}

// restartExpiry starts the clock that applies to a session now, if any does. The lock must be held.
func (b *Browser) restartExpiry(id string) {
	state := b.state(id)
	stopTimer(state.expiry)
	after, occasion := vanishedGrace, ledger.SessionEnd
	if b.book.Sessions[id].Client == wire.ClientCLI {
		after, occasion = commandLineIdle, ledger.Idle
	} else if !b.linked || slices.Contains(b.present, id) {
		return
	}
	state.expiry = time.AfterFunc(after, func() {
		tidy := func() error { _, err := (Session{browser: b, ID: id}).Tidy(occasion); return err }
		if wire.Recover(tidy)() != nil && b.lifetime.Err() == nil {
			b.mu.Lock()
			defer b.mu.Unlock()
			if b.book.Sessions[id] != nil {
				b.restartExpiry(id)
			}
		}
	})
}
