package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// ErrUnresponsive is the failure of a command that the page did not answer in time.
var ErrUnresponsive = wire.Errorf(wire.Timeout, "The page is not responding: a script may be stuck. "+
	"Try again, or use browser_reload, browser_navigate or browser_close_tab.")

// SetPatience says how long the page gets to answer each command.
func (p *Page) SetPatience(patience time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.patience = patience
}

// Ready waits until the page answers. Events from before then have all been taken in when it returns.
func (p *Page) Ready(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrUnresponsive)
	defer cancel()
	// A refusal is an answer too: the document was being replaced.
	if err := p.Session().Call(ctx, runtime.CommandEvaluate, ping, nil); err != nil && !port.Refused(err) {
		return p.explainSilence(err)
	}
	select {
	case <-p.setUp:
		return p.Ended()
	case <-ctx.Done():
		return p.explainSilence(context.Cause(ctx))
	}
}

// AwaitFrames waits a while for a new attachment to learn of the page's frames. Unlike Ready it asks nothing of the page.
func (p *Page) AwaitFrames(ctx context.Context, limit time.Duration) {
	select {
	case <-p.setUp:
	case <-ctx.Done():
	case <-time.After(limit):
	}
}

// IsIdleWebPage reports whether the tab shows a web page, and nothing is known that would hold up a command.
func (p *Page) IsIdleWebPage() bool {
	select {
	case <-p.setUp:
	default:
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.obstacle() == nil && !p.rejoin.away && p.loading.Pending == "" && strings.HasPrefix(p.loading.URL, "http") && !p.loading.IsPDF()
}

// ExpectAnswer is Ready without the wait: if the page does not answer within the limit, the commands that are waiting then fail.
// The function that it returns reports whether the debugger had gone before, so that no later command can have reached the page.
func (p *Page) ExpectAnswer(limit time.Duration) (neverSent func() bool) {
	root := p.Session()
	await := root.start(runtime.CommandEvaluate, ping)
	outcome := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeoutCause(context.Background(), limit, ErrUnresponsive)
		defer cancel()
		err := root.await(ctx, await, nil, &waiter{})
		if errors.Is(err, ErrUnresponsive) {
			silence := p.explainSilence(err)
			p.update(func() { p.interrupt(silence, func(w *waiter) bool { return !w.throughDialog }) })
		}
		outcome <- err
	}()
	return func() bool {
		lost, ok := errors.AsType[lostAttachment](<-outcome)
		return ok && !lost.midway
	}
}

// AnsweredWithin reports whether the page has run a script of ours that recently, and has left no command unanswered since.
func (p *Page) AnsweredWithin(d time.Duration) bool { return time.Since(locked(p, &p.answered)) < d }

func (p *Page) explainSilence(err error) error {
	if pending := p.Loading().Pending; errors.Is(err, ErrUnresponsive) && pending != "" {
		return StillLoading(pending)
	}
	return err
}

var ping = runtime.EvaluateParams{Expression: "0"}
