package call

import (
	"context"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/action"
	"pi-browser/core/element/locator"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy/gate"
	"pi-browser/core/routine/durable"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// recording gathers a call's entry in the session's step log.
type recording struct {
	steplog.Entry
	sent      bool              // input has been sent
	partly    bool              // Args is what was done, though the call has failed
	after     PageRead          // the latest read since the input
	described map[string]dom.ID // the element of each of Targets
	reread    bool
	// describing holds the targets that are described once idle is closed: while the page reacts. Any sooner, that would hold up the input.
	describing map[string]<-chan durable.Description
	idle       chan struct{}
	setIdle    func()
}

// record starts the call's entry, if a routine would keep the call. The function that it returns ends it.
func (c *Call) record() func(failure *error) {
	r := c.request
	if !r.Tool.Repeatable() || r.Reads() && !r.Finds() {
		c.recording = nil
		return func(*error) {}
	}
	rec := &recording{
		Entry:     steplog.Entry{Tool: r.shortName(), Args: r.Args, Reads: r.Finds(), Targets: map[string]steplog.Target{}},
		described: map[string]dom.ID{}, describing: map[string]<-chan durable.Description{},
	}
	rec.idle = make(chan struct{})
	rec.setIdle = sync.OnceFunc(func() { close(rec.idle) })
	c.recording = rec
	return func(failure *error) {
		log, stop := c.Session.StepLog(), gate.StopIn(*failure)
		ledOn := stop != nil && stop.Call.Tool == "snapshot" // it was carried out, and only its page is kept back
		rec.setIdle()
		for target, description := range rec.describing {
			described := rec.Targets[target]
			described.Description = <-description
			rec.Targets[target] = described
		}
		switch {
		case *failure == nil, rec.partly, ledOn:
			c.describeGone(log)
			log.Add(rec.Entry)
		case rec.sent:
			log.Fail()
		}
		if rec.after.Doc != nil {
			log.Saw(rec.Tab, rec.after.DocumentID, rec.after.Doc)
		}
	}
}

// DidOnly tells the step log the arguments for the part of a failing call that has been done.
func (c *Call) DidOnly(args any) {
	if c.recording != nil {
		c.recording.Args, c.recording.partly = wire.JSON(args), true
	}
}

// noteOutcome adds to what came of the call.
func (c *Call) noteOutcome(note func(*steplog.Outcome)) {
	if c.recording != nil {
		note(&c.recording.Outcome)
	}
}

// noteTab records the tab as the call finds it. The function that it returns records it as the call leaves it.
func (p *PageCall) noteTab() func() {
	rec := p.recording
	if rec == nil {
		return func() {}
	}
	if rec.Tab != p.Tab.ID {
		rec.Tab, rec.From = p.Tab.ID, p.shownPage()
	}
	return func() {
		rec.sent, rec.Outcome.To = rec.sent || p.Actor.Acted(), p.shownPage()
		if p.Tab.Loading().Pending != "" {
			rec.Outcome.To = steplog.Page{Document: "on its way"}
		}
		if p.Page != nil && p.Page.Dialog() != nil {
			rec.Outcome.Dialog = p.Page.Dialog().Summary()
		}
	}
}

func (p *PageCall) shownPage() steplog.Page {
	loading := p.Tab.Loading()
	return steplog.Page{Document: loading.Document, URL: loading.URL}
}

// noteRead gives the step log a read that a reply has told of.
func (p *PageCall) noteRead(read PageRead) {
	if p.recording != nil && !p.recording.Reads {
		p.recording.after = read // it comes after the entry, which is not there yet
		return
	}
	p.Session.StepLog().Saw(p.Tab.ID, read.DocumentID, read.Doc)
}

// describeFound implements Actor.OnFound. It works on the latest read, and so takes no round trip unless that is out of date.
func (p *PageCall) describeFound(ctx context.Context, target string, e action.Element) (tookTime bool) {
	rec := p.recording
	if target == "" {
		rec.Recipient = new(p.withTabbing(steplog.Recipient(e.Node), e))
		return false
	}
	if rec.described[target] == e.ID {
		return false
	}
	rec.described[target], rec.Targets[target] = e.ID, p.withTabbing(steplog.Recipient(e.Node), e)
	delete(rec.describing, target)
	log := p.Session.StepLog()
	if p.describeIn(log, target, e) || rec.reread {
		return false
	}
	rec.reread = true
	top, document, err := p.Actor.ReadAll(ctx, page.AroundView)
	if err == nil { // the call itself meets any trouble again
		log.Saw(p.Tab.ID, document, top)
		p.describeIn(log, target, e)
	}
	return true
}

// describeIn describes an element as the latest read has it. It reports whether that read is good enough.
func (p *PageCall) describeIn(log *steplog.Log, target string, e action.Element) (good bool) {
	log.Use(p.Tab.ID, func(top *dom.Document) {
		n := elementIn(top, e.Doc.Token, e.ID)
		changed := n != nil && n.Doc.Changes != e.Doc.Changes
		if n == nil || changed && n.Is(dom.Unrendered) {
			_, isRef := locator.Ref(target)
			good = !isRef && top != nil && top.Near && top.Token == e.Doc.Token // to read a vast page again is dear, and a locator can stay as it is
			return
		}
		described, purpose := steplog.Named(n), durable.Purpose(p.recording.Reads)
		described.Secret = p.recording.Targets[target].Secret
		if !changed {
			p.recording.Targets[target], good = described, true
			p.recording.describing[target] = log.DescribeLater(n, purpose, p.recording.idle)
			return
		}
		described.Description = durable.Describe(n, purpose)
		p.recording.Targets[target] = described
		// An earlier step of a batch may have added a twin. The fields of a form are not worth a read each.
		good = described.Choices[0].Checks == nil && (!p.InBatch() || p.recording.Tool == "fill" || n.Doc.MarkupChanges == e.Doc.MarkupChanges)
	})
	return good
}

// withTabbing takes typed text for a password if a Tab in it could lead to a field for one.
func (p *PageCall) withTabbing(t steplog.Target, e action.Element) steplog.Target {
	if e.Node == nil || p.recording.Tool == "fill" {
		return t
	}
	typed := p.request.Tool.Schema().Texts(p.request.Args)[schema.Secret]
	if !slices.ContainsFunc(typed, func(text string) bool { return strings.Contains(text, "\t") }) {
		return t
	}
	p.Session.StepLog().Use(p.Tab.ID, func(top *dom.Document) {
		if n := elementIn(top, e.Doc.Token, e.ID); n == nil || slices.ContainsFunc(n.Doc.Nodes, func(other *dom.Node) bool { return other.Is(dom.Secret) }) {
			t.Secret = "password"
		}
	})
	return t
}

// describeGone describes the refs that the call has not looked up, as one that waits for an element to go.
func (c *Call) describeGone(log *steplog.Log) {
	rec := c.recording
	for _, target := range c.request.Tool.Schema().Texts(rec.Args)[schema.Target] {
		number, _ := locator.Ref(target)
		ref := c.Session.Refs().Lookup(number)
		if ref == nil || rec.Targets[target].Choices != nil {
			continue
		}
		log.Use(ref.Tab, func(top *dom.Document) {
			if n := elementIn(top, ref.Token, ref.Element); n != nil {
				rec.Targets[target] = steplog.Describe(n, durable.ToAct)
			}
		})
	}
}

// elementIn finds an element in any frame of a read, which may be nil.
func elementIn(top *dom.Document, token string, id dom.ID) *dom.Node {
	if top == nil {
		return nil
	}
	for doc := range top.WithFrames() {
		if doc.Token == token {
			return doc.Element(id)
		}
	}
	return nil
}
