package home

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnWindowsOnlyAnExistingHomeStaysInAppData(t *testing.T) {
	profile := t.TempDir()
	inAppData, inProfile := filepath.Join(profile, "AppData", "Roaming", "pi-browser"), filepath.Join(profile, ".pi-browser")
	want := func(dir string) {
		t.Helper()
		if got := windowsDefault(profile, inAppData); got != dir {
			t.Fatalf("got %s, want %s", got, dir)
		}
	}
	pair := func(dir string) {
		t.Helper()
		if _, err := Home(dir).Pairing(); err != nil {
			t.Fatal(err)
		}
	}
	for _, dir := range []string{inAppData, inProfile} {
		want(inProfile)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	pair(inAppData)
	want(inAppData)
	pair(inProfile) // by a program outside the packaged app, which cannot see the other
	want(inProfile)
}
