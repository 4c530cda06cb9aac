package tools

import (
	"cmp"
	"context"
	"errors"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	elementTimeout    = 5 * time.Second
	navigationTimeout = 30 * time.Second
	// However short a call's timeout, a page gets this long to show that it is alive, and this long for any one piece of work.
	leastToAnswer = 1500 * time.Millisecond
	leastToWork   = 20 * time.Second
)

// OnTab is in the arguments of every tool that takes a tab.
type OnTab struct {
	TabID int  `json:"tabId"`
	Force bool `json:"force" arg:"unlisted"`
	Anywhere
}

// OnPage is in the arguments of every tool that works in a tab's page.
type OnPage struct {
	TimeoutMs *int `json:"timeoutMs" range:"0 600000"`
	OnTab
}

func (o OnPage) common() OnPage { return o }

func (o OnPage) timeout(usual time.Duration) time.Duration {
	if o.TimeoutMs == nil {
		return usual
	}
	return time.Duration(*o.TimeoutMs) * time.Millisecond
}

// pageCall is a call whose turn on a tab has come.
type pageCall struct {
	*call
	*action.Actor
	args OnPage
	turn *session.LockedTab
	// guessed says that the agent may have meant a tab that has since been tidied away.
	guessed bool

	shownPage   bool
	readsPDF    bool
	fresh       bool // the tab was opened by this call
	scrolled    bool
	aboutDialog bool
	// userRequested says that the user asked for what the call may cost them.
	userRequested bool
	blindStep     string // the operation that goes back or forward, where the debugger cannot
	glance        look   // the latest that was taken to see whether the page is busy
	// afterSettling says what could be known only once the page had reacted.
	afterSettling func() error

	giver   *refs.Giver
	givenTo *dom.Document
}

// whichTab returns the tab that arguments mean.
func (c *call) whichTab(ctx context.Context, args OnTab) (id int, guessed bool, err error) {
	if args.TabID == 0 {
		return c.session.Current()
	}
	if args.Force {
		warning, err := c.session.Seize(ctx, args.TabID)
		if warning != "" && err == nil {
			c.say("%s", warning)
		}
		return args.TabID, false, err
	}
	return args.TabID, false, nil
}

// onTab runs work when the call's turn on a tab comes.
func (c *call) onTab(ctx context.Context, args OnPage, work func(*pageCall) error) error {
	id, guessed, err := c.whichTab(ctx, args.OnTab)
	if err != nil {
		return err
	}
	turn, err := c.session.Lock(ctx, id, c.inLine)
	if err != nil {
		return err
	}
	defer turn.Unlock()
	if c.tabID = id; guessed {
		if err := c.session.Select(ctx, id); err != nil {
			return err
		}
	}
	p := &pageCall{call: c, args: args, turn: turn, guessed: guessed}
	defer func() {
		if p.Actor != nil {
			p.End()
			c.element = p.Found
		}
	}()
	if c.gate != nil {
		return p.withholdSecretFiles(ctx, p.workThroughGate(ctx, work))
	}
	return p.withholdSecretFiles(ctx, work(p))
}

// attach takes hold of the page, without waiting for it to answer.
func (p *pageCall) attach(ctx context.Context) error {
	attached, err := p.turn.Page(ctx)
	if err != nil {
		return err
	}
	if p.Actor != nil {
		p.End()
	}
	timeout := p.args.timeout(elementTimeout)
	attached.SetPatience(max(timeout, leastToWork))
	p.Actor = &action.Actor{Page: attached, Refs: p.session.Refs(), Give: p.give, Mac: p.keeper.Host.Mac, NewTabKeys: p.keeper.NewTabKeys, Deadline: time.Now().Add(timeout)}
	if p.gate != nil {
		p.Gate = p
	}
	return nil
}

// restartClock gives the next element a whole timeout of its own.
func (p *pageCall) restartClock() { p.Deadline = time.Now().Add(p.args.timeout(elementTimeout)) }

// open attaches, and waits until the page answers.
func (p *pageCall) open(ctx context.Context) error {
	if err := p.openWithin(ctx, max(p.args.timeout(elementTimeout), leastToAnswer)); err != nil {
		return err
	}
	return p.admitShownFiles(ctx)
}

func (p *pageCall) openWithin(ctx context.Context, limit time.Duration) error {
	var err error
	// An attachment can have been lost without a word, and nothing has been done with it yet.
	for range 2 {
		if err = p.attach(ctx); err == nil {
			err = p.closeOwnPrint(ctx)
		}
		if err == nil {
			err = p.Page.Ready(ctx, limit)
		}
		if !errors.Is(err, page.ErrDetached) {
			break
		}
	}
	if err == nil && p.keeper.IsOwnPage(p.Page.Loading().URL) {
		p.turn.Detach()
		return session.ErrOwnPage
	}
	if err == nil {
		err = p.enterPage()
	}
	return err
}

