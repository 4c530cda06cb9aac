package rig

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/testharness/rig/testbrowser"
)

// HasRecordingMark holds in a page that is being recorded.
const HasRecordingMark = `getComputedStyle(document.documentElement, "::after").borderTopColor == "rgb(217, 48, 37)"`

// StartRecording presses the panel's button for a tab, and goes back to that tab.
func (u User) StartRecording(panel OwnPage, tab Tab) {
	u.t.Helper()
	u.Visit(tab.ID, tab.TargetID)
	panel.Click("Record a routine")
	panel.Says("Stop recording")
	u.Await(tab, HasRecordingMark)
	u.Visit(tab.ID, tab.TargetID)
	// The debugging bar slides in, and moves the page.
	u.Await(tab, `new Promise((still) => { const before = innerHeight; setTimeout(() => still(innerHeight == before), 400) })`)
}

// Await waits until an expression is true in a tab, whatever that loads meanwhile.
func (u User) Await(tab Tab, expression string) {
	u.t.Helper()
	page := OwnPage{u.browser.Attach(u.t, target.ID(tab.TargetID)), u.t}
	page.Await(expression)
	page.Detach(u.t)
}

// Choose gives files to the file input that a selector finds, as its chooser would.
func Choose(t testing.TB, page testbrowser.Target, selector string, files ...string) {
	t.Helper()
	input := testbrowser.Must(t, page, runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf("document.querySelector(%q)", selector)})
	testbrowser.Must(t, page, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: input.Result.ObjectID, Files: files})
}
