package page

import (
	"cmp"
	"context"

	"pi-browser/core/page/conditions"
	"pi-browser/core/port"
)

// Conditions returns those that are in force, or nil.
func (p *Page) Conditions() *conditions.Set { return p.config.Conditions.Load() }

// Impose puts other conditions in force, in the tab and its cross-site frames. It sends its commands at once;
// applied waits for the tab's answers, and need not be called.
func (p *Page) Impose(next *conditions.Set) (applied func(context.Context) error) {
	if next.NeedsNetwork() {
		p.UnmuteRequests()
	}
	before := p.config.Conditions.Swap(next)
	p.endDelays(next)
	var answers []port.Await
	for _, s := range p.Sessions() {
		sent := s.startAll(conditions.Changes(before, next))
		if before.HasRoutes() || next.HasRoutes() {
			sent = append(sent, s.updateFetch())
		}
		if (before == nil) != (next == nil) {
			s.attachToChildren()
		}
		if s.child == "" { // a frame that has gone, or is stuck, is no reason to fail
			answers = sent
		}
	}
	return func(ctx context.Context) (err error) {
		for _, answer := range answers {
			err = cmp.Or(err, p.Session().await(ctx, answer, nil, &waiter{}))
		}
		return err
	}
}

func (s Session) startAll(commands []conditions.Command) (answers []port.Await) {
	for _, command := range commands {
		if s.child == "" || !command.TopOnly {
			answers = append(answers, s.start(command.Method, command.Params))
		}
	}
	return answers
}

// configureConditions is configure's part for the conditions.
func (s Session) configureConditions() {
	set := s.page.Conditions()
	s.startAll(conditions.Changes(nil, set))
	if set.HasRoutes() {
		s.updateFetch()
	}
}

// Leave prepares for the debugger to be let go. It answers the delayed requests, which would otherwise reach the server,
// and takes out of the page what the browser would not.
func (p *Page) Leave() {
	if p.Conditions() == nil || p.Ended() != nil {
		return
	}
	p.endDelays(nil)
	for _, s := range p.Sessions() {
		s.startAll(p.Conditions().Remains())
	}
}

// NextTurn reports whether the attachment can go on into another turn, since nothing else in it has to end with this one.
func (p *Page) NextTurn() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recorder.Held = false
	return p.obstacle() == nil && !p.rawUsed && p.heldButton == nil && len(p.recorder.Patterns) == 0
}
