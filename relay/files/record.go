package files

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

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
	unlock, err := r.home.Lock(context.Background(), "written.lock")
	if err != nil {
		return err
	}
	defer unlock()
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
		size += len(line) + 1
		if size > maxRecord/2 {
			break
		}
		kept = append(kept, line)
	}
	slices.Reverse(kept)
	return home.WriteFile(r.home.Path(home.WrittenFile), bytes.Join(kept, []byte("\n")))
}

// How long files in the output folder are kept.
const keepOutput = 7 * 24 * time.Hour

// A launched browser downloads to the output folder, under the download's id until it is complete.
var unfinishedDownload = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.crdownload$`)

// inOutput returns a new place in the output folder. Its name may come from a page, which must not steer where it goes or hide it.
func (s Store) inOutput(name string) (target, error) {
	const longest = 50 // of up to four bytes each
	plain := []rune(strings.Map(func(r rune) rune {
		if r == '.' || r == '-' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return r
		}
		return '_'
	}, name))
	name = cmp.Or(strings.Trim(string(plain[max(0, len(plain)-longest):]), ".-"), "file")
	extension := filepath.Ext(name)
	for {
		path := filepath.Join(s.Output, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), rand.Uint32(), extension))
		_, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return target{path: path, real: followLinks(path), private: true}, nil
		} else if err != nil {
			return target{}, err
		}
	}
}

// outputs returns our files in the output folder that are older than age. One that the user has changed is theirs.
func (s Store) outputs(age time.Duration) (paths []string) {
	entries, _ := os.ReadDir(s.Output) // what cannot be listed stays
	written, folder := s.record().read(), followLinks(s.Output)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || age > 0 && time.Since(info.ModTime()) < age {
			continue
		}
		name := entry.Name()
		if unfinishedDownload.MatchString(name) || temporaryName.MatchString(name) || written[filepath.Join(folder, name)].unchanged() {
			paths = append(paths, filepath.Join(s.Output, name))
		}
	}
	return paths
}

// Outputs returns the paths of our files in the output folder.
func (s Store) Outputs() []string { return s.outputs(0) }

// Prune removes our old files from the output folder, and the copies that a relay was making when it was killed. No call may be running.
func (s Store) Prune() (err error) {
	for _, path := range s.outputs(keepOutput) {
		err = errors.Join(err, os.Remove(path))
	}
	for path := range s.record().read() {
		if temporaryName.MatchString(filepath.Base(path)) {
			_ = os.Remove(path) // most have been renamed
		}
	}
	return err
}
