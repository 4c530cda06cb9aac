package files

import (
	"cmp"
	"context"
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
	copyStep       = 4 << 20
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

func (j *job) move(request wire.FileRequest) (wire.FileInfo, error) {
	source := request.Download.Path
	if err := isDownload(*request.Download); err != nil {
		return wire.FileInfo{}, err
	}
	if path, err := named(j.call, request.Path, writing); err == nil && followLinks(path) == followLinks(source) {
		return wire.FileInfo{Path: path}, nil
	}
	t, err := j.targetOf(request)
	if err != nil {
		return wire.FileInfo{}, err
	}
	return t.info(), j.moveTo(j.ctx, source, t)
}

// Keep moves a download to the output folder, under a name like the given one, and returns its path.
func (s Store) Keep(source, name string) (string, error) {
	t, err := s.inOutput(name)
	if err != nil {
		return "", err
	}
	return t.path, s.moveTo(context.Background(), source, t)
}

// moveTo also works from one file system to another. If it fails, the source is still there.
func (s Store) moveTo(ctx context.Context, source string, t target) error {
	if err := t.makeFolder(); err != nil {
		return err
	}
	err := t.take(source)
	if _, renaming := errors.AsType[*os.LinkError](err); renaming {
		err = s.copyTo(ctx, source, t)
	}
	if err != nil {
		return err
	}
	t.passMode(t.real)
	s.record().add(t.real)
	return nil
}

func (s Store) copyTo(ctx context.Context, source string, t target) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	err = t.fill(func(to *os.File) error {
		s.record().add(to.Name()) // for the next relay to remove, if this one is killed
		if t.present == nil && !t.private {
			_ = to.Chmod(info.Mode().Perm()) // not every file system has modes
		}
		if err := copyUntil(ctx, to, from); err != nil {
			return err
		}
		// It keeps its time, so that it can still be told for the download. It must be on the disk before the source goes.
		return cmp.Or(os.Chtimes(to.Name(), time.Time{}, info.ModTime()), to.Sync(), ctx.Err())
	})
	if err != nil {
		return err
	}
	_ = from.Close()      // Windows removes no file that is open
	_ = os.Remove(source) // the file has arrived; a copy left behind does no harm
	return nil
}

// copyUntil is io.Copy, which stops when ctx ends.
func copyUntil(ctx context.Context, to io.Writer, from io.Reader) error {
	for ctx.Err() == nil {
		_, err := io.CopyN(to, from, copyStep)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
