// Package mask puts *** in the place of secrets.
//
// Prose, which may be documentation or source code, loses only what has the shape of a secret. Data also loses values by their names.
// Every reply passes through here, under WebAssembly, so the scanners are written by hand and take linear time.
// A mask never takes a line break or a closing quote with it.
package mask

import (
	"slices"
	"strings"
)

// Masked stands in the place of a secret.
const Masked = "***"

// Prose masks card numbers, well-known tokens, private keys, credentials, the secrets in addresses and environment variables, and what Mark has marked.
func Prose(text string) string { return hide(text, false) }

// Data masks what Prose does, and the values that their names give away: in JSON, forms, XML, GraphQL, headers and logged objects.
func Data(text string) string { return hide(text, true) }

// hide goes on until nothing changes, since a mask, or the loss of a mark, can change how the text beside it reads.
func hide(text string, byName bool) string {
	const maxPasses = 8
	for range maxPasses {
		hidden := Unmark(replace(text, find(text, byName)))
		if hidden == text {
			break
		}
		text = hidden
	}
	return text
}

// Header masks a header's value. Cookies keep their names and attributes.
func Header(name, value string) string {
	name = strings.ToLower(name)
	switch {
	case name == "cookie":
		return replace(value, cookieValues(value, 0, len(value), false))
	case name == "set-cookie":
		lines := strings.Split(value, "\n")
		for i, line := range lines {
			lines[i] = replace(line, cookieValues(line, 0, len(line), true))
		}
		return strings.Join(lines, "\n")
	case kindOf(name) >= secretName && !strings.HasPrefix(name, "access-control-"):
		return Masked
	}
	return Data(value)
}

// span is the place of a secret in a text.
type span struct {
	from, to int
	tail     string // what stays readable: a card's last four digits
	// quoteFrom and quoteTo give the quote to put around the mask of a number, so that JSON stays JSON.
	quoteFrom, quoteTo int
	// isRest and goesOn say that a secret begins before this piece of it, or ends after it.
	isRest, goesOn bool
}

// find returns the secrets of a text in order, without overlaps.
func find(text string, byName bool) []span { return findWithin(text, byName, maxEscapeDepth) }

// ordered sorts spans and joins those that overlap.
func ordered(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return a.from - b.from })
	joined := spans[:0]
	for _, s := range spans {
		if last := len(joined) - 1; last < 0 || s.from >= joined[last].to {
			joined = append(joined, s)
		} else if s.to > joined[last].to {
			joined[last].to, joined[last].tail = s.to, s.tail
		}
	}
	return joined
}

func replace(text string, spans []span) string {
	return rewrite(text, spans, func(s span) string {
		quote := text[s.quoteFrom:s.quoteTo]
		return quote + Masked + s.tail + quote
	})
}

func rewrite(text string, spans []span, with func(span) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range spans {
		out.WriteString(text[done:s.from])
		out.WriteString(with(s))
		done = s.to
	}
	out.WriteString(text[done:])
	return out.String()
}

// How far from a cut a secret is looked for.
const reach = 1024

// Around returns the bounds of the secret that a cut at that offset would split, or the offset twice if there is none.
// The halves of a secret may not look like one, so whoever cuts text before it is masked cuts at either bound.
func Around(text string, offset int) (from, to int) {
	start := max(offset-reach, 0)
	for _, s := range find(text[start:min(offset+reach, len(text))], false) {
		if start+s.from < offset && offset < start+s.to {
			return start + s.from, start + s.to
		}
	}
	return offset, offset
}

// EndsMasked reports whether Prose would mask the end of a text.
func EndsMasked(text string) bool {
	text = text[max(len(text)-reach, 0):]
	found := find(text, false)
	return len(found) > 0 && found[len(found)-1].to == len(text)
}

// In a statement, the strings after one of these words, or after the name of a secret, may be what is entered or signed in with.
var enteringWords = strings.Fields(`value fill type insert exec login signin sign authenticate btoa`)

// The argument of these says where, not what.
var findingWords = strings.Fields(`selector all id name closest event`)

// Script masks what Data does in an agent's JavaScript, and the strings that it enters or signs in with.
// Selectors and addresses stay, since a person judges the script by them.
func Script(source string) string {
	s := scanner{text: source}
	entering, lastWord := false, ""
	for i := 0; i < len(source); {
		switch c := source[i]; {
		case isLetter(c):
			end := s.skip(i, func(c byte) bool { return isAlphanumeric(c) || c == '_' })
			words := wordsOf(source[i:end])
			entering, lastWord, i = entering || suggestsSecret(source[i:end]), words[len(words)-1], end
		case isQuote(c):
			content, next := s.stringAt(i)
			value, before := source[content.from:content.to], s.at(s.skipBack(i, 8, isSpace)-1)
			place := before == '(' && slices.Contains(findingWords, lastWord) || strings.HasPrefix(value, "/") || strings.Contains(value, "://")
			label := s.at(s.skip(next, isBlank)) == ':' || all(value, isLetter) && before == '(' && s.at(next) == ',' && suggestsSecret(value)
			if entering && oneOf(before, "(,=:[+") && !place && !label {
				s.add(content)
			}
			entering, i = entering || suggestsSecret(value), next
		default:
			entering = entering && c != ';'
			i++
		}
	}
	return Data(replace(source, s.found))
}

func suggestsSecret(text string) bool {
	return kindOf(text) >= secretName ||
		slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(enteringWords, word) || kindOf(word) >= secretName })
}
