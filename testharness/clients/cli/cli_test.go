// Package cli tests the built command line and its MCP server, as agents use them, against a browser with the extension.
package cli

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// shop is a rig whose site has the pages in testdata/site, and takes their forms.
type shop struct {
	*rig.Rig
	submitted chan string
}

func newShop(t *testing.T) shop {
	s := shop{rig.WithExtension(t, chromium.Options{}), make(chan string, 100)}
	s.ServeFolder("/", "testharness", "clients", "cli", "testdata", "site")
	s.Site.HandleFunc("/submit", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.submitted <- string(body)
		site.WritePage(w, "<title>Done</title><h1>Thanks</h1>")
	})
	return s
}

// tabsAt lists the tabs whose address has the text, as the browser itself reports them.
func (s shop) tabsAt(t *testing.T, text string) (found []rig.Tab) {
	for _, tab := range rig.Tabs(t, s.Browser) {
		if strings.Contains(tab.URL, text) {
			found = append(found, tab)
		}
	}
	return found
}

// commands are what scripts can do behind the product's back. PAGE is part of a tab's address.
func (s shop) commands(t *testing.T) map[string]func(*testscript.TestScript, bool, []string) {
	only := func(ts *testscript.TestScript, page string) rig.Tab {
		found := s.tabsAt(t, page)
		if len(found) != 1 {
			ts.Fatalf("%d tabs are at %s", len(found), page)
		}
		return found[0]
	}
	same := func(ts *testscript.TestScript, got any, want string) {
		if fmt.Sprint(got) != want {
			ts.Fatalf("got %v, want %s", got, want)
		}
	}
	return map[string]func(*testscript.TestScript, bool, []string){
		// submitted BODY: the server has been sent this form.
		"submitted": func(ts *testscript.TestScript, _ bool, args []string) {
			same(ts, testbrowser.Receive(t, s.submitted), args[0])
		},
		// sees PAGE EXPRESSION JSON
		"sees": func(ts *testscript.TestScript, _ bool, args []string) {
			same(ts, string(wire.JSON(rig.Peek[any](t, s.Browser, only(ts, args[0]).TargetID, args[1]))), args[2])
		},
		// tabs PAGE COUNT
		"tabs": func(ts *testscript.TestScript, _ bool, args []string) { same(ts, len(s.tabsAt(t, args[0])), args[1]) },
		// attached PAGE true|false
		"attached": func(ts *testscript.TestScript, _ bool, args []string) { same(ts, only(ts, args[0]).Attached, args[1]) },
		// group PAGE TITLE
		"group": func(ts *testscript.TestScript, _ bool, args []string) {
			same(ts, only(ts, args[0]).GroupTitle, args[1])
		},
		// user-opens URL: sets $TARGET.
		"user-opens": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Setenv("TARGET", rig.UserOpens(t, s.Browser, args[0]).TargetID)
		},
		// user-allows ID: a held call, once.
		"user-allows": func(_ *testscript.TestScript, _ bool, args []string) {
			rig.LocalValue[any](t, s.Browser, "guard.answer", rig.Args{"id": args[0], "answer": wire.AnswerOnce})
		},
		// capture VAR PATTERN: keeps the pattern's group in the latest output.
		"capture": func(ts *testscript.TestScript, _ bool, args []string) {
			found := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
			if found == nil {
				ts.Fatalf("the output lacks %s", args[1])
			}
			ts.Setenv(args[0], found[1])
		},
	}
}

// The scripts share a browser, and run one by one, since some count its tabs and sessions.
func TestScripts(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	files, _ := filepath.Glob("testdata/scripts/*.txtar")
	if len(files) == 0 {
		t.Fatal("no scripts")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Cleanup(func() { s.Run(t, "close", "--session", name) })
			testscript.Run(t, testscript.Params{Files: []string{file}, Cmds: s.commands(t), Setup: func(env *testscript.Env) error {
				env.Vars = slices.Concat(env.Vars, s.Env, []string{"SITE=" + s.Site.URL(""), "CODEX_THREAD_ID=" + name})
				env.Setenv("PATH", rig.Dist(t)+":"+env.Getenv("PATH"))
				return nil
			}})
		})
	}
}
