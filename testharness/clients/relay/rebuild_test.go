package relay

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

func TestDamagedRecordsAreSetAsideAndRebuilt(t *testing.T) {
	t.Parallel()
	h, s := launchingHome(t, "default"), site.New(t)
	expect(t, h.Run(t, "--launch", "open", s.Page("<title>First</title>")), 0)
	expect(t, h.Run(t, "tab", "list"), 0, "t1")
	for _, damage := range []func(string) string{
		func(whole string) string { return whole[:len(whole)/2] },
		func(whole string) string { return strings.Repeat("\x00", len(whole)) },
		func(string) string { return "" },
		func(string) string { return `{"version":1,"sessions":[7]}` },
	} {
		expect(t, h.Run(t, "daemon", "stop"), 0)
		damaged := map[string]string{}
		for _, name := range []string{"browsers.json", "handles.json", "home.json"} {
			damaged[name] = damage(rig.Read(t, h.Path(name)))
			rig.Check(t, os.WriteFile(h.Path(name), []byte(damaged[name]), 0o600))
		}
		expect(t, h.Run(t, "--launch", "eval", "document.title"), 0, "First")
		expect(t, h.Run(t, "tab", "close", "t1"), 1, "tab list") // it may have meant another tab
		expect(t, h.Run(t, "tab", "list"), 0, "t1", "First")
		expect(t, h.Run(t, "tab", "select", "t1"), 0)
		for _, name := range []string{"browsers.json", "handles.json"} {
			if aside := rig.Read(t, h.Path(name+".damaged")); aside != damaged[name] {
				t.Errorf("%s was set aside as %q", name, aside)
			}
		}
	}
	const newer = `{"version":2,"sessions":7}`
	rig.Check(t, os.WriteFile(h.Path("handles.json"), []byte(newer), 0o600))
	expect(t, h.Run(t, "tab", "list"), 1, "newer pi-browser")
	rig.Has(t, rig.Read(t, h.Path("handles.json")), newer)
	rig.Check(t, os.Remove(h.Path("handles.json")))
}

func TestACommandsFilesAreItsUsers(t *testing.T) {
	t.Parallel()
	h, mine := launchingHome(t, "default"), t.TempDir()
	expect(t, h.Run(t, "--launch", "open", site.New(t).Page("Hello")), 0)
	run := func(args ...string) rig.Result {
		cmd := h.Command(t, args...)
		cmd.Env = append(slices.Clone(h.Env), "HOME="+mine)
		return rig.Finish(t, cmd)
	}
	for name, content := range map[string]string{"contract.pdf": "signed", "package.json": "{}", "steps.js": `browser.screenshot({path: "~/script.png"})`} {
		rig.Check(t, os.WriteFile(filepath.Join(mine, name), []byte(content), 0o600))
	}
	expect(t, run("screenshot", "~/contract.pdf"), 1, "--overwrite")
	expect(t, run("state", "save", "~/package.json"), 1, "--overwrite")
	if got := rig.Read(t, mine, "contract.pdf") + rig.Read(t, mine, "package.json"); got != "signed{}" {
		t.Fatalf("the user's files hold %.50q", got)
	}
	expect(t, run("screenshot", "~/contract.pdf", "--overwrite"), 0, "Replaced")
	expect(t, run("state", "save", "~/package.json", "--overwrite"), 0, "Replaced")
	expect(t, h.Run(t, "daemon", "restart"), 0)
	expect(t, run("screenshot", "~/contract.pdf"), 0, "Replaced")
	expect(t, run("script", "~/steps.js"), 0)
	rig.Has(t, rig.Read(t, mine, "contract.pdf")+rig.Read(t, mine, "script.png"), "%PDF", "PNG")
}
