package files

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"pi-browser/core/login"
	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// saver puts content at a path as a new call of a new relay, whose home is dir.
type saver func(t *testing.T, dir, path, content string, overwrite bool) error

func filesFor(dir, path string) port.Files { return filesOf(dir, fmt.Sprintf(`{"path":%q}`, path)) }

// otherFileSystem returns a folder from which no file can be renamed to a test's own.
func otherFileSystem(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "pi-browser-test-")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	if os.Rename(put(t, dir, "probe", ""), filepath.Join(t.TempDir(), "probe")) == nil {
		t.Fatal("this test needs /dev/shm and the temporary folder on different file systems")
	}
	return dir
}

func moveFrom(folder func(*testing.T) string) saver {
	return func(t *testing.T, dir, path, content string, overwrite bool) error {
		d := downloaded(t, folder(t), content)
		_, err := filesFor(dir, path).Move(t.Context(), d, port.Destination{Path: path, Replace: overwrite})
		if _, statErr := os.Stat(d.Path); (statErr == nil) != (err != nil) {
			t.Errorf("after a move that gave %v, the download gives %v", err, statErr)
		}
		return err
	}
}

func writeAs(private bool) saver {
	return func(t *testing.T, dir, path, content string, overwrite bool) error {
		_, err := filesFor(dir, path).Write(t.Context(), port.Destination{Path: path, Replace: overwrite, Private: private}, []byte(content))
		return err
	}
}

func inEveryWay(t *testing.T, test func(t *testing.T, folder string, save func(name, content string, overwrite bool) error)) {
	for name, save := range map[string]saver{
		"write": writeAs(false), "login": writeAs(true), "move": moveFrom((*testing.T).TempDir), "copy": moveFrom(otherFileSystem),
	} {
		t.Run(name, func(t *testing.T) {
			dir, folder := t.TempDir(), t.TempDir()
			test(t, folder, func(name, content string, overwrite bool) error {
				return save(t, dir, filepath.Join(folder, name), content, overwrite)
			})
		})
	}
}

func TestOnlyAnUnchangedFileOfOursIsReplacedUnasked(t *testing.T) {
	inEveryWay(t, func(t *testing.T, folder string, save func(string, string, bool) error) {
		path := put(t, folder, "a", "mine")
		refused(t, save("a", "one", false), "overwrite")
		holds(t, path, "mine")
		check(t, save("a", "one", true), save("a", strings.Repeat("x", maxHashed+1), false), save("a", "two", false))
		holds(t, path, "two")

		before, err := os.Stat(path)
		put(t, folder, "a", "TWO")
		check(t, err, os.Chtimes(path, before.ModTime(), before.ModTime()))
		refused(t, save("a", "three", false), "overwrite")
		holds(t, path, "TWO")
		lists(t, folder, "a")
	})
}

func TestLinksModesAndFoldersAsTargets(t *testing.T) {
	inEveryWay(t, func(t *testing.T, folder string, save func(string, string, bool) error) {
		at := func(name string) string { return filepath.Join(folder, name) }
		check(t, os.Chmod(put(t, folder, "real", "mine"), 0o640), os.Chmod(put(t, folder, "locked", "mine"), 0o400),
			os.Symlink("real", at("link")), os.Symlink("nowhere", at("dangling")), os.Mkdir(at("folder"), 0o700), syscall.Mkfifo(at("pipe"), 0o600))
		refused(t, save("link", "one", false), "overwrite")
		check(t, save("link", "one", true), save("real", "two", false), save("link", "three", false))
		holds(t, at("real"), "three")
		want := fs.FileMode(0o640)
		if strings.HasSuffix(t.Name(), "/login") {
			want = 0o600
		}
		if info, err := os.Stat(at("real")); err != nil || info.Mode() != want {
			t.Errorf("the file is %v (%v)", info, err)
		}
		for name, why := range map[string]string{"locked": "read-only", "dangling": "not there", "folder": "is a folder", "pipe": "not an ordinary file"} {
			refused(t, save(name, "x", true), why)
		}
		holds(t, at("locked"), "mine")
		lists(t, folder, "dangling", "folder", "link", "locked", "pipe", "real")
	})
}

// withFullDisk runs work while this process can write no file beyond its first chunk.
func withFullDisk(t *testing.T, work func()) {
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: wire.FileChunk, Max: limit.Max}))
	defer func() { check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
	work()
}

