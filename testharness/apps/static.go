//go:build apps

package apps

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"pi-browser/testharness/rig"
)

// unpacked returns the path of a file of the Debian packages that build.sh has unpacked.
func unpacked(path string) string { return filepath.Join(os.Getenv("PI_BROWSER_TEST_DEBIAN"), path) }

// serveManual serves Python's manual.
func serveManual(t testing.TB) string {
	return serveFolder(t, unpacked("usr/share/doc/python3.11/html"))
}

// serveGallery serves what build.sh has built from the gallery folder.
func serveGallery(t testing.TB) string { return serveFolder(t, rig.Root("dist", "gallery")) }

// serveFolder serves a static site until all tests have ended, and returns its address.
func serveFolder(t testing.TB, dir string) string {
	t.Helper()
	mustBeInstalled(t, filepath.Join(dir, "index.html"))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	afterAllTests(server.Close)
	return server.URL
}

func mustBeInstalled(t testing.TB, path string) {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("run these tests with ./build.sh apps, which installs what they need: %v", err)
	}
}
