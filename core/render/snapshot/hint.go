package snapshot

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

// Such an id says nothing, and is long.
var randomID = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

var shapes = []string{"circle", "ellipse", "rect", "polygon", "polyline", "line", "path"}

// hint tells an element with no name from the next: by what the markup calls it or its icon, and by its shape and colour.
func hint(n *dom.Node) string {
	text := markupName(n)
	if slices.Contains(shapes, n.Tag) {
		text += " [" + n.Tag + "]"
	}
	if color := n.Attr(dom.Color); color != "" && color != n.Attr(dom.Data) && n.InputType() != "checkbox" {
		text += " [" + quote.Line(color) + "]"
	}
	return text
}

// pictureOf returns the image that is all that a link or a button shows, or nil if it is an icon. A name says enough of a small one.
func pictureOf(n *dom.Node, name string) *dom.Node {
	const largestIcon = 96
	if n.Tag != "a" && n.Tag != "button" {
		return nil
	}
	nodes := n.IconPlaces()
	at := slices.IndexFunc(nodes, func(inner *dom.Node) bool {
		return inner.Tag == "img" && inner.Is(dom.Seen) && (inner.IsPictureSized() || name == "" && max(inner.Box.W, inner.Box.H) > largestIcon)
	})
	if at < 0 || n.SeenText() != "" {
		return nil
	}
	return nodes[at]
}

// pictureHint says that a control is a picture, which a screenshot would show. A nameless one is told from the next by its file or its address.
func pictureHint(n, picture *dom.Node, name string) string {
	if name != "" {
		return " [img]"
	}
	return cmp.Or(labelled("img", dom.ShortName(picture.IconName())), " [img]"+markupName(n))
}

// tooltip returns the title of an icon whose label says something else, or of the image that names n by only a sign or a single character.
func tooltip(n *dom.Node, name string) string {
	if title := n.Attr("title"); title != "" && n.Has("aria-label") && n.SeenText() == "" && !isField(n) &&
		!nameContains(name, title, true) && !nameContains(title, name, true) {
		return labelled("title", title)
	}
	if len(n.Children) > 0 && n.Has("title") && n.Attr("title") != name && iconOf(n) == name { // the word that an icon font draws
		return labelled("title", n.Attr("title"))
	}
	if utf8.RuneCountInString(name) > 1 && strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return ""
	}
	for _, inner := range n.IconPlaces() {
		if title := cmp.Or(inner.Attr("title"), n.Attr("title")); dom.Squash(inner.Attr("alt")) == name && title != name {
			isSign := inner.Tag == "img" && !strings.ContainsFunc(name, unicode.IsLetter) && !strings.ContainsFunc(name, unicode.IsDigit)
			return cmp.Or(labelled("title", title), wording.When(isSign, labelled("icon", dom.ShortName(inner.IconName()))))
		}
	}
	if isCross(n) { // it removes what its title, or that of its chip, names
		return labelled("title", cmp.Or(n.Attr("title"), n.Parent.Attr("title")))
	}
	return ""
}

func markupName(n *dom.Node) string {
	icon := dom.ShortName(iconOf(n)) // it may tell a state, as an arrow does, so it also follows a name
	for _, attr := range []string{"name", dom.Data, "id", "data-testid"} {
		if value := n.Attr(attr); value != "" && (attr != "id" || !randomID.MatchString(value)) {
			return labelled(strings.TrimPrefix(attr, "."), dom.ShortName(value)) + wording.When(!strings.Contains(value, icon), labelled("icon", icon))
		}
	}
	if isField(n) { // its further classes follow the focus and the value
		return cmp.Or(labelled("icon", icon), labelled("class", n.FirstClass()))
	}
	return cmp.Or(labelled("icon", icon), labelled("to", linkedPath(n)), labelled("class", tellingClass(n)))
}

var stateClass = regexp.MustCompile(`\S{0,24}[-_](checked|indeterminate|selected|open|closed?)\b`)

// tellingClass returns n's classes. If they would be cut short, it returns the end of one that names a state, or else their end, where variants stand.
func tellingClass(n *dom.Node) string {
	classes := []rune(dom.Squash(n.Attr("class")))
	if len(classes) <= dom.LongestName {
		return string(classes)
	}
	return "…" + cmp.Or(stateClass.FindString(string(classes)), string(classes[len(classes)-dom.LongestName+1:]))
}

// linkedPath returns the last part of the path that a link leads to.
func linkedPath(n *dom.Node) string {
	address, err := url.Parse(n.Attr("href"))
	if n.Tag != "a" || err != nil {
		return ""
	}
	return strings.Trim(path.Base(address.Path), "./")
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return " [" + label + " " + quote.String(value, dom.LongestName) + "]"
}

// iconOf returns what the markup calls the first icon that shows within n.
func iconOf(n *dom.Node) string {
	for _, inner := range n.IconPlaces() {
		if looks.IsDrawnCheckbox(inner) {
			return inner.Attr(dom.Picture)
		}
		if inner == n && n.Tag != "img" || !isIcon(inner) || inner.Tag == "img" && inner.Box.W == 0 && n.Is(dom.Seen) || !inner.Is(dom.Seen) && n.Is(dom.Seen) {
			continue
		}
		if name := inner.IconName(); name != "" {
			return name
		}
	}
	return ""
}

func isIcon(n *dom.Node) bool {
	if n.Tag != "i" && n.Tag != "span" {
		return n.Tag == "svg" || n.Tag == "img"
	}
	isDrawn := n.Tag == "i" && n.Paint.Has(dom.Pictured)
	isRipple := n.Attr(dom.Before) == `""` && n.Is(dom.Absolute) && n.Box.W >= n.Parent.Box.W-4 && len(n.Parent.Children) > 1
	return n.Has(dom.Ligature) || n.SeenText() == "" && !isRipple && (n.Has(dom.Before) || isDrawn || len(n.Children) == 1 && n.Children[0].IsGlyph())
}

// tick returns " [tick]" if n has a check mark for an icon, which is how some lists show the chosen item.
func tick(n *dom.Node) string {
	if len(n.Children) < 2 && (len(n.Children) == 0 || n.Children[0].IsText()) || !looks.TickName.MatchString(iconOf(n)) {
		return ""
	}
	hasOtherIcon := func(other *dom.Node) bool {
		return other.Tag == "button" && iconOf(other) != "" && !looks.TickName.MatchString(iconOf(other))
	}
	if n.Tag == "button" && slices.ContainsFunc(n.Parent.Children, hasOtherIcon) { // each button has its picture
		return ""
	}
	return " [tick]"
}

// withoutWhatNoteSays drops the tick or the icon from a control's text if the note that follows has it too.
func withoutWhatNoteSays(text, note string) string {
	if note == "[tick]" {
		return strings.TrimSuffix(text, " "+note)
	}
	if rest, isIcon := strings.CutPrefix(note, `[icon "`); isIcon {
		name, _, _ := strings.Cut(rest, `"`)
		return strings.Replace(text, ` [icon "`+name+`"]`, "", 1)
	}
	return text
}
