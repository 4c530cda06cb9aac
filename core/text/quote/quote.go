// Package quote makes text from a page safe to put in a reply: it stays on one line or within a fence, and cannot pass for a ref.
package quote

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"pi-browser/core/text/mask"
)

// Line returns text with each run of white space as one space, without
// characters that hide or reorder text, and with anything like a ref defused.
func Line(text string) string {
	if IsPlain(text) {
		return Defuse(text)
	}
	var line strings.Builder
	line.Grow(len(text))
	space := false
	for _, r := range text {
		switch {
		case r > ' ' && r < 0x7f:
		case unicode.IsSpace(r):
			space = line.Len() > 0
			continue
		case deceptive(r):
			continue
		}
		if space {
			line.WriteByte(' ')
			space = false
		}
		line.WriteRune(r)
	}
	return Defuse(line.String())
}

// Spaced is Line for text whose indentation and alignment show. It keeps spaces and tabs, but for those at the end.
func Spaced(text string) string {
	return Defuse(strings.TrimRight(strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
		case unicode.IsSpace(r):
			return ' '
		case deceptive(r):
			return -1
		}
		return r
	}, text), " \t"))
}

// IsPlain reports whether text is printable ASCII with single spaces between its words, as most short texts are.
func IsPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}

func deceptive(r rune) bool {
	const zeroWidthSpace, wordJoiner, byteOrderMark = 0x200b, 0x2060, 0xfeff
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) ||
		r == zeroWidthSpace || r == wordJoiner || r == byteOrderMark || isTag(r)
}

// Defuse turns [e12] into [e12\].
func Defuse(text string) string {
	if !strings.Contains(text, "[e") {
		return text
	}
	return refLike.ReplaceAllString(text, `$1\]`)
}

// Cut shortens text to at most limit characters, the last of them an ellipsis.
// It stops before a secret whose first part alone would not be masked.
func Cut(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	if from, _ := mask.Around(text, end); from < end && !mask.EndsMasked(text[:end]) {
		end = from
	}
	return text[:end] + "…"
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r\n", `\n`, "\n", `\n`)

// String returns text in double quotes, cut to limit characters, with its line breaks written \n.
func String(text string, limit int) string {
	text = Cut(text, limit)
	if strings.ContainsAny(text, "\\\"\n") {
		text = escaper.Replace(text)
	}
	return `"` + Line(text) + `"`
}

// Value is String for what a field holds. It keeps its spaces, unless they could hide a secret on one line from the mask.
func Value(text string, limit int) string {
	if !strings.Contains(text, "\n") {
		if line := Line(text); line == text || mask.Prose(line) != line {
			return String(text, limit)
		}
	}
	return `"` + Spaced(escaper.Replace(Cut(text, limit))) + `"`
}

// URL returns an address fit for a reply.
func URL(url string) string { return Line(Cut(url, 300)) }

var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ", "\u2028", `\u2028`, "\u2029", `\u2029`, "\u0085", `\u0085`)

// JSON returns JSON text that means the same, stays on one line and holds nothing like a ref.
func JSON(text []byte) string {
	return refLike.ReplaceAllString(lineBreaks.Replace(string(text)), `$1\u005d`)
}

var refLike = regexp.MustCompile(`(\[e[0-9]+)\]`)

// Printable writes each character that could steer a terminal, break a line, or hide or reorder text as a JSON escape, such as \u001b.
// Line feeds and tabs stay. JSON text means the same afterwards.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unprintable) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if !unprintable(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

func unprintable(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	const lineSeparator, paragraphSeparator = 0x2028, 0x2029
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == lineSeparator || r == paragraphSeparator || isTag(r)
}

// isTag reports whether r is one of the invisible copies of ASCII.
func isTag(r rune) bool { return r >= 0xe0000 && r <= 0xe007f }

const fenceStart = "<page-"

// FenceCost is the number of characters that Fence adds.
const FenceCost = len("<page-1234>\n\n</page-1234>")

// Fence returns text of several lines between two tags, with its refs defused and otherwise as it is, so that it can be copied.
// The tags have a number that the text does not, so the text cannot close them.
func Fence(text string) string {
	text = Defuse(strings.TrimSuffix(text, "\n"))
	number := 1000 + rand.IntN(9000)
	for strings.Contains(text, fmt.Sprintf("page-%d>", number)) {
		number = 10*number + rand.IntN(10)
	}
	return fmt.Sprintf("%s%d>\n%s\n</page-%[2]d>", fenceStart, number, text)
}

// CloseFence ends the fence that a reply's text was cut in, if it was cut in one.
func CloseFence(text string) string {
	closing := ""
	for line := range strings.Lines(text) {
		if closing == "" && strings.HasPrefix(line, fenceStart) && strings.HasSuffix(line, "\n") {
			closing = "</" + strings.TrimSuffix(line[1:], "\n")
		} else if strings.TrimSuffix(line, "\n") == closing {
			closing = ""
		}
	}
	if closing == "" {
		return text
	}
	return text + "\n" + closing
}
