package tools

import (
	"cmp"
	"context"
	"slices"

	"pi-browser/core/login"
	"pi-browser/core/page"
	"pi-browser/core/wire"
)

// inTab runs work in a tab, and leaves it out of the reply.
func (c *call) inTab(ctx context.Context, id int, work func(*pageCall) error) error {
	return c.aside().onTab(ctx, OnPage{OnTab: OnTab{TabID: id}}, work)
}

// inSpareTab runs work in a tab that it closes again, whatever happens.
func (c *call) inSpareTab(ctx context.Context, work func(*page.Page, login.Visitor) error) error {
	id, err := c.session.Open(false, "")
	if err != nil {
		return err
	}
	return c.inTab(context.WithoutCancel(ctx), id, func(p *pageCall) error {
		if err = p.openWithin(ctx, leastToWork); err == nil {
			err = login.Visiting(ctx, p.Page, func(v login.Visitor) error { return work(p.Page, v) })
		}
		return cmp.Or(err, p.turn.Close(context.WithoutCancel(ctx)))
	})
}

// inShown runs work in a tab's page, unless the tab is busy or blocked for long.
func (c *call) inShown(ctx context.Context, tab wire.Tab, work func(context.Context, *page.Page) error) error {
	waiting, cancel := context.WithTimeoutCause(ctx, elementTimeout, page.ErrUnresponsive)
	defer cancel()
	return c.inTab(waiting, tab.TabID, func(p *pageCall) error {
		if err := p.open(waiting); err != nil {
			return err
		}
		return work(ctx, p.Page)
	})
}

// webTabs lists the tabs that show a web page: the session's, with its current one last, and the others.
func (c *call) webTabs(ctx context.Context) (own, others []wire.Tab, err error) {
	open, err := c.keeper.Port.Tabs(ctx)
	for _, tab := range open {
		switch view := c.session.ViewOf(tab); {
		case login.OriginOf(tab.URL) == "":
		case view.SessionID != c.session.ID:
			others = append(others, view)
		case view.Current:
			own = append(own, view)
		default:
			own = slices.Insert(own, 0, view)
		}
	}
	return own, others, err
}
