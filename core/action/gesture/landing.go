package gesture

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pi-browser/core/action"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
)

// Carried is what a drag has picked up.
type Carried struct {
	frame  *page.Frame
	handle *dom.Node // as it was before the drag
	item   *dom.Node // that the handle is in, or nil if there seemed to be no list
}

// rehomed returns the element around the handle that has a new parent, or nil. That finds a card which was alone in its column.
func (c *Carried) rehomed(doc *dom.Document) *dom.Node {
	for was := c.handle; was.Parent != nil; was = was.Parent {
		now := doc.Element(was.ID)
		if now == nil || now.Parent == nil || !now.Is(dom.Seen) {
			return nil
		}
		if now.Parent.ID != was.Parent.ID {
			return now
		}
	}
	return nil
}

// Whereabouts says where the item is now, or is empty if the page no longer shows just one like it.
func (c *Carried) Whereabouts(ctx context.Context) (string, error) {
	doc, err := c.frame.Read(ctx, probe.Narrowing{Near: true})
	if err != nil {
		return "", action.UnlessInterrupted(err)
	}
	if item := c.rehomed(doc); item != nil {
		return "It is now " + placeOf(item) + ".", nil
	}
	if c.item == nil {
		return "", nil
	}
	item, text, before := doc.Element(c.item.ID), c.item.SeenText(), placeOf(c.item)
	if item == nil || item.SeenText() != text { // the page has drawn its list anew
		alike := slices.DeleteFunc(slices.Clone(doc.Nodes), func(n *dom.Node) bool {
			return n.Tag != c.item.Tag || !n.Is(dom.Seen) || refs.ItemOf(n) != n || n.SeenText() != text
		})
		if len(alike) != 1 {
			return "", nil
		}
		item = alike[0]
	}
	if place := placeOf(item); place != before {
		return "It is now " + place + ".", nil
	}
	return "It is still " + before + ".", nil
}

// placeOf goes by the order on the screen, which a list need not keep in its markup.
func placeOf(item *dom.Node) string {
	// Among items that show something, an empty sibling is only a spacer.
	hasSpacers := showsContent(item)
	items := slices.DeleteFunc(slices.Clone(item.Parent.Children), func(n *dom.Node) bool {
		return n != item && (n.Tag != item.Tag || !n.Is(dom.Seen) || hasSpacers && !showsContent(n))
	})
	slices.SortStableFunc(items, func(a, b *dom.Node) int {
		if a.Box.Y+a.Box.H/2 < b.Box.Y || b.Box.Y+b.Box.H/2 < a.Box.Y {
			return cmp.Compare(a.Box.Y, b.Box.Y)
		}
		return cmp.Compare(a.Box.X, b.Box.X)
	})
	at := slices.Index(items, item)
	place := fmt.Sprintf("item %d of %d", at+1, len(items))
	if title := refs.TitleAbove(item.Parent); title != "" {
		place += " under " + quote.String(title, 60)
	}
	switch {
	case at > 0 && items[at-1].SeenText() != "":
		return place + ", after " + quote.String(items[at-1].SeenText(), 60)
	case at == 0 && len(items) > 1 && items[1].SeenText() != "":
		return place + ", before " + quote.String(items[1].SeenText(), 60)
	}
	return place
}

func showsContent(n *dom.Node) bool {
	return n.SeenText() != "" || slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool { return inner.Tag == "img" })
}
