package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/routine"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// showing is a person who records errands with real input.
type showing struct {
	scene
	user  rig.User
	panel rig.OwnPage
	tab   rig.Tab
	desk  *desk
}

func TestRecording(t *testing.T) {
	t.Parallel()
	r, user := rig.WithUser(t)
	all := scenarios{}
	for name, errand := range map[string]func(*showing){
		"a form": showForm, "a row, by its inputs": showRow, "the pointer": showPointer, "addresses and history": showHistory,
		"frames, popups and dialogs": showWindows, "files": showFiles, "what is not recorded": showGaps, "endings": showEndings,
		"a popup that is used before it has come to rest": showBusyPopup,
	} {
		all[name] = func(s scene) {
			defer rig.LocalValue[any](s.T, r.Browser, "record.discard", nil)
			errand(&showing{scene: s, user: user.In(s.T), panel: s.panel()})
		}
	}
	all.runIn(t, r)
}

func (s *showing) record(markup string) {
	s.Helper()
	s.desk = s.serveDesk(markup)
	s.tab = rig.UserOpens(s.T, s.rig.Browser, s.desk.url)
	s.user.StartRecording(s.panel, s.tab)
}

func (s *showing) at(selector string) [2]int { return s.user.PlaceOf(s.tab.TargetID, selector) }

func (s *showing) press(selector string) { s.user.ClickAt(s.at(selector), rig.LeftButton) }

func (s *showing) sees(expression string) {
	s.Helper()
	s.user.Await(s.tab, expression)
}

// goTo uses the address bar. The browser takes the shortcut once the page has passed it on.
func (s *showing) goTo(address string) {
	s.Helper()
	s.sees(`addEventListener("keydown", (e) => e.key == "l" && setTimeout(() => window.passed = true)), true`)
	s.user.Press("ctrl+l")
	s.sees("!!window.passed")
	s.user.Type(address + "\n")
}

// told waits until the app has been told that many things.
func (s *showing) told(count int) {
	s.Helper()
	testbrowser.Eventually(s.T, fmt.Sprint("the app's being told ", count), func() bool {
		s.desk.mu.Lock()
		defer s.desk.mu.Unlock()
		return len(s.desk.done) >= count
	})
}

func (s *showing) did(want ...string) {
	s.Helper()
	s.told(len(want))
	s.hasDone(s.desk, want...)
}

func (s *showing) stop() {
	s.Helper()
	s.panel.Click("Stop recording")
	s.panel.Says("Your recording")
}

// hand gives the recording to the agent, and returns its file. Inputs are values and their names in turn.
func (s *showing) hand(tools string, inputs ...string) (path string) {
	s.Helper()
	for pair := range slices.Chunk(inputs, 2) {
		s.panel.Fill("Name of the input for "+pair[0], pair[1])
	}
	s.panel.Click("Give to agent")
	s.panel.Says("Picks waiting: 1")
	s.Do("pick", nil, `the user showed how to do "My routine"`)
	path = s.Last.Files[0]
	r, err := routine.Parse([]byte(rig.Read(s.T, path)))
	rig.Check(s.T, err)
	var names []string
	for _, step := range r.Steps {
		var with struct {
			Action string `json:"action"`
		}
		_ = wire.ParseJSON(step.Args, &with)
		names = append(names, strings.TrimPrefix(step.Tool+with.Action, "locator"))
	}
	if got := strings.Join(names, " "); got != tools {
		s.Fatalf("the steps are\n%s, want\n%s\n%s", got, tools, s.Last.Text)
	}
	return path
}

func (s *showing) replay(path string, inputs args) {
	s.Helper()
	s.Do("routine", args{"action": "run", "path": path, "inputs": inputs})
}

