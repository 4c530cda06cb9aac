package tools

import (
	"context"
	"errors"

	"pi-browser/core/page"
	"pi-browser/core/session"
	"pi-browser/core/wire"
)

// reportLoss tells of a tab that was lost to the debugger after an action. Any other error stands.
func (p *pageCall) reportLoss(ctx context.Context, err error) error {
	if !errors.Is(err, page.ErrDetached) {
		return err
	}
	fate, err := p.turn.Fate(ctx)
	switch {
	case err != nil:
		return err
	case fate == session.Closed:
		p.say("The tab has closed.")
		p.sayCurrent(ctx)
		return nil
	case fate == session.Discarded:
		p.say("The browser discarded the tab to save memory. It has a new id, and loads again when it is next used.")
		p.sayCurrent(ctx)
		return nil
	}
	if err := p.open(ctx); err != nil {
		p.say("The tab cannot be read now. %v", err)
		return nil
	}
	return p.showPage(ctx)
}

// inDoubt keeps a crash after input was sent from being taken for a sign that nothing happened.
func (p *pageCall) inDoubt(err error) error {
	if p.Began() && errors.Is(err, page.ErrCrashed) {
		return wire.Errorf(wire.OutcomeUnknown, "The tab crashed during the action, which may or may not have taken effect. Bring it back with browser_reload, and look before you retry.")
	}
	return err
}
