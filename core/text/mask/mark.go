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
	lines := strings.Split(value, "\n")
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

// marked takes the secret whose mark starts at i.
func (s *scanner) marked(i int) (next int) {
	from := i + len(markStart)
	end := from
	for end < len(s.text) && s.text[end] != '\n' && !s.has(end, markPrefix) {
		end++
	}
	if !s.has(end, markEnd) {
		return from
	}
	s.found = append(s.found, span{from: i, to: end + len(markEnd), tail: cardTail(s.text[from:end])})
	return end + len(markEnd)
}
