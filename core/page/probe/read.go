package probe

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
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

// Read returns the document as it is now. Only a read that is not narrowed to IDs looks for new closed shadow roots,
// and only a whole one sets dom.Listens. Any requests run first, in the same round trip; if a condition among them fails, the document is nil.
func (p *Probe) Read(ctx context.Context, narrowing Narrowing, first ...Request) (*dom.Document, error) {
	if narrowing.IDs != nil {
		return p.read(ctx, narrowing, first)
	}
	var doc *dom.Document
	var listening []dom.ID
	roots := &rootSearch{Probe: p}
	read := func() (err error) { doc, err = p.read(ctx, narrowing, first); return err }
	listListeners := func() (err error) {
		if narrowing.CSS == "" {
			listening, err = withObjects(ctx, p, p.clickListeners)
		}
		return err
	}
	if err := together(read, listListeners, func() error { return roots.ifDue(ctx) }); err != nil || doc == nil {
		return nil, err
	}
	var err error
	if len(first) == 0 {
		err = roots.ifGained(ctx)
	} else if p.rootsChecked.Load() == 0 { // the requests took a while, so the others saw the page before it gained elements
		err = together(listListeners, func() error { return roots.ifDue(ctx) })
	}
	if err != nil {
		return nil, err
	}
	if roots.found {
		if doc, err = p.read(ctx, narrowing, nil); err != nil {
			return nil, err
		}
	}
	for _, id := range listening {
		if n := doc.Element(id); n != nil {
			n.Flags |= dom.Listens
		}
	}
	return doc, nil
}

// together runs steps at once. The page answers one at a time, but this way the answers travel while it works on the next.
func together(steps ...func() error) error {
	var group errgroup.Group
	for _, step := range steps {
		group.Go(wire.Recover(step))
	}
	return group.Wait()
}

func (p *Probe) read(ctx context.Context, narrowing Narrowing, first []Request) (doc *dom.Document, err error) {
	if len(first) > 0 {
		err = p.Ask(ctx, append(slices.Clip(first), p.reading(&doc, narrowing))...)
		return doc, err
	}
	payload, err := call[string](ctx, p, "read", narrowing)
	if err != nil {
		return nil, err
	}
	return p.decode(payload)
}

// Reading asks for a read that is narrowed to some elements.
func (p *Probe) Reading(into **dom.Document, ids ...dom.ID) Request {
	return p.reading(into, Narrowing{IDs: ids})
}

func (p *Probe) reading(into **dom.Document, narrowing Narrowing) Request {
	return Request{function: "read", args: []any{narrowing}, take: func(answer wire.RawJSON) (err error) {
		var payload string
		if err := wire.ParseJSON(answer, &payload); err != nil || payload == "" {
			return err
		}
		*into, err = p.decode(payload)
		return err
	}}
}

// decode takes a payload, whose first character says whether the page may have gained a closed root.
func (p *Probe) decode(payload string) (*dom.Document, error) {
	p.noteGain(payload[0] == '1')
	var known mask.Finder
	if p.Secrets != nil {
		known = p.Secrets()
	}
	doc, err := dom.Decode(payload[1:], known)
	if err != nil {
		return nil, err
	}
	doc.Frame = string(p.frame)
	return doc, nil
}

const maxMarkupMegabytes = 16

// HTML returns an element's outer HTML, with shadow roots as declarative templates.
// It leaves out comments, the bodies of scripts and styles, and the values of secret fields.
func (p *Probe) HTML(ctx context.Context, id dom.ID) (string, error) {
	if _, err := p.FindClosedRoots(ctx); err != nil {
		return "", err
	}
	markup, err := call[string](ctx, p, "outerMarkup", id, maxMarkupMegabytes<<20)
	if err == nil && markup == "" {
		return "", wire.Errorf(wire.TooLarge, "The HTML is over %d MB. Give a target within it.", maxMarkupMegabytes)
	}
	return markup, err
}
