package markdown

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

const (
	menuLinks       = 3
	maxCookieNotice = 1500
)

var navigationWords = []string{"nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "pagination", "pager", "toolbar"}

// clutterWords are what pages call, in classes and ids, the things around their content.
var clutterWords = append([]string{
	"sidebar", "footer", "masthead", "cookie", "cookies", "consent", "gdpr", "share", "sharing", "social",
	"comments", "respond", "disqus", "related", "recommended", "newsletter", "subscribe", "promo", "popup",
	"ad", "ads", "advert", "advertisement", "sponsored",
}, navigationWords...)

// isClutter reports whether n stands around the content of a page, rather than being part of it.
func (f *finder) isClutter(n, main *dom.Node, sectioned bool) bool {
	t, page := f.of(n), f.of(f.root)
	if t.holds&holdsMain != 0 {
		return false
	}
	switch roleOf(n) {
	case "navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar", "toolbar", "dialog", "alertdialog":
		return true
	case "note", "doc-footnote", "doc-endnote", "doc-endnotes":
		return false
	}
	switch n.Tag {
	case "nav", "search", "dialog":
		return true
	case "header":
		return !sectioned
	case "footer":
		return !sectioned || isMenu(t)
	case "aside":
		return !sectioned || !isNote(n, t)
	}
	// What follows are guesses. A wrapper called "has-sidebar" must not take the article with it.
	if t.holds&holdsTitle != 0 || !n.Is(dom.Block|dom.InlineBox) || isField(n) {
		return false
	}
	if !n.Is(dom.Fixed) && n.Ancestor(isForm) != nil { // a form stays or goes whole, since a gap would read as an empty field
		return false
	}
	isData := f.isApp && t.prose() > t.linked && !n.Is(dom.Fixed) && (isMain(main) || page.holds&holdsMain == 0)
	if isData || t.prose() > page.prose()/2 && percent(t.text, page.text) >= minTextShare {
		return t.prose() < maxCookieNotice && isNamed(n, "cookie", "cookies", "consent", "gdpr")
	}
	isForComments := n.Tag == "form" && t.holds&holdsTextarea != 0 && !holdsEntered(n) && followsProse(n)
	return n.Is(dom.Fixed) || isForComments || isNamed(n, clutterWords...)
}

// holdsEntered reports whether a text area within n has content, unlike that for a comment.
func holdsEntered(n *dom.Node) bool {
	return slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool {
		return inner.Tag == "textarea" && inner.Is(dom.Seen) && inner.Attr(dom.Value) != ""
	})
}

// followsProse reports whether a sentence shows not far before n.
func followsProse(n *dom.Node) bool {
	const reach = 2000
	return slices.ContainsFunc(n.Doc.Nodes[max(0, n.Order-reach):n.Order], func(before *dom.Node) bool {
		return before.Is(dom.Seen) && len(strings.TrimSpace(before.Text)) >= sentenceLength
	})
}

// isForm does not hold for one that is wrapped around a whole page.
func isForm(n *dom.Node) bool { return n.Tag == "form" && 10*len(n.Subtree()) < 9*len(n.Doc.Nodes) }

func isMenu(t tally) bool { return t.links >= menuLinks && t.linked > t.prose() }

// isNote tells a remark or a footnote within a text from a sidebar.
func isNote(aside *dom.Node, t tally) bool {
	if isNamed(aside, "note", "footnote", "footnotes", "tip", "warning", "caution", "danger", "admonition", "callout", "topic") {
		return true
	}
	inTextColumn := aside.Box.W*4 >= aside.Parent.Box.W*3
	return inTextColumn && t.linked <= t.prose() && !isNamed(aside, clutterWords...)
}

// isNamed reports whether one of the words is part of the class or the id of n.
func isNamed(n *dom.Node, words ...string) bool {
	kind := kindOf(n)
	isBox := kind == generic || kind == itemList || kind == prose && n.Tag != "dl" && n.Tag != "dt"
	if !isBox || n.Tag == "td" || n.Tag == "th" || n.Tag == "tr" {
		return false
	}
	names := strings.Fields(n.Attr("class"))
	if !isTitledSection(n) {
		names = append(names, n.Attr("id"))
	}
	return slices.ContainsFunc(names, func(name string) bool {
		// Utility classes and states tell of other elements: "group-hover/sidebar:flex", "has-sidebar".
		if strings.ContainsAny(name, ":/[(") || strings.HasPrefix(name, "has-") || strings.HasPrefix(name, "with-") {
			return false
		}
		return slices.ContainsFunc(dom.NameWords(name), func(word string) bool { return slices.Contains(words, word) })
	})
}

// isTitledSection reports whether the id of n is likely made from its heading, and so names a topic: "cookie-objects".
func isTitledSection(n *dom.Node) bool {
	return (n.Tag == "section" || hasClass(n, "section")) && slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return kindOf(child) == heading })
}
