package unpacked

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"pi-browser/relay/home"
)

func TestTheSampleListTellsOurFilesFromTheUsers(t *testing.T) {
	sample, err := os.ReadFile("testdata/installed-1.json")
	if err != nil {
		t.Fatal(err)
	}
	h := home.Home(t.TempDir())
	folder := fstest.MapFS{listFile: {Data: sample}, "build.txt": {}, "pairing.json": {}, "pages/dropped.js": {}, "pages/mine.js": {}, "worker.js": {}}
	if err := os.CopyFS(h.ExtensionDir(), folder); err != nil {
		t.Fatal(err)
	}
	ours := installed(h)
	if !slices.Equal(ours, []string{"build.txt", listFile, "pages/dropped.js", "pairing.json"}) {
		t.Errorf("ours are %q", ours)
	}
	if checkVacant(h, []string{"build.txt", "new.js"}, ours) != nil || checkVacant(h, []string{"worker.js"}, ours) == nil {
		t.Error("only a name that the user's file has should be refused")
	}
}
