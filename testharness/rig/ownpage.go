package rig

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig/testbrowser"
)

// OwnPage is one of the extension's pages, used as a person would: by what it says, with the mouse and the keyboard.
type OwnPage struct {
	testbrowser.Target
	t testing.TB
}

// OpenOwnPage opens it in a window of its own, where it stays in sight until the test ends.
func OpenOwnPage(t testing.TB, b testbrowser.Browser, file string) OwnPage {
	t.Helper()
	awaitWorkerStart(t, b)
	id := Chrome[int](t, b, `(await chrome.windows.create({url: %q, type: "popup", width: 420, height: 900})).tabs[0].id`, file)
	page := OwnPage{b.Attach(t, target.ID(Tabs(t, b)[id].TargetID)), t}
	page.Await(`!!document.querySelector("main")`)
	t.Cleanup(func() {
		testbrowser.Must(t, b.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: page.TargetID})
	})
	return page
}

// awaitWorkerStart waits until the worker has run, since one that is attached to while it starts never answers.
func awaitWorkerStart(t testing.TB, b testbrowser.Browser) {
	t.Helper()
	worker := target.ID(Worker(t, b))
	all := testbrowser.Must(t, b.Session(), target.GetTargets, target.GetTargetsParams{}).TargetInfos
	if slices.ContainsFunc(all, func(info *target.Info) bool { return strings.HasSuffix(info.URL, "/offscreen.html") }) {
		return // the worker has opened that
	}
	script := all[slices.IndexFunc(all, func(info *target.Info) bool { return info.TargetID == worker })].URL
	tab := testbrowser.Must(t, b.Session(), target.CreateTarget, target.CreateTargetParams{URL: script, Background: new(true)}).TargetID
	OwnPage{b.Attach(t, tab), t}.Await(`chrome.runtime.sendMessage("wake").then(() => true)`)
	testbrowser.Must(t, b.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: tab})
}

func (p OwnPage) await(what, expression string) (value wire.RawJSON) {
	p.t.Helper()
	deadline := time.Now().Add(testbrowser.Patience - time.Second)
	testbrowser.Eventually(p.t, what, func() bool {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up on %s. The page says:\n%s", what, p.Text())
		}
		returned, err := cdp.Call(testbrowser.Context(p.t), p, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true)})
		if err != nil || returned.ExceptionDetails != nil {
			return false // it is still loading
		}
		value = returned.Result.Value
		return len(value) > 0 && string(value) != "false"
	})
	return value
}

// Await waits until an expression is true.
func (p OwnPage) Await(expression string) {
	p.t.Helper()
	p.await(expression, expression)
}

// Text is what the page says now.
func (p OwnPage) Text() string { return testbrowser.Eval[string](p.t, p, "document.body.innerText") }

// Says waits until the page says all of these.
func (p OwnPage) Says(texts ...string) {
	p.t.Helper()
	p.await(fmt.Sprintf("the texts %q", texts), fmt.Sprintf(`%s.every((text) => document.body.innerText.includes(text))`, wire.JSON(texts)))
}

// StopsSaying waits until the page no longer says this.
func (p OwnPage) StopsSaying(text string) {
	p.t.Helper()
	p.await(fmt.Sprintf("the end of %q", text), fmt.Sprintf(`!document.body.innerText.includes(%s)`, wire.JSON(text)))
}

// findControl gives the middle of the one control with a name, once it is still and a click would reach it.
const findControl = `(async (name, near) => {
	const nameOf = (e) => e.ariaLabel ?? (e.ariaLabelledByElements?.[0] ?? e.labels?.[0] ?? e).innerText.trim().split("\n")[0];
	const found = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, summary, input, textarea, select, a")]
		.filter((e) => e.checkVisibility() && nameOf(e) === name && (!near || e.closest("li, form, details, article")?.innerText.includes(near)));
	if (found.length !== 1 || found[0].ariaDisabled === "true" && !found[0].role) return false;
	found[0].scrollIntoView({block: "center"});
	const box = found[0].getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
	for (let frame = 0; frame < 3; frame++) await new Promise((resolve) => { requestAnimationFrame(resolve); setTimeout(resolve, 100) });
	if (found[0].getBoundingClientRect().y !== box.y || !found[0].contains(document.elementFromPoint(x, y))) return false;
	globalThis.aimedAt = found[0];
	globalThis.pointer = [x, y];
	globalThis.keepStrays ??= (e) => {
		if (aimedAt?.contains(e.target)) aimedAt = null;
		else if (aimedAt) { e.preventDefault(); e.stopImmediatePropagation() }
	};
	addEventListener("click", keepStrays, true);
	return [x, y];
})`

// Click clicks the control with that name. Near is text in the same card or row, to tell several apart.
// The page moves as the core tells it things, so a click that missed is kept from it and made again.
func (p OwnPage) Click(name string, near ...string) {
	p.t.Helper()
	var at [2]float64
	find := fmt.Sprintf("%s(%s, %s)", findControl, wire.JSON(name), wire.JSON(strings.Join(near, "")))
	testbrowser.Eventually(p.t, "a click on "+name, func() bool {
		if err := wire.ParseJSON(p.await(fmt.Sprintf("one control %q near %q", name, near), find), &at); err != nil {
			p.t.Fatal(err)
		}
		p.clickAt(at, 1)
		return testbrowser.Eval[bool](p.t, p, "!globalThis.aimedAt")
	})
}

func (p OwnPage) clickAt(at [2]float64, count int64) {
	p.t.Helper()
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		testbrowser.Must(p.t, p, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at[0], Y: at[1], Button: "left", ClickCount: count})
	}
}

// ClickAgain makes the latest click a double one, once a button of that name has come under the pointer.
func (p OwnPage) ClickAgain(name string) {
	p.t.Helper()
	p.Await(fmt.Sprintf(`document.elementFromPoint(...pointer).closest("button")?.innerText === %q`, name))
	p.clickAt(testbrowser.Eval[[2]float64](p.t, p, "pointer"), 2)
}

// RepeatEnter sends what an Enter that is held down sends again and again.
func (p OwnPage) RepeatEnter() {
	p.t.Helper()
	testbrowser.Must(p.t, p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", WindowsVirtualKeyCode: 13, Text: "\r", AutoRepeat: new(true)})
}

// Fill replaces what a field holds.
func (p OwnPage) Fill(name, text string) {
	p.t.Helper()
	p.Click(name)
	testbrowser.Eval[any](p.t, p, "document.activeElement.select()")
	testbrowser.Must(p.t, p, input.InsertText, input.InsertTextParams{Text: text})
}

// Press presses Enter, Tab or Escape.
func (p OwnPage) Press(key string) {
	p.t.Helper()
	code := map[string]int64{"Enter": 13, "Tab": 9, "Escape": 27}[key]
	testbrowser.Must(p.t, p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, WindowsVirtualKeyCode: code, Text: map[string]string{"Enter": "\r"}[key]})
	testbrowser.Must(p.t, p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: key, WindowsVirtualKeyCode: code})
}
