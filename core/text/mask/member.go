package mask

import (
	"slices"
	"strings"
)

// nesting is what a scanner knows of the objects and tags around it.
type nesting struct {
	depth     int
	cardDepth int // that of the members of a card, or 0

	// A record is an object or a tag that gives a name and a value apart, in either order: <input name="token" value="…">.
	recordKind  kind
	recordValue span
}

// member masks the value after the colon or equals sign at i, if the name before it is that of a secret.
func (s *scanner) member(i int) (next int) {
	name, quoted := s.nameBefore(i)
	from := i + 1
	if s.has(i, "=>") {
		from++
	}
	if name == "" || s.at(from) == '=' || s.at(from) == ':' {
		return 0
	}
	asParameter := s.text[i] == '=' && isNamePart(s.at(i-1)) && from == i+1 && !isBlank(s.at(from)) && !isQuote(s.at(from))
	if asParameter {
		return s.assignment(name, i)
	}
	k := s.kindHere(name)
	from = s.skip(from, isBlank)
	if quoted {
		from = s.skip(from, isSpace)
	}
	switch {
	case s.at(from) == '{':
		if hasSuffixFold(name, "card") && s.cardDepth == 0 {
			s.cardDepth = s.depth + 1
		}
		return 0
	case k < secretName:
		return s.noteRecord(name, from)
	case s.at(from) == '[':
		return s.list(k, from+1)
	case !isQuote(s.at(from)):
		return s.bare(k, name, from)
	case !quoted && s.closesString(from):
		return 0 // as in "Password:"
	}
	return s.literal(k, name, from)
}

// nameBefore returns the name before the separator at i, and whether it is in quotes.
func (s *scanner) nameBefore(i int) (name string, quoted bool) {
	end := s.skipBack(i, 8, isBlank)
	if s.at(end-1) == ']' && isQuote(s.at(end-2)) { // headers["token"] = …
		end--
	}
	quoted = isQuote(s.at(end - 1))
	if quoted {
		end--
	}
	start := s.skipBack(end, longestName, isNamePart)
	if quoted && s.text[i] == ':' && s.at(s.skipBack(start-1, 8, isBlank)-1) == '?' { // shown ? "password" : "text"
		return "", false
	}
	return s.text[start:end], quoted
}

func (s *scanner) kindHere(name string) kind {
	switch inCard := s.cardDepth > 0 && s.depth == s.cardDepth; {
	case inCard && (name == "number" || name == "pan"):
		return cardName
	case inCard && name == "code":
		return cardCodeName
	}
	return kindOf(name)
}

// assignment takes name=value, which is a form's field unless it is code: f(token=token), token=get_token().
func (s *scanner) assignment(name string, i int) (next int) {
	if kindOf(name) == plainName || s.isCode(name, i) {
		return 0
	}
	return s.parameter(i)
}

// isCode reports whether a call or a variable follows the equals sign at i.
func (s *scanner) isCode(name string, i int) bool {
	const longestCall = 100
	rest := s.text[i+1 : min(i+1+longestCall, len(s.text))]
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r < 0x80 && (isLetter(byte(r)) || r == '_' || r == '.') }))]
	after := s.at(i + 1 + len(word))
	return word != "" && (after == '(' || oneOf(after, ",);") && hasSuffixFold(word, name))
}

// closesString reports whether the quote at i more likely ends a string than starts one.
func (s *scanner) closesString(i int) bool {
	after := s.at(i + 1)
	return after == 0 || isSpace(after) || oneOf(after, "}])>") || oneOf(after, ",:+;") && (isQuote(s.at(i+2)) || s.at(i+2) <= ' ')
}

// stringAt returns the content of the string whose quote is at i, and the offset after it. One that was cut short ends with its line.
func (s *scanner) stringAt(i int) (content span, next int) {
	quote := s.text[i : i+1]
	if s.has(i, `"""`) && !oneOf(s.at(i+3), ",}]\x00") {
		quote = `"""`
	}
	from := i + len(quote)
	end := from
	for end < len(s.text) && s.text[end] != '\n' && !s.has(end, quote) {
		if s.text[end] == '\\' && end+1 < len(s.text) && s.text[end+1] != '\n' {
			end++
		}
		end++
	}
	if s.has(end, quote) {
		return span{from: from, to: end}, end + len(quote)
	}
	return span{from: from, to: from + len(strings.TrimSuffix(s.text[from:end], "…"))}, end
}

// literal masks the string whose quote is at i.
func (s *scanner) literal(k kind, name string, i int) (next int) {
	content, next := s.stringAt(i)
	switch value := s.text[content.from:content.to]; {
	case k == cookieName:
		s.found = append(s.found, cookieValues(s.text, content.from, content.to, hasSuffixFold(name, "set-cookie"))...)
	case !isPlaceholder(value) && (k == passwordName || !isKeyword(value)):
		s.add(s.valueOf(k, content.from, content.to))
	}
	return next
}

