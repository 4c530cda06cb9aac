package mask

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

const (
	shortestToken   = 20
	longerThanWords = 24
)

// tokenShapes are the prefixes that issuers give their tokens so that they can be found.
var tokenShapes = []struct {
	prefixes []string
	least    int  // characters after the prefix
	unbroken bool // ordinary names can start so too, and have no long run of letters and digits
	dotted   bool
}{
	{prefixes: strings.Fields(`ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xapp- GOCSPX-
		sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sk-ant- sk-proj- shpat_ shpss_ dop_v1_ dckr_pat_ lin_api_ pypi-AgE AGE-SECRET-KEY-`), least: 16},
	{prefixes: []string{"AKIA", "ASIA"}, least: 16, unbroken: true},
	{prefixes: []string{"AIza"}, least: 35},
	{prefixes: []string{"sk-", "hf_", "npm_"}, least: 30, unbroken: true},
	{prefixes: []string{"ya29.", "SG."}, least: 40, dotted: true},
}

// token masks a well-known token or a JSON Web Token that starts with the word from i to end.
func (s *scanner) token(i, end int) (next int) {
	if s.has(i, "eyJ") {
		return s.webToken(i, end)
	}
	for _, shape := range tokenShapes {
		if end-i < shortestToken && !shape.dotted {
			continue
		}
		for _, prefix := range shape.prefixes {
			if prefix[0] != s.text[i] || !s.has(i, prefix) {
				continue
			}
			from := i + len(prefix)
			if shape.dotted {
				end = s.endOfDotted(from)
			}
			body := s.text[from:end]
			if len(body) < shape.least || isPlaceholder(body) || shape.unbroken && !looksRandom(body) {
				return end
			}
			return s.add(span{from: from, to: end})
		}
	}
	return 0
}

func (s *scanner) endOfDotted(from int) int {
	return from + len(strings.TrimRight(s.text[from:s.skip(from, isHostPart)], "."))
}

// looksRandom reports whether text has a long run of letters and digits that is no word.
func looksRandom(text string) bool {
	const longRun = 16
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(run) >= longRun && (some(run, isDigit) || some(run, isUpper) && some(run, isLower)) {
			return true
		}
	}
	return false
}

// webToken takes a header and at least the start of what follows it, since the rest may have been cut off.
func (s *scanner) webToken(i, headerEnd int) (next int) {
	const shortestPart = 8
	if headerEnd-i < shortestPart || !s.has(headerEnd, ".") {
		return 0
	}
	end := s.endOfDotted(i)
	if end-headerEnd <= shortestPart {
		return 0
	}
	return s.add(span{from: i, to: end})
}

// credentials masks what follows the name of an HTTP authentication scheme, which ends at i, unless that is a word of a sentence.
func (s *scanner) credentials(scheme string, i int) (next int) {
	if !oneOf(s.at(i), " \t+") {
		return 0
	}
	from := i + 1
	if s.at(i) != '+' { // preformatted text keeps a run of spaces
		from = s.skip(i, func(c byte) bool { return oneOf(c, " \t") })
	}
	end := s.skip(s.skip(from, func(c byte) bool { return isWord(c) || oneOf(c, ".~+/") }), func(c byte) bool { return c == '=' })
	value := strings.TrimRight(s.text[from:end], ".")
	secret := isBearerToken(value)
	if strings.EqualFold(scheme, "basic") {
		secret = isUserAndPassword(value)
	}
	switch {
	case secret:
		return s.add(span{from: from, to: from + len(value)})
	case s.at(i) == '+': // or a long run of such words would be read again for each
		return end
	}
	return 0
}

func isBearerToken(value string) bool {
	const shortest = 8
	return len(value) >= shortest && !isPlaceholder(value) && (some(value, isDigit) || len(value) >= longerThanWords && looksRandom(value))
}

func isUserAndPassword(value string) bool {
	const shortest = 6
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	pair := string(decoded)
	return err == nil && len(value) >= shortest && utf8.ValidString(pair) && strings.Contains(pair, ":") && !some(pair, func(c byte) bool { return c < ' ' })
}

// privateKey masks the lines of the key whose first line has KeyLabel at i. What stands between them stays: indentation, line numbers, escapes.
func (s *scanner) privateKey(i int) (next int) {
	const (
		longestTitle = 30  // -----BEGIN ENCRYPTED
		longestGap   = 200 // the headers of an encrypted key, or a line's markup
		shortestLine = 24
	)
	if !s.has(i, KeyLabel) || !strings.Contains(s.text[max(i-longestTitle, 0):i], "-BEGIN ") {
		return 0
	}
	var short span // the run after the latest full line, which is the key's last if the end follows
	last := i + len(KeyLabel)
	for at := last; at < len(s.text) && at-last < longestGap; {
		switch {
		case s.has(at, "-END "):
			if next > 0 {
				s.add(short)
			}
			return at
		case s.has(at, "-BEGIN "):
			return at
		case s.text[at] == '\\':
			at += 2
		case s.text[at] == '<' && isLetter(s.at(at+1)), s.has(at, "</"):
			at = s.skip(at+1, func(c byte) bool { return c != '>' && c != '\n' && c != '<' })
		case !isBase64(s.text[at]):
			at++
		default:
			run := span{from: at, to: s.skip(at, isBase64)}
			if line := s.text[run.from:run.to]; len(line) >= shortestLine && some(line, isUpper) {
				last, next, short = run.to, s.add(run), span{}
			} else if len(line) >= 4 && len(line)%4 == 0 && !all(line, isDigit) && short.to == 0 {
				short = run
			}
			at = run.to
		}
	}
	return next
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
