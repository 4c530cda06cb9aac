package release

import (
	"path/filepath"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/realpi"
	"pi-browser/testharness/rig/testbrowser"
)

// pi is real Pi, with the user's own settings.
type pi struct {
	*user
	*realpi.Process
	model *realpi.Model
}

func (u *user) startPi() *pi {
	u.t.Helper()
	model := realpi.NewModel(u.t, filepath.Join(u.dir, ".pi", "agent"))
	cmd := u.command(realpi.Program, "--model", "mock/m")
	cmd.Env = append(cmd.Env, realpi.Offline...)
	p := &pi{u, realpi.Start(u.t, cmd), model}
	p.Patience = buildTime
	return p
}

// setUp does what the manual tells a new user to.
func (p *pi) setUp() testbrowser.Browser {
	p.t.Helper()
	rig.Has(p.t, p.Chrome("setup"), "Load unpacked", p.ExtensionDir())
	browser := rig.LaunchWith(p.t, chromium.Options{}, p.ExtensionDir())
	testbrowser.Eventually(p.t, "the browser", func() bool { return strings.Contains(p.Chrome("targets"), `profile "Default"`) })
	return browser
}

// doMainJob has the model order from a shop. Its tab must close with the turn.
func (p *pi) doMainJob(browser testbrowser.Browser) {
	p.t.Helper()
	s := newShop(p.t)
	call := func(tool string, args rig.Args) {
		p.model.Asked().CallTool(tool, args)
		p.AwaitType("tool_execution_end") // the first may wait for a build
	}
	p.Send("prompt", "Order bolts.")
	call("browser_new_tab", rig.Args{"url": s.url})
	call("browser_fill", rig.Args{"target": "getByLabel('Item')", "text": "bolts"})
	call("browser_click", rig.Args{"target": "button"})
	last := p.model.Asked()
	last.Say("Done.")
	p.AwaitType("agent_settled")
	rig.Has(p.t, string(wire.JSON(last.Messages)), "Thank you", "skills/browser/SKILL.md")
	s.wantOrder(p.t, "bolts")
	if tabs := rig.Tabs(p.t, browser); len(tabs) != 1 {
		p.t.Fatalf("only the user's tab should be left: %+v", tabs)
	}
}
