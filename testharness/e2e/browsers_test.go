package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/router"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// altered copies the paired extension, and replaces texts in the files that are named before them.
func altered(t *testing.T, home *rig.Home, edits ...[3]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(home.Setup(t))); err != nil {
		t.Fatal(err)
	}
	for _, edit := range edits {
		path := filepath.Join(dir, edit[0])
		content, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(content), edit[1]) {
			t.Fatalf("%s lacks %q (%v)", path, edit[1], err)
		}
		if err := os.WriteFile(path, []byte(strings.Replace(string(content), edit[1], edit[2], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func byFamily(browsers []router.BrowserStatus) map[string]router.BrowserStatus {
	found := map[string]router.BrowserStatus{}
	for _, b := range browsers {
		found[b.Family] = b
	}
	return found
}

func wantOpenIn(t *testing.T, b testbrowser.Browser, tab *wire.Tab, want bool) {
	t.Helper()
	open := false
	for _, page := range rig.Targets(t, b, "page") {
		open = open || string(page.TargetID) == tab.TargetID
	}
	if open != want {
		t.Fatalf("the tab %s is open there: %t", tab.URL, open)
	}
}

// Edge itself cannot be installed everywhere. This Chromium reports its brand, and lacks an optional API.
const likeEdge = `Object.defineProperty(navigator, "userAgentData", {value: {platform: "Windows", brands: [
	{brand: "Not?A_Brand", version: "8"}, {brand: "Chromium", version: "156"}, {brand: "Microsoft Edge", version: "155"}]}});
chrome.tabGroups = undefined;
`

func TestTwoBrowsers(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	other := rig.LaunchWith(t, chromium.Options{}, altered(t, r.Home, [3]string{"worker.js", "", likeEdge}))
	browsers := byFamily(r.AwaitBrowsers(t, 2))
	first, edge := browsers["chromium"].BrowserID, browsers["edge"].BrowserID
	if !strings.HasPrefix(edge, "edge-") || browsers["edge"].Version != "155" {
		t.Fatalf("the browsers are %+v", browsers)
	}
	a := r.Agent(t)
	a.Fails(wire.BrowserAmbiguous, "new_tab", nil, first, edge)
	a.Browser = first
	a.Fails(wire.InvalidArgument, wire.Configure, args{"profil": "Work"}, "profile")
	a.Do(wire.Configure, args{"profile": "Work"})
	a.Browser = ""
	a.Do("status", args{"browser": "Edge"})
	there, here := a.Open(counter).Tab, a.Do("new_tab", args{"browser": "work", "url": r.Site.Page(counter)}).Tab
	wantOpenIn(t, other, there, true)
	wantOpenIn(t, r.Browser, here, true)

	a.Do("session", args{"action": "handoff"})
	a.Fails(wire.HandedOff, "click", args{"target": "button", "browser": first})
	a.Do("session", args{"action": "resume"})
	a.Do("click", args{"target": "button", "browser": first})
	a.Sees("clicks", "1")
	a.Do(wire.TurnEnd, nil)
	wantOpenIn(t, other, there, false)
	wantOpenIn(t, r.Browser, here, false)

	paused := r.Agent(t)
	paused.Do(wire.Pause, nil)
	for _, browser := range []string{first, edge} {
		paused.Fails(wire.HandedOff, "new_tab", args{"browser": browser})
	}

	other.Close()
	r.Run(t, "daemon", "restart")
	a.Reconnect()
	a.Fails(wire.NoBrowser, "new_tab", nil, edge)
	if tabs := rig.Tabs(t, r.Browser); len(tabs) != 1 {
		t.Fatalf("the other browser has %d tabs", len(tabs))
	}
	if label := r.AwaitBrowsers(t, 1)[0].Profile; label != "Work" {
		t.Fatalf("the label is %q", label)
	}
}

func TestACopiedProfileIsAnotherBrowser(t *testing.T) {
	t.Parallel()
	profile, copied := testbrowser.TempDir(t), testbrowser.TempDir(t)
	r := rig.WithExtension(t, chromium.Options{Profile: profile})
	original, a := r.AwaitBrowsers(t, 1)[0], r.Agent(t)
	a.Do(wire.Configure, args{"profile": "Copied too"})
	stored := filepath.Join("Default", "Local Extension Settings")
	if err := os.CopyFS(filepath.Join(copied, stored), os.DirFS(filepath.Join(profile, stored))); err != nil {
		t.Fatal(err)
	}
	r.LaunchWithExtension(t, chromium.Options{Profile: copied})
	for _, b := range r.AwaitBrowsers(t, 2) {
		if b.Profile != "Copied too" || b.BrowserID == original.BrowserID && b.ConnectionID != original.ConnectionID {
			t.Fatalf("the original was %+v, and one of the two is %+v", original, b)
		}
	}
	wantOpenIn(t, r.Browser, a.Open("here").Tab, true)
}

func TestTwoProfilesGetDifferentLabels(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	second := r.LaunchWithExtension(t, chromium.Options{})
	r.AwaitBrowsers(t, 2)
	a := r.Agent(t)
	a.Fails(wire.BrowserAmbiguous, "new_tab", nil, `"Default"`, `"Default 2"`, "side panel")
	wantOpenIn(t, r.Browser, a.Do("new_tab", args{"browser": "default"}).Tab, true)
	wantOpenIn(t, second, a.Do("new_tab", args{"browser": "default 2"}).Tab, true)
	rig.OpenOwnPage(t, second, "panel.html").Says("Default 2")

	r.Browser.Close()
	r.Run(t, "daemon", "restart")
	if label := r.AwaitBrowsers(t, 1)[0].Profile; label != "Default 2" {
		t.Fatalf("by itself, the second profile is labelled %q", label)
	}
}

func TestMismatchedVersionsSayWhichToUpdate(t *testing.T) {
	t.Parallel()
	r := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}
	version := func(v string) [3]string { return [3]string{"manifest.json", `"` + wire.Version + `"`, `"` + v + `"`} }
	for _, c := range []struct {
		edits  [][3]string
		advice string
		works  bool
	}{
		{[][3]string{version("0.0.9")}, "Update the extension", true},
		{[][3]string{{"worker.js", "", strings.Replace(likeEdge, "155", "139", 1)}}, "Update the browser", true},
		{[][3]string{version("99.0.0"), {"worker.js", "PROTOCOL = ", "PROTOCOL = 1 + "}}, "Update pi-browser", false},
	} {
		r.Browser = rig.LaunchWith(t, chromium.Options{}, altered(t, r.Home, c.edits...))
		a := r.Agent(t)
		testbrowser.Eventually(t, "the advice", func() bool { return strings.Contains(a.Try("status", nil).Text, c.advice) })
		a.Try("new_tab", nil)
		if a.Has(c.advice); a.Last.OK != c.works || (len(rig.Targets(t, r.Browser, "page")) == 2) != c.works {
			t.Fatalf("the call should work: %t", c.works)
		}
		if c.works {
			a.Do("snapshot", nil)
			a.Lacks(c.advice)
		}
		r.Browser.Close()
	}
}
