//go:build apps

package apps

import (
	"maps"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestMain(m *testing.M) { Main(m) }

// signedIn starts the apps, and a headed browser with the extension that is signed in to them.
func signedIn(t *testing.T) (*Ground, *rig.Rig) {
	t.Helper()
	g := Start(t)
	r := rig.WithExtension(t, chromium.Options{Headed: true, Args: []string{"--window-size=1400,1000"}})
	g.SignIn(t, r.Browser)
	return g, r
}

// awaitTrue waits, behind the product's back, until an expression is true in the agent's tab.
func awaitTrue(t *testing.T, r *rig.Rig, a *rig.Agent, expression string) {
	t.Helper()
	testbrowser.Eventually(t, expression, func() bool { return rig.Peek[bool](t, r.Browser, a.Tab.TargetID, expression) })
}

// take takes a step with as much time as a loaded machine may need, and returns the reply.
func take(a *rig.Agent, step Step) string {
	args := rig.Args{"timeoutMs": testbrowser.Patience.Milliseconds()}
	maps.Copy(args, step.Args)
	return a.Do(step.Tool, args).Text
}

// openPage opens a page in a new session, and waits until the app has drawn it.
func openPage(t *testing.T, r *rig.Rig, page Page) *rig.Agent {
	t.Helper()
	a := r.Agent(t)
	take(a, Step{"new_tab", object{"url": page.URL, "waitUntil": "load"}})
	if page.Ready != "" {
		awaitTrue(t, r, a, page.Ready)
	}
	return a
}
