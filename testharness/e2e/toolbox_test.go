package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// runTool runs one in the panel, whose "Run a tool" must be open.
func runTool(t *testing.T, panel rig.OwnPage, tool string, with any) {
	t.Helper()
	testbrowser.Eval[any](t, panel, fmt.Sprintf(`{ const list = document.querySelector("select"); list.value = "browser_%s"; list.dispatchEvent(new Event("change")) }`, tool))
	panel.Fill("Arguments, as JSON", string(wire.JSON(with)))
	panel.Click("Run")
}

func toolBox(t *testing.T, r *rig.Rig) {
	panel := rig.OpenOwnPage(t, r.Browser, "panel.html")
	start := func(tool string, with any) {
		t.Helper()
		runTool(t, panel, tool, with)
	}
	panel.Click("Run a tool")
	panel.Fill("Arguments, as JSON", "{scope}")
	panel.Click("Run")
	panel.Says("This is not JSON")

	// A call of the panel's does not end with the relay.
	address := r.Site.Page(clickCounter + `<input type=file><a href="data:text/plain,receipt" download=receipt.txt>Receipt</a>`)
	start("new_tab", args{"url": address})
	panel.Says(`button "Count"`)
	var tab rig.Tab
	for _, open := range rig.Tabs(t, r.Browser) {
		if open.URL == address {
			tab = open
		}
	}
	start("wait", args{"text": "later", "timeoutMs": 50_000})
	panel.Says("Working")
	r.Run(t, "daemon", "stop")
	panel.Says("Waiting for an agent")
	rig.Peek[any](t, r.Browser, tab.TargetID, `document.body.append("later")`)
	panel.Await(`document.querySelector(".reply:not(.error)") != null`)

	start("click", args{"target": "button"})
	panel.Says(`Clicked button "Count"`)
	start("wait", args{"text": "never", "timeoutMs": 50_000})
	panel.Click("Stop")
	panel.Says("CANCELLED")

	start("screenshot", args{})
	panel.Await(`document.querySelector(".picture").naturalWidth > 0`)
	panel.Click("Save screenshot.png")
	testbrowser.Eventually(t, "the saved picture", func() bool {
		saved, _ := os.ReadFile(filepath.Join(r.Browser.Downloads, "screenshot.png"))
		return strings.HasPrefix(string(saved), "\x89PNG")
	})

	notes, content := filepath.Join(t.TempDir(), "notes.txt"), strings.Repeat("0123456789", 150_000) // of two chunks
	if err := os.WriteFile(notes, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	start("upload", args{"target": "input", "files": []string{notes}})
	panel.Says("the side panel cannot reach your disk")
	picker := testbrowser.Must(t, panel, runtime.Evaluate, runtime.EvaluateParams{Expression: `document.querySelector(".toolbox [type=file]")`})
	testbrowser.Must(t, panel, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: picker.Result.ObjectID, Files: []string{notes}})
	start("upload", args{"target": "input", "files": []string{"notes.txt"}})
	panel.Await(`document.querySelector(".reply:not(.error)") != null`)
	if got := rig.Peek[string](t, r.Browser, tab.TargetID, `document.querySelector("input").files[0].text()`); got != content {
		t.Errorf("the page got %d bytes", len(got))
	}

	start("click", args{"target": "a"})
	panel.Says(`Clicked link "Receipt"`)
	start("download", args{"action": "wait"})
	panel.Await(`document.querySelector(".reply:not(.error)")?.innerText.startsWith("Clicked") === false`)
	panel.Says(filepath.Join(r.Browser.Downloads, "receipt.txt"))

	if clicks := rig.Peek[int](t, r.Browser, tab.TargetID, "clicks"); clicks != 1 {
		t.Errorf("the page counted %d clicks", clicks)
	}
	panel.Click("End session")
	testbrowser.Eventually(t, "the tab's closing", func() bool { return rig.Tabs(t, r.Browser)[tab.ID].ID == 0 })
}