func showForm(s *showing) {
	s.record(`<form action=send onsubmit="text.value = [...new FormData(this).values(), editor.innerText, size.innerText].join('|').replace(/\n+/g, '/')">
		<input type=hidden name=text><label>Name <input name=n></label> <label>Password <input name=p type=password></label>
		<label>Card <input name=c></label> <label>Notes <textarea name=o></textarea></label>
		<label>Colour <select name=k><option>Red<option>Green<option>Blue</select></label>
		<label id=gift><input type=checkbox name=g style="opacity:0"> Gift</label>
		<div id=editor contenteditable aria-label=Letter role=textbox style="border:1px solid"></div>
		<div id=size role=combobox aria-label=Size tabindex=0 onclick="sizes.hidden = false">None</div>
		<ul id=sizes role=listbox hidden onmousedown="size.innerText = event.target.innerText; this.hidden = true"><li role=option>Small<li role=option id=large>Large</ul>
		<label>City <input name=y></label><button>Send</button></form>`)
	s.press("[name=n]")
	s.user.Type("Kimm")
	s.user.Press("BackSpace", "ctrl+a", "ctrl+c", "Tab")
	s.user.Type("hunter2-secret\t4242424242424242\tone\ntwo\t")
	s.user.Press("Down", "Down")
	s.press("#gift")
	s.press("#editor")
	s.user.Type("Dear all\nBye")
	s.press("#size")
	s.sees("!sizes.hidden")
	s.press("#large")
	s.press("[name=y]")
	s.user.Press("ctrl+v", "End")
	s.user.Type("berley\n")
	s.did("|Kim|hunter2-secret|4242424242424242|one/two|Blue|on|Kimberley|Dear all/Bye|Large")
	s.stop()
	s.panel.Says("Not kept; asked for on each run")
	path := s.hand("new_tab fill fill fill fill selectOption check fill click click fill press_key", "Kim", "name", "Blue", "colour", "Large", "size")
	stored := rig.Chrome[string](s.T, s.rig.Browser, `JSON.stringify(await chrome.storage.local.get())`)
	if all := s.panel.Text() + s.Last.Text + rig.Read(s.T, path) + stored; strings.Contains(all, "hunter2") || strings.Contains(all, "42424242") {
		s.Fatalf("a secret was kept: %s", all)
	}
	s.replay(path, args{"name": "Bob", "colour": "Green", "size": "Small", "password": "other-secret", "secret": "4111111111111111"})
	s.did("|Bob|other-secret|4111111111111111|one/two|Green|on|Kimberley|Dear all/Bye|Small")
}

func showRow(s *showing) {
	s.desk = s.serveDesk(orders("Refund number", "Bob", "Kim", "Kimberly"))
	s.tab = rig.UserOpens(s.T, s.rig.Browser, s.desk.url)
	s.Do("tabs", args{"scope": "all"})
	claim := args{"tabId": s.tab.ID, "title": s.tab.Title, "url": s.tab.URL}
	s.Do("claim_tab", claim)
	s.user.StartRecording(s.panel, s.tab)
	awaitBadge(s.T, s.rig.Browser, "REC")
	s.press("tbody tr:nth-child(2) button")
	s.sees("box.open")
	s.Fails(wire.HandedOff, "click", args{"tabId": s.tab.ID, "target": "dialog button"}, "is recording")
	s.Do(wire.TurnEnd, nil, "Released 1 tab")
	s.Fails(wire.HandedOff, "claim_tab", claim, "is recording")
	s.Lacks("Claimed")
	s.user.Type("Too sour")
	s.press("dialog button")
	s.did("Kim: Too sour")
	s.stop()
	s.sees("!(" + rig.HasRecordingMark + ")")
	if rig.Tabs(s.T, s.rig.Browser)[s.tab.ID].Attached {
		s.Error("the debugger stayed attached")
	}
	s.panel.Fill("Name of the input for Kim", "customer")
	s.panel.Fill("Name of the input for Too sour", "customer")
	s.panel.Click("Save")
	s.panel.Says(`Two inputs are named "customer"`)
	s.panel.Fill("Name of the input for Too sour", "reason")
	s.panel.Fill("Name of the routine", "Refund")
	s.panel.Click("Download")
	var file []byte
	testbrowser.Eventually(s.T, "the file", func() bool {
		file, _ = os.ReadFile(filepath.Join(s.rig.Browser.Downloads, "Refund.json"))
		return len(file) > 0
	})
	rig.Has(s.T, string(file), `getByRole('row').filter({ has: locator(':scope > td:nth-of-type(2)').getByText('{{customer}}', { exact: true }) })`, `"Refund number {{#}}"`)
	s.panel.Click("Save")
	s.desk.set(orders("Refund number", "Kimberly", "Kim", "Bob"))
	s.panel.Click("Refund")
	s.panel.Fill("customer", "Bob")
	s.panel.Fill("reason", "Late")
	s.panel.Click("Run", "reason")
	s.panel.Says("Every step was done")
	s.did("Bob: Late")
	s.panel.Click("End session")
}

