//go:build apps

package apps

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"pi-browser/testharness/rig"
)

var devAppReady = regexp.MustCompile(`Ready at (\S+)\n`)

// StartDevApp runs a copy of gallery/shop under Vite's development server until all tests have ended, and returns its address
// without a trailing slash. Each call starts another. /api/received lists the requests that have reached its API.
func StartDevApp(t testing.TB) (address string) {
	t.Helper()
	gallery, dir := rig.Root("testharness", "apps", "gallery"), dataDir(t, "shop")
	rig.Check(t, os.CopyFS(dir, os.DirFS(filepath.Join(gallery, "shop"))))
	// Vite writes its cache into node_modules, so the copy has its own.
	rig.Check(t, os.Mkdir(filepath.Join(dir, "node_modules"), 0o755))
	for _, name := range []string{"vite", "react", "react-dom"} {
		installed := filepath.Join(gallery, "node_modules", name)
		mustBeInstalled(t, installed)
		rig.Check(t, os.Symlink(installed, filepath.Join(dir, "node_modules", name)))
	}
	cmd := command(dir, "node", "serve.js")
	cmd.SysProcAttr.Credential = nil // Node and the packages may be where only this user can read
	startServer(t, cmd, func(output string) bool {
		if ready := devAppReady.FindStringSubmatch(output); ready != nil {
			address = ready[1]
		}
		return address != ""
	})
	return address
}
