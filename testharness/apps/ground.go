//go:build apps

// Package apps is the proving ground: real web apps on loopback, seeded with made-up data. `./build.sh apps` installs them.
package apps

import (
	"os"
	"slices"
	"sync"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// Ground is the running apps. All tests of a binary share them, so a test that changes data first makes its own.
type Ground struct {
	Gitea     *Gitea
	WordPress *WordPress
	// The addresses of Python's manual and of the gallery of widget libraries, without a trailing slash.
	ManualURL, GalleryURL string
}

// shared is the test binary's one Ground.
var shared struct {
	inMain   bool
	once     sync.Once
	ground   *Ground
	cleanups []func()
}

// Main runs a package's tests, and then stops the apps. A package that calls Start must call it from TestMain.
func Main(m *testing.M) {
	shared.inMain = true
	m.Run()
	for _, cleanup := range slices.Backward(shared.cleanups) {
		cleanup()
	}
}

// Start returns the apps. The first call starts and seeds them.
func Start(t testing.TB) *Ground {
	t.Helper()
	shared.once.Do(func() { shared.ground = StartAnother(t) })
	if shared.ground == nil {
		t.Fatal("the apps did not start; an earlier test says why")
	}
	return shared.ground
}

// StartAnother starts and seeds apps that no other test uses.
func StartAnother(t testing.TB) *Ground {
	t.Helper()
	if !shared.inMain {
		t.Fatal("nothing would stop the apps: add func TestMain(m *testing.M) { apps.Main(m) }")
	}
	return &Ground{ManualURL: serveManual(t), GalleryURL: serveGallery(t), Gitea: startGitea(t), WordPress: startWordPress(t)}
}

// SignIn signs a browser in to every app that has accounts.
func (g *Ground) SignIn(t testing.TB, b testbrowser.Browser) {
	t.Helper()
	g.Gitea.SignIn(t, b)
	g.WordPress.SignIn(t, b)
}

// afterAllTests is t.Cleanup for what must outlive the test that started it.
func afterAllTests(cleanup func()) { shared.cleanups = append(shared.cleanups, cleanup) }

// dataDir makes a folder for an app, which is removed after all tests.
func dataDir(t testing.TB, app string) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "pi-browser-"+app+"-")
	rig.Check(t, err)
	afterAllTests(func() { _ = os.RemoveAll(dir) })
	return dir
}
