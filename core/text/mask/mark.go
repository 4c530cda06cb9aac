package mask

import "strings"

// Some secrets are known only by where they stand, such as three digits in a field for a card's code. Whoever renders one
// marks it, and the reply then masks or reveals it. The marks are code points that Unicode keeps for a program's own use.
const (
	markStart  = "\ufdd0"
	markEnd    = "\ufdd1"
	markPrefix = "\xef\xb7" // of both
)

var unmarker = strings.NewReplacer(markStart, "", markEnd, "")

// Mark says that a value is a secret, whatever it looks like.
func Mark(value string) string {
	lines := strings.Split(Unmark(value), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = markStart + line + markEnd
		}
	}
	return strings.Join(lines, "\n")
}

// Unmark returns text as it was before anything in it was marked.
func Unmark(text string) string {
	if !strings.Contains(text, markPrefix) {
		return text
	}
	return unmarker.Replace(text)
}

// IsMark reports whether r starts or ends a marked secret.
func IsMark(r rune) bool { return r == '\ufdd0' || r == '\ufdd1' }

// KeyLabel is in the first line of every private key.
const KeyLabel = "PRIVATE KEY"

// MarkKeys marks the lines of private keys, so that each is still known where it is shown without the first.
func MarkKeys(text string) string {
	if !strings.Contains(text, KeyLabel) {
		return text
	}
	s := scanner{text: text}
	for at := 0; ; {
		next := strings.Index(text[at:], KeyLabel)
		if next < 0 {
			return markAll(text, s.found)
		}
		at = max(s.privateKey(at+next), at+next+1)
	}
}

// MarkAttributes marks the secrets in the tags of serialised HTML, such as a hidden field's token. The text between tags is prose.
func MarkAttributes(html string) string {
	var found []span
	for at := 0; ; {
		start := strings.IndexByte(html[at:], '<')
		length := strings.IndexByte(html[at+max(start, 0):], '>')
		if start < 0 || length < 0 {
			return markAll(html, found)
		}
		start += at
		at = start + length + 1
		for _, s := range find(html[start:at], true) {
			found = append(found, span{from: start + s.from, to: start + s.to})
		}
	}
}

// MarkNamed marks what Data would mask, in a text that is data and yet is shown among prose, such as the settings in a text area.
func MarkNamed(text string) string { return markAll(text, find(text, true)) }

func markAll(text string, spans []span) string {
	return rewrite(text, spans, func(s span) string { return Mark(text[s.from:s.to]) })
}

// marked takes the secret whose mark starts at i. Marked pieces in a row are one secret, as the groups of a card's number are.
func (s *scanner) marked(i int) (next int) {
	end := i
	for at := i; s.has(at, markStart); at = s.skip(end, isBlank) {
		at += len(markStart)
		for at < len(s.text) && s.text[at] != '\n' && !s.has(at, markPrefix) {
			at++
		}
		if !s.has(at, markEnd) {
			break
		}
		end = at + len(markEnd)
	}
	if end == i {
		return i + len(markStart)
	}
	s.found = append(s.found, span{from: i, to: end, tail: cardTail(Unmark(s.text[i:end]))})
	return end
}

// startsMarked reports whether a marked secret starts at i, or after the markup that opens there, such as ** or <font red>.
func (s *scanner) startsMarked(i int) bool {
	if s.has(i, "<mark ") || s.has(i, "<font ") || s.has(i, "<ins>") {
		i = s.skip(i+1, func(c byte) bool { return isLower(c) || c == ' ' }) + 1
	}
	return s.has(s.skip(i, func(c byte) bool { return oneOf(c, "*~[") }), markStart)
}
