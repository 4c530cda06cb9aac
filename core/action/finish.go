package action

import (
	"context"
	"slices"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// earlyResult is what the page has told of an action's effects along with the action's last request.
type earlyResult struct {
	frame    *page.Frame
	reaction *probe.Activity
	doc      *dom.Document // the top frame, if it was read; it stands only if nothing was left to wait for
}

// AskLast is the last request of an action. It makes the checks, which must end in the condition that all went well.
// In the same round trip it then awaits the page's reaction and, if that leaves nothing to wait for, asks for the values and reads the page.
// The values stand only if SettledAtOnce says so after Finish.
func (a *Actor) AskLast(ctx context.Context, p *probe.Probe, checks []probe.Request, values ...probe.Request) (err error) {
	trace.Step(ctx, "finishing the action")
	if a.OnIdle != nil {
		a.OnIdle()
	}
	watched := a.action.watched
	if len(watched) != 1 || watched[0].probe != p {
		return p.Ask(ctx, checks...)
	}
	early := &earlyResult{frame: watched[0].frame}
	a.action.early = early
	onlyText := a.sentText && !a.sentKeys && !a.sentMouse
	requests := slices.Concat(checks, []probe.Request{probe.Reacting(&early.reaction, onlyText), probe.IfSettled()}, values)
	if !a.ReadsPage || a.Gate != nil || a.Page.Work().Any() {
		return p.Ask(ctx, requests...)
	}
	early.doc, err = p.Read(ctx, probe.Narrowing{Near: true}, requests...)
	return err
}

// Finish is Settle at the end of a call's action.
func (a *Actor) Finish(ctx context.Context, deadline time.Time, busy func() Busy) (Outcome, error) {
	if watched := a.action.watched; a.action.early == nil && len(watched) == 1 && a.Page.IsIdleWebPage() {
		bounded, cancel := a.inputContext(ctx)
		defer cancel()
		err := a.WhileSameDocument(bounded, func(ctx context.Context) error { return a.AskLast(ctx, watched[0].probe, nil) })
		if wire.HasCode(err, wire.Timeout) { // settling meets any other failure again
			return Outcome{}, err
		}
	}
	return a.Settle(ctx, deadline, busy)
}

// SettledAtOnce reports whether the page had finished reacting by the time of AskLast.
func (a *Actor) SettledAtOnce() bool { return a.action != nil && a.action.early != nil }

// readPage is Page.ReadAll, but takes the top frame from AskLast if that still stands.
func (a *Actor) readPage(ctx context.Context, extent page.Extent) (*dom.Document, string, error) {
	if !a.SettledAtOnce() || a.action.early.doc == nil || extent != page.AroundView {
		return a.Page.ReadAll(ctx, extent)
	}
	early := a.action.early
	top := early.doc
	early.doc = nil
	return early.frame.ReadFrames(ctx, top)
}
