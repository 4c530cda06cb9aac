package release

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/realpi"
)

// serveRepository commits the working tree to a repository of its own, and serves that. It returns the address, and a clone to push from.
func serveRepository(u *user) (url, clone string) {
	u.t.Helper()
	served, clone := u.t.TempDir(), u.t.TempDir()
	bare := filepath.Join(served, "owner", "pi-browser.git")
	u.Env = append(u.Env, "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@app.test")
	u.run("git", "init", "--bare", bare)
	u.run("git", "-C", rig.Root(), "--git-dir", bare, "--work-tree", ".", "add", "--all")
	u.run("git", "--git-dir", bare, "--work-tree", clone, "commit", "-m", "Release")
	u.run("git", "clone", bare, clone)
	git, err := exec.LookPath("git")
	rig.Check(u.t, err)
	server := httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + served, "GIT_HTTP_EXPORT_ALL=1"}})
	u.t.Cleanup(server.Close)
	return server.URL + "/owner/pi-browser.git", clone
}

// lendCaches spares the user the downloads and compiling that this machine has done already.
func (u *user) lendCaches() {
	u.t.Helper()
	for _, variable := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		u.Env = append(u.Env, variable+"="+strings.TrimSpace(rig.Finish(u.t, exec.Command("go", "env", variable)).Stdout))
	}
	for _, setting := range []string{"cache", "userconfig"} {
		u.Env = append(u.Env, "npm_config_"+setting+"="+strings.TrimSpace(rig.Finish(u.t, exec.Command("npm", "config", "get", setting)).Stdout))
	}
	u.Env = append(append(os.Environ(), "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "PI_CODING_AGENT_DIR=", "PI_BROWSER_BIN=", "npm_config_prefer_offline=true"), u.Env...)
}

func TestGitURL(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.lendCaches()
	url, clone := serveRepository(u)
	u.run(realpi.Program, "install", url)

	working := u.Env
	u.Env = append(u.Env, "GOFLAGS=-broken")
	p := u.startPi()
	rig.Has(t, p.Chrome("status"), "Cannot build pi-browser", "-broken", "PI_BROWSER_BIN")
	p.Quit()

	u.Env = working
	p = u.startPi()
	browser := p.setUp()
	p.doMainJob(browser)
	if shown := strings.Join(p.Widgets, "\n"); strings.Count(shown, "step 1 of 2") != 1 || !strings.Contains(shown, "step 2 of 2") || p.Widgets[len(p.Widgets)-1] != "" {
		t.Errorf("one build should have shown its steps, and then cleared them: %q", p.Widgets)
	}
	u.wantRelayFrom(filepath.Join(u.dir, ".cache"))
	p.Quit()

	// An update need not change the version.
	relay, worker := u.RelayPID(t), filepath.Join(clone, "extension", "src", "worker.ts")
	rig.Check(t, os.WriteFile(worker, []byte(rig.Read(t, worker)+"Object.assign(globalThis, { updated: true });\n"), 0o600))
	u.run("git", "-C", clone, "commit", "--all", "-m", "Update")
	u.run("git", "-C", clone, "push")
	u.run(realpi.Program, "update", "--extensions")
	p = u.startPi()
	p.doMainJob(browser)
	if u.RelayPID(t) == relay || !rig.Chrome[bool](t, browser, `"updated" in globalThis`) {
		t.Error("the relay and the extension should both be of the new commit")
	}
	p.Quit()
}
