package secrets

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pi-browser/core/login"
	"pi-browser/core/wire"
	"pi-browser/relay/home"
	"pi-browser/relay/link"
)

// disk is a made-up user's home folder.
type disk struct {
	*testing.T
	dir string
}

func (d disk) at(name string) string { return filepath.Join(d.dir, name) }

func (d disk) check(errs ...error) {
	d.Helper()
	if err := errors.Join(errs...); err != nil {
		d.Fatal(err)
	}
}

func (d disk) put(name, content string) string {
	d.Helper()
	d.check(os.MkdirAll(filepath.Dir(d.at(name)), 0o700), os.WriteFile(d.at(name), []byte(content), 0o600))
	return d.at(name)
}

func (d disk) classifier() *Classifier {
	return &Classifier{Home: home.Home(d.at("home")), Folders: []string{d.dir}}
}

func (d disk) want(kind wire.Secret, paths ...string) {
	d.Helper()
	for _, path := range paths {
		if got := d.classifier().Of(path); got != kind {
			d.Errorf("%s is %q, want %q", path, got, kind)
		}
	}
}

func TestNames(t *testing.T) {
	d := disk{t, t.TempDir()}
	for _, name := range []string{
		".env", "app/.ENV.Local", "app/prod.env", ".envrc", ".ssh/work", "keys/id_ed25519", "tls/server.key", "tls/privkey.pem", "cert.P12",
		".aws/credentials", ".aws/sso/cache/a.json", ".config/gcloud/credentials.db", ".azure/msal_token_cache.json", ".kube/config", ".docker/config.json",
		".npmrc", ".pypirc", ".cargo/credentials.toml", ".git-credentials", ".netrc", ".config/gh/hosts.yml", ".config/google-chrome/Default/Cookies",
		".mozilla/firefox/a.default/logins.json", "Library/Application Support/Google/Chrome/Default/History", "Library/Keychains/login.keychain-db",
	} {
		d.want(wire.SecretCredentials, d.put(name, "made up"))
	}
	d.want(wire.SecretCredentials, `C:\Users\Kim\AppData\Local\Microsoft\Edge\User Data\Default\Network\Cookies`, `C:/Users/Kim/.AWS/credentials`,
		`C:\Users\Kim\AppData\Roaming\GitHub CLI\hosts.yml`, `C:\app\.env. `, `C:\app\.env::$DATA`, d.at("missing/.env"), d.at(".ssh"))
	for _, name := range []string{
		".env.example", "app/.env.local.sample", ".ssh/id_rsa.pub", "venv/.env/share/index.html", "environment.md", "config.json", "credentials.html",
		"docker/config.json", "chromium/notes.txt", "cookies", "pairing.json", "tls/cert.pem", "home/output/screenshot-1.png", "home/logins/notes.txt",
	} {
		d.want("", d.put(name, "made up"))
	}
	d.check(syscall.Mkfifo(d.at("pipe"), 0o600))
	d.want("", d.put("talk.key", "PK\x03\x04"), d.at("pipe"), d.dir, d.at("missing"))
}

func TestContent(t *testing.T) {
	d := disk{t, t.TempDir()}
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	state, parseErr := login.Parse([]byte(`{"cookies": [{"name": "a", "value": "}", "domain": "a.test", "path": "/"}]}`), "")
	saved, encodeErr := state.Encode()
	empty, emptyErr := login.State{}.Encode()
	d.check(err, parseErr, encodeErr, emptyErr, os.Mkdir(d.at("home"), 0o700),
		home.Home(d.at("home")).SavePairing(link.Pairing{Port: 2000, Secret: strings.Repeat("S", 40)}))
	key := string(pem.EncodeToMemory(&pem.Block{Type: "OPENSSH PRIVATE KEY", Bytes: der}))
	d.want(wire.SecretCredentials, d.put("der", string(der)), d.put("account.json", string(wire.JSON(map[string]string{"private_key": key}))))
	for kind, texts := range map[wire.Secret][]string{
		wire.SecretPairing: {"code: " + strings.Repeat("S", 40), `{"version":1,"port":3000,"secret":"of another home"}`},
		wire.SecretLogin:   {string(saved), string(empty), strings.Join(strings.Fields(string(saved)), "")},
		wire.SecretCredentials: {key, "Bag Attributes\n" + key, "[default]\naws_secret_access_key = x",
			`{"cookies":[{"name":"a","domain":"a.test"}],"origins":[]}`},
		"": {
			"A key starts with -----BEGIN RSA PRIVATE KEY----- and goes on.", strings.ReplaceAll(key, "OPENSSH PRIVATE KEY", "CERTIFICATE"),
			`{"version": 1, "cookies": [{"name": "oatmeal"}]}`, "",
		},
	} {
		for _, text := range texts {
			utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
			d.want(kind, d.put("plain", text), d.put("windows", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), d.put("utf16", utf16))
		}
	}
}

func TestLinksAndPlaces(t *testing.T) {
	d := disk{t, t.TempDir()}
	for kind, names := range map[wire.Secret][]string{
		wire.SecretPairing:     {"home/pairing.json", "home/extension/pairing.json"},
		wire.SecretLogin:       {"home/logins/work-00e13ed7af55.json"},
		wire.SecretCredentials: {".aws/credentials", ".env", ".config/gh/hosts.yml"},
	} {
		for _, name := range names {
			path, links := d.put(name, "made up"), t.TempDir()
			soft, hard, folder := filepath.Join(links, "soft.txt"), filepath.Join(links, "hard.txt"), filepath.Join(links, "folder")
			d.check(os.Symlink(path, soft), os.Link(path, hard), os.Symlink(filepath.Dir(path), folder))
			d.want(kind, path, soft, hard, filepath.Join(folder, filepath.Base(path)))
		}
	}
	d.put("anywhere/Local State", "{}")
	d.put("anywhere/Profile 1/Preferences", "{}")
	d.check(os.Symlink(d.put("dotfiles/npm", "made up"), d.at(".npmrc")), os.Mkdir(d.at(".aws/cli"), 0o700), os.Symlink(".aws/cli", d.at("cli")))
	d.want(wire.SecretCredentials, d.at("dotfiles/npm"), d.at("cli")+"/../credentials", d.put("anywhere/Profile 1/Network/Cookies", "made up"))
	d.want(wire.SecretLogin, d.put("home/launched/launched-00e13ed7af55/Default/Cookies", "made up"))
	d.want("", d.put("anywhere/Downloads/a.pdf", "made up"))
}

func TestAFolderStandsForWhatItHolds(t *testing.T) {
	d := disk{t, t.TempDir()}
	d.put("site/a/b/index.html", "made up")
	d.check(os.Symlink("..", d.at("site/a/up")), os.Symlink("../../shared", d.at("site/a/shared")))
	for _, want := range []wire.Secret{"", wire.SecretCredentials} {
		if got, err := d.classifier().Within(t.Context(), d.at("site")); got != want || err != nil {
			t.Errorf("the folder is %q (%v), want %q", got, err, want)
		}
		d.put("shared/deep/.env", "made up")
	}
}
