package rules

import (
	"io/fs"
	"os/exec"
	"path"
	"strings"
	"testing"

	"pi-browser/testharness/rig"
)

func TestNoBinaryOrBundleIsCommitted(t *testing.T) {
	if _, err := fs.Stat(repository, ".git"); err != nil {
		t.Skip("an exported tree has no commits, and cannot tell its sources from what was built since")
	}
	listed := rig.Finish(t, exec.Command("git", "-C", rig.Root(), "ls-files", "-z"))
	if listed.Status != 0 {
		t.Fatal(listed.Stderr)
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(listed.Stdout, "\x00"), "\x00") {
		content, _ := fs.ReadFile(repository, name) // it may have been deleted since
		switch {
		case within(name, "dist", "node_modules", "relay/unpacked/built") && path.Base(name) != ".keep":
			t.Errorf("%s is built or installed", name)
		case strings.Contains(string(content), "\x00") && path.Ext(name) != ".png":
			t.Errorf("%s is binary", name)
		case len(content) > 256<<10, path.Ext(name) == ".js" && within(name, "extension", "pi", "relay"):
			t.Errorf("%s looks like a bundle", name)
		}
	}
}
