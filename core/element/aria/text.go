package aria

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/page/dom"
)

// write adds text with its white space squashed, and reports whether there was anything else in it.
func (w *nameWriter) write(text string) bool {
	start := len(w.text)
	for _, r := range text {
		w.budget--
		if w.budget < 0 {
			break
		}
		if unicode.IsSpace(r) && (!w.exact || r < utf8.RuneSelf) {
			w.space()
			continue
		}
		if r >= 0xe000 && !w.exact && unicode.Is(unicode.Co, r) {
			continue // the glyph of an icon font
		}
		if w.apart && len(w.text) > 0 {
			w.text = append(w.text, ' ')
		}
		w.text, w.apart = utf8.AppendRune(w.text, r), false
	}
	return len(w.text) > start
}

func (w *nameWriter) space() { w.apart = true }

func (w *nameWriter) writeApart(text string) bool {
	if blank(text) {
		return false
	}
	w.space()
	defer w.space()
	return w.write(text)
}

func (w *nameWriter) textNode(n *dom.Node) {
	if n.Is(dom.Generated) {
		return
	}
	start, midWord := len(w.text), len(w.text) > 0 && !w.apart
	w.write(n.Text)
	if transform := n.Parent.Attr(dom.TextTransform); transform != "" && !w.asWritten {
		w.text = append(w.text[:start], transformed(string(w.text[start:]), transform, midWord)...)
	}
}

func transformed(text, transform string, midWord bool) string {
	switch transform {
	case "uppercase":
		return strings.ToUpper(text)
	case "lowercase":
		return strings.ToLower(text)
	case "capitalize":
		return strings.Map(func(r rune) rune {
			if !midWord {
				r = unicode.ToTitle(r)
			}
			midWord = unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || midWord && strings.ContainsRune("'’_.", r)
			return r
		}, text)
	}
	return text
}

// generated writes the text of ::before or ::after.
func (w *nameWriter) generated(n *dom.Node, content, apart string) {
	text, alternative := generatedText(n.Attr(content))
	if alternative || n.Has(apart) {
		w.writeApart(text)
	} else {
		w.write(text)
	}
}

// generatedText returns the strings of a computed value of the CSS property
// content: those after the slash, if it has alternative text.
func generatedText(content string) (text string, alternative bool) {
	depth := 0 // strings within url() or counters() are not text
	for content != "" {
		c := content[0]
		content = content[1:]
		switch {
		case c == '"':
			var literal string
			literal, content = cutString(content)
			if depth == 0 {
				text += literal
			}
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '/' && depth == 0:
			text, alternative = "", true
		}
	}
	return text, alternative
}

// cutString reads a serialised CSS string from after its opening quote.
// Only quotes, backslashes and control characters are escaped there, the last as hex digits and a space.
func cutString(css string) (literal, rest string) {
	var text strings.Builder
	for {
		at := strings.IndexAny(css, `"\`)
		if at < 0 || at == len(css)-1 || css[at] == '"' {
			before, after, _ := strings.Cut(css, `"`)
			return text.String() + before, after
		}
		text.WriteString(css[:at])
		digits, after, _ := strings.Cut(css[at+1:], " ")
		if code, err := strconv.ParseUint(digits, 16, 8); err == nil {
			text.WriteRune(rune(code))
			css = after
		} else {
			text.WriteByte(css[at+1])
			css = css[at+2:]
		}
	}
}
