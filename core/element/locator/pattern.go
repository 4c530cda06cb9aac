package locator

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
)

// A pattern is a string or a regular expression that text is compared with.
type pattern struct {
	text  string // normalized, or the source of the expression
	exact bool   // the whole text, in the same case; otherwise any part, in any case

	regex *regexp.Regexp
	loose *regexp.Regexp // regex without ^, $ and \b, which can be run over many elements' text at once
}

func textPattern(text string) *pattern { return &pattern{text: normalize(text)} }

// matches tries a regular expression both on the text as it is, as Playwright
// does, and on its normal form, which is all that a snapshot shows of it.
func (p *pattern) matches(text string) bool {
	switch {
	case p.regex != nil:
		return p.regex.MatchString(text) || p.regex.MatchString(normalize(text))
	case p.exact:
		return normalize(text) == p.text
	}
	return strings.Contains(strings.ToLower(normalize(text)), strings.ToLower(p.text))
}

// normalize trims text, makes each run of white space one space, and drops what has no width.
func normalize(text string) string {
	return strings.TrimSuffix(string(appendNormalized(nil, text)), " ")
}

// appendNormalized may leave a space at the end, since more text can follow.
func appendNormalized(normal []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '\u200b' || r == '\u00ad' || mask.IsMark(r):
		case !isSpace(r):
			normal = utf8.AppendRune(normal, r)
		case len(normal) > 0 && normal[len(normal)-1] != ' ':
			normal = append(normal, ' ')
		}
	}
	return normal
}

// letters returns the ASCII letters and digits that any matching text has in a row, once all else is dropped. It may be empty.
func (p *pattern) letters() string {
	if p == nil || p.regex != nil {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(p.text))
}

// textForm is a way of writing a page's text down.
type textForm int

const (
	asIs textForm = iota
	normalized
	lowered // normalized and in lower case
	textForms
)

type span struct{ start, end int }

// pageText is all the text of a document as one string, in which every node is a span.
// Searching that once keeps text matching linear however deeply elements nest.
type pageText struct {
	text  string
	spans []span // by dom.Node.Order
}

func newPageText(doc *dom.Document, form textForm) *pageText {
	spans := make([]span, len(doc.Nodes))
	var text []byte
	var write func(n *dom.Node)
	write = func(n *dom.Node) {
		if n.Tag == "head" {
			return
		}
		start, own := len(text), writtenText(n)
		switch form {
		case asIs:
			text = append(text, own...)
		case normalized:
			text = appendNormalized(text, own)
		default:
			text = appendNormalized(text, strings.ToLower(own))
		}
		for _, child := range n.Children {
			write(child)
		}
		end := len(text)
		if form != asIs && start < end && text[start] == ' ' {
			start++
		}
		if form != asIs && start < end && text[end-1] == ' ' {
			end--
		}
		spans[n.Order] = span{start, end}
	}
	write(doc.Root)
	return &pageText{string(text), spans}
}

// writtenText returns the text that a node itself adds. A read has none within scripts and styles.
func writtenText(n *dom.Node) string {
	switch n.InputType() {
	case "button", "submit", "reset":
		return n.Attr(dom.Value)
	}
	return n.SourceText()
}

func (t *pageText) of(n *dom.Node) string {
	s := t.spans[n.Order]
	return t.text[s.start:s.end]
}

// containing returns a test for nodes whose text has a part.
func (t *pageText) containing(part string) func(*dom.Node) bool {
	if part == "" {
		return func(*dom.Node) bool { return true }
	}
	var starts []int
	for at := 0; ; at++ {
		skipped := strings.Index(t.text[at:], part)
		if skipped < 0 {
			break
		}
		at += skipped
		starts = append(starts, at)
	}
	return func(n *dom.Node) bool {
		s := t.spans[n.Order]
		first, _ := slices.BinarySearch(starts, s.start)
		return first < len(starts) && starts[first]+len(part) <= s.end
	}
}

// matching returns a test for nodes whose text an expression matches. Each match
// within a node overlaps a match of loose in the whole text, so most nodes need no run of their own.
func (t *pageText) matching(exact, loose *regexp.Regexp) func(*dom.Node) bool {
	anchored, everywhere := exact.String() != loose.String(), loose.MatchString("")
	var hits [][]int
	if !everywhere {
		hits = loose.FindAllStringIndex(t.text, -1)
	}
	verdicts := map[span]bool{} // wrappers share one span
	return func(n *dom.Node) bool {
		s := t.spans[n.Order]
		if !everywhere {
			overlapping := hits[sort.Search(len(hits), func(i int) bool { return hits[i][1] > s.start }):]
			if len(overlapping) == 0 || overlapping[0][0] >= s.end {
				return false
			}
			if !anchored && overlapping[0][0] >= s.start && overlapping[0][1] <= s.end {
				return true
			}
		}
		verdict, known := verdicts[s]
		if !known {
			verdict = exact.MatchString(t.of(n))
			verdicts[s] = verdict
		}
		return verdict
	}
}

// texts holds the forms of a document's text that have been needed, and its roles.
type texts struct {
	doc   *dom.Document
	forms [textForms]*pageText
	roles []string // by Order
}

func (t *texts) roleOf(n *dom.Node) string {
	if t.roles == nil {
		t.roles = make([]string, len(t.doc.Nodes))
	}
	if t.roles[n.Order] == "" {
		t.roles[n.Order] = aria.Role(n)
	}
	return t.roles[n.Order]
}

func (t *texts) in(form textForm) *pageText {
	if t.forms[form] == nil {
		t.forms[form] = newPageText(t.doc, form)
	}
	return t.forms[form]
}

// matcher returns a test that is p.matches on all the text within a node.
func (t *texts) matcher(p *pattern) func(*dom.Node) bool {
	switch {
	case p.regex != nil:
		normal, raw := t.in(normalized).matching(p.regex, p.loose), t.in(asIs).matching(p.regex, p.loose)
		return func(n *dom.Node) bool { return normal(n) || raw(n) }
	case p.exact:
		text := t.in(normalized)
		return func(n *dom.Node) bool { return text.of(n) == p.text }
	}
	return t.in(lowered).containing(strings.ToLower(p.text))
}