// list masks the strings of an array whose items start at i.
func (s *scanner) list(k kind, i int) (next int) {
	for i = s.skip(i, isSpace); isQuote(s.at(i)); i = s.skip(next, func(c byte) bool { return isSpace(c) || c == ',' }) {
		next = s.literal(k, "", i)
	}
	return next
}

// bare masks a value without quotes, as in a log, a header or YAML, unless it reads as code or as a sentence.
func (s *scanner) bare(k kind, name string, from int) (next int) {
	if k == cookieName || k == authorizationName {
		return s.headerValue(k, name, from)
	}
	if end := s.skip(from, isDigit); end > from && (end == len(s.text) || oneOf(s.text[end], ",}]\r\n")) {
		return s.add(s.asNumber(s.valueOf(k, from, end)))
	}
	end := s.endOfBare(from, ",")
	value := s.text[from:end]
	switch {
	case k == cardName && s.card(from) > 0:
		return s.found[len(s.found)-1].to
	case isPlaceholder(value), isKeyword(strings.TrimRight(value, "!?")), some(value, func(c byte) bool { return oneOf(c, "([{") }):
	case !some(value, isAlphanumeric), value[0] == '$' && !some(value, isDigit):
	case strings.Contains(value, ".") && kindOf(value) != plainName: // this.oauth2.token
	case some(value, isDigit), len(value) >= longerThanWords && !strings.Contains(value, ".") && looksRandom(value):
		s.add(s.valueOf(k, from, end))
	case k == passwordName && !strings.Contains(value, ".") && kindOf(value) == plainName && (end == len(s.text) || oneOf(s.text[end], "\r\n")):
		s.add(span{from: from, to: end})
	}
	return end
}

var schemes = strings.Fields(`basic bearer token digest negotiate ntlm apikey bot`)

// headerValue masks the rest of a line such as "Cookie: a=1; b=2" or "Authorization: Token abc".
func (s *scanner) headerValue(k kind, name string, from int) (next int) {
	inValue := func(c byte) bool { return c >= ' ' && !isQuote(c) && !oneOf(c, `\(){}<>`) }
	endOfWord := func(i int) int { return s.skip(i, func(c byte) bool { return c != ' ' && c != ',' && inValue(c) }) }
	end := endOfWord(from)
	switch word := s.text[from:end]; {
	case s.at(end) == '(':
	case k == cookieName && strings.Contains(word, "="):
		end = from + len(strings.TrimRight(s.text[from:s.skip(from, inValue)], " "))
		s.found = append(s.found, cookieValues(s.text, from, end, hasSuffixFold(name, "set-cookie"))...)
	case s.at(end) == ' ' && slices.Contains(schemes, strings.ToLower(word)):
		from, end = end+1, endOfWord(end+1)
		if credentials := s.text[from:end]; !isPlaceholder(credentials) && credentials != "$" {
			s.add(span{from: from, to: end})
		}
	case some(word, isDigit):
		s.add(span{from: from, to: end})
	}
	return end
}

// cookieValues returns those of the cookies between two offsets. After the first, a Set-Cookie header has attributes.
func cookieValues(text string, from, to int, firstOnly bool) []span {
	s := scanner{text: text}
	for cookie := range strings.SplitSeq(text[from:to], ";") {
		start := from + len(cookie) - len(strings.TrimLeft(cookie, " "))
		name, value, hasEquals := strings.Cut(cookie, "=")
		if firstOnly && hasEquals && value == "" { // the server deletes it
			break
		}
		if strings.Trim(value, "=") != "" { // or it may be a value with no name
			start = from + len(name) + 1
		}
		s.add(span{from: start, to: from + len(cookie)})
		if firstOnly {
			break
		}
		from += len(cookie) + 1
	}
	return s.found
}

// asNumber has the mask of a number in JSON put in the quotes that its name has.
func (s *scanner) asNumber(number span) span {
	if colon := s.skipBack(number.from, 8, isBlank) - 1; s.byName && s.at(colon) == ':' && s.at(colon-1) == '"' {
		number.quoteFrom, number.quoteTo = colon-1, colon
	}
	return number
}

// Values that say whether there is a secret, or of what type.
var keywords = strings.Fields(`true false null nil none undefined string str number boolean bool any unknown object function bytes text
	required optional missing invalid include omit same-origin`)

func isKeyword(value string) bool {
	return slices.ContainsFunc(keywords, func(word string) bool { return len(word) == len(value) && strings.EqualFold(word, value) })
}
