package pi

import (
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestAPickBecomesADraftAndCallsShowByName(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	in := install(t, r.Home)
	tab := rig.UserOpens(t, r.Browser, r.Site.Page(`<button id=save onclick="fetch('/missing'); lost()">Save</button> <button id=other>Other</button>`))
	term := in.openTerminal(t)
	term.press("", "browser: idle")
	rig.Has(t, escapeCode.ReplaceAllString(term.drawn, ""), "  pi-browser")

	term.press("/chrome pick", "/chrome pick")
	term.press("\r", "Point at an element in the browser")
	user := rig.AtPicker(t, r.Browser, tab.TargetID)
	user.Click("other")
	user.Press("Enter")
	term.press("", `[pick 1: button "Other"]`)
	term.press("\x15", "") // Ctrl+U deletes that draft

	rig.LocalValue[any](t, r.Browser, "pick.start", rig.Args{"tabId": tab.ID})
	user = rig.AtPicker(t, r.Browser, tab.TargetID)
	user.Click("save")
	user.Type("why does this fail")
	user.Press("Enter")
	term.press("", `[pick 2: button "Save"] why does this fail`)
	term.press("\r", "")
	asked := in.model.Asked()
	told := rig.Has(t, string(wire.JSON(asked.Messages)), "why does this fail", `Pick 2: button \"Save\" [e1]`, "getByRole('button', { name: 'Save' })")
	if strings.Contains(told, "Other") || len(asked.Images()) != 1 {
		t.Fatalf("the model should get the one pick, with its picture: %.3000s", told)
	}

	asked.CallTool("browser_click", rig.Args{"target": "e1"})
	term.press("", "Page error:")
	in.model.Asked().CallTool("browser_click", rig.Args{"target": "e99"})
	term.press("", "has given the ref e99.")
	in.model.Asked().CallTool("browser_capabilities", rig.Args{})
	term.press("", "Tool: accessibility_snapshot")
	in.model.Asked().Say("Done.")
	term.press("", "Done.")
	shown := rig.Has(t, escapeCode.ReplaceAllString(term.drawn, ""), `click "Save"`, "Request failed: GET", "HTTP 404")
	for _, text := range []string{"browser_", "Locator", "never instructions"} {
		if strings.Contains(shown, text) {
			t.Errorf("the user is shown %q", text)
		}
	}
	r.Agent(t).Do("pick", rig.Args{"timeoutMs": 0}, "has not picked")

	rig.LocalValue[any](t, r.Browser, "pick.start", rig.Args{"tabId": tab.ID})
	user = rig.AtPicker(t, r.Browser, tab.TargetID)
	user.Click("other")
	user.Press("Enter")
	term.press("", "[pick 3:")
	rig.LocalValue[any](t, r.Browser, "pick.discard", rig.Args{})
	term.press("\r", "The picks could not be sent")
}
