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

// setAside is added to the name of a damaged file.
const setAside = ".damaged"

// errDamaged is in the error for a file that is not JSON of the shape that its name promises.
var errDamaged = errors.New("is damaged")

// load reads a JSON file of the given format version into value, and reports whether the file exists.
func (h Home) load(name string, version int, value any) (bool, error) {
	data, err := robustio.ReadFile(h.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var stored struct {
		Version int `json:"version"`
	}
	if err = wire.ParseJSON(data, &stored); err != nil {
		_, _ = fmt.Sscanf(string(data), jsonStart+"%d", &stored.Version) // a newer file is not ours to judge, even if it is cut short
	}
	switch {
	case stored.Version > version:
		return true, fmt.Errorf("%s was written by a newer pi-browser; update this one", h.Path(name))
	case err != nil:
	case stored.Version == 0:
		err = errors.New("it has no version")
	default:
		err = wire.ParseJSON(data, value)
	}
	if err != nil {
		return true, fmt.Errorf("%s %w (%w); mend or delete it", h.Path(name), errDamaged, err)
	}
	return true, nil
}

// LoadOrReset reads a JSON file that can be rebuilt. One that is missing gives the zero value.
// So does a damaged one, which is set aside under another name, and reset is then true.
func LoadOrReset[T any](h Home, name string, version int) (value T, reset bool, err error) {
	if _, err = h.load(name, version, &value); !errors.Is(err, errDamaged) {
		return value, false, err
	}
	var empty T
	return empty, true, robustio.Rename(h.Path(name), h.Path(name+setAside))
}

// WriteFile replaces a file all at once with one that only the user can read.
func WriteFile(path string, data []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err = MakePrivate(temp.Name()); err == nil {
		_, err = temp.Write(data)
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return robustio.Rename(temp.Name(), path) // Windows refuses while someone reads the file
}
