package mask

import "strings"

// variable masks the value after the equals sign at i if that sets an environment variable for a secret, as in DB_PASSWORD=… of a .env file.
func (s *scanner) variable(i int) (next int) {
	start := s.skipBack(i, longestName, func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' })
	name, from := s.text[start:i], i+1
	if name == "" || isLower(s.at(start-1)) || s.at(from) == '=' || s.startsMarked(from) {
		return 0
	}
	const telling = 64 // of a value's first characters
	switch k := kindOfVariable(name); {
	case k == plainName, k == cardName, k == cookieName, k == authorizationName, s.isCode(name, i):
		return 0
	case k == ambiguousName:
		first := strings.TrimLeft(s.text[from:min(from+telling, len(s.text))], `"'`)
		if end := strings.IndexAny(first+" ", " \t\r\n\\\"'&?<"); !mayBeRandom(first[:end]) {
			return 0
		}
	}
	var value span
	if isQuote(s.at(from)) && !s.closesString(from) {
		value, next = s.stringAt(from)
	} else {
		next = s.endOfVariable(from)
		value = span{from: from, to: next}
	}
	if text := s.text[value.from:value.to]; !isPlaceholder(text) && !isKeyword(text) {
		s.add(value)
	}
	return next
}

func kindOfVariable(name string) kind {
	switch {
	case name == "PWD", name == "OLDPWD", strings.Contains(name, "PUBLIC_KEY"): // the first two are folders
		return plainName
	case kindOf(name) != plainName:
		return kindOf(name)
	case strings.HasSuffix(name, "_PASS"), strings.HasSuffix(name, "_PW"):
		return passwordName
	case strings.HasSuffix(name, "_KEY"), strings.HasSuffix(name, "_SALT"), strings.Contains(name, "SECRET_"):
		return ambiguousName
	}
	return plainName
}

// endOfVariable returns the end of a value without quotes. Unlike a parameter's, it may have any punctuation in it.
func (s *scanner) endOfVariable(from int) int {
	end := from
	for ; end < len(s.text); end++ {
		c := s.text[end]
		isTag := s.has(end, "</") || s.has(end, "<br")
		isNextField := c == '&' && s.at(s.skip(end+1, isNamePart)) == '='
		// A line break or a quote within a string.
		isEscape := c == '\\' && (oneOf(s.at(end+1), "nrt") || isQuote(s.at(end+1)))
		if c <= ' ' || isQuote(c) && (c != '\'' || s.closesString(end)) || isTag || isNextField || isEscape {
			break
		}
	}
	return from + len(strings.TrimSuffix(strings.TrimRight(s.text[from:end], ".,;:)"), "…"))
}
