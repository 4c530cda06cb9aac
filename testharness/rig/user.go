package rig

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig/testbrowser"
)

// User is a person at a headed browser. Their input comes from the X server, as no debugger's does.
type User struct {
	t       testing.TB
	browser testbrowser.Browser
	display string
}

// WithUser is WithExtension for a headed browser with a person at it.
func WithUser(t testing.TB) (*Rig, User) {
	t.Helper()
	display := Desktop(t)
	r := WithExtension(t, chromium.Options{Headed: true, Env: []string{"DISPLAY=" + display}})
	return r, NewUser(t, r.Browser, display)
}

// NewUser returns the person at a browser on that desktop.
func NewUser(t testing.TB, b testbrowser.Browser, display string) User { return User{t, b, display} }

// In returns the same person for a subtest.
func (u User) In(t testing.TB) User { return User{t, u.browser, u.display} }

func (u User) xdotool(args ...string) {
	u.t.Helper()
	cmd := exec.Command("xdotool", args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+u.display)
	if output, err := cmd.CombinedOutput(); err != nil {
		u.t.Fatalf("xdotool %q: %v\n%s", args, err, output)
	}
}

// Visit brings a tab to the front, and waits until it has been drawn. It needs the extension.
func (u User) Visit(tab int, targetID string) {
	u.t.Helper()
	Chrome[any](u.t, u.browser, `chrome.windows.update((await chrome.tabs.update(%d, {active: true})).windowId, {focused: true})`, tab)
	Peek[any](u.t, u.browser, targetID, `new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))`)
}

// The buttons of the mouse, as X numbers them.
const (
	LeftButton   = 1
	MiddleButton = 2
	RightButton  = 3
	WheelDown    = 5
)

// PlaceOf returns the middle of what shows of an element, on the screen.
func (u User) PlaceOf(targetID, selector string) [2]int {
	u.t.Helper()
	return Peek[[2]int](u.t, u.browser, targetID, fmt.Sprintf(`{
		const box = document.querySelector(%q).getBoundingClientRect(), border = (outerWidth - innerWidth) / 2;
		const x = (box.left + Math.min(box.right, innerWidth)) / 2, y = (box.top + Math.min(box.bottom, innerHeight)) / 2;
		[screenX + border + x, screenY + outerHeight - innerHeight - border + y].map(Math.round)
	}`, selector))
}

// Click presses a button of the mouse on an element of the tab in front.
func (u User) Click(targetID, selector string, button int) {
	u.t.Helper()
	u.ClickAt(u.PlaceOf(targetID, selector), button)
}

// ClickAt presses a button of the mouse at a place on the screen.
func (u User) ClickAt(at [2]int, button int) {
	u.t.Helper()
	u.xdotool("mousemove", strconv.Itoa(at[0]), strconv.Itoa(at[1]), "click", strconv.Itoa(button))
}

// DoubleClickAt clicks twice at a place on the screen.
func (u User) DoubleClickAt(at [2]int) {
	u.t.Helper()
	u.xdotool("mousemove", strconv.Itoa(at[0]), strconv.Itoa(at[1]), "click", "--repeat", "2", "--delay", "60", "1")
}

// MoveTo moves the pointer to a place on the screen.
func (u User) MoveTo(at [2]int) {
	u.t.Helper()
	u.xdotool("mousemove", strconv.Itoa(at[0]), strconv.Itoa(at[1]))
}

// Drag moves the pointer in steps with its button down, at the pace of a hand.
func (u User) Drag(from, to [2]int) {
	u.t.Helper()
	const steps = 8
	args := []string{"mousemove", strconv.Itoa(from[0]), strconv.Itoa(from[1]), "mousedown", "1"}
	for i := 1; i <= steps; i++ {
		args = append(args, "sleep", "0.08", "mousemove", strconv.Itoa(from[0]+(to[0]-from[0])*i/steps), strconv.Itoa(from[1]+(to[1]-from[1])*i/steps))
	}
	u.xdotool(append(args, "sleep", "0.2", "mouseup", "1")...)
}

// Type types text wherever the focus is.
func (u User) Type(text string) {
	u.t.Helper()
	u.xdotool("type", "--", text)
}

// Press presses keys such as ctrl+l or Return, one after another.
func (u User) Press(keys ...string) {
	u.t.Helper()
	u.xdotool(append([]string{"key"}, keys...)...)
}
