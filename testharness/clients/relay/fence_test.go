package relay

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestABlockInAnAttachedBrowserSparesTheUser(t *testing.T) {
	t.Parallel()
	b, port := testbrowser.LaunchWithPort(t)
	h, s := launchingHome(t, "default"), site.New(t)
	reached := make(chan string, 10)
	s.HandleFunc("/secret", func(w http.ResponseWriter, r *http.Request) {
		reached <- r.URL.RawQuery
		site.WritePage(w, "Classified")
	})
	blocked := s.At("blocked.test", "/secret?")
	s.Handle("/away", http.RedirectHandler(blocked+"redirect", http.StatusFound))
	page := s.Page(fmt.Sprintf(`<button onclick="window.open('/away')">Popup</button><iframe src="%sframe"></iframe>`, blocked))
	rig.Check(t, os.WriteFile(filepath.Join(filepath.Dir(string(h.Home)), "policy.json"), []byte(`{"sites": {"deny": ["blocked.test"]}}`), 0o600))

	expect(t, h.Run(t, "--cdp", port, "--action-policy", "policy.json", "open", s.URL("/away")), 1, "DENIED", "blocked.test")
	expect(t, h.Run(t, "open", page), 0, "Popup")
	h.Run(t, "click", "button") // whether that counts as refused depends on when the popup is stopped
	testbrowser.Eventually(t, "the popup to be stopped", func() bool { return slices.Contains(addresses(t, b), blocked+"redirect") })
	b.Open(t, blocked+"user")
	if first := testbrowser.Receive(t, reached); first != "user" || len(reached) > 0 {
		t.Fatalf("the blocked site got the request %q, and %d more", first, len(reached))
	}
}
