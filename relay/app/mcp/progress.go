package mcp

import (
	"sync"
	"time"
)

// Many clients give up on a call that has been silent for a minute.
const remindEvery = 20 * time.Second

// progress numbers what a call tells of itself, and repeats the latest through a silence. It is safe for concurrent use.
type progress struct {
	mu       sync.Mutex
	notify   func(count float64, text string) // nil once stopped
	count    float64
	reminder *time.Timer
}

func startProgress(notify func(count float64, text string)) *progress {
	p := &progress{notify: notify}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.remind("Waiting for the browser")
	return p
}

func (p *progress) report(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notify != nil {
		p.count++
		p.notify(p.count, text)
		p.reminder.Stop()
		p.remind(text)
	}
}

// remind must be called with the lock held.
func (p *progress) remind(text string) {
	p.reminder = time.AfterFunc(remindEvery, func() { p.report(text) })
}

// stop must precede the result, after which the protocol allows no progress.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notify = nil
	p.reminder.Stop()
}
