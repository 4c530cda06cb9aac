package locator

import (
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
)

var (
	roleOptions    = []string{"name", "exact", "description", "checked", "disabled", "expanded", "includeHidden", "level", "pressed", "selected"}
	roleAttributes = []string{"name", "description", "checked", "disabled", "expanded", "include-hidden", "level", "pressed", "selected"}

	// comparisons holds, for each operator of role=, the expressions that go before and after the value.
	comparisons = map[string][2]string{
		"=": {"^", "$"}, "*=": {"", ""}, "^=": {"^", ""}, "$=": {"", "$"}, "|=": {"^", "(?:-|$)"}, "~=": {"(?:^| )", "(?: |$)"},
	}
)

// roleArguments reads those of getByRole.
func (p *parser) roleArguments() find {
	p.skipSpace()
	at := p.at
	t := withRole{role: p.checkRole(p.quoted().text, at)}
	exact := false
	p.options(roleOptions, func(key string) {
		switch key {
		case "name":
			t.name = p.pattern()
		case "description":
			t.description = p.pattern()
		case "exact":
			exact = p.boolean()
		case "level":
			t.level = new(p.integer())
		default:
			t.setState(key, p.state(key))
		}
	})
	for _, text := range []*pattern{t.name, t.description} {
		if text != nil && text.regex == nil {
			text.exact = exact
		}
	}
	return t.find()
}

// roleSelector reads what follows role=, such as button[name="Save"][pressed].
func (p *parser) roleSelector() find {
	at := p.at
	t := withRole{role: p.checkRole(p.takeWhile(isCSSName), at)}
	for p.accept("[") {
		p.skipSpace()
		at := p.at
		switch key := p.takeWhile(isCSSName); {
		case !slices.Contains(roleAttributes, key):
			p.unknown(at, "attribute", key, roleAttributes)
		case key == "name":
			t.name = p.comparison()
		case key == "description":
			t.description = p.comparison()
		case key == "level":
			p.require("=")
			t.level = new(p.level())
		case p.accept("="):
			t.setState(key, p.state(key))
		default:
			t.setState(key, aria.True)
		}
		p.require("]")
	}
	return t.find()
}

func (p *parser) checkRole(role string, at int) string {
	role = strings.ToLower(role)
	switch {
	case role == "image":
		return "img"
	case role == "clickable" || role == "text":
		p.fail(at, "%q is not an ARIA role. Use the element's ref, or getByText(…).", role)
	case !aria.IsRole(role):
		p.unknown(at, "role", role, aria.Roles())
	}
	return role
}

// comparison reads an operator and its value. A string is compared in the same case, unless an i follows it.
func (p *parser) comparison() *pattern {
	p.skipSpace()
	at := p.at
	operator := p.takeWhile(func(r rune) bool { return strings.ContainsRune("*^$|~=", r) })
	around, known := comparisons[operator]
	isRegex := p.peek("/")
	if !known || operator != "=" && isRegex {
		p.fail(at, `expected = with a value, or one of *= ^= $= |= ~= with a string.`)
	}
	if isRegex {
		return p.regexLiteral()
	}
	text, mode := normalize(p.attributeValue()), ""
	if p.peek("iIsS") && strings.ContainsRune("iI", p.next()) {
		mode = "(?i)"
	}
	if operator == "=" && mode == "" {
		return &pattern{text: text, exact: true}
	}
	return &pattern{text: text, regex: regexp.MustCompile(mode + around[0] + regexp.QuoteMeta(text) + around[1])}
}

// attributeValue reads a string in quotes, or a word without.
func (p *parser) attributeValue() string {
	if p.sees(quotes) {
		return p.quoted().text
	}
	word := p.takeWhile(func(r rune) bool { return isCSSName(r) || r == '+' || r == '.' || r >= 0x80 && !isSpace(r) })
	if word == "" {
		p.expected("a string in quotes or a /regular expression/")
	}
	return word
}

// level reads a number that may be in quotes.
func (p *parser) level() int {
	if !p.peek(quotes) {
		return p.integer()
	}
	inner := p.inside(p.quoted())
	level := inner.integer()
	if !inner.done() {
		inner.expected("a whole number")
	}
	return level
}

// state reads true or false, or mixed for a state that can be that.
func (p *parser) state(key string) aria.Tristate {
	canBeMixed := key == "checked" || key == "pressed"
	switch {
	case canBeMixed && (p.accept("'mixed'") || p.take(`"mixed"`) || p.take("`mixed`") || p.take("mixed")):
		return aria.Mixed
	case p.boolean():
		return aria.True
	}
	return aria.False
}

func (t *withRole) setState(key string, state aria.Tristate) {
	switch key {
	case "includeHidden", "include-hidden":
		t.includeHidden = state == aria.True
	case "disabled":
		t.disabled = new(state == aria.True)
	case "checked":
		t.checked = state
	case "pressed":
		t.pressed = state
	case "expanded":
		t.expanded = state
	case "selected":
		t.selected = state
	}
}

func (t withRole) find() find {
	return find{test: t, candidates: aria.CandidateCSS(t.role), mentions: t.name.letters()}
}
