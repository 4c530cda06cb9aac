package session

import (
	"context"

	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

var errHandedOff = wire.Errorf(wire.HandedOff, "The user was given control while this call was running. What it had done by then stays done.")

// MayAct fails while the user has control of the session, or of that tab.
func (s Session) MayAct(id int) error {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	if session := s.browser.book.Sessions[s.ID]; session != nil && session.Paused {
		return errPaused
	} else if session != nil && session.HandedOff {
		return wire.Errorf(wire.HandedOff, "The user has control of this session's tabs. "+
			"When they say they are done, call browser_session {\"action\": \"resume\"}.")
	}
	return s.browser.untaken(id)
}

// HandOff gives the user control of all the session's tabs, or takes it back. It cannot undo the user's own pause.
func (s Session) HandOff(handedOff bool) error {
	return s.setControl(func(session *ledger.Session) error {
		if session.Paused && !handedOff {
			return errPaused
		}
		session.HandedOff = handedOff
		return nil
	})
}

func (s Session) setControl(change func(*ledger.Session) error) error {
	var given []*Tab
	err := s.browser.record(func(book *ledger.Ledger) error {
		session := s.join()
		if err := change(session); err != nil {
			return err
		}
		for _, id := range book.TabsOf(s.ID) {
			if book.Tabs[id].Awaiting != "" {
				s.browser.endRequest(id)
			}
			if session.HandedOff {
				given = append(given, s.browser.tab(id))
			}
		}
		return nil
	})
	for _, tab := range given {
		tab.detach(errHandedOff)
	}
	return err
}

// AskUser keeps the locked tab, shows it, and stops acting on it until the user hands it back or the turn ends.
// It reports whether the user was told why in a notification.
func (t *LockedTab) AskUser(ctx context.Context, reason string) (notified bool, err error) {
	if !t.browser.Host.Can(port.CanNotify) {
		return false, wire.Errorf(wire.Unsupported, "This browser has no extension, and so no user to hand the tab to.")
	}
	err = t.Session.change(ctx, t.ID, func(_ *ledger.Ledger, held *ledger.Tab) {
		held.Mark, held.Renewed, held.Asked, held.Awaiting, held.TurnOver = ledger.Handoff, true, true, reason, false
	})
	if err != nil {
		return false, err
	}
	t.Detach()
	if err := t.browser.Show(ctx, t.ID); err != nil {
		return false, err
	}
	return t.browser.Port.Do(ctx, port.OpNotify, port.Params{TabID: t.ID, Value: reason}) == nil, nil
}

// takeBack ends an earlier turn's request to the user, now that the session uses the tab again.
func (t *LockedTab) takeBack() error {
	if t.Record().Awaiting == "" {
		return nil
	}
	if err := t.browser.update(func(*ledger.Ledger) { t.browser.endRequest(t.ID) }); err != nil {
		return err
	}
	return t.browser.updateFences()
}

// endRequest stops waiting for the user to step into a tab. The lock must be held.
func (b *Browser) endRequest(id int) {
	if held := b.book.Tabs[id]; held != nil {
		held.Awaiting = ""
	}
	b.withdrawRequest(id)
}

// withdrawRequest takes down a tab's notification, if it has one.
func (b *Browser) withdrawRequest(id int) {
	if b.Host.Can(port.CanNotify) {
		b.Port.Tell(port.OpUnnotify, port.Params{TabID: id})
	}
}

var errPaused = wire.Errorf(wire.HandedOff,
	"The user has paused this session's work in the browser. Only they can resume it, in the side panel or with /chrome resume in Pi.")

// Pause is the user's taking control of the session, or giving it back. It also stops the calls that are running.
func (s Session) Pause(paused bool) error {
	return s.setControl(func(session *ledger.Session) error {
		session.HandedOff, session.Paused = paused, paused
		if state := s.browser.state(s.ID); paused && state.interrupt != nil {
			state.interrupt()
			state.untilPause, state.interrupt = nil, nil
		}
		return nil
	})
}

// IsPaused reports whether the user has paused the session, which may have ended since.
func (s Session) IsPaused() bool {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return s.browser.book.IsPaused(s.ID)
}

// UntilPaused returns a context for a call, which ends when the user pauses the session. It fails if they have done so.
func (s Session) UntilPaused(ctx context.Context) (_ context.Context, done func(), err error) {
	b := s.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.book.IsPaused(s.ID) {
		if b.book.Sessions[s.ID] == nil { // it has ended since, and the side panel must list it again
			s.join()
			b.saveSoon()
		}
		return nil, nil, errPaused
	}
	state := b.state(s.ID)
	if state.untilPause == nil {
		state.untilPause, state.interrupt = context.WithCancel(context.Background())
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(state.untilPause, func() { cancel(errHandedOff) })
	return ctx, func() { stop(); cancel(nil) }, nil
}

func errTaken(id int) error {
	return wire.Errorf(wire.HandedOff, "The user has taken over tab %d. Only they can hand it back, in the extension's side panel.", id)
}

// untaken fails while the user has control of the tab, which no force overrides. The lock must be held.
func (b *Browser) untaken(id int) error {
	switch held := b.book.Tabs[id]; {
	case held == nil:
	case held.Taken:
		return errTaken(id)
	case b.book.Sessions[held.Session].Paused:
		return wire.Errorf(wire.HandedOff, "The user has paused the session that holds tab %d. "+
			"Only they can resume it or release its tabs, in the side panel.", id)
	case held.WithUser():
		return wire.Errorf(wire.HandedOff, "Tab %d is with the user, who was asked: %s. "+
			"End your turn, and go on when they answer.", id, quote.String(held.Awaiting, 300))
	}
	return nil
}

var errNoLongerHeld = wire.Errorf(wire.StaleTab, "No agent has that tab any more.")

// TakeOver stops all work in one tab until the user hands it back, and shows it.
// It counts as claimed from then on, so that what they do there is never closed.
func (b *Browser) TakeOver(ctx context.Context, id int) error {
	var tab *Tab
	err := b.record(func(book *ledger.Ledger) error {
		held := book.Tabs[id]
		if held == nil {
			return errNoLongerHeld
		}
		held.Taken, held.Claimed, tab = true, true, b.tab(id)
		return nil
	})
	if tab != nil {
		tab.detach(errTaken(id))
	}
	if err != nil {
		return err
	}
	return b.Show(ctx, id)
}

// HandBack lets a session go on in a tab that the user took over, or was asked to step into.
func (b *Browser) HandBack(id int) error {
	return b.record(func(book *ledger.Ledger) error {
		held := book.Tabs[id]
		if held == nil {
			return errNoLongerHeld
		}
		held.Taken = false
		b.endRequest(id)
		return nil
	})
}
