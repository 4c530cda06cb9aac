package locator

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

const (
	maxQuoted   = 80 // bytes of a text that a generated locator goes by
	maxRowTexts = 3
	maxScopes   = 3
)

// Generate returns a locator that finds n and nothing else in the page as it is now, or "" if n has left it.
// It prefers what a person sees, then the row or the part that n is in, and counts only as a last resort.
// The read that n is from must hold its row and, as Document.Owner, the frames around it.
func Generate(ctx context.Context, top Frame, n *dom.Node) (string, error) {
	prefix := ""
	if n.Doc.Owner != nil {
		frame, err := Generate(ctx, top, n.Doc.Owner)
		if frame == "" {
			return "", err
		}
		prefix = frame + ".contentFrame()."
	}
	counted := ""
	for _, candidate := range candidatesFor(n) {
		parsed, err := Parse(prefix + candidate)
		if err != nil {
			continue // a tag that CSS cannot spell, or frames nested past the limit
		}
		found, err := parsed.Resolve(ctx, top)
		if err != nil {
			return "", err
		}
		switch at := slices.IndexFunc(found.Nodes, func(m *dom.Node) bool { return m.ID == n.ID && m.Doc.Token == n.Doc.Token }); {
		case at == 0 && len(found.Nodes) == 1:
			return prefix + candidate, nil
		case at >= 0 && counted == "":
			counted = fmt.Sprintf("%s%s.nth(%d)", prefix, candidate, at)
		}
	}
	return counted, nil
}

// candidatesFor lists locators for n within its frame, best first.
func candidatesFor(n *dom.Node) []string {
	named, kinds := byName(n), byKind(n)
	inner := slices.Concat(named[:min(len(named), 2)], kinds[:1])
	all := named
	row := refs.RowOf(n)
	if row == n {
		all = append(all, byRowText(row, nil)...)
	} else if row != nil {
		all = append(all, within(byRowText(row, n), inner)...)
	}
	var scopes []string
	for around := n.Parent; around != nil && len(scopes) < maxScopes; around = around.Parent {
		if names := byName(around); len(names) > 0 && !strings.HasPrefix(names[0], "getByText") {
			scopes = append(scopes, names[0])
		}
	}
	return slices.Concat(all, within(scopes, inner), kinds)
}

func within(scopes, inner []string) (chained []string) {
	for _, scope := range scopes {
		for _, last := range inner {
			chained = append(chained, scope+"."+last)
		}
	}
	return chained
}

// A name with digits in it is likely to have been made by a library, and to differ after the next load or build.
var handWritten = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*$`)

// byName lists the locators that go by something of n's own.
func byName(n *dom.Node) (all []string) {
	add := func(text string, formats ...string) {
		for _, format := range formats {
			if literal, ok := stringLiteral(text); ok {
				all = append(all, fmt.Sprintf(format, literal))
			}
		}
	}
	if role := RoleOf(n); role != "" {
		add(aria.Name(n), "getByRole('"+role+"', { name: %s })", "getByRole('"+role+"', { name: %s, exact: true })")
	}
	if labels := aria.LabelTexts(n); len(labels) > 0 {
		add(labels[0], "getByLabel(%s, { exact: true })")
	}
	add(n.Attr(testIDAttribute), "getByTestId(%s)")
	add(n.Attr("placeholder"), "getByPlaceholder(%s)")
	add(n.Attr("title"), "getByTitle(%s)")
	if id := n.Attr("id"); handWritten.MatchString(id) {
		add("#"+id, "locator(%s)")
	}
	if !n.Is(dom.Partial) && slices.ContainsFunc(n.Children, (*dom.Node).IsText) {
		add(n.SeenText(), "getByText(%s, { exact: true })")
	}
	return all
}

// byKind lists the locators for all elements of n's kind. There is at least one.
func byKind(n *dom.Node) (all []string) {
	if role := RoleOf(n); role != "" {
		all = append(all, "getByRole('"+role+"')")
	}
	tag := n.Tag
	if strings.ContainsAny(tag, `:.'"\`) || !quote.IsPlain(tag) {
		tag = "*"
	}
	classes := strings.Fields(n.Attr("class"))
	if i := slices.IndexFunc(classes, handWritten.MatchString); i >= 0 {
		all = append(all, "locator('"+tag+"."+classes[i]+"')")
	}
	return append(all, "locator('"+tag+"')")
}

// byRowText lists locators for a row by its first texts, other than those in except.
func byRowText(row, except *dom.Node) (all []string) {
	for _, n := range row.Subtree() {
		if !n.IsText() || n.Is(dom.Unrendered) || except != nil && except.Contains(n) {
			continue
		}
		if literal, ok := stringLiteral(n.SourceText()); ok && len(all) < maxRowTexts {
			all = append(all, byKind(row)[0]+".filter({ hasText: "+literal+" })")
		}
	}
	return all
}

// RoleOf is empty for a role that says nothing about an element.
func RoleOf(n *dom.Node) string {
	if role := aria.Role(n); aria.IsRole(role) && !slices.Contains([]string{"generic", "none", "presentation"}, role) {
		return role
	}
	return ""
}

var literalEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func stringLiteral(text string) (literal string, ok bool) { return Literal(text, maxQuoted) }

// Literal writes text as JavaScript does. It refuses text that is empty or longer than limit, or that a reply would not show as it is.
func Literal(text string, limit int) (literal string, ok bool) {
	text = normalize(text)
	if text == "" || len(text) > limit || quote.Line(text) != text || mask.Prose(text) != text {
		return "", false
	}
	return "'" + literalEscaper.Replace(text) + "'", true
}
