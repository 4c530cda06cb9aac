package release

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/realpi"
)

const (
	platform = runtime.GOOS + "-" + runtime.GOARCH
	prefix   = "pi-browser-" + wire.Version + "-"
)

var releaseDir string

func TestMain(m *testing.M) {
	defer func() { _ = os.RemoveAll(releaseDir) }()
	m.Run()
}

// The other platforms take minutes to compile, and could not be run.
var makeRelease = sync.OnceValue(func() (err error) {
	if releaseDir, err = os.MkdirTemp("", "pi-browser release-"); err != nil {
		return err
	}
	if output, err := exec.Command(rig.Root("build.sh"), "release", "--out", releaseDir, platform).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

// released returns the path of the release's file that ends so, once it has matched its checksum.
func released(t *testing.T, ending string) string {
	t.Helper()
	rig.Check(t, makeRelease())
	name := prefix + ending
	rig.Has(t, rig.Read(t, releaseDir, "SHA256SUMS"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(rig.Read(t, releaseDir, name))), name))
	return filepath.Join(releaseDir, name)
}

func TestPiPackage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Env = append(u.Env, "npm_config_offline=true") // it needs nothing else
	u.run(realpi.Program, "install", "npm:pi-browser@file:"+released(t, "pi.tgz"))
	p := u.startPi()
	p.doMainJob(p.setUp())
	u.wantRelayFrom(filepath.Join(u.dir, ".pi"))

	rig.Has(t, p.Chrome("uninstall --force"), "pi remove")
	p.Quit()
	u.run(realpi.Program, "remove", "npm:pi-browser")
	u.wantNoFileOfOurs()
}

func TestUnpackedPiPackage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("tar", "-xf", released(t, "pi.tgz"))
	u.run(realpi.Program, "install", "./package")
	p := u.startPi()
	p.doMainJob(p.setUp())
	u.wantRelayFrom(filepath.Join(u.dir, "package"))
	p.Quit()
}

func TestBareProgram(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	archive := t.TempDir()
	u.run("tar", "-xf", released(t, platform+".tar.gz"), "-C", archive, "--strip-components=1")
	rig.Has(t, rig.Read(t, archive, "NOTICES.txt"), "The Go Authors", "==== github.com/coder/websocket", "==== preact", "Permission is hereby granted")
	rig.Has(t, u.run(filepath.Join(archive, "pi-browser"), "--version"), wire.Version)
	program := u.place([]byte(rig.Read(t, archive, "pi-browser")))
	rig.Check(t, os.RemoveAll(archive))

	rig.Has(t, u.run(program, "setup"), u.ExtensionDir())
	rig.LaunchWith(t, chromium.Options{}, u.ExtensionDir())
	u.run(program, "daemon", "start")
	u.AwaitBrowsers(t, 1)
	s := newShop(t)
	u.run(program, "open", s.url)
	u.order(program, s)
	u.run(program, "doctor")
	u.wantRelayFrom(program)
}

func TestUnknownPlatformIsNamed(t *testing.T) {
	result := rig.Finish(t, exec.Command(rig.Root("build.sh"), "release", "--out", t.TempDir(), "mac-m1"))
	if rig.Has(t, result.Stderr, "mac-m1", "darwin-arm64"); result.Status == 0 {
		t.Error("it should have failed")
	}
}
