package call

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy/gate"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// PageCall is a call that has locked a tab.
type PageCall struct {
	*Call
	Args    OnPage
	Tab     *session.LockedTab
	Page    *page.Page // nil until the debugger is attached
	Actor   *action.Actor
	TabGate *gate.Tab // nil if no rule applies

	// TabGuessed says that the agent may have meant a tab that has since been tidied away.
	TabGuessed bool
	// UserRequested says that the user asked for what the call may cost them.
	UserRequested bool
	ShownPage     bool
	ReadsPDF      bool
	Scrolled      bool
	AboutDialog   bool
	HistoryOp     string // the host's operation that goes back or forward, where the debugger cannot
	// RepeatsOverflow has the reply tell of an overflow that an earlier one has told of.
	RepeatsOverflow bool
	// AfterSettling says what could be known only once the page had reacted.
	AfterSettling func() error

	fresh    bool     // the tab was opened by this call
	lastRead PageRead // the latest that was made to see whether the page is busy
	giver    *refs.Giver
	givenTo  *dom.Document
}

// PageHandler runs a tool in a page that answers.
type PageHandler[A any] func(ctx context.Context, p *PageCall, args A) error

// Reading makes a handler for a tool that only reads the page.
func Reading[A pageArgs](run PageHandler[A]) Handler[A] {
	return func(ctx context.Context, c *Call, args A) error {
		return c.Read(ctx, args.pageArgs(), func(p *PageCall) error { return run(ctx, p, args) })
	}
}

// Acting makes a handler for a tool that sends input. Run says what it did; the reply goes on with what followed.
func Acting[A pageArgs](run PageHandler[A]) Handler[A] {
	return func(ctx context.Context, c *Call, args A) error {
		return c.Act(ctx, args.pageArgs(), func(p *PageCall) error { return run(ctx, p, args) })
	}
}

type pageArgs interface{ pageArgs() OnPage }

// Read runs work that only reads the page.
func (c *Call) Read(ctx context.Context, args OnPage, work func(*PageCall) error) error {
	return c.WithTab(ctx, args, func(p *PageCall) error {
		if err := p.whenOpen(ctx, func() error { return p.ifNeedsHold(ctx, work) }); err != nil {
			return err
		}
		p.MentionNewPage()
		return nil
	})
}

// Act runs an action on the page that the agent has seen, and reports what followed.
func (c *Call) Act(ctx context.Context, args OnPage, input func(*PageCall) error) error {
	return c.WithTab(ctx, args, func(p *PageCall) error {
		return p.whenOpen(ctx, func() error { return p.act(ctx, input) })
	})
}

func (p *PageCall) act(ctx context.Context, input func(*PageCall) error) error {
	if p.Args.Force && p.Tab.Record().Document == "" {
		p.Tab.Reported(p.Page.Loading().Document) // force takes a tab that no reply has shown
	}
	if p.IsUnreported() || p.TabGuessed {
		return p.staleTab(ctx)
	}
	p.Actor.Document = p.Tab.Record().Document
	p.Actor.ReadsPage = p.batch == nil && !p.Tab.Shown.Large
	p.Tab.Acting()
	if p.Tab.Formless != p.Actor.Document {
		defer p.Page.CopyPDFs()()
	}
	err := p.explainCrash(p.ifNeedsHold(ctx, input))
	if errors.Is(err, action.ErrNewDocument) {
		return p.staleTab(ctx)
	}
	// An action that failed part of the way has still done something, which the reply tells.
	didNothing := !p.Actor.Began() || err != nil && !isAboutElement(err) && len(p.Lines) == 0
	if didNothing || ctx.Err() != nil || wire.HasCode(err, wire.Timeout) {
		return err
	}
	if p.Actor.Found != nil {
		p.Actor.Refs.Operated(p.Tab.ID, p.Actor.Found)
	}
	if p.batch == nil {
		defer p.Actor.Refs.Reported(p.Tab.ID)
	}
	return cmp.Or(err, p.explainCrash(p.ReportAction(ctx)))
}

// isAboutElement reports whether an error says that an element was not as needed, which leaves the page fit to be read.
func isAboutElement(err error) bool {
	codes := []wire.Code{wire.NotActionable, wire.NotFound, wire.Ambiguous, wire.StaleRef, wire.InvalidArgument}
	return slices.ContainsFunc(codes, func(code wire.Code) bool { return wire.HasCode(err, code) })
}

// WhichTab returns the tab that arguments mean.
func (c *Call) WhichTab(ctx context.Context, args OnTab) (id int, guessed bool, err error) {
	if args.TabID == 0 {
		return c.Session.Current()
	}
	if !args.Force {
		return args.TabID, false, nil
	}
	warning, err := c.Session.ForceClaim(ctx, args.TabID)
	if warning != "" && err == nil {
		c.Say("%s", warning)
	}
	return args.TabID, false, err
}

