package playwright

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/action/keyboard"
	"pi-browser/core/routine"
	"pi-browser/core/text/wording"
)

// tools writes the action of each tool that can be exported.
var tools = map[string]func(*writer, arguments){
	"new_tab":      (*writer).newTab,
	"navigate":     (*writer).navigate,
	"back":         func(w *writer, a arguments) { w.load("goBack", a) },
	"forward":      func(w *writer, a arguments) { w.load("goForward", a) },
	"reload":       func(w *writer, a arguments) { w.load("reload", a) },
	"close_tab":    func(w *writer, _ arguments) { w.await(w.page() + ".close()") },
	"click":        func(w *writer, a arguments) { w.click(a, "") },
	"double_click": func(w *writer, a arguments) { w.click(a, "2") },
	"fill":         (*writer).fill,
	"type":         (*writer).typeText,
	"press_key":    (*writer).pressKey,
	"scroll":       (*writer).scroll,
	"locator":      (*writer).locatorAction,
	"wait":         (*writer).wait,
	"dialog":       (*writer).dialog,
	"upload":       (*writer).upload,
	"download":     (*writer).download,
	"extract":      (*writer).extract,
	"evaluate":     (*writer).evaluate,
}

// The actions of locator that only read. Playwright has a method of each name.
var reads = strings.Fields("count allTextContents isVisible innerText textContent inputValue getAttribute isEnabled isChecked")

func (w *writer) newTab(a arguments) {
	if w.now.number > 1 {
		w.do(w.page() + " = await context.newPage()")
	}
	if a.URL != "" {
		w.navigate(a)
	}
}

func (w *writer) navigate(a arguments) { w.load("goto", a, w.destination(a.URL)) }

func (w *writer) load(method string, a arguments, args ...string) {
	options := object(member("waitUntil", quoted(cmp.Or(a.WaitUntil, "domcontentloaded"))))
	loading := invoke(w.page()+"."+method, append(args, options)...)
	if w.now.Expect.Download || w.isDownloadNext() {
		loading += ".catch(" + w.use("unlessDownload") + ")"
	}
	w.await(loading)
}

func (w *writer) isDownloadNext() bool {
	return w.now.number < len(w.routine.Steps) && w.routine.Steps[w.now.number].Name() == "download"
}

func (w *writer) click(a arguments, count string) {
	modifiers := wording.When(len(a.Modifiers) > 0, list(a.Modifiers, quoted))
	options := object(member("button", optional(a.Button, quoted)), member("modifiers", modifiers), member("clickCount", count))
	w.await(w.call("click", w.control(a.Target), options))
}

// The helper for a control whose role is known, which spares the file those for all other kinds.
var fillers = map[string]string{
	"textbox": "fillText", "searchbox": "fillText", "checkbox": "setChecked", "radio": "setChecked", "switch": "setChecked", "slider": "slide",
}

func (w *writer) fill(a arguments) {
	if a.Fields == nil {
		a.Fields = []field{a.field}
	}
	for _, f := range a.Fields {
		switch filler := cmp.Or(fillers[w.role(f.Target)], "fill"); {
		case f.FromSecret != "":
			w.await(w.call("fillText", w.locator(f.Target), w.storedSecret(f.FromSecret)))
		case filler == "setChecked":
			w.await(w.call(filler, w.control(f.Target), w.text(*f.Text)))
		default:
			w.await(w.call(filler, w.locator(f.Target), w.text(*f.Text)))
		}
	}
}

func (w *writer) focus(target string) {
	if target != "" {
		w.await(w.call("focus", w.locator(target)))
	}
}

func (w *writer) typeText(a arguments) {
	w.focus(a.Target)
	w.await(w.call("typeText", w.page(), w.typed(*a.Text)))
}

func (w *writer) pressKey(a arguments) {
	chord, err := keyboard.ParseChord(a.Key, false)
	if err != nil {
		w.fail("has a bad %s", strings.TrimSuffix(err.Error(), "."))
		return
	}
	key, method := chord.Physical(), "press"
	if onMac, _ := keyboard.ParseChord(a.Key, true); onMac.Physical() != key {
		key = strings.Replace(key, "Control", "ControlOrMeta", 1)
	}
	if key[0] >= utf8.RuneSelf { // Playwright presses only the keys of a US keyboard
		method = "type"
	}
	w.focus(a.Target)
	w.await(invoke(w.page()+".keyboard."+method, quoted(key)))
}

func (w *writer) scroll(a arguments) {
	delta := func(pixels float64) string { return wording.When(pixels != 0, fmt.Sprint(pixels)) }
	how := object(member("over", optional(a.Target, w.locator)), member("x", delta(a.DeltaX)), member("y", delta(a.DeltaY)),
		member("until", optional(strings.TrimSpace(a.Until), w.text)))
	w.await(w.call("scroll", w.page(), cmp.Or(how, "{}")))
}

