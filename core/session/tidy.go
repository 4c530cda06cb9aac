package session

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pi-browser/core/port"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

var errTidied = wire.Errorf(wire.Cancelled, "The session tidied its tabs while this call was running.")

// Tidy closes, releases and keeps the session's tabs as the occasion demands, and lets the debugger go.
// It runs to its end even if nobody waits for it. The plan's Close lists the tabs that did close.
func (s Session) Tidy(occasion ledger.Occasion) (ledger.Plan, error) {
	b := s.browser
	if occasion == ledger.Cleanup || occasion == ledger.TurnEnd || occasion == ledger.SessionEnd {
		s.pollOwnTabs()
	}
	s.StepLog().End(steplog.TurnEnded)
	plan, handled, hasPlaceholder, err := s.plan(occasion)
	if err != nil {
		return ledger.Plan{}, err
	}
	var work sync.WaitGroup
	failures := make([]error, len(handled))
	for i, tab := range handled {
		if slices.Contains(plan.Close, tab.ID) {
			work.Go(func() { failures[i] = wire.Recover(tab.close)() })
		} else if !b.detachAfterPicking(tab.ID) && !b.isRecorded(tab.ID) {
			work.Go(func() { tab.rest(occasion) })
		}
	}
	work.Wait()
	if hasPlaceholder {
		failures = append(failures, b.closePlaceholders())
	}
	err = b.update(func(book *ledger.Ledger) {
		plan.Close = slices.DeleteFunc(plan.Close, func(id int) bool { return book.Tabs[id] != nil })
		session := book.Sessions[s.ID]
		if session != nil && occasion != ledger.TurnAbort && occasion != ledger.Release && book.Tabs[session.Current] == nil {
			session.Current = 0
		}
		if occasion == ledger.SessionEnd && len(book.TabsOf(s.ID)) == 0 {
			b.endSession(s.ID)
		}
		b.rememberHistory()
		b.rememberSteps(s.ID)
	})
	b.dissolveUnusedGroups()
	return plan, errors.Join(append(failures, err)...)
}

// plan decides each tab's fate from the browser's present state, and stores that before anything is done.
func (s Session) plan(occasion ledger.Occasion) (plan ledger.Plan, handled []*Tab, hasPlaceholder bool, err error) {
	b := s.browser
	ctx, done := b.arrange()
	defer done()
	open, err := b.Port.Tabs(ctx)
	if err != nil {
		return plan, nil, false, err
	}
	err = b.update(func(book *ledger.Ledger) {
		for _, id := range book.TabsOf(s.ID) {
			held := book.Tabs[id]
			if held.Awaiting != "" && (occasion == ledger.SessionEnd || occasion == ledger.Release) {
				b.withdrawRequest(id)
			}
			i := slices.IndexFunc(open, func(t port.Tab) bool { return t.ID == id })
			if i < 0 && !held.Claimed {
				b.onRemoved(id)
				continue
			}
			handled = append(handled, b.tab(id))
			if i >= 0 {
				held.TargetID = open[i].TargetID
				held.SawInGroup(open[i].GroupID)
				// A launched browser has no user, though some tab is always in front.
				if open[i].Active && b.Host.Session == "" {
					held.SawVisit()
				}
				if b.userIsLeaving(open[i]) {
					held.Claimed = true
				}
			}
		}
		plan = book.Tidy(s.ID, occasion)
		why := "it was released when the session tidied up"
		if occasion == ledger.Release {
			why = "the user took it back"
		}
		for _, id := range plan.Released {
			b.state(s.ID).lose(id, why)
		}
		b.Approvals.ForgetLost(s.ID, plan.Released...)
	})
	return plan, handled, slices.ContainsFunc(open, b.isPlaceholder), err
}

// endSession forgets a session. The lock must be held.
func (b *Browser) endSession(id string) {
	stopTimer(b.state(id).expiry)
	b.dropVideo(id)
	b.keepActions(id)
	delete(b.sessions, id)
	b.Downloads.Forget(id)
	b.Approvals.Forget(id)
	b.book.End(id)
	b.rememberSteps(id)
}

// Reset drops the session's journals, its step log and its refs, though not their count: none is ever given twice.
func (s Session) Reset() {
	s.Refs().DropAll()
	s.StepLog().Restart(steplog.Kept{})
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	s.browser.rememberSteps(s.ID)
	for _, id := range s.browser.book.TabsOf(s.ID) {
		s.browser.tab(id).Config.Journal.Reset()
	}
}

// Mark keeps a tab through the end of this turn.
func (s Session) Mark(ctx context.Context, id int, mark ledger.Mark) error {
	return s.change(ctx, id, func(_ *ledger.Ledger, held *ledger.Tab) { held.Mark, held.Renewed = mark, true })
}
