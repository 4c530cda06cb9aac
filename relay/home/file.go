package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"pi-browser/core/wire"
)

// Load reads a JSON file of the given format version into value, and reports whether the file exists.
func (h Home) Load(name string, version int, value any) (bool, error) {
	data, err := robustio.ReadFile(h.Path(name))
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
	if err = makePrivate(temp.Name()); err == nil {
		_, err = temp.Write(data)
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return robustio.Rename(temp.Name(), path) // Windows refuses while someone reads the file
}
