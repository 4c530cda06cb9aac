package looks

import (
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
)

// isDrawing reports whether n is a large or wide drawing that has no name, as most charts are.
func isDrawing(n *dom.Node) bool {
	const narrowestStrip, lowestStrip = 300, 48
	if n.Tag == "canvas" {
		return (n.IsPictureSized() || n.Box.H > largestIcon && n.Parent.HasPlacedLabels()) && !n.Has("aria-label")
	}
	if n.Paint.Has(dom.Pictured) && len(n.Children) == 0 && n.Tag == "div" { // its background, as a banner is
		return n.IsPictureSized() && !n.Is(dom.Absolute|dom.Fixed) && !n.Has("role") && within(n, isOperated) == nil
	}
	if n.Tag != "svg" || len(n.Children) == 0 || n.Attr("aria-hidden") == "true" || n.Has("aria-label") || n.Has(dom.SVGTitle) {
		return false
	}
	isEmbedded := n.Parent == nil && n.Box.W > largestIcon // as a badge, whose colours are not read
	return n.IsPictureSized() || isEmbedded || (n.Box.W >= narrowestStrip && n.Box.H >= lowestStrip || isSmallChart(n)) && within(n, isOperated) == nil
}

// isSmallChart reports whether a drawing is larger than an icon, and has labels among many shapes. Alone they would read as the page's text.
func isSmallChart(svg *dom.Node) bool {
	const lowest, fewestNodes = 32, 20
	isLabel := func(n *dom.Node) bool { return n.Tag == "text" && n.Is(dom.Seen) }
	return svg.Box.W > largestIcon && svg.Box.H >= lowest && len(svg.Subtree()) >= fewestNodes && slices.ContainsFunc(svg.Subtree(), isLabel)
}

// isColumnChart reports whether n is many boxes side by side, with filled parts that rise from one line to different heights.
func isColumnChart(n *dom.Node) bool {
	const fewestBoxes, fewestColumns, lowest, mostNodes = 6, 3, 16, 2000
	if len(n.Children) < fewestBoxes || n.Box.H < lowest || n.Tag == "tr" || n.Tag == "svg" || len(n.Subtree()) > mostNodes {
		return false
	}
	var columns []*dom.Node
	for _, part := range n.Subtree()[1:] {
		if part.Paint.Fill == 0 || !part.Is(dom.Seen) || slices.ContainsFunc(part.Children, func(child *dom.Node) bool { return !child.IsText() }) {
			continue
		}
		if len(columns) > 0 && part.Box.X <= columns[len(columns)-1].Box.X {
			return false
		}
		columns = append(columns, part)
	}
	isOffLine := func(column *dom.Node) bool {
		off := column.Box.Y + column.Box.H - columns[0].Box.Y - columns[0].Box.H
		return max(off, -off) > 1
	}
	return len(columns) >= fewestColumns && !slices.ContainsFunc(columns, isOffLine) && varies(columns, func(column *dom.Node) int32 { return column.Box.H })
}

// markMosaics calls a stretch without words a drawing, if many coloured boxes make it up and no mark tells of them.
func (p *page) markMosaics(signs []*dom.Node) {
	const fewest, narrowest = 12, 100
	var whole *dom.Node
	count := 0
	for _, n := range signs {
		if fillHue(n.Paint.Fill) == "" {
			continue
		}
		if whole == nil || !whole.Contains(n) {
			whole, count = p.wordlessAround(n), 0
		}
		count++
		if count == fewest && whole.Box.W >= narrowest && within(whole, isOperated) == nil && !slices.ContainsFunc(whole.Subtree(), p.speaks) {
			p.note(whole, "drawing")
		}
	}
}

func (p *page) wordlessAround(n *dom.Node) *dom.Node {
	for n.Parent != nil && n.Parent.Tag != "body" && !p.hasWords(n.Parent) {
		n = n.Parent
	}
	return n
}

