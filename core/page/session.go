package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Session is the cdp.Session of a tab, or of a cross-site frame within it. Its commands never
// hang: they fail when a dialog opens, when the frame or page goes, and when patience runs out.
type Session struct {
	page  *Page
	child string
}

// waiter is a command that has not been answered yet.
type waiter struct {
	child         string
	throughDialog bool
	isInput       bool
	cancel        context.CancelCauseFunc
}

// Session returns the session of the tab itself.
func (p *Page) Session() Session { return Session{page: p} }

// SessionOf returns the session that events name as their child.
func (p *Page) SessionOf(child string) Session { return Session{p, child} }

// Sessions returns the tab's own session, and then those of its cross-site frames.
func (p *Page) Sessions() []Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	sessions := []Session{p.Session()}
	for _, f := range p.frames {
		if !slices.Contains(sessions, f.Session()) {
			sessions = append(sessions, f.Session())
		}
	}
	return sessions
}

// interrupt fails the waiting commands that match. The lock must be held.
func (p *Page) interrupt(cause error, matches func(*waiter) bool) {
	for w := range p.waiting {
		if matches(w) {
			w.cancel(cause)
		}
	}
}

// The browser answers these itself, so they work while a dialog blocks the page.
var throughDialog = map[string]bool{
	page.CommandHandleJavaScriptDialog: true, page.CommandGetNavigationHistory: true, "Target.closeTarget": true,
}

// Call implements cdp.Session.
func (s Session) Call(ctx context.Context, method string, params, result any) error {
	return s.Start(ctx, method, params)(ctx, result)
}

// Start sends a command without waiting, so that several can be under way in a known order.
func (s Session) Start(ctx context.Context, method string, params any) port.Await {
	w := &waiter{child: s.child, throughDialog: throughDialog[method], isInput: strings.HasPrefix(method, "Input.")}
	s.page.mu.Lock()
	err, patience := s.page.obstacleFor(w), s.page.patience
	s.page.mu.Unlock()
	if err == nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return func(context.Context, any) error { return err }
	}
	s.noteRawFetch(method)
	s.page.config.Pointer.Load().note(method, params)
	answered := s.page.config.Input.Begin(method, params)
	await := s.send(method, params, w)
	return func(ctx context.Context, result any) error {
		defer answered()
		ctx, cancel := s.page.WithPatience(ctx, patience, ErrUnresponsive)
		defer cancel()
		err := await(ctx, result)
		s.noteAnswer(method, err)
		return err
	}
}

// noteAnswer keeps the time for AnsweredWithin.
func (s Session) noteAnswer(method string, failure error) {
	s.page.mu.Lock()
	defer s.page.mu.Unlock()
	if failure != nil {
		s.page.answered = time.Time{}
	} else if s.child == "" && (method == runtime.CommandEvaluate || method == runtime.CommandCallFunctionOn) {
		s.page.answered = time.Now()
	}
}

// Post sends a command whose answer does not matter.
func (s Session) Post(method string, params any) {
	s.page.postOverdue()
	s.noteRawFetch(method)
	switch {
	case s.page.Ended() != nil:
	case s.page.rejoin.reattach != nil:
		go s.rejoinIfRefused(s.start(method, params))
	default:
		s.page.port.Post(s.frame(method, params))
	}
}

// PostLater is Post for tidying up, which should not hold up the reply. It still goes before any later command.
func (s Session) PostLater(method string, params any) {
	const delay = 5 * time.Millisecond
	p := s.page
	p.sending.Lock()
	defer p.sending.Unlock()
	p.later = append(p.later, s.frame(method, params))
	if len(p.later) == 1 {
		time.AfterFunc(delay, p.postOverdue)
	}
}

func (p *Page) postOverdue() {
	p.sending.Lock()
	defer p.sending.Unlock()
	for _, command := range p.later {
		if p.Ended() == nil {
			p.port.Post(command)
		}
	}
	p.later = nil
}

