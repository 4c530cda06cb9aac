package pick

import (
	"context"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/element/locator"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/render/snapshot"
)

// Pick is an element as it was when the user pointed at it.
type Pick struct {
	ID        int
	Place     refs.Place
	Element   string // as replies name it
	Note      string
	Locator   string // empty if the element had gone when the picks were sent
	Styles    Styles
	Component *Component // nil outside a development build
	Picture   []byte     // a PNG; nil if none of the element was in view
	// Addresses are those of its page and of the frames down to its own. Pictured adds the other frames that the picture may show.
	Addresses, Pictured []string
	// Routine is set, with only Element and Addresses, if the user has shown an errand in place of an element.
	Routine *Routine

	sent    time.Time
	drafted bool
}

// Routine is an errand that the user has recorded.
type Routine struct {
	Name string
	File []byte
	Gaps []string // what it lacks of what they did
}

// Styles are an element's size in CSS pixels, and its main computed styles.
type Styles struct {
	Width        int      `json:"width"`
	Height       int      `json:"height"`
	Declarations []string `json:"declarations"`
}

// Find returns the element in a read of its tab, or nil if it has gone.
func (p *Pick) Find(top *dom.Document) *dom.Node {
	for doc := range top.WithFrames() {
		if doc.Token == p.Place.Token {
			return doc.Element(p.Place.Element)
		}
	}
	return nil
}

func (k *Picker) describe(ctx context.Context, s spot) (*Pick, error) {
	top, err := k.read(ctx, page.AroundView)
	if err != nil {
		return nil, err
	}
	n := s.in(top)
	if n == nil {
		return nil, probe.ErrDetached
	}
	p := &Pick{Place: refs.Place{Tab: k.page.TabID, Frame: n.Doc.Frame, Token: n.Doc.Token, Element: n.ID}, Element: snapshot.Describe(n, nil)}
	for inner := n; inner != nil; inner = inner.Doc.Owner {
		p.Addresses = append([]string{inner.Doc.URL}, p.Addresses...)
	}
	if p.Styles, err = ask[Styles](ctx, k, s.frame, "mainStyles", s.id); err != nil {
		return nil, err
	}
	if err := k.photograph(ctx, p, s, top); err != nil {
		return nil, err
	}
	p.Component = k.componentOf(ctx, s, p.Addresses)
	return p, nil
}

// photograph takes what is in view of an element, with a margin, and without the picker.
func (k *Picker) photograph(ctx context.Context, p *Pick, s spot, top *dom.Document) error {
	const margin = 8
	o, err := k.measure(ctx, s)
	if err != nil {
		return err
	}
	camera, err := screenshot.New(ctx, k.page)
	if err != nil {
		return err
	}
	around := dom.Rect{X: int32(o.From.X) - margin, Y: int32(o.From.Y) - margin, W: int32(o.To.X-o.From.X) + 2*margin, H: int32(o.To.Y-o.From.Y) + 2*margin}
	shown := around.Intersect(top.Viewport)
	if shown.Empty() {
		return nil
	}
	for _, n := range top.Nodes {
		if n.Content != nil && !n.Box.Intersect(shown).Empty() {
			for doc := range n.Content.WithFrames() {
				p.Pictured = append(p.Pictured, doc.URL)
			}
		}
	}
	if err := k.tell(ctx, "setHidden", true); err != nil {
		return err
	}
	defer func() { _ = k.tell(ctx, "setHidden", false) }() // drawing meets any failure again
	p.Picture, err = camera.Take(ctx, screenshot.Area{X: float64(shown.X), Y: float64(shown.Y), W: float64(shown.W), H: float64(shown.H)}, "png")
	return err
}

// withLocators completes the picks once the picker has gone, since a locator could match its frame.
func (k *Picker) withLocators(ctx context.Context) (picks []*Pick) {
	top, err := k.read(ctx, page.Everything)
	for _, p := range k.picked {
		picks = append(picks, p.Pick)
		if err != nil {
			continue
		}
		if n := p.Find(top); n != nil {
			p.Locator, _ = locator.Generate(ctx, action.SearchableFrame{Frame: k.page.Main()}, n) // a pick without one says so
		}
	}
	return picks
}
