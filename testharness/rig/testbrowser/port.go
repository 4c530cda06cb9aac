package testbrowser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
)

// LaunchWithPort starts a browser as a user would for --cdp, and returns its debugging port.
func LaunchWithPort(t testing.TB) (b Browser, port string) {
	t.Helper()
	return LaunchWithPortAs(t, chromium.Options{})
}

// LaunchWithPortAs is LaunchWithPort with further options.
func LaunchWithPortAs(t testing.TB, options chromium.Options) (b Browser, port string) {
	t.Helper()
	profile := TempDir(t)
	options.Profile, options.Args = profile, append(options.Args, "--remote-debugging-port=0")
	b = Launch(t, options)
	Eventually(t, "the debugging port", func() (written bool) {
		content, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, written = strings.Cut(string(content), "\n")
		return written
	})
	return b, port
}
