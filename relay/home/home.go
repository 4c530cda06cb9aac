// Package home is the folder that holds everything pi-browser stores.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pi-browser/core/wire"
)

// Home is the folder's absolute path.
type Home string

// Find returns the folder that PI_BROWSER_HOME names, or else ours in the platform's config folder. It makes the folder if need be.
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
	return Home(dir), nil
}

// Path returns the path of something in the home.
func (h Home) Path(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// ExtensionDir is the unpacked extension that the user loads.
func (h Home) ExtensionDir() string { return h.Path("extension") }

// Load reads a JSON file of the given format version into value, and reports whether the file exists.
func (h Home) Load(name string, version int, value any) (bool, error) {
	data, err := os.ReadFile(h.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var stored struct {
		Version int `json:"version"`
	}
	if err = wire.ParseJSON(data, &stored); err == nil && stored.Version > version {
		return true, fmt.Errorf("%s was written by a newer pi-browser; update this one", h.Path(name))
	}
	if err == nil && stored.Version == 0 {
		err = errors.New("it has no version")
	}
	if err == nil {
		err = wire.ParseJSON(data, value)
	}
	if err != nil {
		return true, fmt.Errorf("%s is damaged (%w); mend or delete it", h.Path(name), err)
	}
	return true, nil
}

// WriteFile replaces a file all at once with one that only the user can read.
func WriteFile(path string, data []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
