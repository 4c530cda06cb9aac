package rig

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig/testbrowser"
)

// Pointer is a person who uses the picker in a tab. Their input is trusted, and comes behind the product's back.
type Pointer struct {
	testbrowser.Target
	t testing.TB
}

// AtPicker waits until a tab shows the picker.
func AtPicker(t testing.TB, b testbrowser.Browser, targetID string) Pointer {
	t.Helper()
	p := Pointer{b.Attach(t, target.ID(targetID)), t}
	testbrowser.Eventually(t, "the picker", func() bool {
		return testbrowser.Eval[bool](t, p, `document.activeElement?.localName == "pi-browser-picker"`)
	})
	testbrowser.Eval[any](t, p, `new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))`)
	return p
}

func (p Pointer) send(method, format string, values ...any) {
	p.t.Helper()
	if err := p.Call(testbrowser.Context(p.t), method, wire.RawJSON(fmt.Sprintf(format, values...)), new(wire.RawJSON)); err != nil {
		p.t.Fatal(err)
	}
}

func (p Pointer) middleOf(element string) [2]float64 {
	p.t.Helper()
	return testbrowser.Eval[[2]float64](p.t, p, `{ const b = (`+element+`).getBoundingClientRect(); [b.x + b.width / 2, b.y + b.height / 2] }`)
}

// Click clicks the middle of the element that an expression gives.
func (p Pointer) Click(element string) {
	p.t.Helper()
	at := p.middleOf(element)
	p.send("Input.dispatchMouseEvent", `{"type": "mouseMoved", "x": %v, "y": %v}`, at[0], at[1])
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.send("Input.dispatchMouseEvent", `{"type": %q, "x": %v, "y": %v, "button": "left", "clickCount": 1}`, kind, at[0], at[1])
	}
}

// Wheel turns the wheel over the element that an expression gives.
func (p Pointer) Wheel(element string, deltaY int) {
	p.t.Helper()
	at := p.middleOf(element)
	p.send("Input.dispatchMouseEvent", `{"type": "mouseWheel", "x": %v, "y": %v, "deltaX": 0, "deltaY": %d}`, at[0], at[1], deltaY)
}

// Type enters text where the focus is.
func (p Pointer) Type(text string) {
	p.t.Helper()
	p.send("Input.insertText", `{"text": %s}`, wire.JSON(text))
}

// Press presses keys such as Tab, Shift+Enter or Control+Enter, one after another.
func (p Pointer) Press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		modifiers := 0
		if modifier, rest, found := strings.Cut(key, "+"); found {
			key, modifiers = rest, map[string]int{"Control": 2, "Shift": 8}[modifier]
		}
		for _, kind := range []string{"rawKeyDown", "keyUp"} {
			p.send("Input.dispatchKeyEvent", `{"type": %q, "key": %q, "modifiers": %d}`, kind, key, modifiers)
		}
	}
}
