package looks

import (
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// markRatings marks the rows of icons in which those of one look are followed by those of another, as stars give a rating.
func (p *page) markRatings(signs []*dom.Node) {
	const fewest, most = 3, 10
	rows := map[*dom.Node][]*dom.Node{}
	for _, n := range signs {
		if p.isBranchBeforeWords(n) && !isStar(n) {
			continue
		}
		if len(n.Parent.Children) <= 3*most && isIcon(n) && n.Attr("title") == "" && (within(n, isOperated) == nil || isStar(n) && isInLink(n)) {
			rows[n.Parent] = append(rows[n.Parent], n)
		}
	}
	hasSeveral := map[string]bool{} // by name: beside rows of several stars, a single one is a rating too
	for _, icons := range inPageOrder(rows) {
		if len(icons) > 1 && isStar(icons[0]) && !varies(icons, iconName) {
			hasSeveral[iconName(icons[0])] = true
		}
	}
	for row, icons := range inPageOrder(rows) {
		isStars := hasSeveral[iconName(icons[0])] && !varies(icons, iconName) && !p.hasWords(row)
		if len(icons) < fewest && !isStars || len(icons) > most || !isCloseRow(icons) || row.Has("aria-label") || slices.ContainsFunc(icons, p.isMarked) {
			continue
		}
		bearer := icons[len(icons)-1]
		if control := within(row, isControl); control != nil && !p.hasWords(control) {
			bearer = control
		}
		if runs := runsOf(icons); len(runs) < len(icons) || isStars {
			p.noteState(bearer, strings.Join(runs, ", "))
			for _, icon := range icons {
				p.marked[icon.Order] = true // so that no other rule tells it again
			}
		}
	}
}

func isStar(icon *dom.Node) bool   { return isNamed(icon, []string{"star"}) }
func isInLink(icon *dom.Node) bool { return within(icon, isOperated).Tag == "a" }

// isCloseRow reports whether the icons are equally high, and stand side by side with nothing between.
func isCloseRow(icons []*dom.Node) bool {
	for i, n := range icons[1:] {
		before := icons[i].Box
		if n.Box.Y != before.Y || n.Box.H != before.H || n.Box.X-before.X-before.W > before.W/2 {
			return false
		}
	}
	return true
}

// runsOf describes each stretch of icons that look the same.
func runsOf(icons []*dom.Node) (runs []string) {
	for len(icons) > 0 {
		look := describeIcon(icons[0])
		count := slices.IndexFunc(icons, func(n *dom.Node) bool { return describeIcon(n) != look })
		if count < 0 {
			count = len(icons)
		}
		runs, icons = append(runs, fmt.Sprintf("%s ×%d", look, count)), icons[count:]
	}
	return runs
}
