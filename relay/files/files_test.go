package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pi-browser/core/wire"
)

// write returns the path written, or else the error.
func write(s Store, dir, args string, chunk wire.FileRequest, content string) (path, failure string) {
	call := wire.Frame{Envelope: wire.Envelope{Dir: dir}, Body: []byte(args)}
	result := s.Serve(call, wire.Frame{Method: wire.FileWrite, Body: wire.JSON(chunk), Blob: []byte(content)})
	var info wire.FileInfo
	_ = wire.ParseJSON(result.Body, &info)
	return info.Path, result.Error
}

func TestChunksMakeOneFileAtThePathNamed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", filepath.Join(dir, "user"))
	s := Store{Output: filepath.Join(dir, "output")}
	for _, c := range []struct{ args, path, want string }{
		{`{"path":"new/a.png"}`, "new/a.png", "new/a.png"},
		{`{"path":"~/b.png"}`, "~/b.png", "user/b.png"},
		{`{"steps":[{"args":{"path":[{"x":1,"y":2}]}},{"args":{"path":"c.png"}}]}`, "c.png", "c.png"},
		{`{}`, "", "output/shot-*.png"},
	} {
		path, first := write(s, dir, c.args, wire.FileRequest{Path: c.path, Name: "shot.png"}, "one ")
		_, second := write(s, dir, c.args, wire.FileRequest{Path: path, Append: true}, "two")
		placed, _ := filepath.Match(filepath.Join(dir, c.want), path)
		if content, _ := os.ReadFile(path); !placed || string(content) != "one two" {
			t.Errorf("%s: %s holds %q (%s%s)", c.args, path, content, first, second)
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
		if _, failure := write(Store{}, c.dir, c.args, wire.FileRequest{Path: c.path}, "x"); !strings.Contains(failure, c.want) {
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
		write(s, dir, `{"path":"named"}`, chunk, "x")
		_ = filepath.Walk(root, func(path string, info fs.FileInfo, _ error) error {
			if !info.IsDir() && info.Size() > 0 && path != named && filepath.Dir(path) != s.Output {
				t.Fatalf("%+v wrote %s", chunk, path)
			}
			return nil
		})
	})
}

func TestPruneRemovesOnlyOldOutput(t *testing.T) {
	s := Store{Output: t.TempDir()}
	old, _ := write(s, "", "", wire.FileRequest{Name: "old"}, "x")
	fresh, _ := write(s, "", "", wire.FileRequest{Name: "fresh"}, "x")
	if err := os.Chtimes(old, time.Time{}, time.Now().Add(-2*keepOutput)); err != nil || s.Prune() != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(s.Output); len(left) != 1 || left[0].Name() != filepath.Base(fresh) {
		t.Fatal(left)
	}
}
