// Package call runs one call: it finds the tool, checks the arguments, passes the gate, locks the tab, and builds the reply.
// The tools declare themselves here, and use a Call, or a PageCall, to do their work.
package call

import (
	"cmp"
	"context"
	"time"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/panel/activity"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/policy/gate"
	"pi-browser/core/session"
	"pi-browser/core/text/mask"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// Call is one call, and the reply that its handler builds.
type Call struct {
	Frame   wire.Frame
	Browser *session.Browser
	Session session.Session
	Queued  func()     // lets the session's next call start
	Gate    *gate.Gate // nil if no rule applies

	Reply    wire.Reply
	Lines    []string // masked; add to them with Say or Show
	MaxChars int      // of the text, if the call asks for more than MaxText
	Masker

	send     func(wire.Frame)
	request  Request
	batch    *Batch         // set for a step of one
	approved *approval.Hold // the held call that this one carries out
	tabID    int
	tabAhead *session.TabAhead // set if the tab has been asked for ahead of the reply
	tabURL   string            // as the call left it
	element  *dom.Node         // what it worked on

	recording *recording // nil unless a routine would keep the call
	checks    *Checks    // set for a step of a routine
}

// Run answers a call frame. It calls queued once the call's place among those of its session is fixed.
func Run(ctx context.Context, browser *session.Browser, f wire.Frame, queued func(), send func(wire.Frame)) wire.Reply {
	c := &Call{Frame: f, Browser: browser, Session: browser.Session(f.Envelope), Queued: queued, send: send, Masker: Masker{Named: &browser.Secrets}}
	ctx, steps := trace.Start(ctx, f.Trace)
	err := wire.Recover(func() error {
		if method := methods[f.Method]; method != nil {
			return method(ctx, c)
		}
		c.learnSecrets(ctx)
		err := c.dispatch(ctx, f.Method, f.Body)
		if s := gate.StopIn(err); s != nil {
			return gate.Hold(ctx, browser, f.Envelope, s) // records the gate's refusal, or holds the call and asks
		}
		return err
	})()
	if wire.HasCode(err, wire.Timeout) && steps.Step() != "" {
		err = wire.Errorf(wire.Timeout, "%s\n[Timed out while %s]", wire.AsError(err).Message, steps.Step())
	}
	trace.Step(ctx, "replying")
	if err := wire.Recover(func() error { return c.finish(context.WithoutCancel(ctx), err) })(); err != nil {
		c.Reply = wire.Failure(c.maskError(err))
	}
	for _, entry := range steps.Entries() {
		entry.Note = mask.Data(c.Named.Hide(entry.Note))
		c.Reply.Trace = append(c.Reply.Trace, entry)
	}
	return c.Reply
}

// Subcall returns a call for a part of the work. It has a reply of its own, and no gate.
func (c *Call) Subcall() *Call {
	return &Call{Frame: c.Frame, Browser: c.Browser, Session: c.Session, Queued: func() {}, send: c.send, Masker: Masker{Named: c.Named, Reveals: c.Reveals}}
}

// dispatch is the way to every tool.
func (c *Call) dispatch(ctx context.Context, name string, args wire.RawJSON) (err error) {
	if c.request, err = Parse(name, args); err != nil {
		return err
	}
	tool := c.request.Tool
	if err := cmp.Or(context.Cause(ctx), tool.UnsupportedBy(c.Browser.Host)); err != nil {
		return err
	}
	trace.Step(ctx, "starting")
	if c.Frame.Trace {
		trace.Note(ctx, c.request.String())
	}
	c.Reveals, c.isData = c.Reveals || c.request.Secrets, tool.Category == policy.Eval
	if tool.Tier == Entry {
		c.activateTier(Everyday)
	}
	if tool.AlwaysAnswers {
		return tool.run(ctx, c, c.request.args)
	}

	ctx, done, err := c.Session.UntilPaused(ctx)
	if err != nil {
		return err
	}
	defer done()
	if err := c.Browser.Approvals.Admit(ctx, c.Frame.Agents); err != nil {
		return err
	}
	rules, err := c.Session.Rules(c.Frame.Envelope)
	if err != nil {
		return err
	}
	if args, ok := c.request.args.(skipper); ok && args.Skip(ctx, c) {
		return nil
	}
	defer c.listInPanel()(&err)
	defer c.record()(&err)
	return wire.Recover(func() error { return c.runUnderRules(ctx, rules) })()
}

// listInPanel lists the call among the session's latest actions. The function that it returns records the outcome.
func (c *Call) listInPanel() func(failure *error) {
	if c.Browser.Host.ExtensionID == "" || c.request.Tool.Unlisted {
		return func(*error) {}
	}
	entry := &activity.Action{Tool: c.request.shortName(), Variant: c.request.Action, Started: time.Now().UnixMilli()}
	update := func(change func()) {
		if log := c.Session.Activity(); log != nil { // the call itself may start the session
			log.Put(entry, change)
			c.Browser.Changed()
		}
	}
	update(func() { entry.Running = true })
	return func(failure *error) {
		update(func() {
			entry.Running, entry.Site = false, activity.Site(c.tabURL)
			if c.element != nil {
				entry.Element = activity.Text(aria.Name(c.element), 60)
			}
			if *failure != nil {
				entry.Error = wire.AsError(*failure).Code
			}
		})
	}
}

// RunApproved runs a held call. It passes the gate again, where only what was approved is let through.
func (c *Call) RunApproved(ctx context.Context, h *approval.Hold) error {
	if h.Current {
		if err := c.Session.Select(ctx, h.Tab); err != nil {
			return err
		}
	}
	c.approved = h
	return c.dispatch(ctx, h.Call.Tool, h.Call.Args)
}