func TestAFailureLeavesTheOldFileAndNothingElse(t *testing.T) {
	dir, folder, large := t.TempDir(), t.TempDir(), strings.Repeat("x", 3*wire.FileChunk)
	path, d := put(t, folder, "a", "mine"), downloaded(t, otherFileSystem(t), large)
	for _, to := range []port.Destination{{Path: path, Replace: true}, {Path: path, Replace: true, Private: true}, {Path: path + ".new"}} {
		withFullDisk(t, func() {
			_, err := filesFor(dir, to.Path).Write(t.Context(), to, []byte(large))
			refused(t, err, to.Path+": file too large")
			_, err = filesFor(dir, to.Path).Move(t.Context(), d, to)
			refused(t, err, "file too large")
		})
	}
	ended, cancel := context.WithCancel(t.Context())
	serve := storeIn(dir).For(ended, callOf(folder, `{"path":"a"}`))
	send(serve, wire.FileRequest{Path: "a", Replace: true, More: true}, "first chunk")
	lists(t, folder, "a") // a relay that is killed now leaves nothing either
	cancel()
	_, failure := send(serve, wire.FileRequest{Path: path, Append: true}, "last chunk")
	moved := serve(wire.Frame{Method: wire.FileMove, Body: wire.JSON(wire.FileRequest{Path: "a", Replace: true, Download: &d})})
	if failure == "" || moved.Error == "" {
		t.Errorf("after the call's end, a write gave %q and a move %q", failure, moved.Error)
	}
	holds(t, path, "mine")
	lists(t, folder, "a")
	check(t, isDownload(d))
}

func TestAFileThatComesMeanwhileIsKept(t *testing.T) {
	folder := t.TempDir()
	serve := storeIn(t.TempDir()).For(t.Context(), callOf(folder, `{"path":"a"}`))
	path, _ := send(serve, wire.FileRequest{Path: "a", More: true}, "one")
	put(t, folder, "a", "mine")
	if _, failure := send(serve, wire.FileRequest{Path: path, Append: true}, "two"); !strings.Contains(failure, "meanwhile") {
		t.Errorf("the write gave %q", failure)
	}
	holds(t, path, "mine")
	lists(t, folder, "a")
}

func TestALoginWithNoRecordCanBeSavedAgain(t *testing.T) {
	dir, saveLogin := t.TempDir(), writeAs(true)
	encoded, err := login.State{}.Encode()
	sample, sampleErr := os.ReadFile("../../testharness/release/testdata/home-1/logins/work-00e13ed7af55.json")
	check(t, err, sampleErr)
	for i, saved := range []string{string(encoded), string(sample)} {
		path := put(t, dir, fmt.Sprint(i), saved)
		refused(t, writeAs(false)(t, dir, path, "no login", false), "overwrite")
		check(t, saveLogin(t, dir, path, saved, false))
		put(t, dir, fmt.Sprint(i), saved+" ")
		refused(t, saveLogin(t, dir, path, saved, false), "overwrite")
	}
	for _, other := range []string{`{"cookies": [], "origins": []}`, strings.Replace(string(encoded), "1", "2", 1), "{\n  \"version\": 1,\n  \"name\": 1\n}"} {
		refused(t, saveLogin(t, dir, put(t, dir, "other", other), "x", false), "overwrite")
	}
}

func TestTheRecordIsBoundedAndOutlivesDamage(t *testing.T) {
	dir, save := t.TempDir(), writeAs(false)
	const newer = `{"version":2,"path":"eA=="}`
	gone := "\n" + string(wire.JSON(entry{recordVersion, []byte(filepath.Join(dir, "gone")), "1"}))
	path := put(t, dir, home.WrittenFile, strings.Repeat(gone, maxRecord/len(gone))+"\n"+newer+"\n\x00\x00\n"+gone[:30])
	check(t, save(t, dir, "a", "one", false), save(t, dir, "a", "two", false))
	content, err := os.ReadFile(path)
	if err != nil || strings.Count(string(content), "\n") != 2 || !strings.Contains(string(content), newer) {
		t.Fatalf("the record holds %.500q (%v)", content, err)
	}
	put(t, dir, home.WrittenFile, string(content[:len(content)-9]))
	refused(t, save(t, dir, "a", "three", false), "overwrite")
	check(t, save(t, dir, "a", "three", true), save(t, dir, "a", "four", false))
}

func TestTheSampleRecordIsReadWhole(t *testing.T) {
	dir := t.TempDir()
	sample, err := os.ReadFile("testdata/written-1.jsonl")
	film := put(t, dir, "film", "")
	check(t, err, os.Truncate(film, 9_000_000), os.Chtimes(film, time.Time{}, time.Unix(1_700_000_000, 0)))
	put(t, dir, home.WrittenFile, string(sample))
	for path, file := range map[string]string{"/home/kim/page.png": put(t, dir, "page", "picture"), "/home/kim/film.mp4": film} {
		if e, _ := storeIn(dir).record().find(path); e.Version != recordVersion || e.Fingerprint != fingerprint(file) {
			t.Errorf("%s has %+v, want %s", path, e, fingerprint(file))
		}
	}
}
