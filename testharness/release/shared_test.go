package release

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pi-browser/testharness/rig"
)

// put makes files in the home that are a year old.
func (u *user) put(files map[string]string) {
	u.t.Helper()
	for name, content := range files {
		path := u.Path(name)
		rig.Check(u.t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, time.Time{}, time.Now().AddDate(-1, 0, 0)))
	}
}

func (u *user) wantOnly(files map[string]string) {
	u.t.Helper()
	if diff := cmp.Diff(files, tree(u.t, string(u.Home.Home))); diff != "" {
		u.t.Errorf("the home (-want +got)\n%.3000s", diff)
	}
}

func usersFiles() map[string]string {
	return map[string]string{
		"output/report-1234567890.pdf": "mine", "output/run/log.txt": "mine", "extension/notes.txt": "mine", "extension/pages/mine.js": "mine",
		"launched/rocket/plan.txt": "mine", "logins/bank.json": "mine", "attached/cv.pdf": "mine", "running/times.csv": "mine",
	}
}

func TestAHomeAmongTheUsersFoldersTakesNothingOfTheirs(t *testing.T) {
	t.Parallel()
	u, program, theirs := newUser(t), rig.Dist(t, "pi-browser"), usersFiles()
	maps.Copy(theirs, map[string]string{"extension/manifest.json": `{"name": "Mine"}`, "extension/build.txt": "7", "extension/worker.js": "mine"})
	u.put(theirs)
	rig.Has(t, u.Run(t, "setup").Stderr, u.ExtensionDir(), "PI_BROWSER_HOME")
	u.run(program, "open", newShop(t).url, "--launch", "--session-name=work")
	u.run(program, "screenshot")
	u.run(program, "daemon", "restart")
	rig.Has(t, u.run(program, "uninstall", "--force"), "These stay", u.Path("output", "run"))
	u.wantOnly(theirs)
}

func TestWhatTheUserPutsInOurFoldersStays(t *testing.T) {
	t.Parallel()
	u, program := userWithSample(t), rig.Dist(t, "pi-browser")
	u.Env = append(u.Env, fmt.Sprint("PI_BROWSER_PORT=", rig.UnusedPort(t)))
	u.put(usersFiles())
	u.put(map[string]string{"extension/pages/chunk-ABCD2345.js": "of the earlier build"})
	u.run(program, "setup")
	u.run(program, "doctor", "--launch")
	later := map[string]string{"handles.json.damaged": `["@kim"]`}
	u.put(later)
	u.run(program, "uninstall", "--force")
	maps.Copy(later, usersFiles())
	u.wantOnly(later)
}

func TestAFolderWhoseFilesHaveOurNamesIsRefused(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"browsers.json": `{"browsers": ["firefox"]}`, "handles.json": `{"version":1,"twitter":"@kim"}`, "home.json": `{"version":1,"title":"Welcome"}`,
		"pairing.json": `["wine", "cheese"]`, "relay.log": "mail was relayed", "start.lock": "1234",
	} {
		u := newUser(t)
		u.put(map[string]string{name: content})
		for _, command := range []string{"setup", "daemon start", "uninstall --force"} {
			rig.Has(t, u.Run(t, strings.Fields(command)...).Stderr, u.Path(name), "PI_BROWSER_HOME")
		}
		u.wantOnly(map[string]string{name: content})
	}
}
