package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
)

// action is what is known of the input that a call has sent.
type action struct {
	end     func()
	loading page.Loading
	watched []*watched
	notes   []string
	early   *earlyResult
	settled string // the document that Settle has waited for, once it has ended

	onlyLooked  bool // its only input was a hover that was to show an element
	restyled    bool // styles may have changed with no mutation
	unheard     bool // the probe heard nothing of a press
	unconfirmed bool // it is in doubt whether the input arrived
}

// watched is a frame whose reaction is awaited.
type watched struct {
	frame       *page.Frame
	probe       *probe.Probe
	start, last probe.Activity
}

// Begin must be called before input is sent to a frame, which may be nil. It attributes what follows to this call.
// It then makes any requests of the frame's probe, in the same round trip.
func (a *Actor) Begin(ctx context.Context, frame *page.Frame, then ...probe.Request) error {
	if _, err := a.enter(ctx, frame); err != nil {
		return err
	}
	if a.action == nil {
		a.expectInput()
		a.action = &action{end: a.Page.BeginAction(), loading: a.Page.Loading()}
	}
	a.action.onlyLooked = false
	return a.watch(ctx, frame, then)
}

func (a *Actor) expectInput() {
	if a.stopExpecting == nil {
		a.stopExpecting = a.Page.ExpectInput()
	}
}

// watch starts watching a frame and those around it, from the outside in.
func (a *Actor) watch(ctx context.Context, frame *page.Frame, then []probe.Request) error {
	if frame == nil {
		return nil
	}
	p, err := frame.Probe(ctx)
	if err != nil {
		return err
	}
	if err := a.watch(ctx, frame.Parent(), nil); err != nil {
		return err
	}
	if slices.ContainsFunc(a.action.watched, func(w *watched) bool { return w.probe == p }) {
		return p.Ask(ctx, then...)
	}
	// It is listed first, since one of the requests may open a dialog after the action has begun.
	w := &watched{frame: frame, probe: p}
	a.action.watched = slices.Insert(a.action.watched, 0, w)
	var start *probe.Activity
	if a.armed != nil && a.armed.probe == p {
		start, a.armed = a.armed.start, nil
	}
	if start == nil {
		then = slices.Insert(then, 0, probe.Beginning(&start))
	}
	err = p.Ask(ctx, then...)
	if start != nil {
		w.start, w.last = *start, *start
	}
	return err
}

// Began reports whether Begin has been called.
func (a *Actor) Began() bool { return a.action != nil }

// Acted reports whether input may have been sent, other than a hover that was to show an element.
func (a *Actor) Acted() bool { return a.Began() && !a.action.onlyLooked }

// Resume watches the top frame again after a dialog. The probe still counts from the
// start of the action that opened it, so the timers that the script has set since then are seen.
func (a *Actor) Resume(ctx context.Context) {
	_ = a.WhileSameDocument(ctx, func(ctx context.Context) error { // settling meets any trouble again
		main := a.Page.Main()
		p, err := main.Probe(ctx)
		if err != nil {
			return err
		}
		a.action.watched = append(a.action.watched, &watched{frame: main, probe: p})
		return nil
	})
	a.action.restyled = true
}

// End must be called when the call is over.
func (a *Actor) End() {
	if a.stopExpecting != nil {
		a.stopExpecting()
		a.stopExpecting = nil
	}
	if a.action == nil {
		return
	}
	a.action.end()
	for _, w := range a.action.watched {
		w.probe.EndAction(w.frame.Session().PostLater)
	}
	a.action = nil
}

// Note adds a remark to the outcome.
func (a *Actor) Note(text string) { a.action.notes = append(a.action.notes, text) }

// Doubt notes that the input may have had no effect. The call then fails unless the page shows one. Why may be empty.
func (a *Actor) Doubt(why string) {
	a.action.unconfirmed = true
	if why != "" {
		a.Note(why)
	}
}

// doubtAcrossRejoin is for input whose effect nothing checks. The function it returns notes if the debugger was lost on the way.
func (a *Actor) doubtAcrossRejoin() (check func()) {
	before := a.Page.Session().Rejoins()
	return func() {
		if a.Page.Session().Rejoins() != before {
			a.Note("The debugger was lost for a moment, so the input may not have arrived. Check its effect before you repeat it.")
		}
	}
}

var errNavigating = errors.New("the page is navigating")

// WhileSameDocument runs work, and stops it if the page starts to navigate: the browser holds commands back from then on.
func (a *Actor) WhileSameDocument(ctx context.Context, work func(context.Context) error) error {
	return a.racing(ctx, func() bool { return a.Page.Loading().Pending != "" }, errNavigating, work)
}

func (a *Actor) racing(ctx context.Context, happened func() bool, cause error, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		if held, _ := a.Page.Await(ctx, time.Now().Add(time.Hour), happened); held {
			cancel(cause)
		}
	}()
	return work(ctx)
}

// ledOutOfReach reports whether input failed only because the page followed it to an address that ends the debugging, such as mailto:.
// The page's request shows that the input arrived, and can overtake the browser's word of that.
func (a *Actor) ledOutOfReach(err error) bool {
	return errors.Is(err, page.ErrDetached) && a.Page.Effects().Requested != ""
}

// UnlessInterrupted drops the error of a check that the action's own effects made impossible.
func UnlessInterrupted(err error) error {
	if errors.Is(err, errNavigating) || errors.Is(err, ErrNewDocument) || page.Blocked(err) || IsTransient(err) {
		return nil
	}
	return err
}

// UnlessApplied is UnlessInterrupted for the step that makes the change. If its element had gone, it made none.
func UnlessApplied(err error) error {
	if errors.Is(err, probe.ErrDetached) {
		return err
	}
	return UnlessInterrupted(err)
}
