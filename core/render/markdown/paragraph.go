package markdown

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
)

// span is a pair of inline marks.
type span struct {
	opening, closing string
	link             *dom.Node // keeps two links to one address apart
}

var (
	bold     = span{opening: "**", closing: "**"}
	italic   = span{opening: "*", closing: "*"}
	struck   = span{opening: "~~", closing: "~~"}
	inserted = span{opening: "<ins>", closing: "</ins>"}
)

// isRevision reports whether the text would say something else without the marks.
func (s span) isRevision() bool { return s != bold && s != italic && s.link == nil }

// revisionOf returns the marks of a text node that is struck out, inserted or tinted, or else the zero span.
func revisionOf(n *dom.Node, marks *looks.Marks) span {
	switch {
	case n.Is(dom.Struck):
		return struck
	case n.Is(dom.Inserted):
		return inserted
	}
	opening, closing := marks.Tint(n).Tags()
	return span{opening: opening, closing: closing}
}

// style is how a piece of text is marked. Code is always innermost, since it can hold no marks.
type style struct {
	spans []span // outermost first
	code  bool
}

func (s style) with(inner span) style {
	if inner.link == nil && (s.code && !inner.isRevision() || slices.Contains(s.spans, inner)) || inner.link != nil && s.linked() {
		return s
	}
	s.spans = append(slices.Clip(s.spans), inner)
	return s
}

func (s style) linked() bool {
	return slices.ContainsFunc(s.spans, func(outer span) bool { return outer.link != nil })
}

// origin says of a byte whether it may, must or must not be escaped.
type origin byte

const (
	asText origin = iota
	asMarkup
	asEscaped
)

// paragraph gathers inline content. It is escaped only when complete,
// because what a character means depends on others, in any text node.
type paragraph struct {
	plain  bool // no marks and no escapes
	inline bool // it will stand where no block can start

	content []byte
	origins []origin // one for each byte of content
	open    []span
	linkAt  int // where the text of the open link starts
	inCode  bool
	code    []byte
}

func (p *paragraph) empty() bool { return len(p.content) == 0 && len(p.code) == 0 }

func (p *paragraph) text(text string) {
	if p.inCode {
		p.code = append(p.code, text...)
	} else {
		p.add(text, asText)
	}
}

func (p *paragraph) add(text string, from origin) {
	p.content = append(p.content, text...)
	for range len(text) {
		p.origins = append(p.origins, from)
	}
}

// restyle closes and opens marks. The separator goes between the two, as marks must touch their text.
func (p *paragraph) restyle(s style, separator string) {
	if p.plain {
		s = style{spans: slices.DeleteFunc(slices.Clone(s.spans), func(mark span) bool { return !mark.isRevision() })}
	}
	if !s.code || !slices.Equal(p.open, s.spans) {
		p.endCode()
	}
	kept := 0
	for kept < min(len(p.open), len(s.spans)) && p.open[kept] == s.spans[kept] {
		kept++
	}
	for _, closed := range slices.Backward(p.open[kept:]) {
		if closed.link != nil {
			p.escapeUnpairedBrackets(p.linkAt)
		}
		p.add(closed.closing, asMarkup)
	}
	p.text(separator)
	for _, opened := range s.spans[kept:] {
		p.add(opened.opening, asMarkup)
		if opened.link != nil {
			p.linkAt = len(p.content)
		}
	}
	p.open, p.inCode = s.spans, s.code
}

func (p *paragraph) endCode() {
	if len(p.code) > 0 {
		code := string(p.code)
		ticks := strings.Repeat("`", longestBacktickRun(code)+1)
		if code[0] == '`' || code[len(code)-1] == '`' {
			code = " " + code + " "
		}
		p.add(ticks+code+ticks, asMarkup)
	}
	p.code, p.inCode = p.code[:0], false
}

func (p *paragraph) image(alt, source string) {
	p.add("![", asMarkup)
	p.add(alt, asText)
	p.escapeUnpairedBrackets(len(p.content) - len(alt))
	p.add("]("+source+")", asMarkup)
}

// escapeUnpairedBrackets escapes the brackets that have no partner, and so would end a link early or start another.
func (p *paragraph) escapeUnpairedBrackets(start int) {
	var unclosed []int
	for i := start; i < len(p.content); i++ {
		switch c := p.content[i]; {
		case p.origins[i] != asText:
		case c == '[':
			unclosed = append(unclosed, i)
		case c == ']' && len(unclosed) > 0:
			unclosed = unclosed[:len(unclosed)-1]
		case c == ']':
			p.origins[i] = asEscaped
		}
	}
	for _, i := range unclosed {
		p.origins[i] = asEscaped
	}
}

// take returns the finished paragraph and starts a new one.
func (p *paragraph) take() string {
	p.restyle(style{}, "")
	text := string(p.content)
	if !p.plain {
		text = escape(text, p.origins, p.inline)
	}
	p.content, p.origins = p.content[:0], p.origins[:0]
	return text
}
