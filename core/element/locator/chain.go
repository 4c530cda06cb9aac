package locator

import (
	"reflect"
	"slices"
	"strings"
)

var (
	startingMethods = []string{
		"getByRole", "getByText", "getByLabel", "getByPlaceholder", "getByTestId", "getByAltText", "getByTitle",
		"locator", "frameLocator",
	}
	refiningMethods = []string{"filter", "and", "or", "first", "last", "nth", "contentFrame", "owner"}
	// Playwright's methods that do something with a locator, where ours only name elements.
	actionMethods = strings.Fields(`all allInnerTexts allTextContents blur boundingBox check clear click count dblclick
		dispatchEvent dragTo evaluate evaluateAll fill focus getAttribute hover innerHTML innerText inputValue isChecked
		isDisabled isEditable isEnabled isHidden isVisible press pressSequentially screenshot scrollIntoViewIfNeeded
		selectOption selectText setChecked setInputFiles tap textContent type uncheck waitFor`)
	// Names from Testing Library and the DOM, which are too far from ours to pass for typos.
	foreignMethods = map[string]string{
		"getByLabelText": "getByLabel", "getByPlaceholderText": "getByPlaceholder", "getByAlt": "getByAltText",
		"$": "locator", "$$": "locator", "querySelector": "locator", "querySelectorAll": "locator",
	}

	locatorOptions = []string{"hasText", "hasNotText", "has", "hasNot"}
	filterOptions  = []string{"hasText", "hasNotText", "has", "hasNot", "visible"}
)

// atChain reports whether a call comes next. No selector starts with a name and a parenthesis.
func (p *parser) atChain() bool {
	ahead := *p
	ahead.accept("await ")
	for {
		name, _ := ahead.identifier()
		if name == "" {
			return false
		}
		if ahead.accept("(") || strings.HasPrefix(name, "getBy") {
			return true
		}
		if !ahead.accept(".") {
			return false
		}
	}
}

func (p *parser) skipReceiver() {
	p.accept("await ")
	for _, receiver := range []string{"this", "page"} {
		ahead := *p
		if name, _ := ahead.identifier(); name == receiver && ahead.accept(".") {
			p.at = ahead.at
		}
	}
}

func (p *parser) chain() []step {
	p.skipReceiver()
	steps := p.call(nil)
	for p.accept(".") {
		steps = p.call(steps)
	}
	if endsInFrame(steps) {
		p.expected("an element within the frame, such as .getByRole(…) or .locator('body')")
	}
	return steps
}

// call reads one method with its arguments, and adds it to steps.
func (p *parser) call(steps []step) []step {
	method, at := p.identifier()
	p.countPart()
	p.checkMethod(method, at, steps)
	p.require("(")
	addFilter := func(key string) { steps = append(steps, p.filterOption(key, steps)) }
	switch method {
	case "locator":
		if p.atChain() {
			steps = appendFromEach(steps, p.nested(steps))
		} else {
			steps = p.inside(p.quoted()).selector(steps)
		}
		p.options(locatorOptions, addFilter)
	case "frameLocator":
		steps = append(p.inside(p.quoted()).selector(steps), enterFrame{})
	case "contentFrame":
		steps = append(steps, enterFrame{})
	case "owner":
		steps = steps[:len(steps)-1]
	case "filter":
		if !p.peek(")") {
			p.object(filterOptions, addFilter)
		}
	case "and":
		steps = append(steps, and{p.nested(steps)})
	case "or":
		steps = append(steps, or{p.nested(steps)})
	case "first":
		steps = appendNth(steps, 0)
	case "last":
		steps = appendNth(steps, -1)
	case "nth":
		steps = appendNth(steps, p.integer())
	default:
		steps = append(steps, p.getBy(method))
	}
	p.accept(",")
	p.require(")")
	return steps
}

func (p *parser) checkMethod(method string, at int, steps []step) {
	switch {
	case slices.Contains(startingMethods, method):
	case method == "":
		p.expected("a method such as getByRole(…)")
	case slices.Contains(actionMethods, method):
		p.fail(at, "a target only names elements. Leave out .%s(…), and let the tool do the action.", method)
	case foreignMethods[method] != "":
		p.fail(at, "unknown method %q. Did you mean %s?", method, foreignMethods[method])
	case !slices.Contains(refiningMethods, method):
		p.unknown(at, "method", method, slices.Concat(startingMethods, refiningMethods))
	case len(steps) == 0:
		p.fail(at, "%s() needs a locator before it, such as getByRole(…).", method)
	case method == "owner":
		if !endsInFrame(steps) {
			p.fail(at, "owner() needs a frame before it.")
		}
	case endsInFrame(steps) && method != "first" && method != "last" && method != "nth":
		p.fail(at, "%s() needs an element within the frame before it, such as getByRole(…).", method)
	}
}

// appendNth picks an element, or, after a frameLocator, one of the frames.
func appendNth(steps []step, index int) []step {
	if endsInFrame(steps) {
		return slices.Insert(steps, len(steps)-1, step(nth(index)))
	}
	return append(steps, nth(index))
}

// nested reads a locator that is an argument. It may repeat the way into the outer one's frame.
func (p *parser) nested(outer []step) []step {
	defer p.nest()()
	if p.peek(quotes + "/{") {
		p.expected("a locator, such as page.getByText(…) or page.locator(…)")
	}
	at := p.at
	steps := p.chain()
	way := wayIntoFrame(steps)
	if len(way) > 0 && !reflect.DeepEqual(way, wayIntoFrame(outer)) {
		p.fail(at, "an inner locator must be in the same frame as the outer one.")
	}
	return steps[len(way):]
}

func wayIntoFrame(steps []step) []step {
	for len(steps) > 0 && !endsInFrame(steps) {
		steps = steps[:len(steps)-1]
	}
	return steps
}

func (p *parser) filterOption(key string, outer []step) step {
	switch key {
	case "has", "hasNot":
		return has{p.nested(outer), key == "hasNot"}
	case "visible":
		return filter{visible{}, !p.boolean()}
	}
	// Playwright takes an empty string for no condition.
	text := p.pattern()
	return filter{containsText{text}, key == "hasNotText" && text.text != ""}
}

func (p *parser) getBy(method string) find {
	switch method {
	case "getByRole":
		return p.roleArguments()
	case "getByTestId":
		if p.peek(quotes) {
			return findTestID(p.quoted().text)
		}
		return findAttribute(testIDAttribute, p.pattern())
	}
	text := p.pattern()
	p.options([]string{"exact"}, func(string) { text.exact = p.boolean() })
	switch method {
	case "getByText":
		return findText(text)
	case "getByLabel":
		// A narrowed read brings each label's control with it.
		return find{test: labelled{text}, candidates: "label,[aria-label],[aria-labelledby]"}
	case "getByPlaceholder":
		return findAttribute("placeholder", text)
	case "getByAltText":
		return findAttribute("alt", text)
	}
	return findAttribute("title", text)
}

func findAttribute(name string, value *pattern) find {
	return find{test: attribute{name, value}, candidates: "[" + name + "]"}
}

func findTestID(id string) find {
	return find{test: testID(id), candidates: attributeCSS(testIDAttribute, id)}
}

func findText(text *pattern) find { return find{test: smallestWithText{text}, orSelf: true} }
