package router

import "time"

// How long a browser gets to turn up once it has said that its worker is starting.
const wakingGrace = 30 * time.Second

// waking counts the browsers that have said so, and have not joined yet. The router's lock guards it.
type waking struct {
	count int
	until time.Time
}

// Waking implements relay.Router.
func (r *Router) Waking() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.waking.timeLeft() <= 0 {
		r.waking = waking{until: time.Now().Add(wakingGrace)}
	}
	r.waking.count++
}

// timeLeft returns how much longer they are worth waiting for.
func (w waking) timeLeft() time.Duration {
	if w.count <= 0 {
		return 0
	}
	return time.Until(w.until)
}
