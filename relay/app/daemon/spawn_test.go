package daemon

import (
	"os"
	"path/filepath"
	"testing"

	"pi-browser/relay/home"
)

func TestRunningCopyFollowsTheProgram(t *testing.T) {
	h, program := home.Home(t.TempDir()), filepath.Join(t.TempDir(), "pi-browser.exe")
	for _, content := range []string{"old", "newer"} {
		if err := os.WriteFile(program, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		path, err := runningCopy(h, program)
		copied, _ := os.ReadFile(path)
		copies, _ := os.ReadDir(filepath.Dir(path))
		if err != nil || string(copied) != content || len(copies) != 1 {
			t.Fatalf("%s holds %q, among %v (%v)", path, copied, copies, err)
		}
	}
	ours, _ := h.Contents(nil)
	if err := h.Remove(ours); err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(string(h)); err == nil {
		t.Fatalf("removing the home leaves %v", left)
	}
}
