package vault

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf16"

	"pi-browser/core/text/mask"
)

// Lengths in characters.
const (
	// A start of a secret that is this long is masked too, since fields and replies cut text short.
	shortestPrefix = 8
	// A shorter secret, such as a PIN, is masked only where it is a word or a number of its own.
	shortestAnywhere = 6
	// A shorter one is masked only where it is a whole value: between quotes, or after an equals sign.
	shortestWord = 3
)

// Only this many of the short inputs of routines are kept, or a job with a PIN in each row would come to mask every number.
const maxShortInputs = 32

// Known holds the values that no reply may show. It is safe for concurrent use.
type Known struct{ values atomic.Pointer[[]pattern] }

// pattern has, for each character of a value, the ways in which it may be written.
type pattern struct {
	value     string
	isInput   bool // of a routine, so it has no name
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
			all = with(all, s)
		}
		if k.values.CompareAndSwap(before, &all) {
			return
		}
	}
}

// with returns the patterns with that of a secret as the latest.
func with(all []pattern, s Secret) []pattern {
	at := slices.IndexFunc(all, func(p pattern) bool { return p.value == s.Value })
	if s.Value == "" || at >= 0 && !all[at].isShortInput() {
		return all
	}
	if at >= 0 {
		all = slices.Delete(all, at, at+1)
	}
	all = append(all, patternOf(s))
	inputs := 0
	for i, p := range slices.Backward(all) {
		if !p.isShortInput() {
			continue
		}
		inputs++
		if inputs > maxShortInputs {
			return slices.Delete(all, i, i+1)
		}
	}
	return all
}

func (p *pattern) isShort() bool { return len(p.spellings) < shortestAnywhere }

func (p *pattern) isShortInput() bool { return p.isInput && p.isShort() }

func patternOf(s Secret) pattern {
	p := pattern{value: s.Value, isInput: s.Name == ""}
	for _, r := range s.Value {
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
	if r == ' ' {
		all = append(all, "\u00a0", "&nbsp;") // as editors draw it
	}
	if r == '"' {
		all = append(all, "&quot;")
	}
	if i := strings.IndexRune("\n\r\t", r); i >= 0 {
		all = append(all, `\`+"nrt"[i:i+1], `\\`+"nrt"[i:i+1])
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
func (k *Known) Hide(text string) string { return k.hide(text, true) }

var jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?|-?\d[\d.eE+-]*`)

// HideInJSON is Hide that leaves JSON valid. A number becomes a string, and the names of members are not taken for short secrets.
func (k *Known) HideInJSON(data string) string {
	if k.Hide(data) == data {
		return data
	}
	return jsonToken.ReplaceAllStringFunc(data, func(token string) string {
		hidden := k.hide(token, !strings.HasSuffix(token, ":"))
		if token[0] != '"' && hidden != token {
			return `"` + hidden + `"`
		}
		return hidden
	})
}

// Finder returns what finds the known values in a text, or nil while there are none.
func (k *Known) Finder() mask.Finder {
	if k.isEmpty() {
		return nil
	}
	return func(text string) [][2]int { return k.find(text, true) }
}

func (k *Known) isEmpty() bool { return k == nil || !k.Loaded() || len(*k.values.Load()) == 0 }

func (k *Known) hide(text string, shortToo bool) string {
	var out strings.Builder
	done := 0
	for _, place := range k.find(text, shortToo) {
		out.WriteString(text[done:place[0]] + mask.Masked)
		done = place[1]
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func (k *Known) find(text string, shortToo bool) (places [][2]int) {
	if k.isEmpty() {
		return nil
	}
	patterns := *k.values.Load()
	for at := 0; at < len(text); at++ {
		length := 0
		for i := range patterns {
			p := &patterns[i]
			if !p.starts[text[at]] {
				continue
			}
			if found := p.lengthAt(text[at:]); found > length && (!p.isShort() || shortToo && p.standsAlone(text[:at], text[at+found:])) {
				length = found
			}
		}
		if length > 0 {
			places = append(places, [2]int{at, at + length})
			at += length - 1
		}
	}
	return places
}
