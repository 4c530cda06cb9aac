package engine

import (
	"context"
	"log"
	"os"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig/testbrowser"
)

// The tests run one after another, each in the front tab of this browser.
var browser testbrowser.Browser

func TestMain(m *testing.M) {
	profile, err := os.MkdirTemp("", "pi-browser-test-")
	if err == nil {
		browser.Browser, err = chromium.Launch(context.Background(), chromium.Options{Profile: profile, Args: testbrowser.Args})
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(profile)
	defer browser.Close()
	m.Run()
}

func openTab(t testing.TB, url string) testbrowser.Target {
	t.Helper()
	tab := browser.Open(t, url)
	t.Cleanup(func() {
		testbrowser.Must(t, browser.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: tab.TargetID})
	})
	return tab
}
