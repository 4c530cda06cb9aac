package call

import (
	"context"
	"errors"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/page"
	"pi-browser/core/session"
	"pi-browser/core/trace"
)

// A page that has answered this recently is taken to be running still, where a script is to be sent.
const recentAnswer = 2 * time.Second

// Attach takes hold of the page, without waiting for it to answer.
func (p *PageCall) Attach(ctx context.Context) error {
	attached, err := p.Tab.Page(ctx)
	if err != nil {
		return err
	}
	p.Actor.End()
	attached.SetPatience(max(p.Args.Timeout(ElementTimeout), MinWorkTime))
	p.Page = attached
	p.Actor = &action.Actor{Page: attached, Refs: p.Session.Refs(), Give: p.RefOf, Mac: p.Browser.Host.Mac, NewTabKeys: p.Browser.NewTabKeys}
	p.RestartTimeout()
	if p.recording != nil && p.checks == nil {
		p.Actor.OnFound, p.Actor.OnIdle = p.describeFound, p.recording.setIdle
	}
	if p.TabGate != nil {
		p.Actor.Gate, p.TabGate.Actor = p.TabGate, p.Actor
	}
	return nil
}

// Open attaches, and waits until the page answers.
func (p *PageCall) Open(ctx context.Context) error {
	if err := p.OpenWithin(ctx, p.answerTime()); err != nil {
		return err
	}
	return p.AdmitShownFiles(ctx)
}

func (p *PageCall) answerTime() time.Duration {
	return max(p.Args.Timeout(ElementTimeout), MinAnswerTime)
}

// OpenWithin is Open with a time limit of its own. It does not judge the local files that the page shows.
func (p *PageCall) OpenWithin(ctx context.Context, limit time.Duration) error {
	err := p.awaitAnswer(ctx, limit)
	if errors.Is(err, page.ErrDetached) { // an attachment can be lost without an event, and nothing has been done with it yet
		err = p.awaitAnswer(ctx, limit)
	}
	if err != nil {
		return err
	}
	if p.Browser.IsOwnPage(p.Page.Loading().URL) {
		p.Tab.Detach()
		return session.ErrOwnPage
	}
	return p.TabGate.EnterPage()
}

func (p *PageCall) awaitAnswer(ctx context.Context, limit time.Duration) error {
	trace.Step(ctx, "waiting for the page to answer")
	if err := p.Attach(ctx); err != nil {
		return err
	}
	if err := p.closeOwnPrint(ctx); err != nil {
		return err
	}
	if err := p.Page.Ready(ctx, limit); err != nil {
		return p.explainSilence(ctx, err)
	}
	trace.Step(ctx, "working in the page")
	return nil
}

// explainSilence asks the browser for a navigation that began before the debugger came. No event tells of it, and it holds up every command.
func (p *PageCall) explainSilence(ctx context.Context, silence error) error {
	if !errors.Is(silence, page.ErrUnresponsive) {
		return silence
	}
	if tab, err := p.Browser.Port.Tab(ctx, p.Tab.ID); err == nil && tab != nil && tab.PendingURL != "" {
		return page.StillLoading(tab.PendingURL)
	}
	return silence
}

// openAtOnce opens a web page without a round trip, and reports whether it could: nothing may be known that Open would wait for or judge.
func (p *PageCall) openAtOnce(ctx context.Context) bool {
	if p.Gate != nil || !p.Tab.IsAttached() || p.Attach(ctx) != nil || !p.Page.IsIdleWebPage() {
		return false
	}
	trace.Step(ctx, "working in the page")
	p.tabAhead = p.Browser.AskAhead(p.Tab.ID)
	return true
}

// whenOpen runs work in the page. Where it can, it sends the work's first request right behind the check that the page answers.
func (p *PageCall) whenOpen(ctx context.Context, work func() error) error {
	if p.openAtOnce(ctx) {
		said := len(p.Lines)
		neverSent := p.Page.ExpectAnswer(p.answerTime())
		err := work()
		if !errors.Is(err, page.ErrDetached) || p.Actor.Began() || !neverSent() {
			return err
		}
		p.Lines = p.Lines[:said]
	}
	if err := p.Open(ctx); err != nil {
		return err
	}
	return work()
}

// OpenForScript is Open before a script is sent. One that was queued in a stuck page would run long after its call had failed,
// so the wait for an answer is skipped only if the page has just given one.
func (p *PageCall) OpenForScript(ctx context.Context) error {
	if p.openAtOnce(ctx) && p.Page.AnsweredWithin(recentAnswer) {
		return nil
	}
	return p.Open(ctx)
}
