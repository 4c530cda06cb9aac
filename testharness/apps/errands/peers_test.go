//go:build apps

package errands

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// peer is what a peer is started with.
type peer struct {
	t *testing.T
	*transcript
	cdp  string // the address of its browser
	file string // to upload; its folder is the peer's home
}

func startPeer(start func(peer) tool) func(*testing.T) (testbrowser.Browser, starter) {
	return func(t *testing.T) (testbrowser.Browser, starter) {
		b, port := testbrowser.LaunchWithPortAs(t, chromium.Options{Headed: true, Args: []string{windowSize}, Env: []string{"DISPLAY=" + rig.Desktop(t)}})
		return b, func(t *testing.T, r *transcript, file string) tool {
			renewTab(t, b)
			return start(peer{t, r, "http://127.0.0.1:" + port, file})
		}
	}
}

// renewTab leaves a browser with one blank tab, so that an errand that failed does not spoil the next.
func renewTab(t *testing.T, b testbrowser.Browser) {
	old := rig.Targets(t, b, "page")
	testbrowser.Must(t, b.Session(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	for _, tab := range old {
		testbrowser.Must(t, b.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: tab.TargetID})
	}
	testbrowser.Eventually(t, "the old tabs to close", func() bool { return len(rig.Targets(t, b, "page")) == 1 })
}

// command turns off telemetry and update checks.
func (p peer) command(installed string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(rig.Root("testharness/bench/node_modules", installed), arguments...)
	cmd.Dir = filepath.Dir(p.file)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + cmd.Dir, "TMPDIR=" + cmd.Dir,
		"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1",
		"AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_SOCKET_DIR=" + cmd.Dir, "AGENT_BROWSER_CDP=" + p.cdp,
	}
	return cmd
}

// Playwright and agent-browser both print the accessibility tree as a list.
var listedElements = regexp.MustCompile(`- '?(?P<role>\w+)(?: "(?P<name>(?:[^"\\\n]|\\.)*)")?.*?ref=(?P<ref>\w+)\][^:\n]*(?:: (?P<text>.*)|:)?`)

type playwright struct {
	server
	file string
}

func newPlaywright(p peer) tool {
	cmd := p.command(".bin/playwright-mcp", "--cdp-endpoint", p.cdp, "--snapshot-mode=none", "--codegen=none")
	return playwright{connect(p.t, cmd, p.transcript), p.file}
}

func (playwright) traits() traits {
	return traits{elements: listedElements, refills: true, takesNames: true}
}

func (p playwright) open(url string) error { return p.call("browser_navigate", args{"url": url}) }

func (p playwright) perform(steps []step) error { return p.callEach(steps, p.callFor) }

func (p playwright) callFor(group []step) (string, args) {
	switch s := group[0]; s.verb {
	case clicks, doubleClicks:
		return "browser_click", args{"target": s.on.ref, "doubleClick": s.verb == doubleClicks}
	case focuses:
		return "browser_type", args{"target": s.on.ref, "text": "", "slowly": true}
	case hovers:
		return "browser_hover", args{"target": s.on.ref}
	case presses:
		return "browser_press_key", args{"key": s.text}
	case types, pastes:
		return "browser_type", args{"target": "*:focus", "text": s.text, "slowly": s.verb == types}
	case uploads:
		return "browser_drop", args{"target": s.on.ref, "paths": []string{p.file}}
	case drags:
		return "browser_drag", args{"startTarget": s.on.ref, "endTarget": s.onto.ref}
	}
	var fields []args
	for _, s := range group {
		kind := map[verb]string{fills: "textbox", selects: "combobox", ticks: "checkbox"}[s.verb]
		fields = append(fields, args{"target": s.on.ref, "name": s.on.name, "type": kind, "value": s.text})
	}
	return "browser_fill_form", args{"fields": fields}
}

func (p playwright) looks(w wanted) []look {
	whole := p.look(1, "browser_snapshot", args{})
	if w.onNewPage {
		return []look{whole}
	}
	return []look{p.look(1, "browser_find", args{"regex": "/" + w.names() + "/i"}), whole}
}

type devTools struct {
	server
	file string
}