func (s Session) frame(method string, params any) wire.Frame {
	s.page.mu.Lock()
	child := cmp.Or(s.page.rejoin.sessionNow[s.child], s.child)
	s.page.mu.Unlock()
	return wire.Frame{Kind: wire.KindCDP, Tab: s.page.TabID, Child: child, Method: method, Body: wire.JSON(params)}
}

func (s Session) start(method string, params any) port.Await {
	s.page.postOverdue()
	return s.page.port.Start(s.frame(method, params))
}

func (p *Page) obstacleFor(w *waiter) error {
	if w.throughDialog {
		return p.ended
	}
	return p.obstacle()
}

// awaitThroughDialog waits for an answer that may come only once a dialog has closed.
func (s Session) awaitThroughDialog(ctx context.Context, await port.Await, result any) error {
	return s.await(ctx, await, result, &waiter{child: s.child, throughDialog: true})
}

func (s Session) await(ctx context.Context, await port.Await, result any, w *waiter) error {
	p := s.page
	ctx, w.cancel = context.WithCancelCause(ctx)
	defer w.cancel(nil)
	p.mu.Lock()
	p.waiting[w] = true
	p.watchForPrint()
	if err := p.obstacleFor(w); err != nil {
		w.cancel(err)
	}
	p.mu.Unlock()
	err := await(ctx, result)
	p.mu.Lock()
	delete(p.waiting, w)
	breaking := p.rejoin.away
	p.mu.Unlock()
	if port.Refused(err) {
		return s.explain(err, breaking)
	}
	return err
}

// ErrDetached is why a page ends when the browser takes the debugger away.
var ErrDetached = wire.Errorf(wire.OutcomeUnknown, "The browser detached the debugger during the call: the tab closed, was discarded, "+
	"or went to a page that cannot be debugged. Look at the tab before you retry.")

// explain unwraps the reason from the JSON that chrome.debugger puts it in, and notices a lost attachment.
func (s Session) explain(refusal error, breaking bool) error {
	if RefusedForWarning(refusal) {
		loading := s.page.Loading()
		return Warning{URL: cmp.Or(loading.Pending, loading.URL), Failure: loading.Failure}
	}
	reason := refusal.Error()
	// A frame's session also goes with its frame, which is no loss to the tab.
	if (breaking || s.child == "") && strings.Contains(reason, "Session with given id not found") {
		return lostAttachment{midway: s.child == ""}
	}
	var wrapped struct {
		Message string `json:"message"`
		Data    string `json:"data"`
	}
	if wire.ParseJSON([]byte(reason), &wrapped) == nil && wrapped.Message != "" {
		return port.HostError(strings.TrimSuffix(wrapped.Message+": "+wrapped.Data, ": "))
	}
	for _, lost := range []string{"Debugger is not attached", "Detached while handling", "No tab with given id", "Cannot access a chrome"} {
		if strings.Contains(reason, lost) {
			return lostAttachment{midway: strings.HasPrefix(lost, "Detached")}
		}
	}
	return refusal
}

// Blocked reports whether err means that a dialog is open.
func Blocked(err error) bool { return wire.HasCode(err, wire.DialogOpen) }

// tap is a subscription to one kind of event.
type tap struct {
	child, method string
	events        chan jsonv2.Value
}

// Subscribe implements cdp.Session. A subscriber that falls far behind loses events.
func (s Session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	return s.SubscribeUpTo(method, 64)
}

// SubscribeUpTo is Subscribe for a subscriber that may fall that many events behind.
func (s Session) SubscribeUpTo(method string, behind int) (<-chan jsonv2.Value, func()) {
	t := &tap{s.child, method, make(chan jsonv2.Value, behind)}
	s.page.mu.Lock()
	defer s.page.mu.Unlock()
	s.page.taps[t] = true
	return t.events, func() {
		s.page.mu.Lock()
		defer s.page.mu.Unlock()
		delete(s.page.taps, t)
	}
}