func (w *writer) locatorAction(a arguments) {
	switch a.Action {
	case "click":
		w.click(a, "")
	case "dblclick":
		w.click(a, "2")
	case "fill":
		w.fill(a)
	case "type":
		w.typeText(a)
	case "press":
		w.pressKey(a)
	case "selectOption":
		if a.Values == nil {
			a.Values = []string{*a.Text}
		}
		w.await(w.call("choose", w.locator(a.Target), list(a.Values, w.text)))
	case "check", "uncheck":
		w.await(w.call("setChecked", w.control(a.Target), fmt.Sprint(a.Action == "check")))
	case "hover":
		w.await(w.call("hover", w.control(a.Target)))
	case "focus":
		w.focus(a.Target)
	case "dragTo":
		w.await(w.call("drag", w.control(a.Target), w.locator(a.To), wording.When(a.HoldMs > 0, fmt.Sprint(a.HoldMs))))
	case "waitFor":
		w.waitForElement(a)
	case "elementScreenshot":
		path := cmp.Or(optional(a.Path, w.newFile), fmt.Sprintf(`test.info().outputPath("step-%d.png")`, w.now.number))
		w.await(fmt.Sprintf("%s.screenshot({ path: %s })", w.locator(a.Target), path))
	case "downloadMedia":
		w.await(w.call("fetchMedia", w.locator(a.Target), optional(a.Path, w.newFile)))
	default:
		w.read(a)
	}
}

func (w *writer) read(a arguments) {
	if !slices.Contains(reads, a.Action) {
		w.fail(noCounterpart)
	}
	attribute := wording.When(a.Action == "getAttribute", quoted(routine.Split(a.Name)[0].Text))
	w.report("await " + invoke(w.locator(a.Target)+"."+a.Action, attribute))
}

func (w *writer) report(value string) { w.await(w.call("report", quoted(w.now.title()), value)) }

// timeout is the option for a wait, which may have a longer time of its own.
func timeout(a arguments) string {
	if a.TimeoutMs == 0 {
		return "{ timeout: PATIENCE }"
	}
	return fmt.Sprintf("{ timeout: %d }", a.TimeoutMs)
}

func (w *writer) waitForElement(a arguments) {
	assertion := map[string]string{
		"visible": ").toBeVisible(", "attached": ").toBeAttached(", "enabled": ").toBeEnabled(",
		"hidden": ".filter({ visible: true })).toHaveCount(0, ", "detached": ").toHaveCount(0, ",
	}[cmp.Or(a.State, "visible")]
	w.await("expect(" + w.locator(a.Target) + assertion + timeout(a) + ")")
}

func (w *writer) wait(a arguments) {
	own := wording.When(a.TimeoutMs > 0, fmt.Sprint(a.TimeoutMs))
	switch {
	case a.Target != "":
		w.waitForElement(a)
	case a.Text != nil && *a.Text != "":
		w.await(w.call("expectText", w.page(), w.text(*a.Text), object(member("timeout", own))))
	case a.TextGone != "":
		w.await(w.call("expectText", w.page(), w.text(a.TextGone), object("visible: false", member("timeout", own))))
	case a.URL != "":
		w.await(w.call("waitForAddress", w.page(), w.address(a.URL), own))
	case a.LoadState != "":
		w.await(invoke(w.page()+".waitForLoadState", quoted(a.LoadState), object(member("timeout", own))))
	case a.Event == "dialog":
		w.await(w.meetDialog().variable)
	case a.Event == "popup":
		w.await(w.event("popup", "popup"))
	case a.Event == "download":
		w.await(w.call("saveDownload", "await "+w.event("download", "download")))
	case a.Event == "filechooser":
		w.await(w.event("chooser", "filechooser"))
	default:
		holds := w.call("evaluate", w.page(), w.script(a.Expression))
		w.await(fmt.Sprintf("expect(async () => expect(await %s).toBeTruthy()).toPass(%s)", holds, timeout(a)))
	}
}

func (w *writer) upload(a arguments) {
	if a.Target == "" {
		w.await(fmt.Sprintf("(await %s).setFiles(%s)", w.event("chooser", "filechooser"), list(a.Files, w.source)))
		return
	}
	w.await(w.call("upload", w.control(a.Target), list(a.Files, w.source)))
}

func (w *writer) download(a arguments) {
	path := optional(a.Path, w.newFile)
	switch a.Action {
	case "start":
		w.await(w.call("fetchFile", w.page(), w.destination(a.URL), path))
	case "wait":
		w.await(w.call("saveDownload", "await "+w.event("download", "download"), path))
	default:
		w.fail(noCounterpart)
	}
}

func (w *writer) extract(a arguments) {
	target := cmp.Or(a.Target, wording.Either(a.Format == "html", "html", "body"))
	format := wording.When(a.Format == "html", quoted("html"))
	if a.URLs == nil {
		w.report("await " + w.call("extract", w.locator(target), format))
	}
	for _, address := range a.URLs {
		w.report("await " + w.call("extractFrom", "context", w.destination(address), "("+w.page()+") => "+w.locator(target), format))
	}
}

func (w *writer) evaluate(a arguments) {
	w.report("await " + w.call("evaluate", w.page(), w.script(a.Expression), optional(a.Target, w.locator)))
}
