package e2e

import (
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestAnIdleCoreGivesItsMemoryBack(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	script := rig.Read(t, rig.Root("testharness", "rig", "testdata", "linear-memory.js"))
	megabytes := func() int { return rig.Peek[int](t, r.Browser, rig.Worker(t, r.Browser), script) >> 20 }
	a, listener := r.Agent(t), r.Agent(t)
	a.Open(`<button>First</button><pre hidden></pre>`)
	ref := a.Ref("First")
	a.Do("evaluate", args{"expression": `"x".repeat(12e6)`})
	grown := megabytes()
	if grown < 80 {
		t.Fatalf("the core has grown to only %d MB", grown)
	}
	a.Do(wire.TurnEnd, nil)
	connection := r.AwaitBrowsers(t, 1)[0].ConnectionID

	testbrowser.Receive(t, listener.Start(t.Context(), wire.AwaitDrafts, nil)) // as Pi does for as long as it runs
	testbrowser.Eventually(t, "the memory to be given back", func() bool { return megabytes() < 48 })
	a.Open(`<button onclick="done = true">Second</button>`)
	if a.Ref("Second") == ref || r.AwaitBrowsers(t, 1)[0].ConnectionID != connection {
		t.Fatalf("the ref %s was given again, or the link was lost", ref)
	}
	a.Do("click", args{"target": a.Ref("Second")})
	a.Sees("done", "true")
}
