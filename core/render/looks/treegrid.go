package looks

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
)

// branch is a table's row, by its first cell with words and the wordless elements before those.
type branch struct {
	cell  *dom.Node
	leads []*dom.Node
}

func (p *page) branchOf(row *dom.Node) branch {
	words := p.firstWords[row.Order]
	found := branch{}
	for n := words; n != row; n = n.Parent {
		if found.cell != nil {
			found.leads = slices.Concat(p.leadsIn(n), found.leads)
		}
		found.cell = n
	}
	return found
}

// leadsIn returns the children that are laid out before the one with n's first words.
func (p *page) leadsIn(n *dom.Node) (leads []*dom.Node) {
	for _, child := range n.Children {
		if p.hasWords(child) {
			break
		}
		if !child.IsText() && child.Box.H > 0 && child.Box.W <= largestIcon && !child.Is(dom.Unrendered|dom.Absolute) {
			leads = append(leads, child)
		}
	}
	return leads
}

var spacerPicture = regexp.MustCompile(`(?i)^((v|vert|vertical|tree)?[-_]?line|blank|spacer|empty|pixel)$`)

// isSpacer reports whether n only takes up room, or draws the line of a tree.
func isSpacer(n *dom.Node) bool {
	if n.Tag == "img" {
		return spacerPicture.MatchString(n.IconName())
	}
	isBare := (n.Tag == "span" || n.Tag == "div") && n.Paint.Fill == 0 && !n.Paint.Has(dom.Pictured)
	return len(n.Children) == 0 && (isBare || spacerPicture.MatchString(n.Attr(dom.Picture)))
}

// markSpacedRows marks the rows of tables that spacers before their words make into a tree.
func (p *page) markSpacedRows(rows []*dom.Node) {
	tables := map[*dom.Node][]branch{}
	for _, row := range rows {
		if found := p.branchOf(row); !found.cell.IsText() && !isHeader(found.cell) {
			tables[tableOf(row)] = append(tables[tableOf(row)], found)
		}
	}
	for _, branches := range inOrderOf(tables, func(b branch) *dom.Node { return b.cell }) {
		if slices.ContainsFunc(branches, branch.isSpaced) {
			p.markBranches(branches)
		}
	}
}

func (b branch) isSpaced() bool { return len(b.leads) > 0 && isSpacer(b.leads[0]) }

func (p *page) markBranches(branches []branch) {
	// Where each row has an arrow or the place for one, that tells the level. A leaf's may have no width.
	allLed := !slices.ContainsFunc(branches, func(b branch) bool { return len(b.leads) == 0 })
	cells, starts := make([]*dom.Node, len(branches)), map[*dom.Node]int32{}
	for i, b := range branches {
		cells[i] = b.cell
		if last := len(b.leads) - 1; last >= 0 {
			starts[b.cell] = b.leads[last].Box.X - b.leads[0].Box.X
			if !allLed {
				starts[b.cell] += b.leads[last].Box.W
			}
		}
	}
	levels := levelsOf(cells, func(cell *dom.Node) int32 { return starts[cell] })
	for i, level := range levels {
		if level > 0 && !branches[i].isSpaced() || strings.Contains(p.notes[cells[i]], "[indented ") {
			return
		}
	}
	for i, level := range levels {
		if level > 0 {
			p.note(cells[i], "indented "+strconv.Itoa(level))
		}
	}
}

// markRowArrows marks the icons to press that start the rows of a table, if they are arrows or differ, and nothing else tells which rows are open.
func (p *page) markRowArrows(signs []*dom.Node) {
	tables := map[*dom.Node][]*dom.Node{}
	for _, n := range signs {
		row, control := within(n, isRow), within(n, isControl)
		if row == nil || control == nil || !p.hasWords(row) || p.hasWords(control) || n.Order > p.firstWords[row.Order].Order {
			continue
		}
		if isIcon(n) && n.Tag != "img" && control.Tag != "a" && control.Tag != "button" && tooltipOf(n) == "" && !holdsField(control) && !p.saysFold(row) {
			tables[tableOf(row)] = append(tables[tableOf(row)], n)
		}
	}
	nameOf := func(n *dom.Node) string { return cmp.Or(n.Attr(dom.Picture), iconName(n)) }
	for _, icons := range inPageOrder(tables) {
		differ := varies(icons, nameOf) && !slices.ContainsFunc(icons[1:], func(n *dom.Node) bool { return within(n, isRow) == within(icons[0], isRow) })
		for _, n := range icons {
			if control := within(n, isControl); (differ || isNamed(n, foldWords)) && !slices.ContainsFunc(control.Subtree(), p.isMarked) {
				p.noteState(control, iconCalled(dom.ShortName(nameOf(n))))
			}
		}
	}
}
