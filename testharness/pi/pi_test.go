// Package pi tests the built Pi package in real Pi, with a scripted model.
package pi

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/testbrowser"
)

// installation is Pi's folder, with our package installed and the scripted model chosen.
type installation struct {
	home  *rig.Home
	model *model
	dir   string
	env   []string
}

func install(t *testing.T, home *rig.Home) *installation {
	t.Helper()
	in := &installation{home: home, model: newModel(t), dir: t.TempDir()}
	in.env = slices.Concat(home.Env, []string{"PI_CODING_AGENT_DIR=" + in.dir, "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1"})
	for name, content := range map[string]string{
		"models.json": fmt.Sprintf(`{"providers": {"mock": {"baseUrl": "%s/v1", "api": "openai-completions", "apiKey": "x",
			"models": [{"id": "m", "input": ["text", "image"]}]}}}`, in.model.url),
		"settings.json": fmt.Sprintf(`{"defaultProvider": "mock", "defaultModel": "m", "cacheWarming": "off",
			"compaction": {"enabled": false}, "packages": [%s]}`,
			wire.JSON(rig.Dist(t, "pi"))),
	} {
		if err := os.WriteFile(filepath.Join(in.dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return in
}

func (in *installation) command(ctx context.Context, args ...string) *exec.Cmd {
	cli := rig.Root("node_modules", "@earendil-works", "pi-coding-agent", "dist", "bundle", "cli.js")
	cmd := exec.CommandContext(ctx, "node", append([]string{cli}, args...)...)
	cmd.Env, cmd.Dir = in.env, in.dir
	return cmd
}

// event is a line of Pi's RPC output.
type event struct {
	Type       string `json:"type"`
	Method     string `json:"method"`
	Message    any    `json:"message"`
	StatusText string `json:"statusText"`
	IsError    bool   `json:"isError"`
	Error      string `json:"error"`
	Partial    any    `json:"partialResult"`
}

// running is a Pi process in RPC mode. The test plays both its user and its model.
type running struct {
	t      *testing.T
	model  *model
	cmd    *exec.Cmd
	input  io.WriteCloser
	events chan event

	asked    *request // what the model has yet to answer
	status   string   // the status line, as of the latest event awaited
	progress string   // all tool updates, likewise
}

func (in *installation) start(t *testing.T, args ...string) *running {
	t.Helper()
	p := &running{t: t, model: in.model, events: make(chan event, 4096)}
	p.cmd = in.command(t.Context(), append([]string{"--mode", "rpc"}, args...)...)
	p.cmd.Stderr = t.Output()
	output, err := p.cmd.StdoutPipe()
	if err == nil {
		p.input, err = p.cmd.StdinPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.kill)
	go func() {
		defer close(p.events)
		for lines := json.NewDecoder(output); ; {
			var e event
			if lines.Decode(&e) != nil {
				return
			}
			p.events <- e
		}
	}()
	return p
}

func receive[T any](t *testing.T, what string, from <-chan T) T {
	t.Helper()
	select {
	case value, open := <-from:
		if !open {
			t.Fatalf("Pi ended before %s", what)
		}
		return value
	case <-time.After(testbrowser.Patience):
		t.Fatalf("gave up on %s", what)
		panic("unreachable")
	}
}

func (p *running) await(what string, matches func(event) bool) event {
	p.t.Helper()
	for {
		e := receive(p.t, what, p.events)
		switch {
		case e.Type == "extension_error" || e.Type == "response" && e.Error != "":
			p.t.Fatalf("Pi reports: %s", e.Error)
		case e.Method == "setStatus":
			p.status = e.StatusText
		case e.Type == "tool_execution_update":
			p.progress += fmt.Sprint(e.Partial)
		}
		if matches(e) {
			return e
		}
	}
}

func (p *running) awaitType(kind string) event {
	p.t.Helper()
	return p.await(kind, func(e event) bool { return e.Type == kind })
}

func (p *running) send(kind, message string) {
	p.t.Helper()
	if _, err := fmt.Fprintf(p.input, "{\"type\": %q, \"message\": %s}\n", kind, wire.JSON(message)); err != nil {
		p.t.Fatal(err)
	}
}

// prompt begins a turn.
func (p *running) prompt() {
	p.t.Helper()
	p.send("prompt", "go")
	p.asked = receive(p.t, "the model's request", p.model.requests)
}

// outcome waits for the running tool, and returns the result as the model gets it.
func (p *running) outcome() (text string, failed bool) {
	p.t.Helper()
	failed = p.awaitType("tool_execution_end").IsError
	p.asked = receive(p.t, "the model's request", p.model.requests)
	p.t.Logf("%.1000s", p.asked.result())
	return p.asked.result(), failed
}

// do has the model call a tool, which must succeed with a result that has each of the texts.
func (p *running) do(tool string, args rig.Args, texts ...string) string {
	p.t.Helper()
	p.asked.callTool(tool, args)
	text, failed := p.outcome()
	if failed {
		p.t.Fatalf("%s failed", tool)
	}
	return has(p.t, text, texts...)
}

// fails is do for a call that must fail with that code.
func (p *running) fails(code wire.Code, tool string, args rig.Args, texts ...string) {
	p.t.Helper()
	p.asked.callTool(tool, args)
	p.failed(code, texts...)
}

func (p *running) failed(code wire.Code, texts ...string) {
	p.t.Helper()
	text, failed := p.outcome()
	if !failed || !strings.HasPrefix(text, string(code)) {
		p.t.Fatalf("the call should have failed with %s", code)
	}
	has(p.t, text, texts...)
}

// open has the model open a tab, and returns its id.
func (p *running) open(url string) int {
	p.t.Helper()
	return tabIn(p.t, p.do("browser_new_tab", rig.Args{"url": url}))
}

// finish has the model end the turn.
func (p *running) finish() {
	p.t.Helper()
	p.asked.say("Done.")
	p.awaitType("agent_settled")
}

// chrome runs a subcommand of /chrome, which must tell the user each of the texts.
func (p *running) chrome(subcommand string, texts ...string) {
	p.t.Helper()
	p.send("prompt", "/chrome "+subcommand)
	told := p.await("the output of /chrome "+subcommand, func(e event) bool { return e.Method == "notify" })
	has(p.t, fmt.Sprint(told.Message), texts...)
	p.awaitType("response")
}

// quit ends Pi in good order, and fails if something keeps it alive.
func (p *running) quit() {
	p.t.Helper()
	_ = p.input.Close()
	exited := make(chan error, 1)
	go func() { exited <- p.cmd.Wait() }()
	if err := receive(p.t, "Pi's exit", exited); err != nil {
		p.t.Fatalf("Pi: %v", err)
	}
}

func (p *running) kill() {
	if p.cmd.Process.Kill() == nil {
		_ = p.cmd.Wait() // it was killed, which is no news
	}
}

func has(t *testing.T, text string, parts ...string) string {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%.2000s", part, text)
		}
	}
	return text
}

// tabIn returns the id of the first tab that a result names.
func tabIn(t *testing.T, result string) int {
	t.Helper()
	found := regexp.MustCompile(`Tab (\d+)`).FindStringSubmatch(result)
	if found == nil {
		t.Fatalf("no tab in:\n%.2000s", result)
	}
	id, _ := strconv.Atoi(found[1])
	return id
}

// wantTab checks with the browser that a tab is open, and whether a debugger is on it.
func wantTab(t *testing.T, r *rig.Rig, id int, attached bool) rig.Tab {
	t.Helper()
	tab, open := rig.Tabs(t, r.Browser)[id]
	if !open || tab.Attached != attached {
		t.Fatalf("tab %d should be open, with attached %t: %+v", id, attached, tab)
	}
	return tab
}

func wantClosed(t *testing.T, r *rig.Rig, id int) {
	t.Helper()
	if tab, open := rig.Tabs(t, r.Browser)[id]; open {
		t.Fatalf("this tab should have closed: %+v", tab)
	}
}
