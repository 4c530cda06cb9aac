package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"pi-browser/core/wire"
)

const (
	oldestDownload = 24 * time.Hour
	clockSlack     = 3 * time.Second // some file systems count in steps of two seconds
)

// isDownload checks the one path that no call has named. The browser's word for it is not enough:
// the file must be no link, have exactly the download's size, and have been last written while that ran.
func isDownload(d wire.FileDownload) error {
	info, err := os.Lstat(d.Path)
	if err != nil {
		return fmt.Errorf("the download is not where the browser put it: %w", err)
	}
	started, ended, written := time.UnixMilli(d.Started), time.UnixMilli(d.Ended), info.ModTime()
	switch {
	case time.Since(started) > oldestDownload:
		return fmt.Errorf("%s was downloaded over a day ago", d.Path)
	case !filepath.IsAbs(d.Path), !info.Mode().IsRegular(), info.Size() != d.Size,
		written.Before(started.Add(-clockSlack)), written.After(ended.Add(clockSlack)):
		return fmt.Errorf("%s is no longer the file that was downloaded", d.Path)
	}
	return nil
}

// Discard removes a download's file, if it is there. A browser on another machine names a path that may be any file here.
func Discard(d wire.FileDownload) error {
	switch err := isDownload(d); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	}
	return os.Remove(d.Path)
}

func (s Store) move(call wire.Frame, request wire.FileRequest) (wire.FileInfo, error) {
	source := request.Download.Path
	if err := isDownload(*request.Download); err != nil {
		return wire.FileInfo{}, err
	}
	if request.Path == "" {
		path, err := s.Keep(source, request.Name)
		return wire.FileInfo{Path: path}, err
	}
	path, err := named(call, request.Path, writing)
	if err != nil {
		return wire.FileInfo{}, err
	}
	present, err := ordinary(path)
	if err != nil || path == source {
		return wire.FileInfo{Path: path}, err
	}
	if present != nil && request.Replace {
		return wire.FileInfo{Path: path, Exists: true}, rename(source, path)
	}
	placeholder, _, err := s.open(call, wire.FileRequest{Path: path})
	if err != nil {
		return wire.FileInfo{}, err
	}
	return wire.FileInfo{Path: path}, moveOnto(source, placeholder)
}

// Keep moves a download to the output folder, under a name like the given one, and returns its path.
func (s Store) Keep(source, name string) (string, error) {
	placeholder, err := s.create(name)
	if err != nil {
		return "", err
	}
	return placeholder.Name(), moveOnto(source, placeholder)
}

// moveOnto replaces a file that was just made to hold its name: renaming alone would replace whatever came there meanwhile.
func moveOnto(source string, placeholder *os.File) error {
	err := errors.Join(placeholder.Close(), rename(source, placeholder.Name()))
	if err != nil {
		_ = os.Remove(placeholder.Name()) // the first error is the one that says why
	}
	return err
}

// rename also works from one file system to another. If it fails, the source is still there.
func rename(source, path string) error {
	if os.Rename(source, path) == nil {
		return nil
	}
	return copyOver(source, path)
}

func copyOver(source, path string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.CreateTemp(filepath.Dir(path), ".download-*")
	if err != nil {
		return err
	}
	defer os.Remove(to.Name())
	_, err = io.Copy(to, from)
	// It keeps its time, so that it can still be told for the download.
	if err = errors.Join(err, to.Close(), os.Chtimes(to.Name(), time.Time{}, info.ModTime())); err != nil {
		return err
	}
	_ = os.Chmod(to.Name(), info.Mode()) // not every file system has modes
	if err := errors.Join(from.Close(), os.Rename(to.Name(), path)); err != nil {
		return err
	}
	_ = os.Remove(source) // the file has arrived; a copy left behind does no harm
	return nil
}