// WithTab locks a tab, once the calls before this one are done with it, and runs work there.
func (c *Call) WithTab(ctx context.Context, args OnPage, work func(*PageCall) error) error {
	id, guessed, err := c.WhichTab(ctx, args.OnTab)
	if err != nil {
		return err
	}
	trace.Step(ctx, "waiting for the tab")
	tab, err := c.Session.Lock(ctx, id, c.Queued)
	if err != nil {
		return err
	}
	defer tab.Unlock()
	trace.Step(ctx, "working in the tab")
	c.tabID, c.tabAhead = id, nil
	if c.request.Tool != nil { // or the tab is one that only a part of the work needs
		tab.Film()
	}
	if guessed {
		if err := c.Session.Select(ctx, id); err != nil {
			return err
		}
	}
	p := &PageCall{Call: c, Args: args, Tab: tab, Actor: &action.Actor{}, TabGuessed: guessed}
	noteLeft := p.noteTab()
	defer func() {
		noteLeft()
		p.Actor.End()
		c.element, c.tabURL = cmp.Or(p.Actor.Found, c.element), tab.Loading().URL
	}()
	work = explainingHalt(reportingOverflow(ctx, work))
	if c.Gate != nil {
		return p.withholdSecretFiles(ctx, p.workUnderRules(ctx, work))
	}
	return p.withholdSecretFiles(ctx, work(p))
}

// WithTabSilently runs work in a tab, and leaves it out of the reply.
func (c *Call) WithTabSilently(ctx context.Context, id int, work func(*PageCall) error) error {
	return c.Subcall().WithTab(ctx, OnPage{OnTab: OnTab{TabID: id}}, work)
}

// WithBlankTab runs work in a new blank tab, which it leaves out of the reply and closes again, whatever happens.
func (c *Call) WithBlankTab(ctx context.Context, work func(*page.Page) error) error {
	id, err := c.Session.Open(false, "")
	if err != nil {
		return err
	}
	return c.WithTabSilently(context.WithoutCancel(ctx), id, func(p *PageCall) (err error) {
		defer func() { err = cmp.Or(err, p.Tab.Close(context.WithoutCancel(ctx))) }()
		if err := p.OpenWithin(ctx, MinWorkTime); err != nil {
			return err
		}
		return work(p.Page)
	})
}

// RestartTimeout gives the next element a whole timeout of its own.
func (p *PageCall) RestartTimeout() {
	p.Actor.Deadline = time.Now().Add(p.Args.Timeout(ElementTimeout))
}

// RefOf returns the number of a node's ref, and gives it one if need be.
func (p *PageCall) RefOf(n *dom.Node) int {
	if p.givenTo != n.Doc {
		p.giver, p.givenTo = p.Session.Refs().Giver(p.Tab.ID), n.Doc
	}
	return p.giver.Give(n)
}

// FindTarget waits for the one element that a target argument means.
func (p *PageCall) FindTarget(ctx context.Context, target string) (action.Element, error) {
	t, err := action.ParseTarget(target)
	if err != nil {
		return action.Element{}, err
	}
	return p.Actor.One(ctx, t)
}

// IsUnreported reports whether the tab shows a document that no reply has told of.
func (p *PageCall) IsUnreported() bool { return p.Page.Loading().Document != p.Tab.Record().Document }

// MentionNewPage keeps an agent from taking a result for one from the page that it last saw.
func (p *PageCall) MentionNewPage() {
	if p.Page.Ended() == nil && (p.IsUnreported() || p.TabGuessed) && !p.ShownPage {
		p.Say("[From tab %d, which now shows %s]", p.Tab.ID, quote.URL(p.Page.Loading().URL))
	}
}

// staleTab is the error for an action on a page that the agent has not seen. It shows the page, so that one more call carries on.
func (p *PageCall) staleTab(ctx context.Context) error {
	if err := p.showWhenUsable(ctx); err != nil {
		return err
	}
	if p.TabGuessed {
		return wire.Errorf(wire.StaleTab, "Your current tab was tidied away, so nothing was done. "+
			"Tab %d, shown below, is now current; call again if you mean it.", p.Tab.ID)
	}
	return wire.Errorf(wire.StaleTab, "The tab has loaded a page that you have not seen, so nothing was done. "+
		"It is shown below; call again if you still mean it.")
}

// RefuseGuessedTab keeps a guess from deciding which tab is given up.
func (p *PageCall) RefuseGuessedTab(ctx context.Context) error {
	if !p.TabGuessed {
		return nil
	}
	p.SayCurrent(ctx)
	return wire.Errorf(wire.StaleTab, "Your current tab was tidied away, so nothing was done. The tab below is now current; call again if you mean it.")
}
