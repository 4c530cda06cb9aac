package pi

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"pi-browser/testharness/rig"
)

func TestAnOldPiGetsAdviceAndNoTools(t *testing.T) {
	t.Parallel()
	in, old := install(t, rig.NewHome(t)), t.TempDir()
	// Pi takes its version from the package.json in this folder.
	current := rig.Root("node_modules", "@earendil-works", "pi-coding-agent")
	manifest := regexp.MustCompile(`"version": "[^"]*"`).ReplaceAllString(rig.Read(t, filepath.Join(current, "package.json")), `"version": "1.0.4"`)
	rig.Check(t, os.WriteFile(filepath.Join(old, "package.json"), []byte(manifest), 0o600), os.Symlink(filepath.Join(current, "dist"), filepath.Join(old, "dist")))
	in.env = append(in.env, "PI_PACKAGE_DIR="+old)

	p := in.start(t)
	p.chrome("status", "needs Pi 1.1 or later", "1.0.4", "pi update")
	p.prompt()
	p.asked.CallTool("browser_tabs", nil)
	if text, failed := p.outcome(); !failed || text != "Tool browser_tabs not found" {
		t.Fatalf("the tool answered: %s", text)
	}
	p.finish()
	p.Quit()
}
