package looks

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// twinsOf returns some of the siblings that are built as an item is: with its tag, its first class, and as many parts with words.
func (p *page) twinsOf(item *dom.Node) (twins []*dom.Node) {
	const most, reach = 60, 200
	if item.Parent == nil || !item.Is(dom.Block) {
		return nil
	}
	for _, other := range item.Parent.Children[:min(len(item.Parent.Children), reach)] {
		if other != item && other.Tag == item.Tag && other.FirstClass() == item.FirstClass() && p.hasWords(other) && p.isBuiltLike(other, item) {
			if twins = append(twins, other); len(twins) == most {
				break
			}
		}
	}
	return twins
}

func (p *page) isBuiltLike(a, b *dom.Node) bool {
	return a.Box.X == b.Box.X && a.Box.W == b.Box.W && p.writer(a).Tag == p.writer(b).Tag && p.wordedParts(a) == p.wordedParts(b)
}

func (p *page) wordedParts(n *dom.Node) (count int) {
	const most = 40
	for _, part := range n.Children[:min(len(n.Children), most)] {
		if p.hasWords(part) {
			count++
		}
	}
	return count
}

// markBoldItem marks the item that begins with the bold words, if it has a twin that is plain, as unread mail has.
func (p *page) markBoldItem(words *dom.Node) {
	item := within(words, func(n *dom.Node) bool {
		if n.Tag != "li" && (n.Tag != "div" || n.FirstClass() == "") || p.writer(n) != words {
			return false
		}
		return slices.ContainsFunc(p.twinsOf(n), func(twin *dom.Node) bool {
			other := p.writer(twin)
			return !other.Paint.Has(dom.Bold) && other.FirstClass() == words.FirstClass() && (other.Has("class") || n.Tag == "li")
		})
	})
	if item == nil || isRow(item) || words.Tag == "label" || slices.ContainsFunc(item.Subtree(), p.isMarked) {
		return
	}
	if !p.saysState(member{control: item, item: item}) && !namesState(item.Attr("class"), currentWords) {
		p.noteState(item, "bold")
	}
}

// isFaded reports whether an element, or each of its parts, is half transparent.
func (p *page) isFaded(n *dom.Node) bool {
	return n.Paint.Has(dom.Faint) || !slices.ContainsFunc(n.Children, func(part *dom.Node) bool { return p.hasWords(part) && !part.Paint.Has(dom.Faint) })
}

// markFadedItem marks the item that a faint element is or begins, if it has a twin that is not faded, as mail that has been read is.
func (p *page) markFadedItem(faint *dom.Node) {
	for _, item := range []*dom.Node{faint, faint.Parent} {
		if p.writer(item) != p.writer(faint) || item.FirstClass() == "" || isRow(item) || item.IsCell() || p.isMarked(item) || !p.isFaded(item) {
			continue
		}
		if !saysDisabled(member{control: item, item: item}) && slices.ContainsFunc(p.twinsOf(item), func(twin *dom.Node) bool { return !p.isFaded(twin) }) {
			p.noteState(item, "faded")
		}
	}
}

// markKindsOfItem marks the pictures that CSS draws before the items of a list, if a few of them sort the items, as into folders and files.
func (p *page) markKindsOfItem(items []*dom.Node) {
	lists := map[*dom.Node][]*dom.Node{}
	pictures := sets[*dom.Node, string]{}
	for _, n := range items {
		if list := p.itemLedBy(n).Parent; list != nil {
			lists[list] = append(lists[list], n)
			pictures.add(list, n.Attr(dom.Lead))
		}
	}
	for list, members := range inPageOrder(lists) {
		kinds := len(pictures[list])
		isMenu := kinds == len(members) && within(p.writer(members[0]), isControl) != nil
		sortsItems := kinds > 1 && !isMenu || kinds == 1 && members[0].IsCell() && p.hasBareCell(list, members[0])
		if !sortsItems {
			continue
		}
		classOfItem := func(n *dom.Node) string { return p.itemLedBy(n).Attr("class") }
		classes := sets[string, string]{}
		for _, n := range members {
			classes.add(classOfItem(n), n.Attr(dom.Lead))
		}
		classSaysPicture := len(classes) == kinds && !slices.ContainsFunc(members, func(n *dom.Node) bool { return len(classes[classOfItem(n)]) > 1 })
		for _, n := range members {
			switch sum, isNameless := strings.CutPrefix(n.Attr(dom.Lead), "#"); {
			case !isNameless:
				p.note(n, iconCalled(n.Attr(dom.Lead)))
			case n.Has("class") && varies(members, func(m *dom.Node) string { return m.Attr("class") }):
				p.note(n, iconCalled(n.Attr("class")))
			case classOfItem(n) != "" && classSaysPicture:
				p.note(n, iconCalled(classOfItem(n)))
			default:
				p.note(n, "shape "+sum)
			}
		}
	}
}