func showPointer(s *showing) {
	s.record(`<style>body > * { display: block; width: 200px; margin: 4px } .menu ul { display: none; position: absolute; margin: 0; background: white } .menu:hover ul { display: block }</style>
		<p id=twice ondblclick="tell('twice')">Open me</p>
		<p id=right oncontextmenu="tell('right'); return false">Options</p>
		<div class=menu><span id=file>File</span><ul><li><button id=export onclick="tell('export')">Export</button></ul></div>
		<button id=more style="margin-top: 40px" onmouseenter="document.body.insertAdjacentHTML('beforeend', '<button id=archive style=position:absolute;margin:0;top:' +
			(this.offsetTop + this.offsetHeight) + 'px onclick=tell(id);this.remove()>Archive</button>')">More</button>
		<div id=card draggable=true style="margin-top: 40px" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
		<section id=done aria-label=Done style="height: 40px" ondragover="return false" ondrop="tell('dropped'); this.append(card); return false">Done</section>
		<div id=knob style="cursor: grab" onpointerdown="onpointerup = null; window.onpointerup = (e) => { window.onpointerup = null; tell('onto ' + e.target.id); e.target.append(this) }; return false">Knob</div>
		<div id=shelf style="height: 30px">Shelf</div>
		<div id=list style="height: 90px; overflow: auto" onscroll="if (!window.last && this.scrollTop > 50) this.insertAdjacentHTML('beforeend', '<button id=last onclick=tell(id)>Last one</button>')">
			<div style="height: 200px">Items</div></div>
		<button id=gone onpointerdown="tell('gone'); this.remove()">Vanish</button>
		<script>onkeydown = (e) => { if (e.key == "k" && e.ctrlKey) { e.preventDefault(); tell("shortcut") } }</script>`)
	s.user.DoubleClickAt(s.at("#twice"))
	s.user.ClickAt(s.at("#right"), rig.RightButton)
	s.user.MoveTo(s.at("#file"))
	s.sees(`document.querySelector("#export").checkVisibility()`)
	s.press("#export")
	s.told(3)
	s.user.MoveTo(s.at("#more"))
	s.sees("!!window.archive")
	s.press("#archive")
	s.user.Drag(s.at("#card"), s.at("#done"))
	s.told(5)
	s.user.Drag(s.at("#knob"), s.at("#shelf"))
	for range 4 {
		s.user.ClickAt(s.at("#list"), rig.WheelDown)
	}
	s.sees("!!window.last && (list.scrollTop = 1000, true)")
	s.press("#last")
	s.press("#gone")
	s.user.Press("ctrl+k")
	want := []string{"twice", "right", "export", "archive", "dropped", "onto shelf", "last", "gone", "shortcut"}
	s.did(want...)
	s.stop()
	s.replay(s.hand("new_tab double_click click hover click hover click dragTo dragTo scroll click click press_key"), nil)
	s.did(want...)
}

func showHistory(s *showing) {
	s.record(`<a id=away href="next?text=link" onpointerdown="location = href">Away</a>`)
	arrives := func(text string) {
		s.Helper()
		s.sees(fmt.Sprintf("document.body.innerText.includes(%q) && document.readyState == 'complete' && %s", text, rig.HasRecordingMark))
		// The browser drops input until a new page has been drawn.
		s.sees(`new Promise((drawn) => new IntersectionObserver(() => requestAnimationFrame(() => requestAnimationFrame(drawn))).observe(document.body))`)
	}
	s.press("#away")
	arrives("link")
	s.goTo(s.rig.Site.Page(`<h1>Typed</h1><button id=back onclick="history.back()">Return</button>`))
	arrives("Typed")
	s.user.Press("alt+Left")
	arrives("link")
	s.user.Press("alt+Right")
	arrives("Typed")
	s.sees("window.earlier = true")
	s.user.Press("F5")
	s.sees("!window.earlier")
	arrives("Typed")
	s.press("#back")
	arrives("link")
	s.stop()
	path := s.hand("new_tab click navigate back forward reload click")
	s.desk.take()
	s.replay(path, nil)
	if done := s.desk.take(); !slices.Contains(done, "link") || !strings.HasSuffix(s.Last.Tab.URL, "next?text=link") {
		s.Fatalf("the app has done %q, and the tab is at %s", done, s.Last.Tab.URL)
	}
}

