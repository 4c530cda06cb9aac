package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/routine"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

const orderRoutine = `{"version": 1, "inputs": [{"name": "address"}, {"name": "pin", "kind": "secret"}, {"name": "note", "kind": "file"}], "steps": [
	{"tool": "new_tab", "args": {"url": "{{address}}"}},
	{"tool": "locator", "args": {"action": "innerText", "target": "h1"}},
	{"tool": "fill", "args": {"target": "[type=password]", "text": "{{pin}}"}},
	{"tool": "click", "args": {"target": "getByRole('button', { name: 'Place order' })"}, "expect": {"shows": ["Ordered"]}},
	{"tool": "upload", "args": {"target": "[type=file]", "files": ["{{note}}"]}, "expect": {"shows": ["Filed"]}}]}`

func TestThePanelKeepsAndRunsRoutinesWithNoRelay(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	s := scene{t, r.Agent(t), r}
	panel := s.panel()
	r.Run(t, "daemon", "stop")
	panel.Says("Waiting for an agent")
	stored := func() string {
		return rig.Chrome[string](t, r.Browser, `JSON.stringify(await chrome.storage.local.get())`)
	}

	d := s.serveDesk(`<button onclick="tell('hello')">Hello</button>`)
	sample := rig.Read(t, rig.Root("core", "port", "testdata", "routines-1.json"))
	rig.Chrome[any](t, r.Browser, `chrome.storage.local.set({routines: %s})`, wire.JSON(sample))
	panel.Click("Say hello")
	panel.Fill("address", d.url)
	panel.Click("Run", "Download")
	panel.Says("Every step was done")
	s.hasDone(d, "hello")
	panel.Click("Delete")
	panel.Click("Cancel")
	rig.Has(t, stored(), "Say hello")
	panel.Click("Delete")
	panel.Click("Delete")
	panel.StopsSaying("Say hello")

	const importer = "[accept]"
	rig.Choose(t, panel.Target, importer, s.fileWith("bad.json", strings.Replace(orderRoutine, "{{pin}}", "{{code}}", 1)))
	panel.Says("bad.json: The routine cannot be used", "step 3")
	panel.Click("Dismiss")
	rig.Choose(t, panel.Target, importer, s.fileWith("Order.json", "\ufeff"+orderRoutine))
	panel.Click("Order")
	const form = `<h1>Basket</h1><input type=password id=pin><input type=file onchange="files[0].text().then(tell).then(() => said.innerText = 'Filed')"><p id=said></p>`
	const button = `<button onclick="tell('order ' + pin.value).then(() => said.innerText = 'Ordered')">Place order</button>`
	run := func(markup string) {
		t.Helper()
		d.set(markup)
		panel.Fill("address", d.url)
		panel.Fill("pin", "correct-horse")
		rig.Choose(t, panel.Target, "[name=note]", s.fileWith("note.txt", "by noon"))
		panel.Click("Run", "Download")
	}

	run(form)
	panel.Says("Step 4 of 5")
	panel.Click("Stop")
	panel.Says("Stopped at step 4 of 5")

	rig.LocalValue[any](t, r.Browser, "guard.set", args{"guarded": true, "allow": []string{"app.test"}})
	run(form + button)
	panel.Says("Allow this purchase?", "Waiting for your answer above")
	panel.Click("Stop")
	panel.StopsSaying("Allow this purchase?")
	run(form + button)
	panel.Click("Decline")
	panel.Says("Stopped at step 4 of 5", "The user declined")
	s.hasDone(d)
	run(form + button)
	panel.Click("Allow once")
	panel.Says("Every step was done", `"Basket"`)
	s.hasDone(d, "order correct-horse", "by noon")
	if strings.Contains(stored()+panel.Text(), "correct-horse") || testbrowser.Eval[string](t, panel, `document.querySelector("[name=pin]").value`) != "" {
		t.Error("the secret was kept")
	}

	panel.Click("Pause")
	panel.Says("Paused")
	run(form + button)
	panel.Says("It did not finish")
	s.hasDone(d)

	panel.Click("Download")
	testbrowser.Eventually(t, "a file that can be run", func() bool {
		file, _ := os.ReadFile(filepath.Join(r.Browser.Downloads, "Order.json"))
		saved, err := routine.Parse(file)
		return err == nil && len(saved.Steps) == 5
	})
	rig.Choose(t, panel.Target, importer, filepath.Join(r.Browser.Downloads, "Order.json"))
	panel.Says("Order (2)")
}

