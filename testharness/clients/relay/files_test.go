package relay

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

func TestALaunchedBrowsersDownloadOutlivesIt(t *testing.T) {
	t.Parallel()
	h, s := launchingHome(t, "default"), site.New(t)
	s.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="echo.txt"`)
		if file, _, err := r.FormFile("f"); err == nil {
			_, _ = io.Copy(w, file)
		}
	})
	if err := os.WriteFile(filepath.Join(h.Command(t).Dir, "note.txt"), []byte("there and back"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, h.Run(t, "--launch", "open", s.Page(`<form method=post enctype=multipart/form-data action=/echo><input type=file name=f onchange="form.submit()"></form>`)), 0)
	expect(t, h.Run(t, "call", "upload", `{"target": "input", "files": ["note.txt"]}`), 0)
	saved := rig.JSON[wire.Reply](t, h, "call", "download", `{"action": "wait"}`).Files[0]
	expect(t, h.Run(t, "close"), 0)
	if got, err := os.ReadFile(saved); string(got) != "there and back" {
		t.Fatalf("%s holds %q (%v)", saved, got, err)
	}
}