func showWindows(s *showing) {
	frame := s.elsewhere("other.test", `<input aria-label=Code style="position: fixed; inset: 0; width: 100%; height: 100%"
		onkeydown="event.key == 'Enter' && parent.postMessage(value, '*')">`)
	signIn := s.elsewhere("login.test", `<button onclick="opener.postMessage('allowed', '*'); window.close()">Allow</button>`)
	s.record(`<script>onmessage = (e) => tell(e.data)</script><iframe title=Payment src="` + frame + `"></iframe>
		<iframe id=near title=Near srcdoc="<button style='position: fixed; inset: 0; width: 100%' onclick='parent.tell(innerText)'>Near</button>"></iframe>
		<button id=ask onclick="tell(prompt('Why?'))">Ask</button><button id=sure onpointerdown="tell(confirm('Sure?'))">Remove</button>
		<button id=sign onclick="window.open('` + signIn + `')">Sign in</button>`)
	s.press("iframe")
	s.user.Type("A-17\n")
	s.told(1)
	s.press("#near")
	s.told(2)
	watcher := s.rig.Browser.Attach(s.T, target.ID(s.tab.TargetID))
	testbrowser.Must(s.T, watcher, page.Enable, page.EnableParams{})
	opened, stop := watcher.Subscribe(page.JavascriptDialogOpening.Method)
	defer stop()
	for i, answer := range []page.HandleJavaScriptDialogParams{{Accept: true, PromptText: "Because"}, {}} {
		s.press([]string{"#ask", "#sure"}[i])
		testbrowser.Receive(s.T, opened)
		testbrowser.Must(s.T, watcher, page.HandleJavaScriptDialog, answer)
		s.told(3 + i)
	}
	s.user.Visit(s.tab.ID, s.tab.TargetID)
	s.press("#sign")
	popup := s.tabAt(signIn)
	s.user.Await(popup, rig.HasRecordingMark)
	s.user.Visit(popup.ID, popup.TargetID)
	s.user.Click(popup.TargetID, "button", rig.LeftButton)
	s.did("A-17", "Near", "Because", "false", "allowed")
	testbrowser.Eventually(s.T, "the popup's closing", func() bool { return rig.Tabs(s.T, s.rig.Browser)[popup.ID].ID == 0 })
	s.stop()
	path := s.hand("new_tab fill press_key click click dialogaccept click dialogdismiss click click", "A-17", "code", "Because", "why")
	s.replay(path, args{"code": "B-2", "why": "Just so"})
	s.did("B-2", "Near", "Just so", "false", "allowed")
}

func showBusyPopup(s *showing) {
	signIn := s.elsewhere("login.test", `<button onclick="opener.postMessage('allowed', '*'); window.close()">Allow</button>
		<script>let part = 0; setInterval(() => fetch("/part" + part++), 50)</script>`)
	s.record(`<script>onmessage = (e) => tell(e.data)</script><button onclick="window.popup = window.open('')">Sign in</button>`)
	s.press("button")
	var popup rig.Tab
	testbrowser.Eventually(s.T, "the popup", func() bool {
		for _, tab := range rig.Tabs(s.T, s.rig.Browser) {
			if tab.ID > s.tab.ID {
				popup = tab
			}
		}
		return popup.ID != 0
	})
	s.user.Await(popup, rig.HasRecordingMark)
	s.sees(`popup.location = "` + signIn + `", true`)
	s.user.Await(s.tabAt(signIn), `document.querySelector("button") && `+rig.HasRecordingMark)
	s.user.Visit(popup.ID, popup.TargetID)
	s.user.Click(popup.TargetID, "button", rig.LeftButton)
	s.did("allowed")
	s.stop()
	s.hand("new_tab click click")
}

func (s *showing) tabAt(address string) (found rig.Tab) {
	s.Helper()
	testbrowser.Eventually(s.T, "a tab at "+address, func() bool {
		for _, tab := range rig.Tabs(s.T, s.rig.Browser) {
			if tab.URL == address {
				found = tab
			}
		}
		return found.TargetID != ""
	})
	return found
}

