package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pi-browser/core/dom"
	"pi-browser/core/page"
	"pi-browser/core/probe"
	"pi-browser/core/quote"
	"pi-browser/core/refs"
)

// Carried is an item of a list that a drag has picked up.
type Carried struct {
	frame     *page.Frame
	id        dom.ID
	tag, text string
	place     string
}

// carried returns the item that e is, or is the handle of, or nil if it is in no list.
func carried(ctx context.Context, e Element) (*Carried, error) {
	e, err := e.WithRow(ctx)
	if err != nil {
		return nil, err
	}
	item := refs.ItemOf(e.Node)
	if item == nil {
		return nil, nil
	}
	return &Carried{e.Frame, item.ID, item.Tag, item.SeenText(), placeOf(item)}, nil
}

// Whereabouts says where the item is now, or is empty if the page no longer shows just one like it.
func (c *Carried) Whereabouts(ctx context.Context) (string, error) {
	doc, err := c.frame.Read(ctx, probe.Narrowing{Near: true})
	if err != nil {
		return "", unlessInterrupted(err)
	}
	item := doc.Element(c.id)
	if item == nil || item.SeenText() != c.text { // the page has drawn its list anew
		alike := slices.DeleteFunc(slices.Clone(doc.Nodes), func(n *dom.Node) bool {
			return n.Tag != c.tag || !n.Is(dom.Seen) || refs.ItemOf(n) != n || n.SeenText() != c.text
		})
		if len(alike) != 1 {
			return "", nil
		}
		item = alike[0]
	}
	if place := placeOf(item); place != c.place {
		return "It is now " + place + ".", nil
	}
	return "It is still " + c.place + ".", nil
}

// placeOf goes by the order on the screen, which a list need not keep in its markup.
func placeOf(item *dom.Node) string {
	items := slices.DeleteFunc(slices.Clone(item.Parent.Children), func(n *dom.Node) bool { return n != item && (n.Tag != item.Tag || !n.Is(dom.Seen)) })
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
	case at > 0:
		return place + ", after " + quote.String(items[at-1].SeenText(), 60)
	case len(items) > 1:
		return place + ", before " + quote.String(items[1].SeenText(), 60)
	}
	return place
}