// itemLedBy returns the row of a cell, or the item of a list that begins with n.
func (p *page) itemLedBy(n *dom.Node) *dom.Node {
	if n.IsCell() && isRow(n.Parent) {
		return n.Parent
	}
	if item := within(n, func(a *dom.Node) bool { return a.Tag == "li" }); item != nil && p.writer(item) == p.writer(n) {
		return item
	}
	return p.memberOf(n).item
}

// hasBareCell reports whether a cell in the same column has words, and no picture before them.
func (p *page) hasBareCell(rows, cell *dom.Node) bool {
	return slices.ContainsFunc(rows.Subtree(), func(n *dom.Node) bool {
		return n.Tag == cell.Tag && n.Box.X == cell.Box.X && p.hasWords(n) && !n.Has(dom.Lead)
	})
}

// markLeadingIcons does the same for icons that are elements, at the start of like controls.
func (p *page) markLeadingIcons(signs []*dom.Node) {
	type column struct {
		left  int32
		class string
		list  *dom.Node
	}
	columns := map[column][]*dom.Node{}
	nameOf := func(n *dom.Node) string { return cmp.Or(n.Attr("aria-label"), iconName(n)) }
	for i, n := range signs {
		// The lines of a tree come before the icon of its item.
		isLine := i+1 < len(signs) && p.isBranchBeforeWords(n) && p.isBranchBeforeWords(signs[i+1]) && signs[i+1].Box.Y == n.Box.Y
		if !isIcon(n) || nameOf(n) == "" || isNamed(n, foldWords) || isLine {
			continue
		}
		control := within(n.Parent, isControl)
		if control != nil && p.hasWords(control) && n.Order < p.firstWords[control.Order].Order && !holdsField(control) {
			at := column{left: n.Box.X, class: control.FirstClass()}
			columns[at] = append(columns[at], n)
			if control.Parent.Tag == "li" { // the entries of a menu are alike, whatever their classes
				at = column{left: n.Box.X, list: control.Parent.Parent}
				columns[at] = append(columns[at], n)
			}
		}
	}
	for _, icons := range inPageOrder(columns) {
		if kinds := len(groupIcons(icons, nameOf)); kinds < 2 || 2*kinds > len(icons) {
			continue
		}
		for _, n := range icons {
			if !slices.ContainsFunc(within(n.Parent, isControl).Subtree(), p.isMarked) {
				p.note(n, iconCalled(dom.ShortName(nameOf(n))))
			}
		}
	}
}

// markOccasionalIcons marks the icons beside text that only some items of a list have, as a paperclip or a padlock.
func (p *page) markOccasionalIcons(signs []*dom.Node) {
	const fewestTwins, mostNodes = 2, 200
	hasIcon, hasBareTwin := map[*dom.Node]bool{}, map[*dom.Node]bool{}
	itemOf := map[*dom.Node]*dom.Node{}
	isItem := func(n *dom.Node) bool {
		return (n.Tag == "tr" || n.Tag == "li" || n.Tag == "a") && n.Is(dom.Block) && p.hasWords(n) && len(n.Subtree()) <= mostNodes
	}
	for _, n := range signs {
		item := within(n, isItem)
		if item == nil || !isIcon(n) {
			continue
		}
		isInert := !n.Is(dom.Listens) && (!n.Is(dom.Pointer) || item.Is(dom.Pointer))
		if operated := within(n, isOperated); operated == item || operated == nil && isInert {
			itemOf[n], hasIcon[item] = item, true
		}
	}
	for item := range hasIcon {
		twins := p.twinsOf(item)
		hasBareTwin[item] = len(twins) >= fewestTwins && slices.ContainsFunc(twins, func(twin *dom.Node) bool { return !hasIcon[twin] })
	}
	for _, n := range signs {
		if hasBareTwin[itemOf[n]] && within(n, p.isMarked) == nil && !holdsField(n.Parent) {
			p.note(n, describeIcon(n))
		}
	}
}

// markLoneTabIcon marks the icon of the only tab that has one, as a sign of news is.
func (p *page) markLoneTabIcon(controls []*dom.Node) {
	bars := map[*dom.Node][]*dom.Node{}
	for _, tab := range controls {
		if tab.Attr("role") == "tab" {
			bars[tab.Parent] = append(bars[tab.Parent], tab)
		}
	}
	for _, tabs := range inPageOrder(bars) {
		if odd := onlyOdd(tabs, hasPicture); odd != nil && hasPicture(odd) && !slices.ContainsFunc(odd.Subtree(), p.isMarked) {
			p.note(odd, describeIcon(iconIn(odd)))
		}
	}
}
