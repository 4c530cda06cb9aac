package mask

import "strings"

// This file has the rules for secrets whose names are not right before them: in tags, multipart forms and pairs of name and value.

// bracket keeps track of the object or tag that opens or closes at i.
func (s *scanner) bracket(i int) (next int) {
	s.endRecord()
	switch s.text[i] {
	case '{':
		s.depth++
	case '}':
		s.depth--
		if s.depth < s.cardDepth {
			s.cardDepth = 0
		}
	case '<':
		s.element(i + 1)
	}
	return 0
}

// element masks the text of an XML element whose name starts at i.
func (s *scanner) element(i int) {
	const longestTag = 300
	tag, _, closed := strings.Cut(s.text[i:min(i+longestTag, len(s.text))], ">")
	name, _, _ := strings.Cut(tag, " ")
	if !closed || strings.HasSuffix(tag, "/") || strings.Contains(tag, "<") || !isLetter(s.at(i)) {
		return
	}
	k := kindOf(name[strings.IndexByte(name, ':')+1:])
	if k < secretName {
		return
	}
	from := s.skip(i+len(tag)+1, isSpace)
	if s.has(from, "<![CDATA[") {
		from += len("<![CDATA[")
		end := from
		for end < len(s.text) && s.text[end] != '\n' && !s.has(end, "]]>") && !s.has(end, "<![CDATA[") {
			end++
		}
		s.add(s.valueOf(k, from, end))
		return
	}
	end := s.skip(from, func(c byte) bool { return c != '<' && c != '\n' })
	// Without an end tag it is a placeholder, as in "login <password> now", unless the text was cut there.
	value := strings.TrimRight(s.text[from:end], " \t\r")
	if cut, wasCut := strings.CutSuffix(value, "…"); wasCut || s.has(s.skip(end, isSpace), "</"+name) {
		s.add(s.valueOf(k, from, from+len(cut)))
	}
}

// noteRecord takes in a member that is no secret by its own name, and whose value starts at from.
func (s *scanner) noteRecord(name string, from int) (next int) {
	name = strings.ToLower(name)
	if name == "httponly" { // a cookie, as the browser gives it
		s.recordKind = secretName
	}
	if !isQuote(s.at(from)) {
		return 0
	}
	switch name {
	case "value", "content":
		s.recordValue, _ = s.stringAt(from)
	case "name", "key", "id", "autocomplete", "type":
		content, next := s.stringAt(from)
		given := s.text[content.from:content.to]
		if len(given) > longestName || name == "type" && given != "password" || kindOf(given) < secretName {
			return 0
		}
		s.recordKind = kindOf(given)
		if name == "name" && hasSuffixFold(s.text[:from], "; name=") {
			s.part(next)
		}
	}
	return 0
}

func (s *scanner) endRecord() {
	if value := s.recordValue; s.recordKind >= secretName && !isPlaceholder(s.text[value.from:value.to]) {
		s.add(s.valueOf(s.recordKind, value.from, value.to))
	}
	s.recordKind, s.recordValue = plainName, span{}
}

// part masks the value in a multipart form whose headers go on at i.
func (s *scanner) part(i int) {
	const longestHeaders = 300
	k := s.recordKind
	s.recordKind = plainName
	for at := i; at < min(i+longestHeaders, len(s.text)); at++ {
		if s.has(at, "\n\r\n") || s.has(at, "\n\n") {
			from := at + 2 + strings.IndexByte(s.text[at+1:], '\n')
			s.add(s.valueOf(k, from, s.skip(from, func(c byte) bool { return c != '\r' && c != '\n' })))
			return
		}
	}
}
