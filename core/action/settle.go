package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/inflight"
	"pi-browser/core/page/probe"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// How long a reply waits for each kind of work that its action started. It never waits for work that was not started.
const (
	requestsBound   = 3 * time.Second
	animationsBound = time.Second
	popupBound      = time.Second      // to open
	placingBound    = 10 * time.Second // to be moved and grouped, once it has
	// What a timer will do cannot be known, so how long it is given depends on how finished the page looks.
	timerBoundChanged   = 350 * time.Millisecond
	timerBoundTyped     = 600 * time.Millisecond // a search waits for a pause in the typing
	timerBoundUnchanged = 1200 * time.Millisecond
	timerBoundBusy      = 2 * time.Second
	timerBoundChained   = 100 * time.Millisecond // for one that follows another, as before a transition

	mostChainedWaits = 3
	mostAnimations   = 2
	mostIdleWaits    = 2 // for timers that change nothing that shows
)

// Busy is how much a page looks as if it were still working.
type Busy int

// The degrees.
const (
	NotBusy   Busy = iota
	MaybeBusy      // it has disabled something, as it may also do once it has finished
	SaysBusy
	AsBefore // its markup has changed, but nothing that shows
)

// Settle waits, within bounds, for the work that the action started. With a nil busy it waits for no timers but a new page's.
// A navigation has until the deadline.
func (a *Actor) Settle(ctx context.Context, deadline time.Time, busy func() Busy) (Outcome, error) {
	s := settler{Actor: a, busy: busy, navigationDeadline: deadline, document: a.action.loading.Document, bound: time.Now().Add(requestsBound)}
	trace.Step(ctx, "waiting for the page to settle")
	a.action.settled = ""
	defer func() { a.action.settled = s.document }()
	var err error
	for more := true; more && err == nil; {
		more, err = s.step(ctx)
		// A request may have begun and ended while the early answer was on its way.
		if more || err != nil || a.Page.Effects().WindowsAsked > 0 || a.Page.Work().Any() {
			a.action.early = nil
		}
		if errors.Is(err, errNavigating) || IsTransient(err) {
			more, err = time.Now().Before(deadline), a.Sleep(ctx, time.Millisecond)
		}
	}
	if page.Blocked(err) {
		err = nil
	}
	return s.outcome(ctx), err
}

// CatchUp settles a document that has come since Settle ended, and reports whether this is one.
func (a *Actor) CatchUp(ctx context.Context, document string, deadline time.Time) (bool, error) {
	if a.action == nil || a.action.settled == "" || a.action.settled == document || time.Now().After(deadline) {
		return false, nil
	}
	_, err := a.Settle(ctx, deadline, nil)
	return true, err
}

type settler struct {
	*Actor
	busy               func() Busy
	navigationDeadline time.Time
	bound              time.Time
	document           string // the latest that has been waited for

	thrown []string // the uncaught errors of documents that are not watched

	loadTimers   []int // of a document that is not watched: in how many milliseconds each is due
	timedAnswers int   // how many answers it had when its timers were last waited for
	timerWaits   int
	socketSince  time.Time // when the wait for a WebSocket began
	popupAwaited bool
	animations   int
	animated     time.Duration
}

// step waits for one kind of work, and reports whether there was any.
func (s *settler) step(ctx context.Context) (bool, error) {
	if loading := s.Page.Loading(); loading.Pending != "" || loading.Document != s.document {
		return s.awaitNavigation(ctx)
	}
	var before inflight.Work // what had come before the page was asked for its reaction
	if early := s.action.early; early == nil || early.reaction == nil {
		before = s.Page.Work()
	}
	if err := s.WhileSameDocument(ctx, s.react); err != nil {
		return false, err
	}
	work, effects := s.Page.Work(), s.Page.Effects()
	moved := func() bool { return s.Page.Loading().Pending != "" || s.Page.Loading().Document != s.document }
	var err error
	switch animation := s.animation(); {
	case moved():
	case time.Now().After(s.bound):
		return false, nil
	case len(work.Open) > 0:
		_, err = s.Page.Await(ctx, s.bound, func() bool { return len(s.Page.Work().Open) == 0 || moved() })
	case !work.Draining.IsZero():
		_, err = s.Page.Await(ctx, work.Draining, func() bool { return s.Page.Work().Draining.IsZero() || moved() })
	case work.Answers > before.Answers: // its reaction to the latest is not known yet
	case !s.popupAwaited && effects.WindowsAsked > 0:
		s.popupAwaited = true
		_, err = s.Page.Await(ctx, time.Now().Add(popupBound), func() bool {
			now := s.Page.Effects()
			return len(now.Popups)+len(now.Downloads) > 0
		})
	case s.popupAwaited && len(effects.Downloads) == 0 && s.Page.PopupComing():
		_, err = s.Page.Await(ctx, time.Now().Add(placingBound), func() bool { return !s.Page.PopupComing() || len(s.Page.Effects().Downloads) > 0 })
	case animation > 0 && s.animations < mostAnimations && s.animated < animationsBound:
		s.animations, s.animated = s.animations+1, s.animated+animation
		err = s.Sleep(ctx, min(animation, animationsBound))
	case len(s.action.watched) == 0:
		if more, err := s.awaitLoadTimers(ctx, work, moved); more || err != nil {
			return more, err
		}
		return s.awaitSocketContent(ctx, moved)
	default:
		if more, err := s.awaitTimers(ctx, work.Started); more || err != nil {
			return more, err
		}
		return s.awaitMessage(ctx, before.Sockets.Received, moved)
	}
	return true, err
}

