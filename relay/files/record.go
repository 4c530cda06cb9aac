package files

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

const (
	recordVersion = 1
	// A record of this many bytes is cut to half, which still holds some 5,000 files.
	maxRecord = 2 << 20
	// A larger file is told by its size and time, so that a move need not read it.
	maxHashed = 8 << 20
)

// record lists the files that we have written, one line of JSON for each write. The relay and the hosts of launched browsers add to it.
// Without a line a file counts as the user's, so damage to the record loses nothing.
type record struct{ home home.Home }

func (s Store) record() record { return record{s.home()} }

type entry struct {
	Version     int    `json:"version"`
	Path        []byte `json:"path"` // with links followed; bytes, since it need not be UTF-8
	Fingerprint string `json:"fingerprint"`
}

// fingerprint changes when the file does. It is empty for what is not an ordinary file that can be read.
func fingerprint(path string) string {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if info.Size() > maxHashed {
		return fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// unchanged reports whether the file is as we wrote it.
func (e entry) unchanged() bool {
	return e.Version == recordVersion && e.Fingerprint != "" && e.Fingerprint == fingerprint(string(e.Path))
}

func (r record) lines() [][]byte {
	if r.home == "" {
		return nil
	}
	content, _ := os.ReadFile(r.home.Path(home.WrittenFile)) // without it, no file is ours
	return bytes.Split(content, []byte("\n"))
}

// read returns the latest entry of each path.
func (r record) read() map[string]entry {
	entries := map[string]entry{}
	for _, line := range r.lines() {
		var e entry
		if wire.ParseJSON(line, &e) == nil && len(e.Path) > 0 {
			entries[string(e.Path)] = e
		}
	}
	return entries
}

// find returns the latest entry of a path. It decodes no other, so it is quick however many there are.
func (r record) find(path string) (entry, bool) {
	encoded := wire.JSON([]byte(path))
	for _, line := range slices.Backward(r.lines()) {
		var e entry
		if bytes.Contains(line, encoded) && wire.ParseJSON(line, &e) == nil {
			return e, true
		}
	}
	return entry{}, false
}

// add notes a file as it is now. The file has been saved, so a failure is only logged.
func (r record) add(path string) {
	if r.home == "" {
		return
	}
	if err := r.append(entry{recordVersion, []byte(path), fingerprint(path)}); err != nil {
		log.Printf("cannot record a written file: %v", err)
	}
}

func (r record) append(e entry) error {
	lock := flock.New(r.home.Path("written.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	file, err := os.OpenFile(r.home.Path(home.WrittenFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The line break comes first, so that a line that was cut short spoils no other.
	_, writeErr := file.Write(append([]byte("\n"), wire.JSON(e)...))
	size, seekErr := file.Seek(0, io.SeekEnd)
	if err := errors.Join(writeErr, seekErr, file.Close()); err != nil || size < maxRecord {
		return err
	}
	return r.compact()
}

// compact keeps the latest line of each file that is still there, and of those the newest. The lock must be held.
func (r record) compact() error {
	var kept [][]byte
	size, seen := 0, map[string]bool{}
	for _, line := range slices.Backward(r.lines()) {
		var e entry
		if wire.ParseJSON(line, &e) != nil || seen[string(e.Path)] && e.Version <= recordVersion {
			continue
		}
		seen[string(e.Path)] = true
		if _, err := os.Lstat(string(e.Path)); err != nil && e.Version <= recordVersion {
			continue
		}
		if size += len(line) + 1; size > maxRecord/2 {
			break
		}
		kept = append(kept, line)
	}
	slices.Reverse(kept)
	return home.WriteFile(r.home.Path(home.WrittenFile), bytes.Join(kept, []byte("\n")))
}
