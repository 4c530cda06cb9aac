package files

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// filesOf joins a core's side of the file work to a store, for a call with these arguments.
func filesOf(dir, args string) port.Files {
	var p *port.Port
	serve := storeIn(dir).For(context.Background(), callOf(dir, args))
	p = port.New(func(request wire.Frame) { p.Deliver(serve(request)) })
	return p.Files(wire.Frame{ID: 1})
}

func storeIn(dir string) Store { return Store{Output: filepath.Join(dir, "output")} }

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// lists checks all that a folder holds.
func lists(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err != nil || !slices.Equal(names, want) {
		t.Fatalf("%s holds %q (%v), want %q", dir, names, err, want)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Fatalf("got %v, want a refusal with %q", err, why)
	}
}

func TestFilesOfAnySizeComeBackAsWritten(t *testing.T) {
	files := filesOf(t.TempDir(), `{"path":"a"}`)
	for i, size := range []int{0, 1, wire.FileChunk - 1, wire.FileChunk, 2*wire.FileChunk + 1, 5} {
		content := make([]byte, size)
		rand.Read(content)
		written, writeErr := files.Write(t.Context(), port.Destination{Path: "a", Replace: true}, content)
		got, err := files.Read(t.Context(), "a", int64(size))
		if writeErr != nil || err != nil || !bytes.Equal(got, content) || written.Exists != (i > 0) {
			t.Fatalf("%d bytes came back as %d: %+v, %v, %v", size, len(got), written, writeErr, err)
		}
	}
}

func TestOnlyNamedOrdinaryFilesAreRead(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a.pdf", "12345")
	put(t, dir, "private", "x")
	files := filesOf(dir, `{"steps":[{"args":{"files":["a.pdf","missing","."]}}],"text":"private"}`)
	for path, why := range map[string]string{"private": "did not name", "missing": "There is no file", ".": "is a folder", "a.pdf": "the limit is 4"} {
		_, err := files.Read(t.Context(), path, 4)
		refused(t, err, why)
	}
	firstError := func(file wire.FileInfo) error {
		for _, err := range files.Chunks(t.Context(), file) {
			return err
		}
		return nil
	}
	refused(t, firstError(wire.FileInfo{Path: filepath.Join(dir, "private"), Size: 1}), "did not name")
	found, err := files.Find(t.Context(), "a.pdf")
	if err != nil || found.Type != "application/pdf" || found.Name != "a.pdf" || found.Size != 5 {
		t.Fatal(found, err)
	}
	put(t, dir, "a.pdf", "123456")
	refused(t, firstError(found), "changed while")
}

func downloaded(t *testing.T, dir, content string) wire.FileDownload {
	now := time.Now().UnixMilli()
	return wire.FileDownload{Path: put(t, dir, "download", content), Size: int64(len(content)), Started: now, Ended: now}
}

func TestAMoveReplacesOnlyWhenAsked(t *testing.T) {
	dir := t.TempDir()
	files, path := filesOf(dir, `{"path":"new/a"}`), filepath.Join(dir, "new", "a")
	first := downloaded(t, dir, "first")
	if moved, err := files.Move(t.Context(), first, port.Destination{Path: "new/a"}); err != nil || moved.Exists || moved.Path != path {
		t.Fatal(moved, err)
	}
	if _, err := os.Stat(first.Path); err == nil {
		t.Fatal("the download was copied, not moved")
	}
	put(t, dir, "new/a", "edits")
	second := downloaded(t, dir, "second")
	_, err := files.Move(t.Context(), second, port.Destination{Path: "new/a"})
	refused(t, err, "exists")
	_, err = files.Write(t.Context(), port.Destination{Path: "new/a"}, []byte("third"))
	refused(t, err, "exists")
	_, err = files.Move(t.Context(), second, port.Destination{Path: "b"})
	refused(t, err, "did not name")
	holds(t, path, "edits")
	if moved, err := files.Move(t.Context(), second, port.Destination{Path: "new/a", Replace: true}); err != nil || !moved.Exists {
		t.Fatal(moved, err)
	}
	holds(t, path, "second")
}

func TestOnlyTheDownloadItselfIsMoved(t *testing.T) {
	for name, c := range map[string]struct {
		extra          int64
		written, began time.Duration // from now
		link           bool
	}{
		"another size": {extra: 1}, "an older file": {written: -time.Minute}, "one edited since": {written: time.Minute},
		"one of long ago": {began: -2 * oldestDownload}, "a link": {link: true},
	} {
		dir := t.TempDir()
		d := downloaded(t, dir, "8 bytes.") // as long as the link
		if err := errors.Join(os.Chtimes(d.Path, time.Time{}, time.Now().Add(c.written)), os.Symlink("download", d.Path+".link")); err != nil {
			t.Fatal(err)
		}
		if d.Size, d.Started = d.Size+c.extra, d.Started+c.began.Milliseconds(); c.link {
			d.Path += ".link"
		}
		if _, err := filesOf(dir, `{"path":"a"}`).Move(t.Context(), d, port.Destination{Path: "a"}); err == nil {
			t.Errorf("%s was moved", name)
		}
		holds(t, d.Path, "8 bytes.")
	}
}

func TestACopiedDownloadIsStillTheDownload(t *testing.T) {
	dir := t.TempDir()
	d, source := downloaded(t, dir, "content"), filepath.Join(dir, "download")
	d.Path, d.Started, d.Ended = filepath.Join(dir, "copy"), d.Started-60_000, d.Ended-60_000
	if err := errors.Join(os.Chtimes(source, time.Time{}, time.UnixMilli(d.Ended)),
		Store{}.copyTo(t.Context(), source, target{path: d.Path, real: d.Path}), isDownload(d)); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Fatal(left)
	}
	holds(t, d.Path, "content")
}

func TestAPagesNameStaysInTheOutputFolder(t *testing.T) {
	dir := t.TempDir()
	for name, want := range map[string]string{
		"../../.bashrc": "_.._-*.bashrc", ".profile": "profile-*", "": "file-*", "-rf *\n.sh": "rf___-*.sh", "請求書.pdf": "請求書-*.pdf",
		strings.Repeat("𠀀", 300) + ".csv": "𠀀*.csv",
	} {
		moved, err := filesOf(dir, `{}`).Move(t.Context(), downloaded(t, dir, "x"), port.Destination{Name: name})
		if placed, _ := filepath.Match(filepath.Join(dir, "output", want), moved.Path); !placed || err != nil {
			t.Errorf("%q went to %s (%v)", name, moved.Path, err)
		}
	}
}