func (s *settler) awaitNavigation(ctx context.Context) (bool, error) {
	loading, loaded := context.WithCancel(ctx)
	defer loaded()
	go s.probeOnCommit(ctx, loading)
	usable, err := s.Page.AwaitUsable(ctx, s.navigationDeadline)
	if document := s.Page.Loading().Document; document != s.document {
		// A page that draws itself from what it fetches is not there yet when it has loaded.
		s.document, s.action.watched, s.bound, s.timerWaits = document, nil, time.Now().Add(requestsBound), 0
		s.socketSince = time.Time{}
	}
	return usable, err
}

// probeOnCommit installs the probe while the new document loads. Whatever needs the probe meets any failure again.
func (s *settler) probeOnCommit(ctx, loading context.Context) {
	_ = wire.Recover(func() error {
		committed, err := s.Page.Await(loading, s.navigationDeadline, func() bool { return s.Page.Loading().Pending == "" })
		if committed {
			_, err = s.Page.Probe(ctx)
		}
		return err
	})()
}

// react gives each watched frame a moment to respond, and takes in what it has done.
func (s *settler) react(ctx context.Context) error {
	if len(s.action.watched) == 0 {
		p, err := s.Page.Probe(ctx)
		if err != nil {
			return err
		}
		var thrown []string
		err = p.Ask(ctx, probe.FirstMoment(&s.loadTimers), probe.TakingErrors(&thrown))
		s.thrown = append(s.thrown, thrown...)
		return err
	}
	if early := s.action.early; early != nil && early.reaction != nil {
		s.action.watched[0].last, early.reaction = *early.reaction, nil
		return nil
	}
	s.action.early = nil
	ctx, cancel := s.inputContext(ctx)
	defer cancel()
	for i, w := range s.action.watched {
		activity, err := w.probe.Reaction(ctx)
		if errors.Is(err, probe.ErrGone) {
			s.action.watched, s.action.restyled = slices.Delete(s.action.watched, i, i+1), true
		}
		if err != nil {
			return err
		}
		w.last = activity
	}
	return nil
}

func (s *settler) animation() (longest time.Duration) {
	for _, w := range s.action.watched {
		longest = max(longest, time.Duration(w.last.AnimationMs)*time.Millisecond)
	}
	return longest
}

// awaitLoadTimers waits for the short timers of a new page, which often draws or fetches its data a moment after it has loaded.
func (s *settler) awaitLoadTimers(ctx context.Context, work inflight.Work, moved func() bool) (bool, error) {
	bound := timerBoundChanged
	if s.timerWaits > 0 && work.Answers == s.timedAnswers {
		bound = timerBoundChained
	}
	due := slices.DeleteFunc(s.loadTimers, func(ms int) bool { return time.Duration(ms)*time.Millisecond > bound })
	if len(due) == 0 || s.timerWaits >= mostChainedWaits {
		return false, nil
	}
	s.timerWaits, s.timedAnswers = s.timerWaits+1, work.Answers
	_, err := s.Page.Await(ctx, time.Now().Add(time.Duration(slices.Max(due))*time.Millisecond), moved)
	return true, err
}

// awaitTimers waits for a timer that the action set to change the page or to start a request.
func (s *settler) awaitTimers(ctx context.Context, requests int) (bool, error) {
	i := slices.IndexFunc(s.action.watched, func(w *watched) bool { return w.last.Timers > 0 })
	if i < 0 || s.busy == nil {
		return false, nil
	}
	w := s.action.watched[i]
	s.action.early = nil
	bound, patient := s.timerBound(w, requests)
	if bound == 0 {
		return false, nil
	}
	s.timerWaits++
	var after probe.Activity
	started := func() bool {
		effects := s.Page.Effects()
		return s.Page.Work().Started > requests || s.Page.Loading().Pending != "" || effects.WindowsAsked > 0 && !s.popupAwaited
	}
	err := s.racing(ctx, started, errNavigating, func(ctx context.Context) (err error) {
		after, err = w.probe.AwaitTimers(ctx, w.last.Meaningful, min(bound, time.Until(s.bound)), patient)
		return err
	})
	if err != nil {
		return false, err
	}
	more := after.Meaningful != w.last.Meaningful
	w.last = after
	return more, nil
}

// timerBound returns how long the action's timers get, or 0, and whether to wait even if none is due by then.
func (s *settler) timerBound(w *watched, requests int) (bound time.Duration, patient bool) {
	changed, busy := w.last.Meaningful != w.start.Meaningful, NotBusy
	if changed {
		busy = s.busy()
	}
	switch {
	case busy == AsBefore && s.timerWaits < mostIdleWaits:
		return timerBoundUnchanged, false
	case busy == MaybeBusy, busy == SaysBusy:
		return timerBoundBusy, busy == SaysBusy
	case s.timerWaits >= mostChainedWaits:
		return 0, false
	case s.timerWaits > 0:
		return timerBoundChained, false
	case changed && requests == 0 && !s.sentMouse:
		return timerBoundTyped, false
	case changed || requests > 0:
		return timerBoundChanged, false
	}
	return timerBoundUnchanged, true
}