func TestThePanelGoesOnFromWhereARunStopped(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	s := scene{t, r.Agent(t), r}
	const errand = `{"version": 1, "inputs": [{"name": "address"}, {"name": "pin", "kind": "secret"}], "steps": [
		{"tool": "new_tab", "args": {"url": "{{address}}"}},
		{"tool": "locator", "args": {"action": "innerText", "target": "h1"}},
		{"tool": "click", "args": {"target": "#start"}},
		{"tool": "fill", "args": {"target": "#pin", "text": "{{pin}}", "timeoutMs": 300}},
		{"tool": "click", "args": {"target": "#send"}, "expect": {"shows": ["Sent"]}},
		{"tool": "click", "args": {"target": "#done"}}]}`
	const field = `<input type=password id=pin>`
	d := s.serveDesk(`<h1>Basket</h1><button id=start onclick="tell('start')">Start</button>
		<button id=send onclick="tell('send ' + pin.value).then(() => this.after('Posted'))">Send</button><button id=done onclick="tell('done')">Done</button>`)
	panel := s.panel()
	panel.Says("Import")
	rig.Choose(t, panel.Target, "[accept]", s.fileWith("Errand.json", errand))
	panel.Click("Errand")
	stops := func() rig.Tab {
		t.Helper()
		panel.Fill("address", d.url)
		panel.Fill("pin", "correct-horse")
		panel.Click("Run", "Download")
		panel.Says("Stopped at step 4 of 6")
		s.hasDone(d, "start")
		tabs := slices.Collect(maps.Values(rig.Tabs(t, r.Browser)))
		return slices.MaxFunc(slices.DeleteFunc(tabs, func(tab rig.Tab) bool { return tab.URL != d.url }), func(a, b rig.Tab) int { return a.ID - b.ID })
	}
	tab := stops()

	// The user goes to the right page, and makes another tab the panel's current one.
	rig.Peek[any](t, r.Browser, tab.TargetID, `void setTimeout(() => location.search = "again")`)
	testbrowser.Eventually(t, "the next page", func() bool {
		return rig.Chrome[bool](t, r.Browser, `chrome.tabs.get(%d).then((tab) => tab.url.endsWith("again") && tab.status == "complete")`, tab.ID)
	})
	rig.Peek[any](t, r.Browser, tab.TargetID, fmt.Sprintf(`document.body.insertAdjacentHTML("beforeend", %q)`, field))
	rig.LocalValue[any](t, r.Browser, "browser_new_tab", args{"url": r.Site.Page(field)})
	panel.Click("Try step 4 again")
	panel.Says("Step 5 of 6")
	testbrowser.Eventually(t, "the step's effect", func() bool {
		return rig.Peek[bool](t, r.Browser, tab.TargetID, `document.body.innerText.includes("Posted")`)
	})
	panel.Click("Stop")
	panel.Says("Stopped at step 5 of 6", "This step may have taken effect")
	s.hasDone(d, "send correct-horse")
	panel.Click("Try step 5 again")
	panel.Says("Repeat a step that may have taken effect?")
	panel.Click("Cancel")

	panel.Click("Pause")
	panel.Says("Paused")
	panel.Click("Go on from step 6")
	panel.Says("Stopped at step 5 of 6", "has paused")
	panel.Click("Resume")
	panel.StopsSaying("Paused")
	panel.Click("Go on from step 6")
	panel.Says("Every step was done", `"Basket"`)
	s.hasDone(d, "done")

	s.userDoes(`chrome.tabs.remove(%d)`, stops().ID)
	panel.Click("Go on from step 5")
	panel.Says("it was closed")
	s.hasDone(d)
}