func newDevTools(p peer) tool {
	cmd := p.command(".bin/chrome-devtools-mcp", "--browserUrl", p.cdp, "--no-usage-statistics", "--no-performance-crux")
	return devTools{connect(p.t, cmd, p.transcript), p.file}
}

var devToolsElements = regexp.MustCompile(`(?m)uid=(?P<ref>\w+)(?: (?P<role>\w+))?(?: "(?P<name>[^\n]*?)"(?: [a-z][^\n]*)?$|[^\n]*?value="(?P<text>[^"]*)"|)`)

func (devTools) traits() traits { return traits{elements: devToolsElements} }

func (d devTools) open(url string) error {
	return d.call("navigate_page", args{"pageId": 1, "url": url})
}

func (d devTools) perform(steps []step) error {
	return d.callEach(steps, func(group []step) (string, args) {
		name, a := d.callFor(group)
		a["pageId"] = 1
		return name, a
	})
}

func (d devTools) callFor(group []step) (string, args) {
	switch s := group[0]; s.verb {
	case clicks, doubleClicks, focuses:
		return "click", args{"uid": s.on.ref, "dblClick": s.verb == doubleClicks}
	case hovers:
		return "hover", args{"uid": s.on.ref}
	case presses:
		return "press_key", args{"key": s.text}
	case types, pastes:
		return "type_text", args{"text": s.text}
	case uploads:
		return "upload_file", args{"uid": s.on.ref, "filePaths": []string{d.file}}
	case drags:
		return "drag", args{"from_uid": s.on.ref, "to_uid": s.onto.ref}
	}
	var elements []args
	for _, s := range group {
		elements = append(elements, args{"uid": s.on.ref, "value": s.text})
	}
	return "fill_form", args{"elements": elements}
}

// Any action can reply with a snapshot, but a navigation cannot.
func (d devTools) looks(wanted) []look {
	calls := 0
	if d.calls == 1 {
		calls = 1
	}
	return []look{d.look(calls, "take_snapshot", args{"pageId": 1}), d.look(1, "take_snapshot", args{"pageId": 1, "verbose": true})}
}

// agentBrowser runs its commands one by one, and counts as one call all that a batch could hold.
type agentBrowser struct{ peer }

func newAgentBrowser(p peer) tool {
	a := agentBrowser{p}
	p.t.Cleanup(func() { _, _ = a.ask("close") })
	return a
}

func (agentBrowser) traits() traits {
	return traits{elements: listedElements, takesNames: true}
}

func (a agentBrowser) ask(words ...string) (string, error) {
	cmd := a.command("agent-browser/bin/agent-browser-linux-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1), words...)
	rig.Check(a.t, os.Chmod(cmd.Path, 0o755)) // its install script, which is not run, would
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %s", words[0], output)
	}
	return string(output), err
}

func (a agentBrowser) run(words ...string) error {
	calls := 1
	if a.inBatch {
		calls = 0
	}
	a.inBatch = true
	return a.act(calls, func() (string, error) { return a.ask(words...) })
}

func (a agentBrowser) open(url string) error { return a.run("open", url) }

func (a agentBrowser) perform(steps []step) error {
	for _, s := range steps {
		ref := "@" + s.on.ref
		words := map[verb][]string{
			clicks: {"click", ref}, doubleClicks: {"dblclick", ref}, hovers: {"hover", ref}, focuses: {"focus", ref}, ticks: {"check", ref},
			fills: {"fill", ref, s.text}, selects: {"select", ref, s.text}, presses: {"press", s.text}, types: {"keyboard", "type", s.text},
			pastes: {"keyboard", "inserttext", s.text}, uploads: {"upload", "input[type=file]", a.file}, drags: {"drag", ref, "@" + s.onto.ref},
		}[s.verb]
		if err := a.run(words...); err != nil {
			return err
		}
	}
	return nil
}

func (a agentBrowser) looks(w wanted) []look {
	with := func(words ...string) look { return look{take: func() (string, error) { return a.ask(words...) }} }
	if w.text != "" {
		return []look{with("wait", "--text", w.text, "--timeout", "1000")}
	}
	return []look{with("snapshot", "-i", "--delta"), with("snapshot", "-i"), with("snapshot", "-c"), with("snapshot")}
}
