package playwright

import (
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/element/locator"
	"pi-browser/core/routine"
)

// While a locator is parsed, this noncharacter stands on both sides of the name of each input in it.
const mark = "\ufdd0"

// calls parses the template of a locator.
func (w *writer) calls(template string) []locator.Call {
	var target strings.Builder
	for _, piece := range routine.Pieces(template) {
		for _, part := range routine.Split(piece.Source) {
			target.WriteString(part.Text)
			if part.Name != "" {
				target.WriteString(mark + part.Name + mark)
			}
		}
	}
	calls, err := locator.Calls(target.String())
	if err != nil {
		w.fail("has a bad target: %s", strings.TrimSuffix(err.Error(), "."))
	}
	return calls
}

// locator writes a target anew from its parsed pieces.
func (w *writer) locator(template string) string { return w.chain(w.page(), w.calls(template)) }

// control is locator for what the mouse works on, which may show only on hover.
func (w *writer) control(template string) string {
	calls := w.calls(template)
	last := len(calls) - 1
	if last < 0 || calls[last].Method != "getByRole" {
		return w.chain(w.page(), calls)
	}
	return w.call("byRole", append([]string{w.chain(w.page(), calls[:last])}, w.arguments(calls[last])...)...)
}

// role returns the one that a target's element has, or "" if the target does not tell.
func (w *writer) role(template string) string {
	role := ""
	for _, c := range w.calls(template) {
		if c.Method == "getByRole" {
			role = strings.ToLower(string(c.Arguments[0].(locator.String)))
		} else if !slices.Contains([]string{"filter", "first", "last", "nth"}, c.Method) {
			role = ""
		}
	}
	return role
}

func (w *writer) chain(code string, calls []locator.Call) string {
	for i, c := range calls {
		args := w.arguments(c)
		if i > 0 || c.Method != "locator" || !isNested(c.Arguments[0]) {
			code += "." + invoke(c.Method, args...)
			continue
		}
		// A page's own locator() takes no other locator.
		code = args[0]
		if len(args) > 1 {
			code += "." + invoke("filter", args[1])
		}
	}
	return code
}

func isNested(a locator.Argument) bool {
	_, is := a.([]locator.Call)
	return is
}

func (w *writer) arguments(c locator.Call) (args []string) {
	for i, a := range c.Arguments {
		text, isText := a.(locator.String)
		switch {
		case isText && i == 0 && (c.Method == "locator" || c.Method == "frameLocator"):
			args = append(args, w.selector(string(text)))
		case isText && i == 0 && c.Method == "getByRole":
			args = append(args, quoted(strings.ToLower(string(text))))
		default:
			args = append(args, w.argument(a))
		}
	}
	return args
}

func (w *writer) argument(a locator.Argument) string {
	switch a := a.(type) {
	case locator.String:
		return w.lookedFor(string(a))
	case locator.Regexp:
		return regexpLiteral(w.withoutInput(a.Source), a.Flags)
	case locator.Word:
		return string(a)
	case []locator.Call:
		return w.chain(w.page(), a) // Playwright searches for it from the outer one's element, also in a frame
	}
	var members []string
	for _, option := range a.([]locator.Option) {
		members = append(members, member(option.Name, w.argument(option.Value)))
	}
	return object(members...)
}

// lookedFor writes a text that is compared with the page's.
func (w *writer) lookedFor(text string) string {
	var parts []routine.Part
	for i, piece := range strings.Split(text, mark) {
		if i%2 == 0 {
			parts = append(parts, routine.Part{Text: piece})
		} else {
			parts = append(parts, routine.Part{Name: piece})
		}
	}
	return joined(parts, func(name string) string { return w.input(name, "notBlank") })
}

var (
	ownText = regexp.MustCompile(`^text="([^"\\]*)"$`)
	// Playwright knows an XPath without its prefix only by // and .. at the start.
	bareXPath = regexp.MustCompile(`^\s*\(*(\./|/[^/])`)
)

func (w *writer) selector(text string) string {
	if found := ownText.FindStringSubmatch(text); found != nil && strings.Contains(text, mark) {
		return w.call("ownText", w.lookedFor(found[1]))
	}
	if bareXPath.MatchString(text) {
		text = "xpath=" + strings.TrimSpace(text)
	}
	return quoted(w.withoutInput(text))
}

func (w *writer) withoutInput(syntax string) string {
	if strings.Contains(syntax, mark) {
		w.fail("has an input in a selector or a regular expression")
	}
	return syntax
}
