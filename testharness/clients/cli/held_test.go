package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func heldOverMCP(t *testing.T, s shop) {
	policy := filepath.Join(t.TempDir(), "policy.json")
	if err := os.WriteFile(policy, []byte(`{"confirm": ["input"]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	c := connect(t, s.Home, "--action-policy", policy)
	tab := c.do("new_tab", rig.Args{"url": s.Site.URL("/form.html?held")}).Tab
	holds := func(want string) {
		t.Helper()
		if got := rig.Peek[string](t, s.Browser, tab.TargetID, "code.value"); got != want {
			t.Fatalf("the field holds %q, want %q", got, want)
		}
	}
	_, held := c.try("fill", rig.Args{"target": "#code", "text": "42"})
	if held.OK || held.Error.Code != wire.ConfirmationRequired || !strings.Contains(held.Text, `browser_confirm {"id": "`+held.Error.ID) {
		t.Fatal(held.Text)
	}
	if _, early := c.try("confirm", rig.Args{"id": held.Error.ID, "timeoutMs": 0}); early.OK || early.Error.ID != held.Error.ID {
		t.Fatalf("the client approved its own call: %s", early.Text)
	}
	if progress := testbrowser.Receive(t, c.progress); !strings.Contains(progress, "Waiting for your answer") {
		t.Fatal(progress)
	}
	holds("")
	rig.LocalValue[any](t, s.Browser, "guard.answer", rig.Args{"id": held.Error.ID, "answer": wire.AnswerOnce})
	c.do("confirm", rig.Args{"id": held.Error.ID})
	holds("42")
}
