// Package chromium finds and launches a Chromium-based browser.
package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the browser that PI_BROWSER_EXECUTABLE names, or else the first one installed.
func Find() (string, error) {
	if named := os.Getenv("PI_BROWSER_EXECUTABLE"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("PI_BROWSER_EXECUTABLE does not name a program: %w", err)
		}
		return filepath.Abs(path)
	}
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no Chrome, Edge, Brave or Chromium; install one, or name it in PI_BROWSER_EXECUTABLE")
}

// candidates lists Chrome, Edge, Brave and Chromium, in that order. A program started from the desktop may have a bare PATH, hence the whole paths.
func candidates(system string, variable func(string) string) []string {
	var paths []string
	below := func(root string, parts ...string) {
		if root != "" { // or the working folder would be searched
			paths = append(paths, filepath.Join(root, filepath.Join(parts...)))
		}
	}
	switch system {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Microsoft Edge", "Brave Browser", "Chromium"} {
			for _, root := range []string{"/", variable("HOME")} {
				below(root, "Applications", app+".app", "Contents", "MacOS", app)
			}
		}
	case "windows":
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
			`BraveSoftware\Brave-Browser\Application\brave.exe`, `Chromium\Application\chrome.exe`,
		} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				below(variable(root), program)
			}
		}
	default:
		paths = []string{
			"google-chrome", "google-chrome-stable", "/opt/google/chrome/google-chrome",
			"microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/microsoft-edge",
			"brave-browser", "brave", "/opt/brave.com/brave/brave-browser",
			"chromium", "chromium-browser",
		}
	}
	return paths
}
