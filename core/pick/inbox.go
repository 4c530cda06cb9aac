package pick

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	maxWaiting = 3 * maxPicks
	// A pick is a grant of its tab, which must not lie about for long.
	lifetime = 30 * time.Minute
)

// Inbox holds a browser's picks until an agent takes them. The zero value is ready, and safe for concurrent use.
type Inbox struct {
	mu        sync.Mutex
	changed   chan struct{} // closed and dropped on every change
	lastID    int
	picks     []*Pick
	asking    int       // how many agents wait for picks in a call
	listeners []*string // the sessions that wait for drafts, the latest last
}

func (in *Inbox) update(change func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	change()
	if in.changed != nil {
		close(in.changed)
		in.changed = nil
	}
}

// await returns once holds, which runs with the lock held, is true.
func (in *Inbox) await(ctx context.Context, holds func() bool) error {
	for ctx.Err() == nil {
		in.mu.Lock()
		in.expire()
		if in.changed == nil {
			in.changed = make(chan struct{})
		}
		changed, done := in.changed, holds()
		in.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// expire must be called with the lock held.
func (in *Inbox) expire() {
	in.picks = slices.DeleteFunc(in.picks, func(p *Pick) bool { return time.Since(p.sent) > lifetime })
}

// Add numbers picks and keeps them, in place of the oldest if there are too many.
func (in *Inbox) Add(picks []*Pick) {
	in.update(func() {
		for _, p := range picks {
			in.lastID++
			p.ID, p.sent = in.lastID, time.Now()
		}
		in.picks = append(in.picks, picks...)
		in.picks = in.picks[max(0, len(in.picks)-maxWaiting):]
	})
}

// Waiting lists the picks that nobody has taken, oldest first.
func (in *Inbox) Waiting() []*Pick {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.expire()
	return slices.Clone(in.picks)
}

// HasUndrafted reports whether AwaitDrafts has something to give.
func (in *Inbox) HasUndrafted() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.expire()
	return slices.ContainsFunc(in.picks, func(p *Pick) bool { return !p.drafted })
}

// Remove takes out the picks that match, and returns them. No two callers get the same one.
func (in *Inbox) Remove(matches func(*Pick) bool) (removed []*Pick) {
	in.update(func() {
		removed = slices.DeleteFunc(slices.Clone(in.picks), func(p *Pick) bool { return !matches(p) })
		in.picks = slices.DeleteFunc(in.picks, matches)
	})
	return removed
}

// Ask keeps picks from becoming drafts until done is called, since an agent is waiting for them.
func (in *Inbox) Ask() (done func()) {
	in.update(func() { in.asking++ })
	return func() { in.update(func() { in.asking-- }) }
}

// AwaitDrafts waits for picks that a session is to show its user, and leaves them in the inbox. Each goes to one session:
// to that which holds its tab, if it is listening, or else to the latest that began to.
func (in *Inbox) AwaitDrafts(ctx context.Context, session string, holderOf func(tab int) string) (drafts []*Pick, err error) {
	own := &session
	in.update(func() { in.listeners = append(in.listeners, own) })
	defer in.update(func() { in.listeners = slices.DeleteFunc(in.listeners, func(l *string) bool { return l == own }) })
	err = in.await(ctx, func() bool {
		for _, p := range in.picks {
			if !p.drafted && in.asking == 0 && in.listenerFor(holderOf(p.Place.Tab)) == own {
				p.drafted, drafts = true, append(drafts, p)
			}
		}
		return len(drafts) > 0
	})
	return drafts, err
}

// listenerFor must be called with the lock held.
func (in *Inbox) listenerFor(holder string) *string {
	for _, listener := range slices.Backward(in.listeners) {
		if *listener == holder {
			return listener
		}
	}
	return in.listeners[len(in.listeners)-1]
}
