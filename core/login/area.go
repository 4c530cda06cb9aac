package login

import (
	"context"
	"errors"

	"pi-browser/core/page"
	"pi-browser/core/wire"
)

// Area is a kind of storage.
type Area string

// The areas.
const (
	Local   Area = localArea
	Session Area = sessionArea
)

// Read returns what the tab's page has stored. It fails unless that page is of the origin.
func (a Area) Read(ctx context.Context, p *page.Page, origin string) (items Items, err error) {
	script, err := p.Probe(ctx)
	if err != nil {
		return nil, err
	}
	text, err := script.ReadStorage(ctx, origin, string(a))
	if err != nil {
		return nil, err
	}
	err = wire.ParseJSON([]byte(text), &items)
	return items, err
}

// Write adds items to what the tab's page has stored. It fails unless that page is of the origin.
func (a Area) Write(ctx context.Context, p *page.Page, origin string, items Items) error {
	script, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	return script.WriteStorage(ctx, origin, string(a), items.encode(""))
}

// Each item is a message of its own.
const itemOverhead = 24

// Bulky reports whether writing the items is more than a page's process can pass on at once.
func (items Items) Bulky() bool {
	size := 0
	for _, item := range items {
		size += len(item.Name) + len(item.Value) + itemOverhead
	}
	return size > 32<<10
}

// AwaitLocal waits until the tab's page sees items that another has written to localStorage.
func AwaitLocal(ctx context.Context, p *page.Page, origin string, items Items) error {
	script, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	arrived, err := script.AwaitStorage(ctx, origin, items.encode(""))
	if err != nil || arrived {
		return err
	}
	return errors.New("another tab does not see it")
}
