package markdown

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

const (
	// Shares, in percent, of the prose around a node that make it the content.
	mainShare    = 20 // a main landmark with less is misplaced
	articleShare = 60
	denseShare   = 75
	bulkShare    = 20 // of all the text of a main landmark
	runningShare = 33 // a page with less of its prose in sentences is the screen of an app

	// Prose with less of all the text than this is a footnote to a page of links.
	minTextShare   = 10
	sentenceLength = 80
)

// article returns the main content below root, after its title if that lies outside it.
// It notes in leftOut what clutters them, and tells where prose that is no clutter has been left out all the same.
func (c *converter) article(root *dom.Node) (parts []*dom.Node, gapBefore, gapAfter bool) {
	f := finder{tallies: c.tallies, leftOut: c.leftOut, root: root, weights: make([]int32, len(root.Subtree()))}
	f.isApp = percent(f.of(root).running, f.of(root).prose()) < runningShare
	f.findClutter(root, root, false)
	scope, marked := root, false
	if main := f.heaviest(root, isMain); main != nil && max(f.share(main, root), f.textShare(main, root)) >= mainShare {
		scope, marked = main, true
	}
	if article := f.heaviest(scope, isArticle); article != nil && !f.isApp && f.isTheArticle(article, scope) {
		scope, marked = article, true
	}
	if !marked {
		scope = f.densest(scope)
		f.leaveOutMenus(scope)
	}
	parts = c.noticesBefore(scope, root)
	if title := f.titleBefore(scope); title != nil {
		parts = append(parts, title)
	}
	gapBefore, gapAfter = f.proseAround(scope, parts)
	return append(parts, scope), gapBefore, gapAfter
}

// proseAround reports on which sides of the content there is prose other than the parts that are kept.
func (f *finder) proseAround(content *dom.Node, kept []*dom.Node) (before, after bool) {
	var above, below int32
	for n := content; n != f.root; n = n.Parent {
		for _, other := range n.Parent.Children {
			if other.Order < n.Order {
				above += f.weight(other)
			} else if other != n {
				below += f.weight(other)
			}
		}
	}
	for _, panel := range f.panels {
		if panel.Order < content.Order {
			above += f.of(panel).prose()
		} else if !content.Contains(panel) {
			below += f.of(panel).prose()
		}
	}
	for _, part := range kept {
		if part.Order < content.Order {
			above -= f.weight(part)
		}
	}
	return above > 0, below > 0
}

// noticesBefore returns the messages that a page puts above its content, or lets float over it.
func (c *converter) noticesBefore(content, root *dom.Node) []*dom.Node {
	dialog := dialogOver(root)
	return slices.DeleteFunc(c.notices(root), func(n *dom.Node) bool {
		isClutter := c.leftOut[n] || n.Ancestor(func(a *dom.Node) bool { return c.leftOut[a] }) != nil
		if !root.Contains(n) || n.Contains(content) {
			return true
		}
		if n.Is(dom.Pinned) && (isClutter || !content.Contains(n)) {
			return dialog != nil && dialog.Contains(n)
		}
		return isClutter || n.Order >= content.Order
	})
}

// notices returns the outermost of the boxes that are drawn as a message, or that the page declares as one, in their order.
func (c *converter) notices(root *dom.Node) (found []*dom.Node) {
	drawn := map[*dom.Node]bool{}
	for _, n := range c.marks.Notices(root.Doc) {
		drawn[n] = true
	}
	for _, n := range root.Subtree() {
		isDeclared := (roleOf(n) == "alert" || roleOf(n) == "status") && c.tallies.of(n).text > 0
		if (drawn[n] || isDeclared) && (len(found) == 0 || !found[len(found)-1].Contains(n)) {
			found = append(found, n)
		}
	}
	return found
}

// finder looks for the main content below root.
type finder struct {
	tallies
	leftOut map[*dom.Node]bool
	root    *dom.Node
	weights []int32     // for each node from root on, its prose without the clutter
	panels  []*dom.Node // sidebars and toolbars that are left out, and hold more than links
	isApp   bool        // any label or value may be what the reader came for, so only navigation goes
}

