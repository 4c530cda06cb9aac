// Package pi tests the built Pi package in real Pi, with a scripted model.
package pi

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/realpi"
)

// installation is Pi's folder, with our package installed and the scripted model chosen.
type installation struct {
	home  *rig.Home
	model *realpi.Model
	dir   string
	env   []string
}

func install(t *testing.T, home *rig.Home) *installation {
	t.Helper()
	in := &installation{home: home, dir: t.TempDir()}
	in.model = realpi.NewModel(t, in.dir)
	in.env = slices.Concat(home.Env, realpi.Offline, []string{"PI_CODING_AGENT_DIR=" + in.dir})
	in.write(t, "settings.json", fmt.Sprintf(`{"defaultProvider": "mock", "defaultModel": "m", "cacheWarming": "off",
		"compaction": {"enabled": false}, "packages": [%s]}`, wire.JSON(rig.Dist(t, "pi"))))
	return in
}

func (in *installation) write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(in.dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (in *installation) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, realpi.Program, args...)
	cmd.Env, cmd.Dir = in.env, in.dir
	return cmd
}

// running is Pi with its model.
type running struct {
	*realpi.Process
	t     *testing.T
	model *realpi.Model
	asked *realpi.Request // what the model has yet to answer
}

func (in *installation) start(t *testing.T, args ...string) *running {
	t.Helper()
	return &running{Process: realpi.Start(t, in.command(t.Context(), args...)), t: t, model: in.model}
}

// prompt begins a turn.
func (p *running) prompt() {
	p.t.Helper()
	p.Send("prompt", "go")
	p.asked = p.model.Asked()
}

// outcome waits for the running tool, and returns the result as the model gets it.
func (p *running) outcome() (text string, failed bool) {
	p.t.Helper()
	failed = p.AwaitType("tool_execution_end").IsError
	p.asked = p.model.Asked()
	p.t.Logf("%.1000s", p.asked.Result())
	return p.asked.Result(), failed
}

// do has the model call a tool, which must succeed with a result that has each of the texts.
func (p *running) do(tool string, args rig.Args, texts ...string) string {
	p.t.Helper()
	p.asked.CallTool(tool, args)
	text, failed := p.outcome()
	if failed {
		p.t.Fatalf("%s failed", tool)
	}
	return rig.Has(p.t, text, texts...)
}

// fails is do for a call that must fail with that code.
func (p *running) fails(code wire.Code, tool string, args rig.Args, texts ...string) {
	p.t.Helper()
	p.asked.CallTool(tool, args)
	p.failed(code, texts...)
}

func (p *running) failed(code wire.Code, texts ...string) {
	p.t.Helper()
	text, failed := p.outcome()
	if !failed || !strings.HasPrefix(text, string(code)) {
		p.t.Fatalf("the call should have failed with %s", code)
	}
	rig.Has(p.t, text, texts...)
}

// open has the model open a tab, and returns its id.
func (p *running) open(url string) int {
	p.t.Helper()
	return tabIn(p.t, p.do("browser_new_tab", rig.Args{"url": url}))
}

// finish has the model end the turn.
func (p *running) finish() {
	p.t.Helper()
	p.asked.Say("Done.")
	p.AwaitType("agent_settled")
}

// chrome runs a subcommand of /chrome, which must tell the user each of the texts.
func (p *running) chrome(subcommand string, texts ...string) {
	p.t.Helper()
	rig.Has(p.t, p.Chrome(subcommand), texts...)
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
