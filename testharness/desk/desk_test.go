// Package desk runs the self-test. Unlike the other tests it needs nothing of Linux, and takes branded Chrome or Edge in PI_BROWSER_EXECUTABLE.
package desk

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/extensions"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

var headed = flag.Bool("headed", false, "show the browser on this computer's own screen")

type report struct {
	OK     bool `json:"ok"`
	Checks []struct {
		Name string `json:"name"`
		OK   bool   `json:"ok"`
	} `json:"checks"`
}

// desk is a home, and a browser with its extension.
type desk struct {
	*testing.T
	home    string
	browser testbrowser.Browser
}

// newDesk puts a script before that of the extension's worker.
func newDesk(t *testing.T, script string) desk {
	d := desk{T: t, home: testbrowser.TempDir(t)}
	t.Cleanup(func() { d.run("daemon", "stop") })
	d.run("setup")
	d.run("daemon", "start")
	folder := testbrowser.TempDir(t)
	rig.Check(t, os.CopyFS(folder, os.DirFS(filepath.Join(d.home, "extension"))))
	rig.Check(t, os.WriteFile(filepath.Join(folder, "worker.js"), []byte(script+rig.Read(t, folder, "worker.js")), 0o600))
	// Branded Chrome ignores --load-extension.
	d.browser = testbrowser.Launch(t, chromium.Options{Headed: *headed, Args: []string{"--enable-unsafe-extension-debugging"}})
	testbrowser.Must(t, d.browser.Session(), extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: folder})
	testbrowser.Eventually(t, "the extension to connect", func() bool { return d.run("doctor").Status == 0 })
	return d
}

func (d desk) run(args ...string) rig.Result {
	cmd := exec.CommandContext(testbrowser.Context(d), filepath.Join(rig.Dist(d), "pi-browser"), args...)
	cmd.Env = append(os.Environ(), "PI_BROWSER_HOME="+d.home)
	return rig.Finish(d, cmd)
}

// selfTest returns the checks that passed and those that failed, and sees that the browser is left as it was.
func (d desk) selfTest() (passed, failed string) {
	before := rig.Tabs(d, d.browser)
	result := d.run("doctor", "--self-test", "--json")
	d.Log(strings.ReplaceAll(result.Stdout, "},", "},\n"), result.Stderr)
	var got report
	rig.Check(d, wire.ParseJSON([]byte(result.Stdout), &got))
	for _, check := range got.Checks {
		if check.OK {
			passed += " " + check.Name
		} else {
			failed += " " + check.Name
		}
	}
	if got.OK != (failed == "") || got.OK != (result.Status == 0) {
		d.Errorf("ok is %t and the exit status %d, with these failures:%s", got.OK, result.Status, failed)
	}
	if after := rig.Tabs(d, d.browser); !maps.Equal(before, after) {
		d.Errorf("the tabs were %+v, and are %+v", before, after)
	}
	if left, _ := os.ReadDir(d.browser.Downloads); slices.ContainsFunc(left, func(e os.DirEntry) bool { return !e.IsDir() }) {
		d.Errorf("the download folder holds %v", left)
	}
	return passed, failed
}

func TestTheSelfTestPasses(t *testing.T) {
	passed, failed := newDesk(t, "").selfTest()
	if failed != "" || !strings.HasSuffix(passed, " open snapshot click fill keys frame popup upload download picture claim tidy") {
		t.Fatalf("passed:%s\nfailed:%s", passed, failed)
	}
}

// This browser groups no tabs, loses the modifiers of keys, and makes every screenshot one blank pixel. It reports success all the same.
const faulty = `chrome.tabs.group = async () => 0;
{
	const send = chrome.debugger.sendCommand;
	chrome.debugger.sendCommand = async (to, method, params) => {
		if (method === "Input.dispatchKeyEvent") params = {...params, modifiers: 0, commands: []};
		if (method !== "Page.captureScreenshot") return send(to, method, params);
		return {data: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="};
	};
}
`

func TestTheSelfTestFindsFaults(t *testing.T) {
	if _, failed := newDesk(t, faulty).selfTest(); failed != " open keys picture" {
		t.Fatalf("failed:%s", failed)
	}
}
