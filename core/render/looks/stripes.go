package looks

import (
	"cmp"
	"regexp"
	"slices"

	"pi-browser/core/page/dom"
)

// A row's background may be only its theme's, and then says nothing about the row.

func (row tableRow) fill() dom.RGBA { return cmp.Or(row.cells[0].Paint.Fill, row.node.Paint.Fill) }

var stripeClass = regexp.MustCompile(`(?i)^[a-z_-]*(row[_-]?[012]|odd|even)$`)

// isStripe reports whether a row's only class counts it as odd or even. A short table has too few rows to show that by a pattern.
func isStripe(row *dom.Node) bool { return stripeClass.MatchString(row.Attr("class")) }

// stripesOf returns two colours that take turns over most of a table, or nil. A total, or the row under the pointer, may have another.
func stripesOf(group []tableRow) []dom.RGBA {
	const fewest = 6
	var counts [2]map[dom.RGBA]int // of the even rows, and of the odd ones
	usual := make([]dom.RGBA, 2)
	for parity := range counts {
		counts[parity] = map[dom.RGBA]int{}
		for i := parity; i < len(group); i += 2 {
			fill := group[i].fill()
			counts[parity][fill]++
			if counts[parity][fill] > counts[parity][usual[parity]] {
				usual[parity] = fill
			}
		}
	}
	inTurn, outOfTurn := counts[0][usual[0]]+counts[1][usual[1]], counts[0][usual[1]]+counts[1][usual[0]]
	if inTurn < fewest || outOfTurn > 0 || 4*inTurn < 3*len(group) {
		return nil
	}
	return usual
}

// isUsualFill reports whether several other rows have a background too. Those whose cells span columns are compared apart.
func isUsualFill(row *dom.Node, fill dom.RGBA) bool {
	const several = 2
	count := 0
	for _, other := range row.Parent.Children {
		at := slices.IndexFunc(other.Children, (*dom.Node).IsCell)
		if other != row && at >= 0 && cmp.Or(other.Children[at].Paint.Fill, other.Paint.Fill) == fill {
			count++
		}
	}
	return count >= several
}
