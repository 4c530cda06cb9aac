package markdown

import (
	"slices"
	"strings"
	"unicode"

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
func isClutter(n *dom.Node, t, page tally, sectioned bool) bool {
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
	if t.holds&holdsTitle != 0 || !n.Is(dom.Block|dom.InlineBox) {
		return false
	}
	if t.prose() > page.prose()/2 && percent(t.text, page.text) >= minTextShare {
		return t.prose() < maxCookieNotice && isNamed(n, "cookie", "cookies", "consent", "gdpr")
	}
	return n.Is(dom.Fixed) || n.Tag == "form" && t.holds&holdsTextarea != 0 || isNamed(n, clutterWords...)
}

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
		return slices.ContainsFunc(splitName(name), func(word string) bool { return slices.Contains(words, word) })
	})
}

// isTitledSection reports whether the id of n is likely made from its heading, and so names a topic: "cookie-objects".
func isTitledSection(n *dom.Node) bool {
	return (n.Tag == "section" || hasClass(n, "section")) && slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return kindOf(child) == heading })
}

// splitName returns the words of a name in kebab, snake or camel case.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !isWordRune(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if isWordRune(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}