// speaks reports whether an element without words gets a line or a mark of its own.
func (p *page) speaks(n *dom.Node) bool {
	return p.isMarked(n) || isField(n) || isControl(n) || n.Has("role") && n.Has("aria-label") || n.Tag == "svg"
}

// barOf describes n if it is a flat track that coloured boxes fill from one end, and returns "" otherwise.
func barOf(track *dom.Node) string {
	const shortest, lowest, highest, mostParts, slack = 30, 3, 32, 12, 4
	box := track.Box
	if box.W < shortest || box.H < lowest || box.H > highest || box.W < 3*box.H || len(track.Children) > mostParts || holdsField(track) {
		return ""
	}
	if track.Tag == "tr" && !isOnlyRow(track) { // as the colours of a legend, above their words
		return ""
	}
	var parts []*dom.Node
	var covered int32
	end := box.X
	for _, part := range track.Children {
		if part.IsText() || !part.Is(dom.Seen) || part.Box.W == 0 || isCaptionOf(track, part) {
			continue
		}
		gap := part.Box.X - end
		if part.Paint.Fill == 0 && track.Tag == "tr" && len(parts) > 0 && part.Box.X+part.Box.W >= box.X+box.W-slack {
			covered += part.Box.W // the rest of the track
			break
		}
		if part.Paint.Fill == 0 || part.Is(dom.Pointer|dom.Grip) || max(gap, -gap) > slack || part.Box.H < box.H-slack || part.Box.W > box.W+1 {
			return ""
		}
		parts, covered, end = append(parts, part), covered+part.Box.W, part.Box.X+part.Box.W
	}
	whole := box.W
	if track.Tag == "tr" || len(parts) > 1 && end >= box.X+box.W-slack {
		whole = covered
	} else if track.Paint.Fill == 0 && !fillsCell(track) {
		return ""
	}
	if outer := track.Parent; len(parts) == 1 && covered >= box.W-slack && outer.Paint.Fill != 0 && outer.Box.H == box.H {
		whole = outer.Box.W // it is only one part of a stacked bar
	}
	var shares []string
	for _, part := range parts {
		if color := hueOf(part.Paint.Fill, paleFill+6); color != "" {
			shares = append(shares, describeShare(part, whole)+" "+string(color))
		}
	}
	if len(shares) > 0 {
		return "bar " + strings.Join(shares, ", ")
	}
	if len(parts) == 1 && track.Tag == "tr" && within(track.Parent, (*dom.Node).IsCell) != nil {
		return "bar empty"
	}
	return ""
}

// isCaptionOf reports whether a part of a track is placed above or below it.
func isCaptionOf(track, part *dom.Node) bool {
	return part.Is(dom.Absolute) && part.Paint.Fill == 0 && part.Box.Intersect(track.Box).Empty()
}

// markCaptionedBar marks a bar whose only words are its caption, and reports whether the track is one.
func (p *page) markCaptionedBar(track *dom.Node) bool {
	caption := within(p.writer(track), func(n *dom.Node) bool { return n.Parent == track })
	if caption == nil || !isCaptionOf(track, caption) {
		return false
	}
	bar := barOf(track)
	if bar != "" {
		p.noteState(track, bar)
	}
	return bar != ""
}

// fillsCell reports whether n is all that a cell holds, so that the cell is its track.
func fillsCell(n *dom.Node) bool {
	const padding = 24
	return n.Parent.IsCell() && len(n.Parent.Children) == 1 && n.Box.W >= n.Parent.Box.W-padding && len(n.Children) == 1 && n.Children[0].Box.W < n.Box.W
}

func isOnlyRow(row *dom.Node) bool { return row.Box.H >= tableOf(row).Box.H-2*smallestIcon }

// describeShare takes the page's word for how long a part of a bar is, or else measures it.
func describeShare(part *dom.Node, whole int32) string {
	if title := part.Tooltip(); strings.ContainsAny(title, "0123456789") {
		return quote.String(title, longestName)
	}
	return fmt.Sprintf("about %d%%", min(100, (100*part.Box.W+whole/2)/whole))
}
