package locator

import (
	"strings"

	"pi-browser/core/page/probe"
)

var engines = []string{"css", "xpath", "text", "role", "nth", "visible", "id", "data-testid", "data-test-id", "data-test"}

// selector reads all that is left as one of Playwright's selector strings, and adds it to steps.
func (p *parser) selector(steps []step) []step {
	for {
		p.skipSpace()
		p.countPart()
		steps = p.selectorPart(steps)
		p.skipSpace()
		if p.done() {
			return steps
		}
		if !p.take(">>>") && !p.take(">>") {
			p.expected(`">>" or the end of the selector`)
		}
	}
}

func (p *parser) selectorPart(steps []step) []step {
	at := p.at
	engine := p.engine()
	p.skipSpace()
	if p.atPartEnd() {
		p.expected("a selector, or a locator such as getByRole('button', { name: 'Save' })")
	}
	if (engine == "nth" || engine == "visible") && (len(steps) == 0 || endsInFrame(steps)) {
		p.fail(at, "%s= needs a selector before it.", engine)
	}
	switch engine {
	case "css":
		return appendFromEach(steps, anyOf(p.cssList()))
	case "xpath":
		return append(steps, query{probe.Selector{XPath: p.bare(true)}})
	case "text":
		return append(steps, find{test: p.textSelector(p.at > at), orSelf: true})
	case "nth":
		return append(steps, nth(p.integer()))
	case "visible":
		return append(steps, filter{visible{}, !p.boolean()})
	case "id", "data-testid", "data-test-id", "data-test":
		return append(steps, cssQuery(probe.CSSPart{Combinator: " ", Compound: attributeCSS(engine, p.quotedOrBare())}))
	case "role":
		return append(steps, p.roleSelector())
	case "ref", "aria-ref":
		p.fail(at, "a ref is a whole target by itself, such as e12.")
	}
	p.unknown(at, "kind of selector", engine, engines)
	return nil
}

// engine consumes a prefix such as "text=", or tells the kind of selector from how it starts.
func (p *parser) engine() string {
	start := p.at
	if name := p.takeWhile(isCSSName); name != "" && p.accept("=") {
		return name
	}
	p.at = start
	path := strings.TrimLeft(p.rest(), "(")
	switch {
	case strings.HasPrefix(path, "/"), strings.HasPrefix(path, "./"), strings.HasPrefix(path, ".."):
		return "xpath"
	case p.sees(quotes):
		return "text"
	}
	return "css"
}

func (p *parser) atPartEnd() bool { return p.done() || strings.HasPrefix(p.rest(), ">>") }

// bare reads up to the next ">>", which does not count within quotes if the part can have any.
func (p *parser) bare(withQuotes bool) string {
	start := p.at
	for quote := rune(0); !p.done() && (quote != 0 || !p.atPartEnd()); {
		switch r := p.next(); {
		case r == quote:
			quote = 0
		case withQuotes && quote == 0 && (r == '"' || r == '\''):
			quote = r
		}
	}
	return strings.TrimSpace(p.text[start:p.at])
}

func (p *parser) quotedOrBare() string {
	if p.sees(quotes) {
		return p.quoted().text
	}
	return p.bare(false)
}

// skipString consumes a string in quotes, or all that is left if that is not closed.
func (p *parser) skipString() {
	for quote := p.next(); !p.done() && !p.take(string(quote)); p.next() {
		p.take(`\`)
	}
}

// textSelector reads a text. After the prefix text=, it is a string only if it starts and ends with the same quote.
func (p *parser) textSelector(prefixed bool) test {
	ahead := *p
	if p.sees(quotes) {
		ahead.skipString()
	}
	first := p.text[p.at:ahead.at]
	ahead.bare(false)
	text := strings.TrimSpace(p.text[p.at:ahead.at])
	switch enclosed := first != "" && len(text) > 1 && text[0] == text[len(text)-1]; {
	case first != "" && !prefixed, enclosed && text == first:
		return ownTextIs(normalize(p.quoted().text))
	case enclosed: // with more of that quote within
		p.at = ahead.at
		return ownTextIs(normalize(text[1 : len(text)-1]))
	}
	// A path such as /docs/intro is text.
	if end := strings.LastIndexByte(text, '/'); p.sees("/") && end > 0 && strings.Trim(text[end+1:], regexFlags) == "" {
		return smallestWithText{p.regexLiteral()}
	}
	p.at = ahead.at
	return smallestWithText{textPattern(text)}
}
