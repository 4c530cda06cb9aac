package home

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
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
	}
	if err != nil {
		return false, err
	}
	var stored struct {
		Version int `json:"version"`
	}
	err = wire.ParseJSON(data, &stored)
	if err != nil {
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
	_, err = h.load(name, version, &value)
	if !errors.Is(err, errDamaged) {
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
	if err := MakePrivate(temp.Name()); err != nil {
		return errors.Join(err, temp.Close())
	}
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return robustio.Rename(temp.Name(), path) // Windows refuses while someone reads the file
}

// PollEvery is how often a wait for a lock, or for another process, looks again.
const PollEvery = 5 * time.Millisecond

// Lock waits for a lock file in the home until ctx ends. The system releases the lock however the process dies.
func (h Home) Lock(ctx context.Context, name string) (unlock func(), err error) {
	lock := flock.New(h.Path(name))
	if _, err := lock.TryLockContext(ctx, PollEvery); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// LockRoutines is Lock for the routines of one session.
func (h Home) LockRoutines(ctx context.Context, session string) (unlock func(), err error) {
	if err := os.MkdirAll(h.Path("routines"), 0o700); err != nil {
		return nil, err
	}
	return h.Lock(ctx, fmt.Sprintf("routines/%.6x.lock", sha256.Sum256([]byte(session))))
}

// Locked reports whether a process holds a lock file. It takes a free lock for an instant, and makes no file.
func (h Home) Locked(name string) bool {
	lock := flock.New(h.Path(name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}
