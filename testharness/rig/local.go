package rig

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig/testbrowser"
)

// OwnURL returns the address of one of the extension's files.
func OwnURL(t testing.TB, b testbrowser.Browser, file string) string {
	t.Helper()
	worker := testbrowser.Must(t, b.Session(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(Worker(t, b))})
	return strings.TrimSuffix(worker.TargetInfo.URL, "worker.js") + file
}

// Local makes a call as the extension's own pages do, from one that it opens in a background tab and closes again.
func Local(t testing.TB, b testbrowser.Browser, method string, args any) wire.Reply {
	t.Helper()
	opened := testbrowser.Must(t, b.Session(), target.CreateTarget, target.CreateTargetParams{URL: OwnURL(t, b, "options.html"), Background: new(true)})
	page := b.Attach(t, opened.TargetID)
	testbrowser.Eventually(t, "the extension's page", func() bool {
		ready, err := cdp.Call(testbrowser.Context(t), page, runtime.Evaluate, runtime.EvaluateParams{Expression: `!!chrome.runtime?.connect && document.readyState == "complete"`})
		return err == nil && string(ready.Result.Value) == "true"
	})
	text := testbrowser.Eval[string](t, page, fmt.Sprintf(`new Promise((resolve, reject) => {
		const port = chrome.runtime.connect();
		port.onMessage.addListener(({reply}) => reply && resolve(JSON.stringify(reply)));
		port.onDisconnect.addListener(() => reject(new Error("the worker hung up")));
		port.postMessage({id: 1, method: %s, args: %s});
	})`, wire.JSON(method), wire.JSON(args)))
	testbrowser.Must(t, b.Session(), target.CloseTarget, target.CloseTargetParams(opened))
	t.Logf("local %s %.300s\n%.1500s", method, wire.JSON(args), text)
	return wire.Frame{Body: []byte(text)}.Reply()
}

// LocalValue makes a local call that must succeed, and returns its data.value.
func LocalValue[T any](t testing.TB, b testbrowser.Browser, method string, args any) T {
	t.Helper()
	reply := Local(t, b, method, args)
	var data struct {
		Value T `json:"value"`
	}
	if err := wire.ParseJSON(reply.Data, &data); err != nil || !reply.OK {
		t.Fatalf("%s failed: %s (%v)", method, reply.Text, err)
	}
	return data.Value
}
