package locator

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-browser/core/page/probe"
)

const cssSpace = " \t\n\r\f"

// What to write in place of the pseudo-classes of Playwright and jQuery that we do not have.
var foreignPseudoClasses = map[string]string{
	"contains": ":has-text(…)", "nth-match": ".nth(…)", "eq": ".nth(…)", "first": ".first()", "last": ".last()",
	"hidden": ".filter({ visible: false })", "light": "plain CSS",
	"near": byContainer, "above": byContainer, "below": byContainer, "left-of": byContainer, "right-of": byContainer,
}

const byContainer = "a ref, or a container with .filter({ hasText: … })"

func isCSSName(r rune) bool { return isAlphanumeric(r) || r == '-' || r == '_' }

func cssQuery(parts ...probe.CSSPart) query {
	return query{probe.Selector{CSS: [][]probe.CSSPart{parts}}}
}

// attributeCSS returns a selector for an attribute that has exactly this value.
func attributeCSS(name, value string) string {
	var escaped strings.Builder
	for _, r := range value {
		if r < ' ' || r == '"' || r == '\\' {
			fmt.Fprintf(&escaped, `\%x `, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return "[" + name + `="` + escaped.String() + `"]`
}

// cssList reads selectors between commas. The steps of each begin with a query.
func (p *parser) cssList() [][]step {
	list := [][]step{p.complexSelector()}
	for p.take(",") {
		list = append(list, p.complexSelector())
	}
	return list
}

func isPlainCSS(list [][]step) bool {
	return !slices.ContainsFunc(list, func(steps []step) bool { return len(steps) > 1 })
}

// anyOf returns steps that find what any selector of the list does.
func anyOf(list [][]step) []step {
	if isPlainCSS(list) {
		var all query
		for _, steps := range list {
			all.selector.CSS = append(all.selector.CSS, steps[0].(query).selector.CSS...)
		}
		return []step{all}
	}
	steps := list[0]
	for _, other := range list[1:] {
		steps = append(steps, or{other})
	}
	return steps
}

func (p *parser) atSelectorEnd() bool {
	p.skipSpace()
	return p.atPartEnd() || p.sees(",)")
}

func (p *parser) complexSelector() []step {
	var steps []step
	var parts []probe.CSSPart
	for first := true; first || !p.atSelectorEnd(); first = false {
		part := probe.CSSPart{Combinator: " "}
		if !p.atSelectorEnd() && p.sees(">+~") {
			part.Combinator = string(p.next())
		}
		if p.atSelectorEnd() || p.sees(">+~") {
			p.expected("a CSS selector")
		}
		at := p.at
		c := p.compound()
		if c.isScope {
			if !first || part.Combinator != " " {
				p.fail(at, ":scope can only start a selector.")
			}
			part.Combinator = ""
		}
		part.Compound = cmp.Or(c.css, "*")
		parts = append(parts, part)
		if len(c.filters) > 0 {
			steps, parts = append(append(steps, cssQuery(parts...)), c.filters...), nil
		}
	}
	if len(parts) > 0 {
		steps = append(steps, cssQuery(parts...))
	}
	return steps
}

// compound is what a selector asks of one element.
type compound struct {
	css     string
	filters []step // what the browser would not understand
	isScope bool
}

func (p *parser) compound() compound {
	p.countPart()
	var c compound
	for !p.done() && !p.sees(cssSpace+">+~,)") {
		start := p.at
		if !p.take(":") {
			p.skipCSSToken()
		} else if name := strings.ToLower(p.takeWhile(isCSSName)); name == "scope" {
			c.isScope = true
		} else if filter := p.pseudoClass(name, start); filter != nil {
			c.filters = append(c.filters, filter)
			continue
		}
		c.css += p.text[start:p.at]
	}
	return c
}

// skipCSSToken consumes a character, an escape, a string, or brackets with all that they hold.
func (p *parser) skipCSSToken() {
	var open []int
	for {
		inString := len(open) > 0 && p.text[open[len(open)-1]] != '(' && p.text[open[len(open)-1]] != '['
		at := p.at
		switch r := p.next(); {
		case r == '\\':
			p.cssEscaped()
		case len(open) > 0 && r == closers[p.text[open[len(open)-1]]]:
			open = open[:len(open)-1]
		case !inString && strings.ContainsRune(`(["'`, r):
			open = append(open, at)
		}
		if len(open) == 0 {
			return
		}
		if p.done() {
			last := open[len(open)-1]
			p.fail(last, "this %c has no closing %c.", p.text[last], closers[p.text[last]])
		}
	}
}

var closers = map[byte]rune{'(': ')', '[': ']', '"': '"', '\'': '\''}

// cssEscaped reads what follows a backslash: a character, or its code and the space that may end that.
func (p *parser) cssEscaped() rune {
	start := p.at
	for p.at-start < 6 && p.sees("0123456789abcdefABCDEF") {
		p.next()
	}
	code, err := strconv.ParseInt(p.text[start:p.at], 16, 32)
	if err != nil {
		return p.next()
	}
	if !p.take("\r\n") && p.sees(cssSpace) {
		p.next()
	}
	if code == 0 || !utf8.ValidRune(rune(code)) {
		return utf8.RuneError
	}
	return rune(code)
}

func (p *parser) cssString() source { return p.quotedWith(p.cssEscaped) }

// cssPattern is pattern with the strings of CSS.
func (p *parser) cssPattern() *pattern {
	if p.peek(quotes) {
		return textPattern(p.cssString().text)
	}
	return p.pattern()
}

// pseudoClass reads on after the name. It returns nil if the browser can match what it consumed.
func (p *parser) pseudoClass(name string, at int) step {
	if advice, ok := foreignPseudoClasses[name]; ok {
		p.fail(at, ":%s is not supported. Use %s.", name, advice)
	}
	switch name {
	case "visible":
		p.countPart()
		return filter{test: visible{}}
	case "has-text", "text", "text-is", "text-matches":
		p.countPart()
		p.require("(")
		text := p.textPseudoClass(name)
		p.require(")")
		return filter{test: text}
	case "has", "not", "is", "where":
		defer p.nest()()
		p.require("(")
		list := p.cssList()
		p.require(")")
		if isPlainCSS(list) {
			return nil
		}
		if name != "has" {
			p.applyToSelf(list, name, at)
		}
		return has{anyOf(list), name == "not"}
	}
	return nil
}

func (p *parser) textPseudoClass(name string) test {
	switch name {
	case "has-text":
		return containsText{p.cssPattern()}
	case "text":
		return smallestWithText{p.cssPattern()}
	case "text-is":
		return ownTextIs(normalize(p.cssString().text))
	}
	expression, flags := p.cssString(), source{}
	if p.accept(",") {
		flags = p.cssString()
	}
	return smallestWithText{p.regex(expression, flags)}
}

// applyToSelf makes each selector of the list test the scope, instead of searching it.
func (p *parser) applyToSelf(list [][]step, name string, at int) {
	for _, steps := range list {
		parts := steps[0].(query).selector.CSS[0]
		if len(parts) > 1 || slices.ContainsFunc(steps[1:], is[query]) {
			p.fail(at, ":%s(…) cannot hold both a combinator and :visible or a text pseudo-class. Use .filter(…).", name)
		}
		parts[0].Combinator = ""
	}
}
