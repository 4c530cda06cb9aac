package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"
)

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
