package looks

import (
	"regexp"
	"slices"

	"pi-browser/core/page/dom"
)

// What shows of options and of a tree's items, where ARIA says otherwise or nothing.

// TickName matches the name of an icon that is only a check mark, and no box with one.
var TickName = regexp.MustCompile(`(^|[^A-Za-z])([Cc]heck(mark)?|[Tt]ick)(Icon|$|[ "])`)

func showsIcon(item *dom.Node, matches func(icon *dom.Node) bool) bool {
	return slices.ContainsFunc(item.IconPlaces()[1:], func(n *dom.Node) bool { return n.Is(dom.Seen) && isIcon(n) && matches(n) })
}

// hasLikeItem reports whether one of the siblings near an item has its role, and matches.
func hasLikeItem(item *dom.Node, matches func(*dom.Node) bool) bool {
	const reach = 200
	return slices.ContainsFunc(item.WithSiblings(reach, reach-1), func(other *dom.Node) bool {
		return other.Attr("role") == item.Attr("role") && matches(other)
	})
}

// IsTickedOption reports whether n is an option with a check mark.
func IsTickedOption(n *dom.Node) bool {
	return n.Attr("role") == "option" && showsIcon(n, func(icon *dom.Node) bool { return TickName.MatchString(iconName(icon)) })
}

// IsOnlyHighlighted reports whether an option that the page calls selected lacks the tick by which its list shows the chosen ones.
func IsOnlyHighlighted(n *dom.Node) bool {
	isChosenByTick := func(other *dom.Node) bool { return other.Attr("aria-selected") != "true" && IsTickedOption(other) }
	return n.Attr("role") == "option" && !IsTickedOption(n) && hasLikeItem(n, isChosenByTick)
}

// IsLeaf reports whether a tree's item lacks the arrow that others have. Some trees call every item collapsed.
func IsLeaf(n *dom.Node) bool {
	hasArrow := func(item *dom.Node) bool {
		return showsIcon(item, func(icon *dom.Node) bool { return isNamed(icon, foldWords) })
	}
	return n.Attr("role") == "treeitem" && !hasArrow(n) && hasLikeItem(n, hasArrow)
}

// markFilledIconItems marks the only option or tab without words that has a background, unless the pointer may be why.
func (p *page) markFilledIconItems(signs []*dom.Node) {
	const fewest = 3
	isItem := func(n *dom.Node) bool { return n.Attr("role") == "option" || n.Attr("role") == "tab" }
	for _, n := range signs {
		item := within(n, isItem)
		if item == nil || n.Paint.Fill == 0 || n.Paint.Fill == backdrop(n) || p.hasWords(item) || !hasPicture(n) || item.Has("aria-selected") {
			continue
		}
		depth, plain := n.Order-item.Order, 0
		isFilledToo := hasLikeItem(item, func(other *dom.Node) bool {
			if other == item || depth >= len(other.Subtree()) {
				return false
			}
			plain++
			part := other.Subtree()[depth]
			return part.Paint.Fill != 0 && !part.Paint.Has(dom.Hovered) || n.Paint.Has(dom.Hovered) && part.Classes() == n.Classes()
		})
		if !isFilledToo && plain >= fewest-1 && !p.isMarked(item) {
			p.noteState(item, "highlighted")
		}
	}
}