func isMain(n *dom.Node) bool    { return n.Tag == "main" || roleOf(n) == "main" }
func isArticle(n *dom.Node) bool { return n.Tag == "article" || roleOf(n) == "article" }

func (f *finder) weight(n *dom.Node) int32 { return f.weights[n.Order-f.root.Order] }

func (f *finder) share(part, whole *dom.Node) int { return percent(f.weight(part), f.weight(whole)) }

// textShare is like share, but counts links and clutter too.
func (f *finder) textShare(part, whole *dom.Node) int {
	return percent(f.of(part).text, f.of(whole).text)
}

func percent(part, whole int32) int { return int(100 * int64(part) / int64(max(whole, 1))) }

// findClutter fills in leftOut and weights. Main is the landmark around n, or the root. Sectioned says that n lies within an article or the like.
func (f *finder) findClutter(n, main *dom.Node, sectioned bool) {
	t := f.of(n)
	if n != f.root && !n.IsText() && f.isClutter(n, main, sectioned) && !f.isBulkOf(n, main) {
		f.leftOut[n] = true
		if role := roleOf(n); (n.Tag == "aside" || role == "complementary" || role == "toolbar") && t.prose() > t.linked {
			f.panels = append(f.panels, n)
		}
		return
	}
	weight := t.prose()
	if kindOf(n) != codeBlock {
		sectioned = sectioned || isMain(n) || isArticle(n) || n.Tag == "section" || n.Tag == "blockquote"
		if isMain(n) {
			main = n
		}
		for _, child := range n.Children {
			f.findClutter(child, main, sectioned)
			weight -= f.of(child).prose() - f.weight(child)
		}
	}
	f.weights[n.Order-f.root.Order] = max(weight, 0)
}

// isBulkOf reports whether n has a class or id of navigation, such as "pager", and yet holds much of the main landmark's text.
func (f *finder) isBulkOf(n, main *dom.Node) bool {
	return isMain(main) && f.textShare(n, main) >= bulkShare && n.Tag != "nav" && roleOf(n) == "" && isNamed(n, navigationWords...)
}

// heaviest returns the node of a kind that has the most prose, outside the clutter.
func (f *finder) heaviest(n *dom.Node, isOfKind func(*dom.Node) bool) *dom.Node {
	if f.leftOut[n] || f.of(n).text == 0 {
		return nil
	}
	if isOfKind(n) {
		return n
	}
	var best *dom.Node
	for _, child := range n.Children {
		if found := f.heaviest(child, isOfKind); found != nil && (best == nil || f.weight(found) > f.weight(best)) {
			best = found
		}
	}
	return best
}

// isTheArticle tells the article of a page from one card, post or comment among many.
func (f *finder) isTheArticle(article, scope *dom.Node) bool {
	if article == scope {
		return true
	}
	hasPeers := slices.ContainsFunc(article.Parent.Children, func(n *dom.Node) bool {
		return n != article && isArticle(n) && f.weight(n) > 0
	})
	share := f.share(article, scope)
	return !hasPeers && f.weight(article) > 0 && (share >= articleShare || share >= mainShare && f.of(article).holds&holdsTitle != 0)
}

// densest goes down through wrappers as long as one holds nearly all the prose, and no part of the text stands beside it.
func (f *finder) densest(n *dom.Node) *dom.Node {
	for len(n.Children) > 0 && f.weight(n) > 0 && !f.isWideListing(n) && n.Tag != "frameset" {
		inner := slices.MaxFunc(n.Children, func(a, b *dom.Node) int { return int(f.weight(a) - f.weight(b)) })
		continuesText := func(sibling *dom.Node) bool { return sibling != inner && f.isRunningText(sibling, inner) }
		if f.isApp && f.weight(inner) < f.weight(n) {
			break
		}
		if !f.isWrapper(inner) || f.share(inner, n) < denseShare || f.textShare(inner, n) < minTextShare ||
			slices.ContainsFunc(n.Children, continuesText) {
			break
		}
		n = inner
	}
	return n
}

