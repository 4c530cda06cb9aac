// Package home is the folder that holds everything pi-browser stores.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// The version rises when the folder changes so that an older program would misuse it. Each JSON file in it has its own, too.
const (
	formatFile    = "home.json"
	formatVersion = 1
)

// Home is the folder's absolute path.
type Home string

// Find returns the folder that PI_BROWSER_HOME names, or else ours in the platform's config folder.
// It makes the folder if need be, and refuses one of a newer format, or with a file of the user's where one of ours must go.
func Find() (Home, error) {
	dir := os.Getenv("PI_BROWSER_HOME")
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("cannot find a folder for settings, so set PI_BROWSER_HOME: %w", err)
		}
		dir = filepath.Join(config, "pi-browser")
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the home folder: %w", err)
	}
	return Home(dir), Home(dir).claim()
}

// Path returns the path of something in the home.
func (h Home) Path(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// ExtensionDir is the unpacked extension that the user loads.
func (h Home) ExtensionDir() string { return h.Path("extension") }

// OutputDir holds the files that calls gave no path for.
func (h Home) OutputDir() string { return h.Path("output") }
