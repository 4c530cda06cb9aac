package e2e

import (
	"fmt"
	"image"
	"image/color"
	_ "image/png"
	"net/http"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestPicking(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, scenarios{"mouse": pickByMouse, "keyboard": pickByKeyboard, "the user begins": pickUnasked}.runIn)
}

type pickData struct {
	Ref     string `json:"ref"`
	Locator string `json:"locator"`
	Picture string `json:"picture"`
}

// askToPick has the agent ask, and the user answer.
func (s scene) askToPick(answer func(user rig.Pointer)) []pickData {
	s.Helper()
	asked := s.Start(testbrowser.Context(s.T), "pick", args{"tabId": s.Tab.TabID, "prompt": "Which <b>one</b>?"})
	answer(rig.AtPicker(s.T, s.rig.Browser, s.Tab.TargetID))
	s.Last = testbrowser.Receive(s.T, asked)
	s.Log(s.Last.Text)
	if !s.Last.OK {
		return nil
	}
	return dataOf[struct {
		Value []pickData `json:"value"`
	}](s).Value
}

const logInput = `<script>heard = []; for (const t of ["pointerdown", "mouseup", "click", "keydown", "keyup", "input", "wheel"])
	addEventListener(t, (e) => e.isTrusted && heard.push(t), true)</script>`

func pickByMouse(s scene) {
	frame := s.elsewhere("other.test", `<body style="margin:0"><button style="width:100%;height:100vh" onclick="this.textContent = 'Paid'">Pay</button>`)
	s.Open(logInput + `<input id=draft autofocus><table><tr><td>Ann<td><button>Edit</button>
		<tr><td>Bob O'Neil<td><button id=b2 style="background:#0a0;border:0;padding:12px"><span>Edit</span></button></table>
		<div id=widget style="width:90px"></div><iframe id=f1 title=Till height=50 src="` + frame + `"></iframe>
		<div id=pane style="height:40px;overflow:auto"><p style="height:400px">Long</div><p id=card>Card 5555 5555 5555 4444</p>
		<script>widget.attachShadow({mode: "closed"}).innerHTML = "<label>Size <input style='width:80px;height:60px'></label>"
		card.__svelte_meta = {loc: {file: "src/Card.svelte", line: 7}}
		widget.__vueParentComponent = {type: {__file: "/app/node_modules/kit/Field.vue"}, parent: {type: {__file: "/app/Form.vue"}}}</script>`)
	s.Behind(`draft.focus(); before = document.documentElement.outerHTML`)
	picks := s.askToPick(func(user rig.Pointer) {
		s.Behind(`for (const to of [window, document.activeElement, ...Array.from(window).slice(1)]) {
			to.dispatchEvent(new MouseEvent("click", {clientX: 20, clientY: 20, bubbles: true, composed: true}));
			to.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true, bubbles: true, composed: true}));
		}`)
		s.Sees("[length, document.activeElement.shadowRoot]", "[1,null]")
		user.Wheel("pane", 30)
		s.awaitInPage("pane.scrollTop == 30")
		user.Click("b2")
		user.Click("b2")
		user.Type(`make it "blue"`)
		user.Click("widget")
		user.Click("f1")
		user.Type("too wide")
		user.Click("card")
		user.Press("Enter")
	})
	s.Has(`button "Edit" [e`, `note: "make it \"blue\""`, `getByRole('row').filter({ hasText: 'Bob O\'Neil' }).getByRole('button', { name: 'Edit' })`,
		"background-color: #00aa00", `getByRole('textbox', { name: 'Size' })`, `Vue component "Form" at "/app/Form.vue"`, `note: "too wide"`,
		`getByTitle('Till').contentFrame().getByRole('button', { name: 'Pay' })`, `Svelte component "Card" at "src/Card.svelte:7"`)
	s.masks("5555 5555")
	if len(picks) != 4 || s.Last.ImageType != "image/png" {
		s.Fatalf("%d picks, and an image of the type %q", len(picks), s.Last.ImageType)
	}
	s.Sees("[heard, document.activeElement.id, document.documentElement.outerHTML == before]", `[[],"draft",true]`)

	picture, _, err := image.Decode(strings.NewReader(rig.Read(s.T, picks[0].Picture)))
	rig.Check(s.T, err)
	s.Sees(fmt.Sprintf("Math.abs(b2.offsetWidth + 16 - %d) < 2", picture.Bounds().Dx()), "true")
	if got := color.RGBAModel.Convert(picture.At(12, 12)); got != (color.RGBA{0, 0xaa, 0, 0xff}) {
		s.Fatalf("the button's corner is %v in its picture", got)
	}
	s.Do("evaluate", args{"target": picks[0].Locator, "expression": "(el) => el.id"}, "b2")
	s.click(picks[2].Ref, "Paid")
	s.Do("pick", args{"timeoutMs": 0}, "has not picked")
}

