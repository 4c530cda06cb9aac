package files

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

func callOf(dir, args string) wire.Frame {
	return wire.Frame{Envelope: wire.Envelope{Dir: dir, UserHome: filepath.Join(dir, "user")}, Body: []byte(args)}
}

// send returns the path written, or else the error.
func send(serve func(wire.Frame) wire.Frame, chunk wire.FileRequest, content string) (path, failure string) {
	result := serve(wire.Frame{Method: wire.FileWrite, Body: wire.JSON(chunk), Blob: []byte(content)})
	var info wire.FileInfo
	_ = wire.ParseJSON(result.Body, &info)
	return info.Path, result.Error
}

// write is send for a call of its own.
func write(s Store, dir, args string, chunk wire.FileRequest) (path, failure string) {
	return send(s.For(context.Background(), callOf(dir, args)), chunk, "x")
}

func TestChunksMakeOneFileAtThePathNamed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", filepath.Join(dir, "relay"))
	s := Store{Output: filepath.Join(dir, "output")}
	for _, c := range []struct{ args, path, want string }{
		{`{"path":"new/a.png"}`, "new/a.png", "new/a.png"},
		{`{"path":"~/b.png"}`, "~/b.png", "user/b.png"},
		{`{"steps":[{"args":{"path":[{"x":1,"y":2}]}},{"args":{"path":"c.png"}}]}`, "c.png", "c.png"},
		{`{}`, "", "output/shot-*.png"},
	} {
		for _, announced := range []bool{true, false} {
			serve := s.For(t.Context(), callOf(dir, c.args))
			path, first := send(serve, wire.FileRequest{Path: c.path, Name: "shot.png", More: announced}, "one ")
			_, second := send(serve, wire.FileRequest{Path: path, Append: true}, "two")
			placed, _ := filepath.Match(filepath.Join(dir, c.want), path)
			if content, _ := os.ReadFile(path); !placed || first+second != "" || string(content) != "one two" {
				t.Errorf("%s: %s holds %q (%s%s)", c.args, path, content, first, second)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct{ dir, args, path, want string }{
		{dir, `{"path":"a"}`, "b", "did not name"},
		{dir, `{"text":"a"}`, "a", "did not name"},
		{dir, `{"files":["a"],"image":"a"}`, "a", "did not name"},
		{dir, `{"path":"new/"}`, "new/", "names a folder"},
		{"", `{"path":"a"}`, "a", "is relative"},
		{dir, `{"path":"."}`, ".", "not an ordinary file"},
	} {
		if _, failure := write(Store{}, c.dir, c.args, wire.FileRequest{Path: c.path}); !strings.Contains(failure, c.want) {
			t.Errorf("%+v gave %q", c, failure)
		}
	}
}

func TestOnlyNamedPathsAndTheOutputFolderAreWritten(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "a", "b", "c", "d") // so that no drawn path can leave root
	s := Store{Output: filepath.Join(dir, "output")}
	named, private := filepath.Join(dir, "named"), filepath.Join(dir, "private")
	if err := os.MkdirAll(s.Output, 0o700); err != nil || os.WriteFile(private, nil, 0o600) != nil {
		t.Fatal(err)
	}
	path := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"..", ".", "output", "named", "private", "*"}), 0, 4),
		func(parts []string) string { return strings.Join(parts, "/") })
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"", dir + "/", s.Output + "/"}).Draw(t, "start")
		chunk := wire.FileRequest{Path: start + path.Draw(t, "path"), Name: path.Draw(t, "name"), Append: rapid.Bool().Draw(t, "append"), Replace: true}
		write(s, dir, `{"path":"named"}`, chunk)
		_ = filepath.Walk(root, func(path string, info fs.FileInfo, _ error) error {
			if !info.IsDir() && info.Size() > 0 && path != named && path != s.home().Path(home.WrittenFile) && filepath.Dir(path) != s.Output {
				t.Fatalf("%+v wrote %s", chunk, path)
			}
			return nil
		})
	})
}

func TestPruneRemovesOnlyOldOutputOfOurs(t *testing.T) {
	s := Store{Output: filepath.Join(t.TempDir(), "output")}
	old, _ := write(s, "", "", wire.FileRequest{Name: "old"})
	fresh, _ := write(s, "", "", wire.FileRequest{Name: "fresh"})
	edited, _ := write(s, "", "", wire.FileRequest{Name: "edited"})
	put(t, s.Output, filepath.Base(edited), "y")
	alike := put(t, s.Output, "screenshot-1234567890.png", "x")
	for _, path := range []string{old, edited, alike} {
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*keepOutput)))
	}
	elsewhere := t.TempDir()
	s.record().add(put(t, elsewhere, ".pi-browser-ABCDEFGH2345.tmp", "half a copy"))
	check(t, s.Prune())
	lists(t, s.Output, filepath.Base(edited), filepath.Base(fresh), filepath.Base(alike))
	lists(t, elsewhere)
}
