//go:build apps

package apps

import (
	"net/http"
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

// WordPress is a running WordPress with a block theme. wordpress_seed.go says what it holds.
type WordPress struct {
	// URL is its address, without a trailing slash.
	URL string
	// RichPost is the id of a post with comments and many kinds of block.
	RichPost int

	api   client
	nonce string
}

func startWordPress(t testing.TB) *WordPress {
	t.Helper()
	source := unpacked("usr/share/wordpress")
	mustBeInstalled(t, source)
	dir := dataDir(t, "wordpress")
	site := filepath.Join(dir, "site")
	run(t, exec.Command("cp", "-RL", source, site))
	rig.Check(t, os.MkdirAll(filepath.Join(site, "wp-content", "mu-plugins"), 0o700))
	for _, file := range []string{"wp-config.php", "wp-content/mu-plugins/offline.php", "wp-content/mu-plugins/preferences.php"} {
		content := readTestdata(t, "wordpress/"+filepath.Base(file))
		rig.Check(t, os.WriteFile(filepath.Join(site, file), []byte(content), 0o600))
	}
	giveToApps(t, dir)
	startMariaDB(t, dir)

	w := &WordPress{URL: startPHP(t, dir, site)}
	rig.Has(t, newClient(t).postForm(t, w.URL+"/wp-admin/install.php?step=2", url.Values{
		"weblog_title": {"Lemonade Gazette"}, "user_name": {User}, "admin_email": {User + "@example.test"},
		"admin_password": {Password}, "admin_password2": {Password}, "blog_public": {"0"},
	}), "Success!")
	w.api = w.newSession(t)
	w.nonce = w.api.get(t, w.URL+"/wp-admin/admin-ajax.php?action=rest-nonce")
	w.seed(t)
	return w
}

// startMariaDB serves an empty database at db.sock in dir. It has no port and no passwords: only dir's owner can reach it.
func startMariaDB(t testing.TB, dir string) {
	t.Helper()
	data, socket := "--datadir="+filepath.Join(dir, "db"), "--socket="+filepath.Join(dir, "db.sock")
	const smallLog = "--innodb-log-file-size=8M"
	run(t, command(dir, "mariadb-install-db", "--no-defaults", data, smallLog, "--skip-test-db", "--skip-name-resolve"))
	server := command(dir, "/usr/sbin/mariadbd", "--no-defaults", data, socket, smallLog,
		"--skip-networking", "--skip-grant-tables", "--innodb-flush-log-at-trx-commit=0")
	startServer(t, server, func(output string) bool { return strings.Contains(output, "ready for connections") })
	run(t, command(dir, "mariadb", "--no-defaults", socket, "--execute=create database wordpress"))
}

var phpStarted = regexp.MustCompile(`\((http://127\.0\.0\.1:\d+)\) started`)

// startPHP serves a folder with PHP's own web server, and returns its address.
func startPHP(t testing.TB, dir, site string) (address string) {
	t.Helper()
	// One process, since workers would outlive it if the tests were killed.
	server := command(dir, "php", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", site)
	startServer(t, server, func(output string) bool {
		if found := phpStarted.FindStringSubmatch(output); found != nil {
			address = found[1]
		}
		return address != ""
	})
	return address
}

func (w *WordPress) newSession(t testing.TB) client {
	t.Helper()
	session := newClient(t)
	rig.Has(t, session.postForm(t, w.URL+"/wp-login.php", url.Values{"log": {User}, "pwd": {Password}}), "action=logout")
	return session
}

// API calls a path below the REST API's /wp/v2 as User. body and result are JSON, and may be nil.
func (w *WordPress) API(t testing.TB, method, path string, body, result any) {
	t.Helper()
	address := w.URL + "/?rest_route=/wp/v2" + strings.Replace(path, "?", "&", 1)
	w.api.callJSON(t, method, address, http.Header{"X-Wp-Nonce": {w.nonce}}, body, result)
}

// SignIn gives a browser a new session as User.
func (w *WordPress) SignIn(t testing.TB, b testbrowser.Browser) {
	t.Helper()
	w.newSession(t).copyCookies(t, b, w.URL+"/wp-admin/")
}
