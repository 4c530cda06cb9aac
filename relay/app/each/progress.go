package each

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// The files of a job's folder.
const (
	progressFile = "progress.jsonl"
	earlierFile  = "progress.earlier.jsonl" // the one from before the last restart
	resultsFile  = "results.csv"
	lockFile     = "progress.lock"
)

const progressVersion = 1

// identity is the first line of a progress file. It says what job that is for.
type identity struct {
	Version   int      `json:"version"`
	Routine   string   `json:"routine"` // its file's name, so that it can be mended between runs
	Columns   []string `json:"columns"`
	Salt      string   `json:"salt"`
	Constants string   `json:"constants"` // a hash
}

// entry is a later line: a row's latest outcome, or else the keys of the rows that the table has now.
type entry struct {
	Key     string   `json:"key,omitempty"`
	Outcome *Outcome `json:"outcome,omitzero"`
	Listed  []string `json:"listed,omitempty"`
}

// progress is a job's file, which only grows. Its Version is 0 until it has a first line.
type progress struct {
	identity
	outcomes map[string]Outcome // by key, as they were read
	listed   []string

	lock *flock.Flock
	file *os.File
}

// openProgress locks a job's folder and reads its file. With restart, it sets that aside and begins another.
func openProgress(folder string, restart bool) (*progress, error) {
	if err := claimFolder(folder); err != nil {
		return nil, err
	}
	p := &progress{outcomes: map[string]Outcome{}, lock: flock.New(filepath.Join(folder, lockFile))}
	if free, err := p.lock.TryLock(); !free {
		return nil, cmp.Or(err, wire.Errorf(wire.NotOwner, "Another run is at work on %s, so nothing was done. Wait for it to end.", folder))
	}
	if err := p.open(folder, restart); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// claimFolder refuses a folder of the user's, where our files could replace theirs.
func claimFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fmt.Errorf("cannot keep the progress (%w); name another folder with --progress", err)
	}
	entries, err := os.ReadDir(folder)
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == lockFile || e.Name() == progressFile }) {
		return wire.Errorf(wire.InvalidArgument, "%s holds other files. Name a new folder with --progress.", folder)
	}
	return err
}

func (p *progress) open(folder string, restart bool) (err error) {
	path := filepath.Join(folder, progressFile)
	if restart {
		if err := robustio.Rename(path, filepath.Join(folder, earlierFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if p.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	syncFolder(folder)
	syncFolder(filepath.Dir(folder))
	size, err := p.read()
	if err != nil {
		return err
	}
	_, err = p.file.Seek(size, io.SeekStart)
	return errors.Join(err, p.file.Truncate(size), home.MakePrivate(path))
}

// syncFolder makes a new name outlast a power cut. Not every system can, or needs to.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
}

// read returns the size of the whole lines. What follows those is a write that a crash cut short, and nothing has relied on it.
func (p *progress) read() (size int64, err error) {
	lines := bufio.NewReader(p.file)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		if err != nil && !wire.RawJSON(line).IsValid() {
			return size, nil
		}
		understood := p.take(line)
		switch {
		case p.Version > progressVersion:
			return 0, wire.Errorf(wire.Unsupported, "%s was written by a newer pi-browser; update this one.", p.file.Name())
		case !understood:
			return 0, wire.Errorf(wire.InvalidArgument,
				"Line %d of %s is damaged, so it is not known which rows are done. Mend it, or do every row again with --restart.", number, p.file.Name())
		case err != nil: // an editor has dropped the last line's end
			_, err = p.file.WriteString("\n")
			return size + int64(len(line)) + 1, err
		}
		size += int64(len(line))
	}
}

// take reports whether it has understood a line.
func (p *progress) take(line []byte) bool {
	if p.Version == 0 {
		return wire.ParseJSON(line, &p.identity) == nil && p.Version > 0
	}
	var e entry
	switch err := wire.ParseJSON(line, &e); {
	case err != nil:
		return false
	case e.Listed != nil:
		p.listed = e.Listed
	case e.Key != "" && e.Outcome != nil && slices.Contains(statuses, e.Outcome.Status):
		p.outcomes[e.Key] = *e.Outcome
	default:
		return false
	}
	return true
}

// add returns once the lines are on the disk.
func (p *progress) add(lines ...any) error {
	var text []byte
	for _, line := range lines {
		text = append(append(text, wire.JSON(line)...), '\n')
	}
	_, err := p.file.Write(text)
	if err = cmp.Or(err, p.file.Sync()); err != nil {
		return fmt.Errorf("cannot keep the progress: %w", err)
	}
	return nil
}

func (p *progress) close() {
	_, _ = p.file.Close(), p.lock.Close() // each line has been synced
}