func (s scene) fileWith(name, content string) string {
	path := filepath.Join(s.Dir, name)
	rig.Check(s.T, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func showFiles(s *showing) {
	s.record(`<script>read = (e) => e.target.files[0].text().then(tell)</script><label>Receipt <input id=plain type=file onchange="read(event)"></label>
		<button id=loose onclick="Object.assign(window.input = document.createElement('input'), {type: 'file', onchange: read}).click()">Attach</button>
		<a id=report href=file>Report</a>`)
	chooser := s.rig.Browser.Attach(s.T, target.ID(s.tab.TargetID))
	testbrowser.Must(s.T, chooser, page.Enable, page.EnableParams{})
	testbrowser.Must(s.T, chooser, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	opened, stop := chooser.Subscribe(page.FileChooserOpened.Method)
	defer stop()
	for i, name := range []string{"plain", "loose"} {
		s.press("#" + name)
		var event page.EventFileChooserOpened
		rig.Check(s.T, wire.ParseJSON(testbrowser.Receive(s.T, opened), &event))
		s.panel.Says(fmt.Sprint("Steps: ", i+1))
		// A person takes longer to choose a file than the recorder does to listen to the input.
		input := testbrowser.Must(s.T, chooser, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: event.BackendNodeID}).Object.ObjectID
		testbrowser.Eventually(s.T, "the recorder's listener", func() bool {
			found := testbrowser.Must(s.T, chooser, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: input, Pierce: new(true)})
			return slices.ContainsFunc(found.Listeners, func(l *domdebugger.EventListener) bool { return l.Type == "input" })
		})
		testbrowser.Must(s.T, chooser, dom.SetFileInputFiles, dom.SetFileInputFilesParams{BackendNodeID: event.BackendNodeID, Files: []string{s.fileWith(name+".txt", name)}})
		s.told(i + 1)
	}
	s.press("#report")
	downloaded := func(name string) bool {
		_, err := os.Stat(filepath.Join(s.rig.Browser.Downloads, name))
		return err == nil
	}
	testbrowser.Eventually(s.T, "the download", func() bool { return downloaded("report.txt") })
	s.did("plain", "loose")
	s.stop()
	path := s.hand("new_tab upload upload click")
	rig.Has(s.T, rig.Read(s.T, path), `"download": true`)
	s.replay(path, args{"file": s.fileWith("a.txt", "first"), "file2": s.fileWith("b.txt", "second")})
	s.did("first", "second")
	if !downloaded("report (1).txt") {
		s.Error("the run has downloaded nothing")
	}
}

func showGaps(s *showing) {
	s.record(`<p id=words>Mere words</p><canvas id=art style="border: 1px solid"></canvas><input id=field aria-label=Field><label id=label><input type=checkbox> Box</label>
		<button id=real onclick="forge()">Real</button><button id=other>Other</button>
		<script>forge = () => setTimeout(() => {
			other.click(); label.click(); field.focus(); document.execCommand("insertText", false, "forged");
			for (const type of ["pointerdown", "pointerup", "dblclick"]) other.dispatchEvent(new PointerEvent(type, {bubbles: true}));
			field.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
			tell(typeof tellRecorder + " " + field.value);
		}, 300)</script>`)
	s.press("#words")
	s.press("#art")
	s.press("#real")
	s.did("undefined forged")
	elsewhere := rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page(clickCounter))
	s.user.Visit(elsewhere.ID, elsewhere.TargetID)
	s.user.Click(elsewhere.TargetID, "button", rig.LeftButton)
	s.user.Await(elsewhere, "clicks == 1")
	s.stop()
	s.panel.Says("Left out: a click or drag that was on no control")
	s.hand("new_tab click")
	s.Has("'Real'", "[Not in the routine: a click or drag at a point")
}

func showEndings(s *showing) {
	ends := func(why string, end func()) {
		s.Helper()
		s.record(`<button onclick="tell('done')">Do</button><a href="` + s.rig.Site.At("ads.test", "/") + `">Advert</a>`)
		s.press("button")
		s.did("done")
		end()
		s.panel.Says(why, `button "Do"`)
		s.panel.Click("Discard")
		s.panel.Click("Discard")
	}
	ends("when the tab closed", func() { s.user.Press("ctrl+w") })
	ends("a page that cannot be recorded", func() {
		s.goTo("chrome://version")
	})
	ends("you cancelled the debugging bar", func() {
		rig.Chrome[any](s.T, s.rig.Browser, `{ await chrome.debugger.detach({tabId: %d}); chrome.debugger.onDetach.dispatch({tabId: %[1]d}, "canceled_by_user") }`, s.tab.ID)
	})
	rig.LocalValue[any](s.T, s.rig.Browser, "guard.set", args{"guarded": true, "block": []string{"ads.test"}})
	defer rig.LocalValue[any](s.T, s.rig.Browser, "guard.set", args{"guarded": false})
	ends("at a blocked site", func() { s.press("a") })
	s.panel.Click("Record a routine")
	s.panel.Says("shows a blocked site")
}
