package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

type args = rig.Args

// scene is a session of its own in a browser that several scenarios share.
type scene struct {
	*testing.T
	*rig.Agent
	rig *rig.Rig
}

type scenarios map[string]func(s scene)

func (all scenarios) runIn(t *testing.T, r *rig.Rig) {
	r.Site.HandleFunc("/api", serveAPI)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.Run(name, func(t *testing.T) { all[name](scene{t, r.Agent(t), r}) })
	}
}

// serveAPI answers with the status and the body in its query, after the delay there. A slow server is what some scenarios are about.
func serveAPI(w http.ResponseWriter, r *http.Request) {
	delay, _ := time.ParseDuration(r.FormValue("delay"))
	select {
	case <-time.After(delay):
	case <-r.Context().Done():
	}
	if status, err := strconv.Atoi(r.FormValue("status")); err == nil {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(r.FormValue("body")))
		return
	}
	site.WritePage(w, r.FormValue("body"))
}

func (s scene) hasExtension() bool { return !strings.Contains(s.Name(), "/wazero/") }

// elsewhere serves markup at another site, which the browser runs in another process.
func (s scene) elsewhere(host, markup string) string {
	return s.rig.Site.At(host, s.rig.Site.Page(markup)[len(s.rig.Site.URL("")):])
}

func (s scene) click(target string, texts ...string) {
	s.Helper()
	s.Do("click", args{"target": target}, texts...)
}

func (s scene) fill(target, text string, texts ...string) {
	s.Helper()
	s.Do("fill", args{"target": target, "text": text}, texts...)
}

func (s scene) locate(target, action string, texts ...string) {
	s.Helper()
	s.Do("locator", args{"target": target, "action": action}, texts...)
}

// brief is for calls that are meant to run out of time.
func brief(a args) args { a["timeoutMs"] = 300; return a }

// logClicks has a page note the id of everything that is pressed or clicked.
const logClicks = `<script>log = []; for (const t of ["pointerdown", "click"]) addEventListener(t, (e) => log.push(t[0] + ":" + e.target.id))</script>`

// popupIn returns the tab that a reply says has opened.
func popupIn(t *testing.T, reply wire.Reply) (id int) {
	t.Helper()
	_, row, _ := strings.Cut(reply.Text, "A popup opened; browser_select_tab goes to it:\n")
	if _, err := fmt.Sscanf(row, "Tab %d", &id); err != nil {
		t.Fatalf("no popup in: %s", reply.Text)
	}
	return id
}

// until repeats a read until its reply has the text.
func (s scene) until(tool string, a args, text string) {
	s.Helper()
	testbrowser.Eventually(s.T, text, func() bool { return s.Try(tool, a).OK && strings.Contains(s.Last.Text, text) })
}

// times checks how often the latest reply has a text.
func (s scene) times(text string, want int) {
	s.Helper()
	if got := strings.Count(s.Last.Text, text); got != want {
		s.Fatalf("the reply has %q %d times, want %d", text, got, want)
	}
}

func (s scene) userDoes(format string, values ...any) {
	s.Helper()
	rig.Chrome[any](s.T, s.rig.Browser, format, values...)
}
