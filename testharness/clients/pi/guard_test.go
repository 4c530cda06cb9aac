package pi

import (
	"fmt"
	"testing"

	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestToolWaitsForTheUser(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	in := install(t, r.Home)
	write := func(policy string) { in.write(t, "policy.json", policy) }
	pending := func() []approval.Request {
		return rig.LocalValue[approval.View](t, r.Browser, "guard.get", nil).Pending
	}
	write("")
	p := in.start(t, "--action-policy", "policy.json")
	p.prompt()
	p.fails(wire.InvalidArgument, "browser_tabs", nil, "policy.json is empty")
	write("\ufeff" + `{"deny": ["eval"], "sites": {"ask": ["purchase"]}}`)
	tab := p.open(r.Site.Page(`<button onclick="document.title += 'paid'">Buy now</button>`))
	p.fails(wire.Denied, "browser_evaluate", rig.Args{"expression": "1"})
	buy := func(title string) {
		t.Helper()
		p.asked.CallTool("browser_click", rig.Args{"target": "button"})
		rig.Has(t, fmt.Sprint(p.AwaitType("tool_execution_update").PartialResult), "Waiting for your answer", `button "Buy now"`, "app.test")
		if got := rig.Peek[string](t, r.Browser, rig.Tabs(t, r.Browser)[tab].TargetID, "document.title"); got != title {
			t.Fatalf("the page's title is %q", got)
		}
	}

	buy("")
	rig.LocalValue[any](t, r.Browser, "guard.answer", port.Answer{ID: pending()[0].ID, Answer: wire.AnswerDecline})
	p.failed(wire.Denied, "declined")
	buy("")
	rig.LocalValue[any](t, r.Browser, "guard.answer", port.Answer{ID: pending()[0].ID, Answer: wire.AnswerOnce})
	if text, failed := p.outcome(); failed {
		t.Fatal(text)
	}
	buy("paid")
	p.Send("abort", "")
	testbrowser.Eventually(t, "the question's withdrawal", func() bool { return len(pending()) == 0 })
}
