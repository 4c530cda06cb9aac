package locator

import (
	"regexp"
	"strings"
	"unicode/utf8"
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
		case r == '\u200b' || r == '\u00ad':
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
