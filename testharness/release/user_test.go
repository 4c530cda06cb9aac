// Package release tests what build.sh hands out, outside the checkout, as a new user gets it.
package release

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pi-browser/relay/home"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// A build on cold caches outlasts the patience of other tests.
const buildTime = 10 * time.Minute

// user has an empty home directory, and keeps pi-browser's home where it is by default.
type user struct {
	*rig.Home
	t   *testing.T
	dir string
}

func newUser(t *testing.T) *user {
	t.Helper()
	dir := filepath.Join(testbrowser.TempDir(t), "Zoë O'Neil")
	u := &user{rig.NewHome(t), t, dir}
	u.Home.Home = home.Home(filepath.Join(dir, ".config", "pi-browser"))
	u.Env = append(u.Env, "HOME="+dir, "PI_BROWSER_HOME=")
	rig.Check(t, os.MkdirAll(filepath.Join(dir, ".config"), 0o700))
	return u
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), buildTime)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = slices.Clone(u.Env), u.dir
	return cmd
}

// run runs a program that must succeed, and returns what it prints.
func (u *user) run(program string, args ...string) string {
	u.t.Helper()
	result := rig.Finish(u.t, u.command(program, args...))
	if result.Status != 0 {
		u.t.Fatalf("%s %q: %+v", program, args, result)
	}
	return strings.TrimSpace(result.Stdout)
}

// place puts a program alone in a folder, in place of any that is there, and returns its path.
func (u *user) place(program []byte) string {
	u.t.Helper()
	path := filepath.Join(u.dir, "bin", "pi-browser")
	// Another process writes it: a file that this one has had open may be busy in a child that another test is starting.
	copied := filepath.Join(u.t.TempDir(), "program")
	rig.Check(u.t, os.WriteFile(copied, program, 0o600))
	u.run("install", "-D", copied, path)
	return path
}

// wantRelayFrom checks that the running relay is a program below that path, and not the checkout's.
func (u *user) wantRelayFrom(path string) {
	u.t.Helper()
	running, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", u.RelayPID(u.t)))
	if !strings.HasPrefix(running, path) || strings.HasSuffix(running, "(deleted)") {
		u.t.Fatalf("the relay is %s, and should be from %s (%v)", running, path, err)
	}
}

// shop is the main job's site: a form to fill and send.
type shop struct {
	url    string
	orders chan string
}

func newShop(t *testing.T) shop {
	server := site.New(t)
	s := shop{server.Page(`<form action="/order" method="post"><input name="item" aria-label="Item"><button>Order</button></form>`), make(chan string, 10)}
	server.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		s.orders <- r.FormValue("item")
		site.WritePage(w, "<h1>Thank you</h1>")
	})
	return s
}

func (s shop) wantOrder(t *testing.T, item string) {
	t.Helper()
	if len(s.orders) != 1 || <-s.orders != item {
		t.Fatalf("the shop should have had one order, for %s", item)
	}
}

// order fills and sends the shop's form, which is open, with the command line.
func (u *user) order(program string, s shop) {
	u.t.Helper()
	u.run(program, "fill", "getByLabel('Item')", "bolts")
	rig.Has(u.t, u.run(program, "click", "button"), "Thank you")
	s.wantOrder(u.t, "bolts")
}

// tree returns the content of each file below a folder.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	rig.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = rig.Read(t, dir, name)
		}
		return err
	}))
	return files
}
