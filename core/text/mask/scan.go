package mask

import "strings"

// scanner reads a text once, from left to right. Each of its rules looks at a bounded stretch, or returns the offset after what it has read.
type scanner struct {
	text   string
	byName bool
	found  []span

	inQuery bool // past the ? or # of what may be an address
	nesting
}

func scan(text string, byName bool) []span {
	s := scanner{text: text, byName: byName}
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case wordCharacters[c]:
			i = s.word(i)
		case c == ' ', c == '\n', c == '\t', c == '"':
			s.inQuery = false
			i++
		default:
			i = max(s.punctuation(i), i+1)
		}
	}
	s.endRecord()
	return ordered(s.found)
}

// punctuation applies the rule for the character at i, and returns where to go on if that is not the next one.
func (s *scanner) punctuation(i int) (next int) {
	switch c := s.text[i]; c {
	case '?', '#':
		s.inQuery = true
	case ':', '=':
		if s.has(i, "://") {
			return s.authority(i + len("://"))
		}
		if s.inQuery && c == '=' {
			return s.parameter(i)
		}
		if c == '=' {
			if next := s.variable(i); next > 0 {
				return next
			}
		}
		if s.byName {
			return s.member(i)
		}
		if c == '=' && hasSuffixFold(s.text[:i], ";jsessionid") {
			return s.parameter(i)
		}
	case '{', '}', '<', '>':
		s.inQuery = false
		if s.byName {
			return s.bracket(i)
		}
	case markPrefix[0]:
		if s.has(i, markStart) {
			return s.marked(i)
		}
	}
	return 0
}

// word applies the rules for the shapes that can start where a word does.
func (s *scanner) word(i int) (next int) {
	end := i + 1
	for end < len(s.text) && wordCharacters[s.text[end]] {
		end++
	}
	switch word := s.text[i:end]; {
	case len(word) < 2:
	case isDigit(word[0]):
		next = s.card(i)
	case word == "Bearer", word == "bearer", word == "Basic", word == "basic":
		next = s.credentials(word, end)
	case word == "PRIVATE":
		next = s.privateKey(i)
	case len(word) >= shortestToken, s.has(end, "."):
		next = s.token(i, end)
	}
	return max(next, end)
}

// add notes a secret, unless it is empty or has been masked already, and returns its end.
func (s *scanner) add(secret span) (next int) {
	if value := s.text[secret.from:secret.to]; value != "" && !isMasked(value) {
		s.found = append(s.found, secret)
	}
	return secret.to
}

func isMasked(value string) bool {
	tail, masked := strings.CutPrefix(value, Masked)
	return masked && (tail == "" || len(tail) == 4 && all(tail, isDigit))
}

// at returns 0 outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func (s *scanner) has(i int, prefix string) bool {
	return i >= 0 && i <= len(s.text) && strings.HasPrefix(s.text[i:], prefix)
}

// skip returns the first offset from i on whose character is not of a kind.
func (s *scanner) skip(i int, of func(byte) bool) int {
	for i < len(s.text) && of(s.text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of a kind that ends at i, looking no further back than limit.
func (s *scanner) skipBack(i, limit int, of func(byte) bool) int {
	for stop := max(i-limit, 0); i > stop && of(s.text[i-1]); {
		i--
	}
	return i
}

var wordCharacters = func() (table [256]bool) {
	for c := range table {
		table[c] = isAlphanumeric(byte(c)) || c == '_' || c == '-'
	}
	return table
}()

func isDigit(c byte) bool           { return c >= '0' && c <= '9' }
func isUpper(c byte) bool           { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool           { return c >= 'a' && c <= 'z' }
func isLetter(c byte) bool          { return isUpper(c) || isLower(c) }
func isAlphanumeric(c byte) bool    { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool            { return wordCharacters[c] }
func isBlank(c byte) bool           { return c == ' ' || c == '\t' }
func isSpace(c byte) bool           { return isBlank(c) || c == '\n' || c == '\r' }
func isQuote(c byte) bool           { return c == '"' || c == '\'' || c == '`' }
func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func some(text string, of func(byte) bool) bool {
	for i := range len(text) {
		if of(text[i]) {
			return true
		}
	}
	return false
}

func all(text string, of func(byte) bool) bool {
	return !some(text, func(c byte) bool { return !of(c) })
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}
