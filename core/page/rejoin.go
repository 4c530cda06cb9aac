package page

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/page/inflight"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Chrome detaches the moment another extension starts to load a frame, as password managers do when a field gets the
// focus. The page is the same, so it rejoins its tab, and the call under way goes on.

// A page that loses the debugger more often than this is fighting it.
const maxRejoins = 200

// rejoining is a page's state across such breaks. The page's lock guards it.
type rejoining struct {
	reattach func(*Page) error
	away     bool
	again    bool // the debugger has been lost once more on the way back
	count    int
	// Cross-site frames get new sessions, but keep the names of their first.
	sessionNow, firstName map[string]string
	awaited               map[cdp.FrameID]string
}

// lostAttachment is the refusal of a command for want of the debugger.
type lostAttachment struct{ midway bool }

func (lostAttachment) Error() string { return ErrDetached.Error() }
func (lostAttachment) Unwrap() error { return ErrDetached }

// Rejoins counts the times that the page has rejoined its tab. Each voids the ids of its remote objects.
func (s Session) Rejoins() int { return locked(s.page, &s.page.rejoin.count) }

// Detached takes in that the browser has taken the debugger away. The page rejoins its tab, or ends.
func (p *Page) Detached() {
	var hopeless bool
	p.update(func() {
		r := &p.rejoin
		hopeless = r.reattach == nil || r.count >= maxRejoins || p.main == nil || p.dialog != nil || p.loading.Pending != "" || p.loading.IsPDF()
		r.again = true
		if !hopeless && !r.away && p.ended == nil {
			r.away = true
			go func() {
				if wire.Recover(p.comeBack)() != nil {
					p.End(ErrDetached)
				}
			}()
		}
	})
	if hopeless {
		p.End(ErrDetached)
	}
}

// IsForeignFrame reports whether the browser refused something because another extension has a frame in the tab.
func IsForeignFrame(refusal error) bool {
	return port.Refused(refusal) && strings.Contains(refusal.Error(), "URL of different extension")
}

// rejoinIfRefused watches a command that nothing waits for. While another extension's frame is being emptied, the browser
// can refuse one command and take the next, with no event. If that was part of the set-up, all of it must be sent again.
func (s Session) rejoinIfRefused(await port.Await) {
	if IsForeignFrame(await(context.Background(), nil)) {
		<-s.page.setUp
		s.page.Detached()
	}
}

// onTargetDetached tells a cross-site frame that has gone from one that is the first to lose the debugger in a break.
// The tab loses it in the same step, so the answer to any question shows which it is.
func (p *Page) onTargetDetached(_ string, e target.EventDetachedFromTarget) {
	child := cmp.Or(p.rejoin.firstName[string(e.SessionID)], string(e.SessionID))
	settle := func(broken bool) {
		if broken {
			p.interrupt(lostAttachment{midway: true}, func(w *waiter) bool { return w.child == child })
		} else {
			p.dropSession(child)
		}
	}
	if p.rejoin.away || p.rejoin.reattach == nil {
		settle(p.rejoin.away)
		return
	}
	go func() {
		root := p.Session()
		err := root.awaitThroughDialog(context.Background(), root.start(page.CommandGetNavigationHistory, cdp.Empty{}), nil)
		p.update(func() { settle(p.rejoin.away || errors.Is(err, ErrDetached)) })
	}()
}

func (p *Page) comeBack() error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	var err error
	for range 8 {
		if err := p.rejoin.reattach(p); err != nil {
			return err
		}
		err = p.resume(ctx)
		if _, again := errors.AsType[lostAttachment](err); !again {
			break
		}
	}
	return err
}

// resume takes up the same document under a new attachment.
func (p *Page) resume(ctx context.Context) error {
	p.update(func() { p.rejoin.again = false })
	root := p.Session()
	var tree page.GetFrameTreeResult
	// If the debugger never quite left, this makes Chrome announce the frames again.
	root.Post(target.CommandSetAutoAttach, target.SetAutoAttachParams{})
	if err := root.await(ctx, root.start(page.CommandGetFrameTree, cdp.Empty{}), &tree, &waiter{}); err != nil {
		return err
	} else if string(tree.FrameTree.Frame.LoaderID) != p.Loading().Document {
		return ErrDetached
	}
	p.update(func() {
		r := &p.rejoin
		r.sessionNow, r.firstName, r.awaited = map[string]string{}, map[string]string{}, map[cdp.FrameID]string{}
		for id, f := range p.frames {
			if parent := p.frames[f.parent]; parent != nil && parent.child != f.child {
				r.awaited[id] = f.child
			}
		}
		// The ends of requests and of loading may have gone unseen.
		p.requests.Drop(func(*inflight.Request) bool { return true })
		p.meters = meters{}
		if p.loading.Stage < Loaded {
			p.loading.Stage = Unknown
		}
	})
	p.config.Journal.Resume()
	if err := root.configure()(); err != nil {
		return err
	}
	_, err := p.Await(ctx, time.Now().Add(time.Second), func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return len(p.rejoin.awaited) == 0
	})
	p.update(func() {
		if p.rejoin.again && err == nil {
			err = lostAttachment{}
			return
		}
		for _, gone := range p.rejoin.awaited {
			p.dropSession(gone)
		}
		p.rejoin.awaited, p.rejoin.away = nil, false
		p.rejoin.count++
	})
	return err
}

// renamed gives a frame's new session the name of its first, if it had one before the break.
func (p *Page) renamed(attached target.EventAttachedToTarget) (name string) {
	p.update(func() {
		r, frame := &p.rejoin, cdp.FrameID(attached.TargetInfo.TargetID)
		if name = r.awaited[frame]; name != "" {
			r.sessionNow[name], r.firstName[string(attached.SessionID)] = string(attached.SessionID), name
			delete(r.awaited, frame)
		}
	})
	return name
}

// WithPatience returns a context that ends with cause once the page has had that long. A break starts the time again.
func (p *Page) WithPatience(ctx context.Context, patience time.Duration, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	rejoins := p.rejoin.count
	var timer *time.Timer
	timer = time.AfterFunc(patience, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if ctx.Err() == nil && (p.rejoin.away || p.rejoin.count != rejoins) {
			rejoins = p.rejoin.count
			timer.Reset(patience)
			return
		}
		cancel(cause)
	})
	return ctx, func() { timer.Stop(); cancel(nil) }
}

// repeatable matches the commands that change nothing in the page.
var repeatable = regexp.MustCompile(`\.(get|describe|resolve|query|capture|release|createIsolatedWorld)`)

// send starts a command, and again after a break if the browser had not taken it, or if it is repeatable.
func (s Session) send(method string, params any, w *waiter) port.Await {
	p := s.page
	present := func() (int, bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.rejoin.count, !p.rejoin.away
	}
	var await port.Await
	rejoins, ready := present()
	if ready {
		await = s.start(method, params)
	}
	return func(ctx context.Context, result any) error {
		for {
			var lost lostAttachment
			if await != nil {
				if err := s.await(ctx, await, result, w); !errors.As(err, &lost) {
					return err
				} else if s.Rejoins() == rejoins {
					p.Detached()
				}
			}
			if _, err := p.Await(ctx, time.Now().Add(time.Hour), func() bool { rejoins, ready = present(); return ready && p.Ended() == nil }); err != nil {
				return err
			}
			switch {
			case lost.midway && strings.HasPrefix(method, "Input."):
				return nil // it was on its way to the page, and what sent it checks the effect
			case lost.midway && !repeatable.MatchString(method):
				return ErrDetached
			}
			await = s.start(method, params)
		}
	}
}
