package release

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

// A home as the first release wrote it, but for its dates, which must not expire, and most of the extension. Never edit it: add another.
const sampleHome = "testdata/home-1"

func userWithSample(t *testing.T) *user {
	u := newUser(t)
	rig.Check(t, os.CopyFS(string(u.Home.Home), os.DirFS(sampleHome)))
	return u
}

func TestSampleHomeOpensWhole(t *testing.T) {
	t.Parallel()
	u, program, sample := userWithSample(t), rig.Dist(t, "pi-browser"), tree(t, sampleHome)
	u.Env = append(u.Env, fmt.Sprint("PI_BROWSER_PORT=", rig.UnusedPort(t))) // the sample's may be taken
	u.run(program, "setup")
	rig.Has(t, u.run(program, "pair"), parse[map[string]any](t, sample["pairing.json"])["secret"].(string))

	page := site.New(t).Page(`<script>document.write(document.cookie); localStorage.cart = "bolts"</script>`)
	rig.Has(t, u.run(program, "open", page, "--launch", "--session-name=work"), "visitor=Kim")
	rig.Has(t, u.run(program, "eval", "localStorage.cart"), "bolts") // the profile's path is not ASCII, and there is no locale
	u.run(program, "tab", "list")

	// That has rewritten both records, so whatever the program did not understand in them is gone.
	for _, record := range [][2]string{{"browsers.json", "browsers"}, {"browsers.json", "sessions"}, {"handles.json", "sessions"}} {
		entries := func(text string) map[string]any { return parse[map[string]any](t, text)[record[1]].(map[string]any) }
		now := rig.Read(t, u.Path(record[0]))
		if now == sample[record[0]] || len(entries(sample[record[0]])) == 0 {
			t.Fatalf("%s proves nothing", record)
		}
		for id, entry := range entries(sample[record[0]]) {
			if diff := cmp.Diff(entry, entries(now)[id]); diff != "" {
				t.Errorf("%s (-sample +now)\n%s", record, diff)
			}
		}
	}
	rig.Has(t, rig.Read(t, u.Path("extension", "build.txt")), rig.Read(t, rig.Dist(t, "extension", "build.txt")))

	u.run(program, "uninstall", "--force")
	if left, err := os.ReadDir(string(u.Home.Home)); err == nil {
		t.Errorf("uninstalling leaves %v", left)
	}
}

func TestNewerHomeIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	u := userWithSample(t)
	rig.Check(t, os.WriteFile(u.Path("home.json"), []byte(`{"version":2,"more":[]}`), 0o600))
	before := tree(t, string(u.Home.Home))
	for _, command := range []string{"setup", "doctor", "serve", "daemon restart", "open about:blank --launch", "uninstall --force"} {
		result := u.Run(t, strings.Fields(command)...)
		if rig.Has(t, result.Stderr, u.Path("home.json"), "newer pi-browser; update"); result.Status != 1 {
			t.Errorf("%s: %+v", command, result)
		}
	}
	if diff := cmp.Diff(before, tree(t, string(u.Home.Home))); diff != "" {
		t.Errorf("(-before +after)\n%s", diff)
	}
}
