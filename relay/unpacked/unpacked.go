// Package unpacked carries the built extension inside the binary, and lays it out for the browser to load.
package unpacked

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"pi-browser/relay/home"
)

// build.sh fills this folder before it builds the binary.
//
//go:embed all:built
var built embed.FS

// Install writes the extension and the home's pairing to the home's extension folder.
func Install(h home.Home) error {
	_, err := visit(h, func(path string, content []byte) error {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return home.WriteFile(path, content)
	})
	return err
}

// Current reports whether the extension folder holds what Install would write.
func Current(h home.Home) (bool, error) {
	return visit(h, func(string, []byte) error { return nil })
}

// visit calls outdated for each file that is missing or differs, and reports whether there was none.
func visit(h home.Home, outdated func(path string, content []byte) error) (bool, error) {
	files, _ := fs.Sub(built, "built") // the name is valid
	if _, err := fs.Stat(files, "manifest.json"); err != nil {
		return false, errors.New("this binary was built without the extension; build it with ./build.sh")
	}
	current := true
	compare := func(name string, content []byte, err error) error {
		path := filepath.Join(h.ExtensionDir(), filepath.FromSlash(name))
		if present, _ := os.ReadFile(path); err != nil || bytes.Equal(present, content) {
			return err
		}
		current = false
		return outdated(path, content)
	}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == ".keep" {
			return err
		}
		content, err := fs.ReadFile(files, name)
		return compare(name, content, err)
	})
	if err == nil {
		pairing, readErr := os.ReadFile(h.Path(home.PairingFile))
		err = compare(home.PairingFile, pairing, readErr)
	}
	return current, err
}
