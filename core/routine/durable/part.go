package durable

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/locator"
	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
)

const longestText = 300 // in bytes

// These take no name from their text, so they are found by it.
var proseRoles = []string{"", "paragraph", "strong", "emphasis", "code", "mark", "term", "definition", "caption", "time"}

// part is the last call of a locator, with all that it finds in the page.
type part struct {
	code    string
	matches []*dom.Node
	// withHidden is the code that finds all the matches, if some of them show only on hover. Without it, they cannot be counted.
	withHidden string
}

// namedParts lists those that go by something of the element's own, the best first.
func (d *describer) namedParts() (parts []part) {
	n, role := d.element, locator.RoleOf(d.element)
	keep := func(p part) {
		if slices.ContainsFunc(p.matches, d.isElement) {
			parts = append(parts, p)
		}
	}
	add := func(format, text string) {
		if literal, ok := locator.Literal(text, longestText); ok && len(parts) < 2 { // more would cost time, and rarely tell twins apart
			keep(d.part(fmt.Sprintf(format, literal)))
		}
	}
	name, text := aria.NameAsWritten(n), n.SeenText()
	namedByText := strings.EqualFold(aria.Name(n), text) && (d.purpose == ToRead || slices.Contains(recordRoles, role))
	if counter := withoutCount(n, name); counter != "" {
		keep(d.part(fmt.Sprintf("getByRole('%s', { name: /^%s/ })", role, counter)))
	}
	if role != "" && !namedByText {
		add("getByRole('"+role+"', { name: %s, exact: true })", name)
	}
	if labels := aria.LabelTexts(n); len(labels) > 0 && parts == nil {
		add("getByLabel(%s, { exact: true })", labels[0])
	}
	add("getByTestId(%s)", n.Attr("data-testid"))
	if parts == nil {
		add("getByPlaceholder(%s, { exact: true })", n.Attr("placeholder"))
		add("getByTitle(%s, { exact: true })", n.Attr("title"))
	}
	if slices.Contains(proseRoles, role) && d.purpose == ToAct && !n.Is(dom.Editable) && len(n.Subtree()) < 20 {
		add("getByText(%s, { exact: true })", sourceText(n))
	}
	if sent := d.byFormName(n); sent.code != "" {
		keep(sent)
	}
	if slices.Contains(containerRoles, role) || n.IsFrame() || role == "heading" && aria.Level(n) == 1 {
		keep(d.kindOf(n))
	}
	return parts
}

// part searches for a locator's last call. An action finds a control that shows only on hover, so then all its like count.
func (d *describer) part(code string) part {
	if !aria.Hidden(d.element) || !strings.HasPrefix(code, "getByRole") {
		return part{code: code, matches: d.find(code)}
	}
	withHidden := strings.TrimSuffix(code, ")") + ", { includeHidden: true })"
	if call, hasOptions := strings.CutSuffix(code, " })"); hasOptions {
		withHidden = call + ", includeHidden: true })"
	}
	return part{code, d.find(withHidden), withHidden}
}

var plainName = regexp.MustCompile(`^[\w\[\].-]+$`)

// kindOf returns the part for all elements of n's role or, without one, its tag.
func (d *describer) kindOf(n *dom.Node) part {
	switch role := locator.RoleOf(n); {
	case role == "heading":
		return d.part(fmt.Sprintf("getByRole('heading', { level: %d })", aria.Level(n)))
	case role != "":
		return d.part("getByRole('" + role + "')")
	case n.InputType() != "" && plainName.MatchString(n.InputType()):
		return d.byCSS(fmt.Sprintf(`input[type="%s"]`, n.InputType()), func(other *dom.Node) bool { return other.InputType() == n.InputType() })
	case plainName.MatchString(n.Tag) && !strings.Contains(n.Tag, "."):
		return d.byCSS(n.Tag, func(other *dom.Node) bool { return other.Tag == n.Tag })
	}
	return d.byCSS("*", func(other *dom.Node) bool { return !other.IsText() })
}

// byFormName goes by what a control sends to the server, which lasts longer than the page's looks.
func (d *describer) byFormName(n *dom.Node) part {
	name := n.Attr("name")
	if !plainName.MatchString(name) || !slices.Contains([]string{"input", "select", "textarea", "button", "iframe", "frame"}, n.Tag) {
		return part{}
	}
	same := func(other *dom.Node) bool { return other.Tag == n.Tag && other.Attr("name") == name }
	p := d.byCSS(fmt.Sprintf(`%s[name="%s"]`, n.Tag, name), same)
	if len(p.matches) > 1 || strings.ContainsAny(name, "0123456789") { // it may be made anew for each page, or number a row
		return part{}
	}
	return p
}

func (d *describer) byCSS(selector string, matches func(*dom.Node) bool) part {
	p := part{code: "locator('" + selector + "')"}
	for _, n := range d.element.Doc.Nodes {
		if matches(n) {
			p.matches = append(p.matches, n)
		}
	}
	return p
}

var endsInCount = regexp.MustCompile(`^(\D+?) ?(\(?)(\d+)\)?$`)

// withoutCount returns a regular expression for the name of a link or tab with a counter, as in "Issues 36". For any other it returns "".
func withoutCount(n *dom.Node, name string) string {
	found, role := endsInCount.FindStringSubmatch(name), aria.Role(n)
	if found == nil || role != "link" && role != "tab" || strings.Contains(n.Attr("href"), found[3]) || refs.RowOf(n) != nil {
		return ""
	}
	isBadge := slices.ContainsFunc(n.Subtree()[1:], func(inner *dom.Node) bool { return !inner.IsText() && inner.SeenText() == found[3] })
	if found[2] == "" && !isBadge {
		return ""
	}
	return regexSource(found[1]) + `\s*(\(?\d+\)?)?$`
}

func regexSource(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\/`) }

// sourceText is the text that getByText compares.
func sourceText(n *dom.Node) string {
	var text strings.Builder
	for _, inner := range n.Subtree() {
		text.WriteString(inner.SourceText())
	}
	return text.String()
}
