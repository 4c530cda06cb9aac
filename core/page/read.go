package page

import (
	"context"
	"errors"
	"maps"
	"time"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

const (
	maxFrameDepth = 12
	// A frame of another site runs apart from its page, and a stuck one must not hold up the rest.
	framePatience         = 4 * time.Second
	firstDocumentPatience = 3 * time.Second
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

// readAll reads the frame's document, unless it is given, and as dom.Node.Content those of the frames that a person can see in it.
func (f *Frame) readAll(ctx context.Context, doc *dom.Document, extent Extent, depth int) (_ *dom.Document, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The frames that showed last time are read along with their parent, since they most likely still do.
	reads := map[*Frame]func() *dom.Document{}
	for _, child := range f.children() {
		if child.shown.Swap(false) {
			reads[child] = child.startRead(ctx, extent, depth+1)
		}
	}
	if doc == nil {
		doc, err = f.Read(ctx, probe.Narrowing{Near: extent == AroundView && depth == 0})
	}
	if err != nil || depth == maxFrameDepth {
		return doc, err
	}
	children, err := f.Children(ctx)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(children, func(id dom.ID, _ *Frame) bool {
		owner := doc.Element(id)
		return owner == nil || !owner.Is(dom.Seen) || owner.Box.W < 3 || owner.Box.H < 3
	})
	for _, child := range children {
		child.shown.Store(true)
		if reads[child] == nil {
			reads[child] = child.startRead(ctx, extent, depth+1)
		}
	}
	for id, child := range children {
		// A frame that cannot be read is left without Content, and shown as such.
		if content := reads[child](); content != nil {
			doc.Element(id).Content, content.Owner = content, doc.Element(id)
		} else if dialog := f.page.Dialog(); dialog != nil { // it opened meanwhile, and is all that kept the frame from answering
			return nil, dialog.err()
		}
	}
	return doc, context.Cause(ctx)
}

// startRead begins readAll. The function that it returns waits for the document, which is nil if that failed.
func (f *Frame) startRead(ctx context.Context, extent Extent, depth int) func() *dom.Document {
	done := make(chan *dom.Document, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, framePatience)
		defer cancel()
		defer close(done)
		_ = wire.Recover(func() error {
			doc, err := f.readAll(ctx, nil, extent, depth)
			if err == nil {
				done <- doc
			}
			return err
		})()
	}()
	return func() *dom.Document { return <-done }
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
	if err := p.awaitFirstDocument(ctx); err != nil {
		return nil, "", err
	}
	for range 10 {
		main := p.Main()
		doc, err = main.readAll(ctx, nil, extent, 0)
		if err == nil && p.Main() == main {
			return doc, string(main.loader), nil
		}
		if err != nil && !errors.Is(err, probe.ErrGone) {
			return nil, "", err
		}
		if _, err := p.Await(ctx, time.Now().Add(200*time.Millisecond), func() bool { return p.Main() != main }); err != nil {
			return nil, "", err
		}
	}
	return nil, "", StillLoading(p.Loading().URL)
}

// awaitFirstDocument keeps a new tab that is still loading from being read as an empty page.
func (p *Page) awaitFirstDocument(ctx context.Context) error {
	hasCome := func() bool { l := p.Loading(); return l.Pending == "" || !l.IsBeforeFirst() }
	if hasCome() {
		return nil
	}
	if came, err := p.Await(ctx, time.Now().Add(firstDocumentPatience), hasCome); came || err != nil {
		return err
	}
	return StillLoading(p.Loading().Pending)
}

// ReadFrames is ReadAll for when the top frame has just been read, around the view.
func (f *Frame) ReadFrames(ctx context.Context, top *dom.Document) (doc *dom.Document, document string, err error) {
	doc, err = f.readAll(ctx, top, AroundView, 0)
	if errors.Is(err, probe.ErrGone) || f.page.Main() != f {
		return f.page.ReadAll(ctx, AroundView)
	}
	return doc, string(f.loader), err
}
