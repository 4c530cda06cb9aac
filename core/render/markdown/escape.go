package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	punctuation     = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	maxEntityLength = 32
	maxItemDigits   = 9
)

// printable drops the characters that a person does not see but that a model or a terminal would act on.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case unicode.IsSpace(r) && r != '\r' && r != '\u3000':
			return ' '
		case unicode.IsControl(r),
			r == 0x200e, r == 0x200f, r == 0x61c, // bidi marks
			0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069, // bidi overrides and isolates
			0xe0000 <= r && r <= 0xe007f,                                    // tags
			r == 0xad, r == 0x200b, 0x2060 <= r && r <= 0x2064, r == 0xfeff: // no width
			return -1
		}
		return r
	}, text)
}

// escaper finds the page text in a paragraph that Markdown would take for syntax.
type escaper struct {
	text    string
	origins []origin
}

// escape puts a backslash where it is needed, and nowhere else.
func escape(text string, origins []origin, inline bool) string {
	e := escaper{text, origins}
	if !inline {
		e.findBlockStarts()
	}
	e.findInlineSyntax()
	for _, delimiter := range []byte("*_~") {
		e.findEmphasis(delimiter)
	}
	var out strings.Builder
	out.Grow(len(text))
	for i := range len(text) {
		if origins[i] == asEscaped {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func (e escaper) mark(i int) {
	if e.origins[i] == asText {
		e.origins[i] = asEscaped
	}
}

func (e escaper) findBlockStarts() {
	if label, rest, _ := strings.Cut(e.text, "]"); strings.HasPrefix(label, "[") && strings.HasPrefix(rest, ":") {
		e.mark(0) // the definition of a link, which would not show
	}
	offset := 0
	for line := range strings.SplitSeq(e.text, "\n") {
		content := strings.TrimLeft(line, " \t")
		if at := blockSyntaxAt(content); at >= 0 {
			e.mark(offset + len(line) - len(content) + at)
		}
		offset += len(line) + 1
	}
}

// blockSyntaxAt returns the index of the character that makes a line start a block, or -1.
func blockSyntaxAt(line string) int {
	if line == "" {
		return -1
	}
	word, _, _ := strings.Cut(line, " ")
	if number := strings.TrimRight(word, ".)"); len(number) == len(word)-1 && len(number) <= maxItemDigits && isNumber(number) {
		return len(number)
	}
	switch {
	case word == "-", word == "+", word == "*", word == ":", line[0] == '>',
		len(word) <= 6 && consistsOf(word, "#"),
		strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"),
		consistsOf(line, "="), consistsOf(line, "-|: ") && strings.Contains(line, "-"), // underlines of headings and tables
		consistsOf(line, "* ") && len(line) >= 3, consistsOf(line, "_ ") && len(line) >= 3,
		strings.HasPrefix(line, "[ ] "), strings.HasPrefix(line, "[x] "), strings.HasPrefix(line, "[X] "),
		opensTag(line):
		return 0
	}
	return -1
}

func (e escaper) findInlineSyntax() {
	text := e.text
	lastTagEnd := strings.LastIndexByte(text, '>')
	firstBracket := strings.IndexByte(text, '[')
	backticksPair := strings.Contains(strings.TrimLeft(text[max(strings.IndexByte(text, '`'), 0):], "`"), "`")
	for i := range len(text) {
		rest, syntax := text[i+1:], false
		switch text[i] {
		case '\\':
			syntax = rest != "" && (rest[0] == '\n' || strings.IndexByte(punctuation, rest[0]) >= 0)
		case '`':
			syntax = backticksPair
		case '<':
			syntax = i < lastTagEnd && opensTag(text[i:])
		case '&':
			syntax = namesEntity(rest)
		case '(':
			syntax = 0 <= firstBracket && firstBracket < i && text[i-1] == ']'
		case '!':
			syntax = strings.HasPrefix(rest, "[") && e.origins[i+1] == asMarkup
		}
		if syntax {
			e.mark(i)
		}
	}
}

// findEmphasis goes from the end, and marks each run of delimiters that could open what a later one closes.
// Next to marks of our own, any run that touches text could pair up.
func (e escaper) findEmphasis(delimiter byte) {
	ours := false
	for i := range len(e.text) {
		ours = ours || delimiter != '_' && e.text[i] == delimiter && e.origins[i] == asMarkup
	}
	closerFollows := false
	for end := len(e.text); end > 0; {
		start := end
		for start > 0 && e.text[start-1] == delimiter && e.origins[start-1] == asText {
			start--
		}
		if start == end {
			end--
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(e.text[:start])
		after, _ := utf8.DecodeRuneInString(e.text[end:])
		opens, closes := end < len(e.text) && !unicode.IsSpace(after), start > 0 && !unicode.IsSpace(before)
		if delimiter == '_' {
			opens, closes = opens && !isWordRune(before), closes && !isWordRune(after)
		}
		if opens && closerFollows || ours && (opens || closes) {
			for i := start; i < end; i++ {
				e.mark(i)
			}
		}
		closerFollows, end = closerFollows || closes, start
	}
}

// escapeClosingHashes keeps the hashes at the end of a heading, which Markdown would drop.
func escapeClosingHashes(text string) string {
	if before := strings.TrimRight(text, "#"); before != text && (before == "" || strings.HasSuffix(before, " ")) {
		return before + `\` + text[len(before):]
	}
	return text
}

func opensTag(text string) bool {
	return len(text) > 1 && text[0] == '<' && (isASCIILetter(text[1]) || strings.IndexByte("/!?", text[1]) >= 0)
}

// namesEntity reports whether text is what follows the ampersand of a character reference.
func namesEntity(text string) bool {
	name, _, closed := strings.Cut(strings.TrimPrefix(text[:min(len(text), maxEntityLength)], "#"), ";")
	return closed && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) })
}

func consistsOf(text, characters string) bool {
	return text != "" && strings.Trim(text, characters) == ""
}
func isNumber(text string) bool { return consistsOf(text, "0123456789") }
func isASCIILetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isWordRune(r rune) bool    { return unicode.IsLetter(r) || unicode.IsDigit(r) }
