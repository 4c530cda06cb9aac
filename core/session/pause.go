package session

import (
	"context"

	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

var errPaused = wire.Errorf(wire.HandedOff,
	"The user has paused this session's work in the browser. Only they can resume it, in the side panel or with /chrome resume in Pi.")

// Pause is the user's taking control of the session, or giving it back. It also stops the calls that are running.
func (s Session) Pause(paused bool) error {
	return s.setControl(func(session *ledger.Session) error {
		session.HandedOff, session.Paused = paused, paused
		if state := s.k.state(s.ID); paused && state.interrupt != nil {
			state.interrupt()
			state.untilPause, state.interrupt = nil, nil
		}
		return nil
	})
}

// IsPaused reports whether the user has paused the session, which may have ended since.
func (s Session) IsPaused() bool {
	s.k.mu.Lock()
	defer s.k.mu.Unlock()
	return s.k.book.IsPaused(s.ID)
}

// UntilPaused returns a context for a call, which ends when the user pauses the session. It fails if they have done so.
func (s Session) UntilPaused(ctx context.Context) (_ context.Context, done func(), err error) {
	k := s.k
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.book.IsPaused(s.ID) {
		if k.book.Sessions[s.ID] == nil { // it has ended since, and the side panel must list it again
			s.join()
			k.saveSoon()
		}
		return nil, nil, errPaused
	}
	state := k.state(s.ID)
	if state.untilPause == nil {
		state.untilPause, state.interrupt = context.WithCancel(context.Background())
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(state.untilPause, func() { cancel(errHandedOff) })
	return ctx, func() { stop(); cancel(nil) }, nil
}
