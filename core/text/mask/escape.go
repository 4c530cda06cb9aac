package mask

import (
	"slices"
	"sort"
	"strconv"
	"strings"
)

// An address in JSON in a JSON string, printed as JSON, is escaped this often.
const maxEscapeDepth = 4

// findWithin scans the text, and then again with its escapes undone. So no rule needs to know any escaping.
func findWithin(text string, byName bool, depth int) []span {
	plain := scan(text, byName)
	if depth == 0 {
		return plain
	}
	view := unescape(text)
	if view.shifts == nil {
		return plain
	}
	var nested []span
	for _, s := range findWithin(view.text, byName, depth-1) {
		s.from, s.to, s.quoteFrom, s.quoteTo = view.source(s.from), view.source(s.to), view.source(s.quoteFrom), view.source(s.quoteTo)
		// Where a secret was seen with its escapes in place, its end was seen better.
		if !covers(plain, s.from) {
			nested = append(nested, s)
		}
	}
	return ordered(append(plain, nested...))
}

func covers(spans []span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].to > offset })
	return i < len(spans) && spans[i].from <= offset
}

// unescaped is a text with one level of backslash, percent and HTML escapes undone.
type unescaped struct {
	text   string
	shifts []shift // one for each escape
}

// shift pairs the offsets just after an escape.
type shift struct{ text, source int }

func unescape(source string) (view unescaped) {
	var text []byte
	done := 0
	for i := 0; i < len(source); i++ {
		if c := source[i]; c != '\\' && c != '%' && c != '&' {
			continue
		}
		c, length := escapeAt(source[i:])
		if length == 0 {
			continue
		}
		text = append(append(text, source[done:i]...), c)
		done = i + length
		view.shifts, i = append(view.shifts, shift{len(text), done}), done-1
	}
	if view.shifts != nil {
		view.text = string(append(text, source[done:]...))
	}
	return view
}

// source returns where an offset of the text lies in the source.
func (u unescaped) source(offset int) int {
	after, _ := slices.BinarySearchFunc(u.shifts, offset+1, func(s shift, target int) int { return s.text - target })
	if after == 0 {
		return offset
	}
	return u.shifts[after-1].source + offset - u.shifts[after-1].text
}

var entities = [][2]string{{"&amp;", "&"}, {"&quot;", `"`}, {"&#34;", `"`}, {"&#39;", "'"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&nbsp;", " "}}

// escapeAt reads the escape that text starts with. The length is 0 if there is none, or if it is not of an ASCII character.
func escapeAt(text string) (c byte, length int) {
	switch {
	case len(text) < 2:
		return 0, 0
	case text[0] == '%':
		return hexAt(text, 1)
	case text[0] == '&':
		for _, entity := range entities {
			if strings.HasPrefix(text, entity[0]) {
				return entity[1][0], len(entity[0])
			}
		}
		return 0, 0
	case strings.HasPrefix(text, `\u00`):
		return hexAt(text, len(`\u00`))
	}
	if i := strings.IndexByte("nrt", text[1]); i >= 0 {
		return "\n\r\t"[i], 2
	}
	if text[1] > ' ' && text[1] < 0x7f && !isAlphanumeric(text[1]) {
		return text[1], 2
	}
	return 0, 0
}

func hexAt(text string, i int) (c byte, end int) {
	if len(text) < i+2 || !isDigit(text[i]) || !isAlphanumeric(text[i+1]) {
		return 0, 0
	}
	value, err := strconv.ParseUint(text[i:i+2], 16, 7)
	if err != nil {
		return 0, 0
	}
	return byte(value), i + 2
}
