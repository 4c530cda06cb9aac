package probe

import (
	"context"

	"golang.org/x/sync/errgroup"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// Narrowing limits a read to some subtrees, the ancestors that lead to them,
// and whatever their names depend on. The zero value reads everything.
type Narrowing struct {
	IDs []dom.ID `json:"ids,omitempty"`
	CSS string   `json:"css,omitempty"` // matched within the document and within each shadow root
	// Mentions lets CSS matches be left out whose name surely lacks these lower-case ASCII letters and digits.
	Mentions string `json:"mentions,omitempty"`
	// Near lets a read of everything stop a few screens from the view, if the page is vast.
	Near bool `json:"near,omitzero"`
}

// Read returns the document as it is now. Only a read that is not narrowed to
// IDs looks for new closed shadow roots, and only a whole one sets dom.Listens.
func (p *Probe) Read(ctx context.Context, narrowing Narrowing) (*dom.Document, error) {
	if narrowing.IDs != nil {
		return p.read(ctx, narrowing)
	}
	var listening []dom.ID
	var foundRoots bool
	var doc *dom.Document
	// The page answers one at a time, but this way the answers travel while it works on the next.
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(wire.Recover(func() (err error) { doc, err = p.read(groupCtx, narrowing); return }))
	group.Go(wire.Recover(func() (err error) { foundRoots, err = p.FindClosedRoots(groupCtx); return }))
	if narrowing.CSS == "" {
		group.Go(wire.Recover(func() (err error) { listening, err = p.clickListeners(groupCtx); return }))
	}
	err := group.Wait()
	if err == nil && foundRoots {
		doc, err = p.read(ctx, narrowing)
	}
	if err != nil {
		return nil, err
	}
	for _, id := range listening {
		if n := doc.Element(id); n != nil {
			n.Flags |= dom.Listens
		}
	}
	return doc, nil
}

func (p *Probe) read(ctx context.Context, narrowing Narrowing) (*dom.Document, error) {
	payload, err := call[string](ctx, p, "read", narrowing)
	if err != nil {
		return nil, err
	}
	return p.decode(payload)
}

// Reading asks for a read that is narrowed to some elements.
func (p *Probe) Reading(into **dom.Document, ids ...dom.ID) Request {
	return Request{function: "read", args: []any{Narrowing{IDs: ids}}, take: func(answer wire.RawJSON) (err error) {
		var payload string
		if err = wire.ParseJSON(answer, &payload); err == nil {
			*into, err = p.decode(payload)
		}
		return err
	}}
}

func (p *Probe) decode(payload string) (*dom.Document, error) {
	doc, err := dom.Decode(payload)
	if err == nil {
		doc.Frame = string(p.frame)
	}
	return doc, err
}
