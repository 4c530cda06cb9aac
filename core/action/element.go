package action

import (
	"context"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Element is a node with the frame it is in.
type Element struct {
	*dom.Node
	Frame *page.Frame
	Probe *probe.Probe

	prefetch *prefetch // the one that it was found in, if any
}

// With returns another element of the same frame.
func (e Element) With(n *dom.Node) Element {
	e.Node = n
	return e
}

// String names the element for a reply.
func (e Element) String() string { return snapshot.Describe(e.Node, nil) }

// InRow is String, with the text of the row that tells a nameless element from its like, if that has been read.
func (e Element) InRow() string {
	if e.Node == nil {
		return ""
	}
	row := refs.RowOf(e.Node)
	if aria.Name(e.Node) != "" || row == nil || row.Is(dom.Partial) || row.SeenText() == "" {
		return e.String()
	}
	return e.String() + " in " + quote.String(row.SeenText(), 80)
}

// Reread returns the element as it is now.
func (e Element) Reread(ctx context.Context) (Element, error) {
	return ElementOf(ctx, e.Frame, e.ID)
}

// ElementOf reads an element of a frame.
func ElementOf(ctx context.Context, frame *page.Frame, id dom.ID) (Element, error) {
	doc, err := frame.Read(ctx, probe.Narrowing{IDs: []dom.ID{id}})
	if err != nil {
		return Element{}, err
	}
	if doc.Element(id) == nil {
		return Element{}, probe.ErrDetached
	}
	p, err := frame.Probe(ctx)
	return Element{Node: doc.Element(id), Frame: frame, Probe: p}, err
}

// Recipient names where keys went.
func (e Element) Recipient() string {
	if e.Node == nil {
		return "the page"
	}
	return e.String()
}

// WithRow returns the element with what is around it, as giving it a ref takes.
func (e Element) WithRow(ctx context.Context) (Element, error) {
	doc, err := readAround(ctx, e)
	if err != nil {
		return e, err
	}
	if doc.Element(e.ID) == nil {
		return e, probe.ErrDetached
	}
	return e.With(doc.Element(e.ID)), nil
}

// readAround reads enough of a frame to give refs to elements of it.
func readAround(ctx context.Context, elements ...Element) (*dom.Document, error) {
	doc, err := elements[0].Frame.Read(ctx, probe.Narrowing{Near: true})
	if err == nil && doc.Near && slices.ContainsFunc(elements, func(e Element) bool { return doc.Element(e.ID) == nil }) {
		return elements[0].Frame.Read(ctx, probe.Narrowing{})
	}
	return doc, err
}

// IsEnabled reports whether an element can be operated.
func IsEnabled(e Element) bool { return !disabled(e.Node) }

// Related returns the element that passes is and that n stands for: n itself, the control of the label it is in, or the only one within it.
func Related(n *dom.Node, is func(*dom.Node) bool) *dom.Node {
	if is(n) {
		return n
	}
	for around := n; around != nil; around = around.Parent {
		if control := around.Control(); control != nil && is(control) {
			return control
		}
	}
	within := slices.DeleteFunc(slices.Clone(n.Subtree()), func(inner *dom.Node) bool { return !is(inner) || inner.Is(dom.Unrendered) })
	if len(within) == 1 {
		return within[0]
	}
	return nil
}

// disabled also holds for the text within a disabled control, and for its label.
func disabled(target *dom.Node) bool {
	for n := target; n != nil; n = n.Parent {
		if control := n.Control(); control != nil {
			return aria.Disabled(control)
		}
		if aria.Disabled(n) && n.Tag != "fieldset" && aria.Disables(n, target) {
			return true
		}
		if role := aria.Role(n); role == "button" || role == "link" {
			break
		}
	}
	return false
}

// surface returns what a person would press for n: the label of a checkbox, or the face of an editor or a select, whose real input is tucked away.
func surface(n *dom.Node) *dom.Node {
	if face := snapshot.VisibleBox(n); face != nil && n.Attr("role") != "spinbutton" { // a transparent part of a date takes its own clicks
		return face
	}
	if mark := onlyMarkIn(n); mark != nil {
		return mark
	}
	if n.HasBox() && n.Box.W > 2 && n.Box.H > 2 && !n.Is(dom.ClippedAway) && !n.Box.Intersect(n.Doc.Canvas).Empty() {
		return n
	}
	if kind := n.InputType(); kind == "checkbox" || kind == "radio" || kind == "file" {
		if i := slices.IndexFunc(n.Labels(), (*dom.Node).HasBox); i >= 0 {
			return n.Labels()[i]
		}
	}
	if n.Tag == "select" && n.HasBox() && n.Parent.HasBox() && !n.Box.Intersect(n.Parent.Box).Empty() {
		return n.Parent // which holds the page's drawing of it
	}
	return n
}

// onlyMarkIn returns the one thing that shows in a narrow strip, such as an editor's gutter, or nil. A click on the rest of the strip would do nothing.
func onlyMarkIn(strip *dom.Node) (mark *dom.Node) {
	const widest = 40
	if strip.Tag != "div" || strip.Has("role") || strip.Box.W > widest || strip.Box.H < 2*strip.Box.W {
		return nil
	}
	for _, n := range strip.Subtree() {
		if !n.IsText() || !n.Is(dom.Seen) || strings.TrimSpace(n.Text) == "" {
			continue
		}
		if mark != nil {
			return nil
		}
		mark = n.Parent
	}
	return mark
}

// TakesRoom reports whether n or, if it has collapsed around floats or placed parts, something in it takes up room.
func TakesRoom(n *dom.Node) bool {
	showsOutside := func(part *dom.Node) bool {
		return part.HasBox() && (!n.Is(dom.ClipsX|dom.ClipsY) || part.Is(dom.Absolute) && part.Is(dom.Seen))
	}
	return n.HasBox() || !n.Is(dom.Unrendered|dom.Invisible) && slices.ContainsFunc(n.Subtree(), showsOutside)
}

// Unusable is the obstacle "e is why".
func Unusable(e Element, why string) Obstacle {
	return NotReady(wire.NotActionable, "%s is %s", e, why)
}

// Hidden is the obstacle for an element that does not show.
func Hidden(e Element) Obstacle {
	if e.Tag == "option" {
		return Unusable(e, "an option of a select. Choose it with browser_fill on the select.")
	}
	return Unusable(e, "hidden. Open or hover whatever shows it first.")
}

// ExplainDetached explains an element that went between being found and being used.
func ExplainDetached(e Element, err error) error {
	if IsTransient(err) {
		return wire.Errorf(wire.NotActionable, "%s left the page as it was being used. Look at the page, and try again.", e)
	}
	return err
}

// frameElement returns the element that embeds a frame.
func frameElement(ctx context.Context, frame *page.Frame) (Element, error) {
	parent, owner, err := frame.Owner(ctx)
	if err != nil {
		return Element{}, err
	}
	return ElementOf(ctx, parent, owner)
}
