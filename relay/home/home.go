// Package home is the folder that holds everything pi-browser stores.
package home

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// The version rises when the folder changes so that an older program would misuse it. Each JSON file in it has its own, too.
const (
	formatFile    = "home.json"
	formatVersion = 1
)

// Home is the folder's absolute path.
type Home string

// Find returns the folder that PI_BROWSER_HOME names, or else the platform's default.
// It makes the folder if need be, and refuses one of a newer format, or with a file of the user's where one of ours must go.
func Find() (Home, error) {
	dir := os.Getenv("PI_BROWSER_HOME")
	if dir == "" {
		var err error
		if dir, err = defaultDir(); err != nil {
			return "", fmt.Errorf("cannot find a folder for settings, so set PI_BROWSER_HOME: %w", err)
		}
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("cannot use the home folder: %w", err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot use the home folder: %w", err)
	}
	return Home(dir), Home(dir).claim()
}

func defaultDir() (string, error) {
	config, err := os.UserConfigDir()
	inConfig := filepath.Join(config, "pi-browser")
	if profile, missing := os.UserHomeDir(); runtime.GOOS == "windows" && missing == nil {
		return windowsDefault(profile, inConfig), nil
	}
	return inConfig, err
}

// windowsDefault keeps a new home out of AppData. What a packaged app or its children create there goes to a folder of that app's own,
// where the browser would not find the extension.
func windowsDefault(profile, inAppData string) string {
	inProfile := filepath.Join(profile, ".pi-browser")
	if Home(inAppData).HasPairing() && !Home(inProfile).HasPairing() {
		return inAppData
	}
	return inProfile
}

// Path returns the path of something in the home.
func (h Home) Path(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// ExtensionDir is the unpacked extension that the user loads.
func (h Home) ExtensionDir() string { return h.Path("extension") }

// HasExtension reports whether that folder exists.
func (h Home) HasExtension() bool {
	_, err := os.Stat(h.ExtensionDir())
	return err == nil
}

// OutputDir holds the files that calls gave no path for.
func (h Home) OutputDir() string { return h.Path("output") }

type storedFormat struct {
	Version int `json:"version"`
	// RemotePort is kept apart from the pairing, which the user deletes to get a new secret.
	RemotePort int `json:"remotePort,omitzero"`
}

// Every JSON file that we write begins so.
const jsonStart = `{"version":`

var (
	formatContent = fmt.Appendf(nil, jsonStart+"%d}", formatVersion)
	// After the version comes a member of ours, the end, or the place where the file was cut.
	ownStart = regexp.MustCompile(`^\{"version":\d+(,"(browsers|sessions|port|secret|secrets|path)":|\}$|,?"?\w*"?$)`)
)

// claim marks the folder as a home, unless it is one. PI_BROWSER_HOME may name a folder that holds the user's own files.
func (h Home) claim() error {
	if h.isMarked() {
		return nil
	}
	found, err := h.load(formatFile, formatVersion, &struct{}{})
	if err != nil && !errors.Is(err, errDamaged) {
		return err
	}
	if !h.HasPairing() {
		if err := h.checkVacant(); err != nil {
			return err
		}
	}
	if found && err == nil {
		return nil // it has members that a later release added
	}
	return WriteFile(h.Path(formatFile), formatContent)
}

// checkVacant fails if a file that we would write to or delete is there, and is not ours.
func (h Home) checkVacant() error {
	taken := slices.IndexFunc(ownFiles, func(name string) bool { return !isOursOrAbsent(h.Path(name)) })
	// Another process may have claimed the folder meanwhile, and written those files.
	if taken < 0 || h.isMarked() {
		return nil
	}
	return fmt.Errorf("pi-browser did not write %s, and needs that name for a file of its own. Set PI_BROWSER_HOME to a new folder, such as %s",
		h.Path(ownFiles[taken]), h.Path("pi-browser"))
}

func (h Home) isMarked() bool {
	content, _ := robustio.ReadFile(h.Path(formatFile))
	return bytes.Equal(content, formatContent) || h.remotePort() != 0
}

// isOursOrAbsent also holds for what a crash leaves of a file: its beginning, zeros or nothing.
func isOursOrAbsent(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	if !info.Mode().IsRegular() {
		return false
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	text := strings.Trim(string(content), "\x00\n")
	if filepath.Base(path) == formatFile {
		return strings.HasPrefix(string(formatContent), text)
	}
	return strings.HasPrefix(jsonStart, text) || ownStart.MatchString(text)
}
