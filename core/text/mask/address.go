package mask

import "strings"

// authority masks the password before an address's host. The host is passed over, since rules and claims go by it.
func (s *scanner) authority(from int) (next int) {
	end := s.skip(from, func(c byte) bool { return c > ' ' && !oneOf(c, "/?#\\\"`<>") })
	at := strings.LastIndexByte(s.text[from:end], '@')
	if at < 0 {
		return s.skip(from, isHostPart)
	}
	const shortestKey = 20
	switch user, password, both := strings.Cut(s.text[from:from+at], ":"); {
	case len(user) >= shortestKey && some(user, isDigit) && all(user, isWord): // a token given as the user
		s.add(span{from: from, to: from + at})
	case both && !isPlaceholder(password) && (password != "password" || !strings.HasPrefix(user, "user")):
		s.add(span{from: from + len(user) + 1, to: from + at})
	}
	return s.skip(from+at+1, isHostPart)
}

func isHostPart(c byte) bool { return isWord(c) || c == '.' }

// parameter masks the value after the equals sign at i, in an address or a form.
func (s *scanner) parameter(i int) (next int) {
	name := s.text[s.skipBack(i, longestName, isNamePart):i]
	k := kindOf(name)
	if k == plainName {
		return 0
	}
	from := i + 1
	if k == ambiguousName {
		// Another address may follow, with secrets of its own.
		end := s.skip(from, func(c byte) bool { return isWord(c) || oneOf(c, "./%+~") })
		if !mayBeRandom(s.text[from:end]) {
			return 0
		}
	}
	end := s.endOfBare(from, "&#")
	if value := s.text[from:end]; isPlaceholder(value) || isKeyword(value) {
		return end
	}
	return s.add(s.valueOf(k, from, end))
}

// mayBeRandom is false for what is short, or is words joined by hyphens or underscores.
func mayBeRandom(value string) bool {
	if len(value) < shortestAmbiguous {
		return false
	}
	return some(value, isDigit) || some(value, isLower) && (some(value, isUpper) || !strings.ContainsAny(value, "-_"))
}

// endOfBare returns the end of a value that has no quotes, without the punctuation of the sentence or the link that it is in.
func (s *scanner) endOfBare(from int, separators string) int {
	end, open := from, 0
	for ; end < len(s.text); end++ {
		c := s.text[end]
		switch {
		case oneOf(c, "([{"):
			open++
		case oneOf(c, ")]}"):
			open--
		}
		markdownEscape := c == '\\' && oneOf(s.at(end+1), "_*~-.+!")
		if open < 0 || c <= ' ' || isQuote(c) || oneOf(c, separators) || oneOf(c, `<>\`) && !markdownEscape {
			break
		}
	}
	return from + len(strings.TrimSuffix(strings.TrimRight(s.text[from:end], ".,;:"), "…"))
}

// valueOf returns the span for the value of a name of that kind.
func (s *scanner) valueOf(k kind, from, to int) span {
	if k == cardName {
		return span{from: from, to: to, tail: cardTail(s.text[from:to])}
	}
	return span{from: from, to: to}
}
