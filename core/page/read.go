package page

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

const (
	maxFrameDepth = 12
	// A frame of another site runs apart from its page, and a stuck one must not hold up the rest.
	framePatience = 4 * time.Second
)

// Read reads the frame's own document.
func (f *Frame) Read(ctx context.Context, narrowing probe.Narrowing) (*dom.Document, error) {
	p, err := f.Probe(ctx)
	if err != nil {
		return nil, err
	}
	return p.Read(ctx, narrowing)
}

// Children returns the frames that f embeds, by their frame elements.
func (f *Frame) Children(ctx context.Context) (map[dom.ID]*Frame, error) {
	children := map[dom.ID]*Frame{}
	for _, child := range f.children() {
		if _, owner, err := child.Owner(ctx); err == nil {
			children[owner] = child
		} else if !errors.Is(err, probe.ErrGone) {
			return nil, err
		}
	}
	return children, nil
}

// readAll reads the frame's document and, as dom.Node.Content, those of the frames a person can see in it.
func (f *Frame) readAll(ctx context.Context, extent Extent, depth int) (*dom.Document, error) {
	doc, err := f.Read(ctx, probe.Narrowing{Near: extent == AroundView && depth == 0})
	if err != nil || depth == maxFrameDepth {
		return doc, err
	}
	children, err := f.Children(ctx)
	if err != nil {
		return nil, err
	}
	var reads errgroup.Group
	for id, child := range children {
		owner := doc.Element(id)
		if owner == nil || !owner.Is(dom.Seen) || owner.Box.W < 3 || owner.Box.H < 3 {
			continue
		}
		reads.Go(wire.Recover(func() error {
			ctx, cancel := context.WithTimeout(ctx, framePatience)
			defer cancel()
			// A frame that cannot be read is left without Content, and shown as such.
			if content, err := child.readAll(ctx, extent, depth+1); err == nil {
				owner.Content, content.Owner = content, owner
			}
			return nil
		}))
	}
	return doc, cmp.Or(reads.Wait(), context.Cause(ctx))
}

// Extent says how much of a vast page to read. Any other page is read whole.
type Extent int

// The extents.
const (
	Everything Extent = iota
	AroundView
)

// ReadAll reads the page with its frames. If the document is replaced meanwhile, it reads the new one.
func (p *Page) ReadAll(ctx context.Context, extent Extent) (doc *dom.Document, document string, err error) {
	for range 10 {
		main := p.Main()
		if doc, err = main.readAll(ctx, extent, 0); err == nil && p.Main() == main {
			return doc, string(main.loader), nil
		} else if err != nil && !errors.Is(err, probe.ErrGone) {
			return nil, "", err
		}
		if _, err := p.Await(ctx, time.Now().Add(200*time.Millisecond), func() bool { return p.Main() != main }); err != nil {
			return nil, "", err
		}
	}
	return nil, "", stillLoading(p.Loading().URL)
}