func (f *finder) isWrapper(n *dom.Node) bool {
	switch kindOf(n) {
	case generic, prose:
		return n.Is(dom.Block|dom.Boxless|dom.InlineBox) && n.Tag != "p" && n.Tag != "dl"
	case table:
		_, isData := f.dataGrid(n)
		return !isData
	}
	return false
}

// isRunningText reports whether n belongs to the same text as its sibling.
func (f *finder) isRunningText(n, sibling *dom.Node) bool {
	if f.weight(n) == 0 {
		return false
	}
	if isInLineWith(n, sibling) && (holdsForm(n) || f.of(n).holds&holdsTable != 0 && !isMenu(f.of(n))) {
		return true
	}
	// Prose without a heading, above a part that has one, may be only a notice about that.
	if f.holdsData(n) || n.Order > sibling.Order && n.Box.Y >= sibling.Box.Y+sibling.Box.H && f.of(n).holds&^f.of(sibling).holds&holdsHeading != 0 {
		return true
	}
	switch kindOf(n) {
	case heading:
		return headingLevel(n) > 1
	case codeBlock, quote:
		return true
	}
	if n.IsText() || n.Tag == "p" {
		return f.weight(n) >= sentenceLength
	}
	if f.of(n).holds&holdsTitle != 0 { // the title with its lead
		return slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool { return inner.Tag == "p" && f.weight(inner) > 0 })
	}
	isTwin := n.Tag == sibling.Tag && n.Attr("class") == sibling.Attr("class") && (n.Tag == "section" || n.Has("class"))
	return isTwin || isArticle(n)
}

// isInLineWith reports whether n lies above or below another box, as a sidebar does not.
func isInLineWith(n, other *dom.Node) bool {
	return n.Box.Y >= other.Box.Y+other.Box.H || other.Box.Y >= n.Box.Y+n.Box.H
}

// holdsData reports whether n has a table with headings. Its few words weigh little, and are often what the page is for.
func (f *finder) holdsData(n *dom.Node) bool {
	return f.of(n).holds&holdsTable != 0 && slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool {
		return inner.Tag == "th" && inner.Is(dom.Seen) && dom.AreColumnHeadings(cellsOf(inner.Parent))
	})
}

// leaveOutMenus drops the boxes of links that stand beside the prose of a page without landmarks.
func (f *finder) leaveOutMenus(scope *dom.Node) {
	if f.weight(scope) < sentenceLength {
		return // the links are the content
	}
	const fewestCards = 3
	sortOf := func(n *dom.Node) string { return n.Tag + "." + n.Attr("class") }
	alike := map[string]int{}
	for _, child := range scope.Children {
		if f.of(child).holds&holdsHeading != 0 && f.weight(child) > 0 {
			alike[sortOf(child)]++
		}
	}
	for _, child := range scope.Children {
		t := f.of(child)
		if alike[sortOf(child)] >= fewestCards {
			continue
		}
		if f.isWrapper(child) && isMenu(t) && t.text < f.weight(scope) && t.holds&holdsTitle == 0 && !f.holdsData(child) && !holdsForm(child) {
			f.leftOut[child] = true
		}
	}
}

// holdsForm reports whether n shows more fields than a search needs.
func holdsForm(n *dom.Node) bool {
	const mostInSearch = 2
	fields := 0
	for _, inner := range n.Subtree() {
		if isField(inner) && inner.Is(dom.Seen) && !inner.IsButton() {
			fields++
		}
	}
	return fields > mostInSearch
}

// titleBefore returns the nearest first-level heading before content that has none.
func (f *finder) titleBefore(content *dom.Node) *dom.Node {
	if f.of(content).holds&holdsTitle != 0 {
		return nil
	}
	for _, n := range slices.Backward(f.root.Doc.Nodes[f.root.Order:content.Order]) {
		if t := f.of(n); t.holds&holdsTitle != 0 && kindOf(n) == heading && !n.Contains(content) {
			// In a banner it names the site, unless the content has no heading to go by.
			if f.weight(n) == 0 && f.of(content).holds&holdsHeading != 0 && !namesPage(n) {
				return nil
			}
			return n
		}
	}
	return nil
}

func namesPage(title *dom.Node) bool { return strings.HasPrefix(title.Doc.Title, title.SeenText()) }
