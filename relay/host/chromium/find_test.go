package chromium

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestEachPlatformsPlacesAreSearchedChromeFirst(t *testing.T) {
	variables := map[string]string{"HOME": "/Users/me", "LocalAppData": "/local"}
	for system, want := range map[string][]string{
		"darwin":  {"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Users/me/Applications/Brave Browser.app/Contents/MacOS/Brave Browser"},
		"windows": {filepath.Join("/local", `Google\Chrome\Application\chrome.exe`), filepath.Join("/local", `Microsoft\Edge\Application\msedge.exe`)},
		"linux":   {"google-chrome", "/opt/microsoft/msedge/microsoft-edge"},
	} {
		if got := candidates(system, func(name string) string { return variables[name] }); got[0] != want[0] || !slices.Contains(got, want[1]) {
			t.Errorf("on %s: %q", system, got)
		}
	}
}
