// Package testbrowser launches real Chromium for tests, and looks at it behind the product's back.
package testbrowser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/host/devtools"
)

// Patience bounds every wait of a test. Nothing that works comes near it.
const Patience = 60 * time.Second

// Args keep a browser off the network, where hosts under .test are this machine, and spare it work that no test can see.
var Args = []string{
	"--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
	"--no-proxy-server", "--disable-quic", "--disable-gpu",
	chromium.NoAddressBarPopups,
	"--animation-duration-scale=0",               // the browser's own, not pages'
	"--js-flags=--wasm-tiering-budget=500000000", // only the core's hottest code is compiled a second time
}

// Browser is a Chromium that lives as long as its test.
type Browser struct {
	*chromium.Browser
	Downloads string // its download folder
}

// Context ends with the test, or when Patience runs out.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// TempDir is a folder that is removed after the test even if a browser's helpers are slow to let go of it.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "pi-browser-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { Eventually(t, "removing "+dir, func() bool { return os.RemoveAll(dir) == nil }) })
	return dir
}

// Eventually waits for a condition that has no event to wait on.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	// Looking can take a process or an attachment, so a long wait looks less often.
	began := time.Now()
	for ; !holds(); time.Sleep(min(10*time.Millisecond+time.Since(began)/4, 250*time.Millisecond)) {
		if time.Since(began) > Patience {
			t.Fatalf("gave up on %s", what)
		}
	}
}

// Receive waits for a value.
func Receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(Patience):
		t.Fatal("gave up waiting")
	}
	return value
}

// Launch starts a browser. A missing one fails the test.
func Launch(t testing.TB, options chromium.Options) Browser {
	t.Helper()
	if options.Profile == "" {
		options.Profile = TempDir(t)
	}
	options.Args = append(options.Args, Args...)
	for _, arg := range options.Args {
		if host, ok := strings.CutPrefix(arg, standIn); ok {
			options.Args = append(options.Args, strings.Replace(Args[0], "MAP", "MAP "+host+", MAP", 1)) // the last one counts
		}
	}
	downloads := prepareProfile(t, options.Profile)
	b, err := chromium.Launch(Context(t), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return Browser{b, downloads}
}

const standIn = "--stand-in="

// StandIn returns the arguments that send a browser's requests for some hosts to a TLS server on this machine.
func StandIn(port int, hosts ...string) []string {
	to := fmt.Sprint(" 127.0.0.1:", port)
	return []string{standIn + strings.Join(hosts, to+", MAP ") + to, "--ignore-certificate-errors"}
}

// prepareProfile gives a new profile a download folder within it, so that no test writes to the user's.
// It turns developer mode on, without which an unpacked extension does not come back from a reload.
func prepareProfile(t testing.TB, profile string) string {
	t.Helper()
	downloads, preferences := filepath.Join(profile, "Downloads"), filepath.Join(profile, "Default", "Preferences")
	if _, err := os.Stat(preferences); err != nil {
		content := fmt.Appendf(nil, `{"download": {"default_directory": %s}, "extensions": {"ui": {"developer_mode": true}}}`, wire.JSON(downloads))
		if err := errors.Join(os.MkdirAll(filepath.Dir(preferences), 0o700), os.WriteFile(preferences, content, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return downloads
}

// Must runs a CDP command and fails the test if it fails.
func Must[P, R any](t testing.TB, session cdp.Session, command cdp.Command[P, R], params P) R {
	t.Helper()
	result, err := cdp.Call(Context(t), session, command, params)
	if err != nil {
		t.Fatalf("%s: %v", command.Method, err)
	}
	return result
}

// Target is a page or worker that the test itself is attached to.
type Target struct {
	devtools.Session
	TargetID target.ID
}

// Attach attaches to a target until Detach.
func (b Browser) Attach(t testing.TB, id target.ID) Target {
	t.Helper()
	attached := Must(t, b.Session(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	return Target{devtools.Session{Conn: b.Conn, ID: string(attached.SessionID)}, id}
}

// Detach ends the test's attachment.
func (tg Target) Detach(t testing.TB) {
	t.Helper()
	Must(t, devtools.Session{Conn: tg.Conn}, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: target.SessionID(tg.ID)})
}

// Open opens url in a new foreground tab, and waits until it has loaded.
func (b Browser) Open(t testing.TB, url string) Target {
	t.Helper()
	tab := b.Attach(t, Must(t, b.Session(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"}).TargetID)
	Must(t, tab, page.Enable, page.EnableParams{})
	tab.Navigate(t, url)
	return tab
}

// Navigate loads url in a tab that Open opened.
func (tg Target) Navigate(t testing.TB, url string) {
	t.Helper()
	if failure := Must(t, tg, page.Navigate, page.NavigateParams{URL: url}).ErrorText; failure != "" {
		t.Fatalf("loading %s: %s", url, failure)
	}
	Eventually(t, "loading "+url, func() bool {
		state, err := cdp.Call(Context(t), tg, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.readyState"})
		return err == nil && string(state.Result.Value) == `"complete"`
	})
}

// Probe installs the product's probe in the tab's main frame.
func (tg Target) Probe(t testing.TB) *probe.Probe {
	t.Helper()
	p, err := probe.Install(Context(t), tg, cdp.FrameID(tg.TargetID))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Eval returns the value of an expression in the target's main world, awaiting a promise.
func Eval[T any](t testing.TB, session cdp.Session, expression string) T {
	t.Helper()
	returned := Must(t, session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true)})
	if thrown := returned.ExceptionDetails; thrown != nil {
		t.Fatalf("%s threw %s", expression, wire.JSON(thrown.Exception))
	}
	var value T
	if err := wire.ParseJSON(returned.Result.Value, &value); err != nil {
		t.Fatalf("%s gave %s: %v", expression, returned.Result.Value, err)
	}
	return value
}
