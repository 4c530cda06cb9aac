package rig

import (
	"os"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/app/daemon"
	"pi-browser/testharness/rig/testbrowser"
)

// RelayPID returns the process id of the relay that this home started.
func (h *Home) RelayPID(t testing.TB) int {
	t.Helper()
	pid := JSON[daemon.Info](t, h, "daemon", "status").PID
	if pid == 0 {
		t.Fatal("the relay is not running")
	}
	return pid
}

// KillRelay gives the relay no time to do anything more.
func (h *Home) KillRelay(t testing.TB) {
	t.Helper()
	process, err := os.FindProcess(h.RelayPID(t))
	if err == nil {
		err = process.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
}

// StopWorker stops the extension's worker, as the browser may at any time.
func StopWorker(t testing.TB, b testbrowser.Browser) {
	t.Helper()
	worker := Worker(t, b)
	for _, info := range Targets(t, b, "page") {
		if info.URL == "about:blank" {
			first := b.Attach(t, info.TargetID)
			defer first.Detach(t)
			testbrowser.Must(t, first, serviceworker.Enable, cdp.Empty{})
			testbrowser.Must(t, first, serviceworker.StopAllWorkers, cdp.Empty{})
			return
		}
	}
	t.Fatalf("stopping %s needs the blank tab that the browser started with", worker)
}

// inWorker starts statements that may be the worker's last.
func inWorker(t testing.TB, b testbrowser.Browser, statements string) {
	t.Helper()
	worker := b.Attach(t, target.ID(Worker(t, b)))
	testbrowser.Must(t, worker, runtime.Evaluate, runtime.EvaluateParams{Expression: "setTimeout(() => {" + statements + "}, 20)"})
	_, _ = cdp.Call(testbrowser.Context(t), b.Session(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: target.SessionID(worker.ID)}) // it may have gone
}

// CrashCore makes core.wasm trap, by failing its next look at the clock.
func CrashCore(t testing.TB, b testbrowser.Browser) {
	t.Helper()
	inWorker(t, b, `performance.now = () => { delete performance.now; throw new Error("the test crashed the core") }; chrome.tabs.onRemoved.dispatch(0)`)
}

// ReloadExtension does what the button at chrome://extensions does.
func ReloadExtension(t testing.TB, b testbrowser.Browser) {
	t.Helper()
	inWorker(t, b, `chrome.runtime.reload()`)
}

// Doom returns what kills a tab's renderer, even in the middle of a script. The tab must be idle now.
func Doom(t testing.TB, b testbrowser.Browser, targetID string) (crash func()) {
	t.Helper()
	tab := b.Attach(t, target.ID(targetID))
	testbrowser.Eval[int](t, tab, "0")
	return func() { tab.Conn.Send(tab.ID, page.CommandCrash, nil, func(wire.RawJSON, error) {}) }
}

// AwaitReconnection waits until the one browser is ready on another connection than this.
func (r *Rig) AwaitReconnection(t testing.TB, connectionID string) {
	t.Helper()
	testbrowser.Eventually(t, "a new connection", func() bool { return r.AwaitBrowsers(t, 1)[0].ConnectionID != connectionID })
}