func pickByKeyboard(s scene) {
	s.rig.Site.HandleFunc("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline'; require-trusted-types-for 'script'")
		site.WritePage(w, logInput+`<button>Behind</button><dialog id=d><button>Same</button><p class=actions><button>Same</button></dialog><script>d.showModal()</script>`)
	})
	s.Do("new_tab", args{"url": s.rig.Site.URL("/strict")})
	s.askToPick(func(user rig.Pointer) {
		user.Press("Tab", "Enter", "Shift+Enter", "ArrowUp", "Enter", "Shift+Enter", "Control+Enter")
	})
	s.Has(`getByRole('button', { name: 'Same' }).nth(1)`, `getByRole('paragraph')`)
	s.times("Locator: ", 2)
	s.askToPick(func(user rig.Pointer) { user.Press("Enter", "Escape") })
	s.Has(string(wire.Cancelled))
	s.Fails(wire.Timeout, "pick", brief(args{"tabId": s.Tab.TabID}), "was closed")
	s.Sees(`[heard, d.open, document.querySelector("pi-browser-picker")]`, "[[],true,null]")
}

func pickUnasked(s scene) {
	if !s.hasExtension() {
		return
	}
	frame := s.elsewhere("bank.test", "<body style='margin:0'><h1 style='margin:0;height:100vh'>Balance</h1>")
	tab := rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page(`<section id=all><button id=go onclick="done = 1">Go</button>
		<iframe id=bank src="`+frame+`"></iframe></section><p id=toast>Saved</p>`))
	defer s.userDoes(`chrome.tabs.remove(%d)`, tab.ID)
	panel := s.panel()
	s.userDoes(`chrome.commands.onCommand.dispatch("pick", {id: %d})`, tab.ID)
	user := rig.AtPicker(s.T, s.rig.Browser, tab.TargetID)
	for _, element := range []string{"go", "bank", "all", "toast"} {
		user.Click(element)
	}
	user.Press("Enter")
	panel.Says("Picks waiting: 4")
	user.Detach(s.T)
	if rig.Tabs(s.T, s.rig.Browser)[tab.ID].Attached {
		s.Fatal("the debugger stayed attached")
	}
	s.Fails(wire.NotOwner, "snapshot", args{"tabId": tab.ID})

	rig.Peek[any](s.T, s.rig.Browser, tab.TargetID, "toast.remove()")
	s.follow(`{"sites": {"deny": ["bank.test"]}}`)
	s.Do("pick", nil, "claimed", "1 pick on blocked sites left out", "a frame that the rules keep back", `"Saved" (no ref`)
	s.Lacks("Balance")
	panel.StopsSaying("Picks waiting")
	s.click(s.Ref(`button "Go"`))
	s.Sees("done", "1")

	panel.Click("Point at an element")
	user = rig.AtPicker(s.T, s.rig.Browser, tab.TargetID)
	s.Fails(wire.HandedOff, "evaluate", args{"expression": "done = 2"}, "is pointing at something")
	s.Do(wire.TurnEnd, nil, "Released 1 tab") // the picker outlasts it
	user.Click("go")
	user.Press("Enter")
	panel.Says("Picks waiting: 1")
	panel.Click("Discard")
	panel.StopsSaying("Picks waiting")
	s.Do("pick", args{"timeoutMs": 0}, "has not picked")
}
