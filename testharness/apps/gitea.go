//go:build apps

package apps

import (
	"context"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// Gitea is a running Gitea. gitea_seed.go says what it holds.
type Gitea struct {
	// URL is its address, without a trailing slash.
	URL string

	api   client
	token string
}

func startGitea(t testing.TB) *Gitea {
	t.Helper()
	installed := os.Getenv("PI_BROWSER_TEST_GITEA")
	mustBeInstalled(t, installed)
	dir := dataDir(t, "gitea")
	g := &Gitea{URL: serveSocket(filepath.Join(dir, "gitea.sock")), api: newClient(t)}
	program, config := filepath.Join(dir, "gitea"), filepath.Join(dir, "app.ini")
	run(t, exec.Command("cp", installed, program)) // another user may not be able to reach the installed one
	settings := strings.NewReplacer("$DIR", dir, "$URL", g.URL).Replace(readTestdata(t, "gitea/app.ini"))
	rig.Check(t, os.WriteFile(config, []byte(settings), 0o600))
	giveToApps(t, dir)

	web := command(dir, program, "web", "--config", config)
	startServer(t, web, func(output string) bool { return strings.Contains(output, "Starting new Web server") })
	run(t, command(dir, program, "admin", "user", "create", "--config", config, "--admin", "--must-change-password=false",
		"--username", User, "--password", Password, "--email", User+"@example.test", "--fullname", "Tessa Testwell"))
	g.token = g.createToken(t)
	g.seed(t)
	return g
}

// serveSocket forwards a port that the system assigns to a Unix socket, and returns the port's address.
// Gitea must know its address before it starts, so it cannot be given port 0 itself.
func serveSocket(path string) string {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "socket"})
	proxy.Transport = &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", path)
	}}
	proxy.ErrorLog = log.New(io.Discard, "", 0) // it would report each request that a closing tab abandons
	server := httptest.NewServer(proxy)
	afterAllTests(server.Close)
	return server.URL
}

func (g *Gitea) createToken(t testing.TB) string {
	t.Helper()
	basic := http.Request{Header: http.Header{}}
	basic.SetBasicAuth(User, Password)
	var token struct {
		Secret string `json:"sha1"`
	}
	request := object{"name": "tests", "scopes": []string{"all"}}
	g.api.callJSON(t, http.MethodPost, g.URL+"/api/v1/users/"+User+"/tokens", basic.Header, request, &token)
	return token.Secret
}

// API calls a path below /api/v1 as User, or as the user in its sudo parameter. body and result are JSON, and may be nil.
func (g *Gitea) API(t testing.TB, method, path string, body, result any) {
	t.Helper()
	g.api.callJSON(t, method, g.URL+"/api/v1"+path, http.Header{"Authorization": {"token " + g.token}}, body, result)
}

// SignIn gives a browser a new session as User.
func (g *Gitea) SignIn(t testing.TB, b testbrowser.Browser) {
	t.Helper()
	g.newSession(t).copyCookies(t, b, g.URL+"/")
}

func (g *Gitea) newSession(t testing.TB) client {
	t.Helper()
	session := newClient(t)
	page := session.postForm(t, g.URL+"/user/login", url.Values{"user_name": {User}, "password": {Password}})
	rig.Has(t, page, "/user/logout")
	return session
}

// Page returns what the server sends User for a path.
func (g *Gitea) Page(t testing.TB, path string) string {
	t.Helper()
	return g.newSession(t).get(t, g.URL+path)
}

var csrfToken = regexp.MustCompile(`csrfToken: '(.+?)'`)

// Submit posts a form as User, for what the API cannot do.
func (g *Gitea) Submit(t testing.TB, path string, form url.Values) {
	t.Helper()
	session := g.newSession(t)
	signed := url.Values{"_csrf": csrfToken.FindStringSubmatch(session.get(t, g.URL+"/"))[1:]}
	maps.Copy(signed, form)
	session.postForm(t, g.URL+path, signed)
}
