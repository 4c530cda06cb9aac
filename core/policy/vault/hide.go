package vault

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf16"

	"pi-browser/core/text/mask"
)

// A start of a secret that is this long is masked too, since fields and replies cut text short.
const shortestPrefix = 8

// Known holds the values that no reply may show. It is safe for concurrent use.
type Known struct{ values atomic.Pointer[[]pattern] }

// pattern has, for each character of a value, the ways in which it may be written.
type pattern struct {
	value     string
	spellings [][]string
	starts    [256]bool // the bytes with which it can begin
}

// Loaded reports whether Add has been called.
func (k *Known) Loaded() bool { return k.values.Load() != nil }

// Add keeps the earlier values too: a page may still show one that the user has since replaced.
func (k *Known) Add(secrets []Secret) {
	for {
		before := k.values.Load()
		var all []pattern
		if before != nil {
			all = slices.Clone(*before)
		}
		for _, s := range secrets {
			if CheckValue(s.Value) == nil && !slices.ContainsFunc(all, func(p pattern) bool { return p.value == s.Value }) {
				all = append(all, patternOf(s.Value))
			}
		}
		if k.values.CompareAndSwap(before, &all) {
			return
		}
	}
}

func patternOf(value string) pattern {
	p := pattern{value: value}
	for _, r := range value {
		p.spellings = append(p.spellings, spellingsOf(r))
	}
	for _, spelling := range p.spellings[0] {
		p.starts[spelling[0]] = true
	}
	return p
}

// spellingsOf returns a character as pages, addresses, JSON and our own replies write it, the longest first.
func spellingsOf(r rune) []string {
	plain, percent, escaped := string(r), "", ""
	for _, b := range []byte(plain) {
		percent += fmt.Sprintf("%%%02X", b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	all := []string{plain, string(unicode.ToUpper(r)), string(unicode.ToLower(r))}
	if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		all = append(all, `\`+plain, `\\`+plain, `\\\`+plain, escaped, `\`+escaped, html.EscapeString(plain),
			percent, strings.ToLower(percent), url.QueryEscape(percent), url.QueryEscape(plain))
	}
	if r == '"' {
		all = append(all, "&quot;")
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(all)
}

// lengthAt returns how many bytes at the start of text spell the value, or a long enough start of it, or 0.
func (p *pattern) lengthAt(text string) int {
	ends, matched := []int{0}, 0 // a backslash can be itself or part of an escape, so there may be several
	for _, spellings := range p.spellings {
		var next []int
		for _, end := range ends {
			for _, spelling := range spellings {
				if strings.HasPrefix(text[end:], spelling) && !slices.Contains(next, end+len(spelling)) && len(next) < mostReadings {
					next = append(next, end+len(spelling))
				}
			}
		}
		if next == nil {
			break
		}
		ends, matched = next, matched+1
	}
	if matched < min(shortestPrefix, len(p.spellings)) {
		return 0
	}
	return slices.Max(ends)
}

const mostReadings = 16

// Hide returns text with *** for each known value. A nil Known has none.
func (k *Known) Hide(text string) string {
	if k == nil || !k.Loaded() || len(*k.values.Load()) == 0 {
		return text
	}
	patterns := *k.values.Load()
	var out strings.Builder
	done := 0
	for at := 0; at < len(text); at++ {
		length := 0
		for i := range patterns {
			if patterns[i].starts[text[at]] {
				length = max(length, patterns[i].lengthAt(text[at:]))
			}
		}
		if length > 0 {
			out.WriteString(text[done:at] + mask.Masked)
			done = at + length
			at = done - 1
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
