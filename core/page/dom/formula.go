package dom

import (
	"slices"
	"strings"
	"unicode"
)

// Formula returns on one line the formula that n shows, or "" if it shows none. Its signs alone would read as another: x² as x 2.
// A typesetter draws a formula itself, and keeps the MathML hidden beside that.
func (n *Node) Formula() string {
	if n.Tag == "math" && n.Is(Seen) {
		return linear(n)
	}
	if len(n.Children) != 2 {
		return ""
	}
	for i, source := range n.Children {
		drawn := n.Children[1-i]
		if len(source.Children) == 1 && source.Children[0].Tag == "math" && drawn.Attr("aria-hidden") == "true" && drawn.Is(Seen) {
			return linear(source.Children[0])
		}
	}
	return ""
}

// What stands between the parts of each MathML element.
var formulaSigns = map[string][]string{
	"mfrac": {"/"}, "msup": {"^"}, "msub": {"_"}, "msubsup": {"_", "^"}, "mover": {"^"}, "munder": {"_"}, "munderover": {"_", "^"},
}

func linear(n *Node) string {
	if n.IsText() {
		return strings.TrimFunc(n.Text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	}
	if n.Is(Unrendered) || n.Tag == "mphantom" || strings.HasPrefix(n.Tag, "annotation") {
		return ""
	}
	var parts []string
	for _, child := range n.Children {
		if part := linear(child); part != "" || !child.IsText() && formulaSigns[n.Tag] != nil {
			parts = append(parts, part)
		}
	}
	switch signs := formulaSigns[n.Tag]; {
	case signs != nil && len(parts) == len(signs)+1:
		text := grouped(parts[0])
		for i, sign := range signs {
			text += sign + grouped(parts[i+1])
		}
		return text
	case n.Tag == "msqrt":
		return "√" + grouped(strings.Join(parts, " "))
	case n.Tag == "mroot" && len(parts) == 2:
		return grouped(parts[0]) + "^(1/" + grouped(parts[1]) + ")"
	case n.Tag == "mtable":
		return "[" + strings.Join(parts, "; ") + "]"
	case n.Tag == "mtr":
		return strings.Join(parts, ", ")
	}
	return strings.Join(parts, " ")
}

func grouped(part string) string {
	if slices.ContainsFunc([]string{" ", "/", "^", "_"}, func(sign string) bool { return strings.Contains(part, sign) }) {
		return "(" + part + ")"
	}
	return part
}
