package relay

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pi-browser/core"
	"pi-browser/core/wire"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func addresses(t *testing.T, b testbrowser.Browser) (open []string) {
	for _, info := range rig.Targets(t, b, "page") {
		open = append(open, info.URL)
	}
	return slices.Sorted(slices.Values(open))
}

func awaitNoAttachedHost(t *testing.T, h *rig.Home) {
	t.Helper()
	testbrowser.Eventually(t, "the host to exit", func() bool { return len(processes(h, "attached-host")) == 0 })
}

func TestAttaching(t *testing.T) {
	t.Parallel()
	b, port := testbrowser.LaunchWithPort(t)
	s := site.New(t)
	mail := b.Open(t, s.Serve("/mail", "<title>Mail</title><h1>Inbox</h1>"))
	usersTabs := addresses(t, b)
	all := map[string]func(*testing.T, *rig.Home){
		"sessions share a host and not their tabs": func(t *testing.T, h *rig.Home) { sharing(t, h, b, port, s, string(mail.TargetID)) },
		"a token stays secret":                     func(t *testing.T, h *rig.Home) { throughProxy(t, h, port, s) },
		"doctor needs no extension": func(t *testing.T, h *rig.Home) {
			expect(t, h.Run(t, "doctor", "--cdp", port), 0, "opens, reads and closes a tab")
			expect(t, h.Run(t, "doctor", "--launch"), 0, "opens, reads and closes a tab")
			awaitNoLaunchedBrowser(t, h)
			expect(t, h.Run(t, "doctor", "--cdp", fmt.Sprint(rig.UnusedPort(t))), 1, "FAIL attach", "--remote-debugging-port")
		},
		"the browser's own pages stay shut": func(t *testing.T, h *rig.Home) {
			mail.Navigate(t, "chrome://version/")
			defer mail.Navigate(t, s.URL("/mail"))
			expect(t, h.Run(t, "--cdp", port, "--tab", string(mail.TargetID), "--force", "snapshot"), 1, "UNSUPPORTED", "browser's own pages")
			expect(t, h.Run(t, "close"), 0)
		},
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		test := all[name]
		t.Run(name, func(t *testing.T) {
			h := launchingHome(t, "default", "other")
			test(t, h)
			awaitNoAttachedHost(t, h)
			if now := addresses(t, b); !slices.Equal(now, usersTabs) {
				t.Fatalf("the browser has the tabs %q, want %q", now, usersTabs)
			}
		})
	}
}

func sharing(t *testing.T, h *rig.Home, b testbrowser.Browser, port string, s *site.Site, mail string) {
	listed := expect(t, h.Run(t, "--cdp", port, "tab", "list", "--all"), 0, "Mail", mail).Stdout
	awaitNoAttachedHost(t, h)
	handle := regexp.MustCompile(`(t\d+) .*Mail`).FindStringSubmatch(listed)[1]

	first, second := s.Page("<h1>First</h1>"), s.Page("<h1>Second</h1>")
	expect(t, h.Run(t, "--cdp", port, "open", first), 0, "First")
	expect(t, h.Run(t, "--cdp", "http://localhost:"+port+"/", "--session", "other", "open", second), 0, "Second")
	if hosts := processes(h, "attached-host"); len(hosts) != 1 {
		t.Fatalf("hosts: %v", hosts)
	}
	expect(t, h.Run(t, "call", "selected"), 0, "Mail")
	expect(t, h.Run(t, "call", "tabs", "--session", "third"), 1, "NO_BROWSER")
	expect(t, h.Run(t, "--tab", handle, "snapshot"), 1, "NOT_OWNER", "the user's")
	others := rig.JSON[wire.Reply](t, h, "snapshot", "--session", "other").Tab.TargetID
	expect(t, h.Run(t, "--tab", others, "snapshot"), 1, "NOT_OWNER", `"other"`)
	expect(t, h.Run(t, "tab", "adopt", handle, "--force"), 0, "Inbox")
	rig.Check(t, os.WriteFile(filepath.Join(filepath.Dir(string(h.Home)), "login.json"), []byte(`{"cookies": []}`), 0o600))
	expect(t, h.Run(t, "--state", "login.json", "snapshot"), 1, "DENIED")

	expect(t, h.Run(t, "close"), 0, "Closed 1 tab. Released 1 tab.")
	expect(t, h.Run(t, "daemon", "restart"), 0)
	if open := addresses(t, b); slices.Contains(open, first) || !slices.Contains(open, second) {
		t.Fatalf("the browser has the tabs %q", open)
	}
	expect(t, h.Run(t, "snapshot", "--session", "other"), 0, "Second")
	expect(t, h.Run(t, "close", "--session", "other"), 0, "Closed 1 tab.")
}

