package testbrowser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/relay/chromium"
)

// LaunchWithPort starts a browser as a user would for --cdp, and returns its debugging port.
func LaunchWithPort(t testing.TB) (b Browser, port string) {
	t.Helper()
	profile := TempDir(t)
	b = Launch(t, chromium.Options{Profile: profile, Args: []string{"--remote-debugging-port=0"}})
	Eventually(t, "the debugging port", func() (written bool) {
		content, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, written = strings.Cut(string(content), "\n")
		return written
	})
	return b, port
}