func (p *pageCall) give(n *dom.Node) int {
	if p.givenTo != n.Doc {
		p.giver, p.givenTo = p.session.Refs().Giver(p.turn.ID), n.Doc
	}
	return p.giver.Give(n)
}

// unreported reports whether the tab shows a document that no reply has told of.
func (p *pageCall) unreported() bool { return p.Page.Loading().Document != p.turn.Record().Document }

// staleTab is the error for an action on a page that the agent has not seen. It shows the page, so that one more call carries on.
func (p *pageCall) staleTab(ctx context.Context) error {
	if _, err := p.Page.AwaitUsable(ctx, time.Now().Add(elementTimeout)); err != nil {
		return err
	}
	if err := p.showPage(ctx); err != nil {
		return err
	}
	if p.guessed {
		return wire.Errorf(wire.StaleTab, "Your current tab was tidied away, so nothing was done. Tab %d, shown below, is now current; call again if you mean it.", p.turn.ID)
	}
	return wire.Errorf(wire.StaleTab, "The tab has loaded a page that you have not seen, so nothing was done. It is shown below; call again if you still mean it.")
}

type pageArgs interface{ common() OnPage }

// reading makes a handler for a tool that only looks at the page.
func reading[A pageArgs](run func(context.Context, *pageCall, A) error) func(context.Context, *call, A) error {
	return func(ctx context.Context, c *call, args A) error {
		return c.onTab(ctx, args.common(), func(p *pageCall) error {
			if err := p.open(ctx); err != nil {
				return err
			}
			if err := run(ctx, p, args); err != nil {
				return err
			}
			p.mentionUnseen()
			return nil
		})
	}
}

// mentionUnseen keeps an agent from taking a result for one from the page it last saw.
func (p *pageCall) mentionUnseen() {
	if p.Actor != nil && p.Page.Ended() == nil && (p.unreported() || p.guessed) && !p.shownPage {
		p.say("[From tab %d, which now shows %s]", p.turn.ID, quote.URL(p.Page.Loading().URL))
	}
}

// acting makes a handler for a tool that sends input. Run says what it did; the reply goes on with what followed.
func acting[A pageArgs](run func(context.Context, *pageCall, A) error) func(context.Context, *call, A) error {
	return func(ctx context.Context, c *call, args A) error {
		return c.onTab(ctx, args.common(), func(p *pageCall) error {
			if err := p.open(ctx); err != nil {
				return err
			}
			return p.act(ctx, func() error { return run(ctx, p, args) })
		})
	}
}

// act runs an action on the page that the agent has seen, and reports what followed.
func (p *pageCall) act(ctx context.Context, input func() error) error {
	if p.args.Force && p.turn.Record().Document == "" {
		p.turn.Reported(p.Page.Loading().Document) // force takes a tab unseen
	}
	if p.unreported() || p.guessed {
		return p.staleTab(ctx)
	}
	p.Document = p.turn.Record().Document
	p.turn.Acting()
	if p.turn.Formless != p.Document {
		defer p.Page.CopyPDFs()()
	}
	err := p.inDoubt(input())
	switch {
	case errors.Is(err, action.ErrNewDocument):
		return p.staleTab(ctx)
	case !p.Began() || err != nil && !wire.HasCode(err, wire.NotActionable) && len(p.lines) == 0, ctx.Err() != nil, wire.HasCode(err, wire.Timeout):
		return err
	}
	if p.Found != nil {
		p.Refs.Operated(p.turn.ID, p.Found)
	}
	if p.batch == nil {
		defer p.Refs.Reported(p.turn.ID)
	}
	// An action that failed part of the way has still done something.
	return cmp.Or(err, p.inDoubt(p.reportAction(ctx)))
}

// targetOf parses an optional target.
func targetOf(text string) (*action.Target, error) {
	if text == "" {
		return nil, nil
	}
	t, err := action.ParseTarget(text)
	return &t, err
}

// find waits for the one element that a target argument means.
func (p *pageCall) find(ctx context.Context, target string) (action.Element, error) {
	t, err := action.ParseTarget(target)
	if err != nil {
		return action.Element{}, err
	}
	return p.One(ctx, t)
}

// result replies with a value, as JSON so that page text stays on one line.
func (p *pageCall) result(value any) {
	p.value(value)
	p.show(quote.JSON(wire.JSON(value)))
}