// throughProxy reaches the browser as one would a remote service.
func throughProxy(t *testing.T, h *rig.Home, port string, s *site.Site) {
	const token = "s3cr3t"
	browser := &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(browser); r.Out.URL.RawQuery = "" }}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("token") == token {
			proxy.ServeHTTP(w, r)
		} else {
			http.Error(w, "not allowed: "+r.URL.String(), http.StatusUnauthorized)
		}
	}))
	defer service.Close()
	address, socket := service.URL+"?token="+token, "ws"+service.URL[len("http"):]+"/devtools/browser/old?token="+token
	shown := fmt.Sprint(
		expect(t, h.Run(t, "--cdp", address+"-old", "call", "tabs"), 1, "HTTP 401"),
		expect(t, h.Run(t, "--cdp", socket, "call", "tabs"), 1, "HTTP 404"),
		expect(t, h.Run(t, "--cdp", fmt.Sprintf("wss://127.0.0.1:%d/%s?token=%[2]s", rig.UnusedPort(t), token), "call", "tabs"), 1, "cannot be reached"),
		expect(t, h.Run(t, "--cdp", "ws://bad host/?token="+token, "call", "tabs"), 2, "--cdp must be"),
		expect(t, rig.Finish(t, withEnv(h.Command(t, "open", s.Page("Remote"), "--json"), "PI_BROWSER_CDP="+address)), 0, "Remote"),
		expect(t, h.Run(t, "doctor", "--cdp", address), 0),
		expect(t, h.Run(t, "call", "status", "--json"), 0, "Attached"),
	)
	server := h.Command(t, "mcp", "--cdp", address)
	input, err := server.StdinPipe()
	rig.Check(t, err, server.Start())
	testbrowser.Eventually(t, "the arguments to be blanked", func() bool {
		return strings.Contains(rig.Read(t, fmt.Sprintf("/proc/%d/cmdline", server.Process.Pid)), "--cdp\x00"+strings.Repeat("*", len(address)))
	})
	rig.Check(t, input.Close(), server.Wait())
	shown += fmt.Sprint(processes(h, ""))
	rig.Check(t, filepath.WalkDir(string(h.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			shown += path + rig.Read(t, path)
		}
		return err
	}))
	if strings.Contains(shown, token) || !strings.Contains(shown, "attached-host") {
		t.Fatalf("the token shows, or the host does not, in: %s", shown)
	}
	expect(t, h.Run(t, "close"), 0, "Closed 1 tab.")
}

func TestAHostEndsTheSessionOfAClientThatVanished(t *testing.T) {
	t.Parallel()
	r := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t), Browser: testbrowser.Launch(t, chromium.Options{})}
	r.Site.ServeAccounts()
	startRelay(t, r.Home)
	agent, login, stopped := r.Agent(t), r.Path("login.json"), make(chan error, 1)
	agent.Do("status", nil)
	go func() {
		stopped <- cdphost.Run(context.Background(), cdphost.Options{
			Conn: r.Browser.Conn, Core: core.Run, Pairing: r.Pairing, Session: agent.Session, Client: agent.Client, Grace: time.Second, Login: login, Output: r.Path("output"),
		})
	}()
	testbrowser.Eventually(t, "the host", func() bool { return agent.Try("tabs", nil).OK })
	agent.Do("new_tab", rig.Args{"url": r.Site.URL("/login?user=ada")})
	agent.Do("video", rig.Args{"action": "start"})
	agent.Reconnect() // the new connection makes no call, so the session has no client
	rig.Check(t, testbrowser.Receive(t, stopped))
	if videos, _ := filepath.Glob(r.Path("output", "video-*.webm")); len(videos) != 1 {
		t.Errorf("the videos that were saved: %q", videos)
	}
	if saved, open := rig.Read(t, login), addresses(t, r.Browser); !strings.Contains(saved, "session-ada") || len(open) != 1 {
		t.Fatalf("it left the tabs %q and the login %s", open, saved)
	}
}
