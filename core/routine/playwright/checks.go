package playwright

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/element/locator"
	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

func (w *writer) elements(all []routine.Elements) {
	for _, e := range all {
		target := w.locator(e.Target)
		if e.Looks == "" || e.Count != 1 {
			w.await(fmt.Sprintf("expect(%s).toHaveCount(%d, { timeout: PATIENCE })", target, e.Count))
		}
		if e.Looks != "" && e.Count > 1 {
			target += ".first()"
		}
		if e.Looks != "" && e.Count > 0 {
			w.await(w.call("expectLooks", target, w.looks(e.Looks)))
		}
	}
}

func (w *writer) needs(needs routine.Needs) {
	w.elements(needs.Elements)
	switch needs.Focus {
	case "":
	case "the page":
		w.await(w.call("expectFocus", w.page()))
	default:
		w.await(w.call("expectFocus", w.page(), w.looks(needs.Focus)))
	}
}

// How durable.Looks describes an element: its kind or tag, its name, and words of its markup, as in [icon "trash"].
var (
	description = regexp.MustCompile(`(?s)^(?:(\w+)|<([^<>]+)>)(?: ` + inQuotes + `)?((?: ["\[].*)?)$`)
	markupWord  = regexp.MustCompile(inQuotes + `|=([^\]]*)\]`)
)

const inQuotes = `"((?:[^"\\]|\\.)*)"`

func (w *writer) looks(template string) string {
	found := description.FindStringSubmatch(template)
	if found == nil {
		w.fail(`needs %s, which does not describe an element as button "Save" does`, quote.String(template, 80))
		return ""
	}
	role, tag, name := found[1], found[2], found[3]
	if _, err := locator.Parse("getByRole('" + role + "')"); err != nil { // a snapshot's own word, such as clickable
		role = ""
	}
	if start, isCut := strings.CutSuffix(name, "…"); isCut {
		name = start + "{{" + routine.AnyText + "}}"
	}
	var markup []string
	for _, word := range markupWord.FindAllStringSubmatch(found[4], -1) {
		markup = append(markup, routine.Split(word[1] + word[2])[0].Text) // any start of it is in the markup too
	}
	return cmp.Or(object(member("role", optional(role, quoted)), member("tag", optional(tag, quoted)),
		member("name", optional(name, w.pattern)), member("markup", wording.When(markup != nil, list(markup, quoted)))), "{}")
}

func (w *writer) outcome(expect routine.Expect) {
	page := w.page()
	if expect.Popup != 0 {
		w.do(pageOf(expect.Popup) + " = await " + w.event("popup", "popup"))
		w.tabs[expect.Popup] = true
	}
	if expect.Download && w.now.Name() != "download" {
		w.await(w.call("saveDownload", "await "+w.event("download", "download")))
	}
	switch {
	case expect.Closes:
		w.await(fmt.Sprintf(`expect.poll(() => %s.isClosed(), { message: "the tab should close", timeout: PATIENCE }).toBe(true)`, page))
		return
	case expect.Dialog != "":
		d := w.meetDialog()
		d.says = w.pattern(expect.Dialog)
		w.await(d.variable)
		return
	}
	w.inPage(expect)
}

// inPage writes what is expected of the step's own tab. The last step in a popup may close that instead, as in a run.
func (w *writer) inPage(expect routine.Expect) {
	page, tab := w.page(), w.now.Tab
	mayClose := tab != 0 && !slices.ContainsFunc(w.routine.Steps[w.now.number:], func(s routine.Step) bool { return s.Tab == tab })
	check := func(promise string) {
		if mayClose {
			promise += ".catch(" + w.call("unlessClosed", page) + ")"
		}
		w.await(promise)
	}
	if cause := w.cause(); expect.Loads && mayClose && cause.Tab == tab && !cause.Opens() {
		// The tab can close before the promise is awaited.
		w.await(w.beforeCause("loaded", page+`.waitForEvent("domcontentloaded").catch(`+w.call("unlessClosed", page)+")"))
	} else if expect.Loads {
		check(w.event("loaded", "domcontentloaded"))
	}
	if expect.URL != "" {
		check(w.call("expectAt", page, w.pattern(expect.URL)))
	} else if expect.Loads {
		check(w.call("expectNoErrorPage", page))
	}
	for _, text := range expect.Shows {
		check(w.call("expectShown", page, w.pattern(text)))
	}
	for _, text := range expect.Gone {
		check(w.call("expectGone", page, w.pattern(text)))
	}
	w.elements(expect.Elements)
	before := func() string { return w.beforeCause("texts", "await "+w.call("shownTexts", page)) }
	if expect.Changes {
		check(w.call("expectChanged", page, before()))
	}
	// A step that only follows another, or opens its tab, has no page of its own from before.
	staysInPage := !expect.Loads && expect.URL == "" && w.cause() == w.now && !w.now.Opens()
	if len(expect.Shows) > 0 && staysInPage {
		check(w.call("expectNews", page, before(), list(expect.Shows, w.pattern)+wording.When(expect.Changes, ", { more: true }")))
	}
}
