// Package secrets tells which local files hold secrets. What follows from that is the core's decision.
package secrets

import (
	"bytes"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

const (
	headSize  = 256 << 10 // how much of a file is read
	maxWithin = 20_000    // the most files of a folder that are looked at
)

// Classifier judges paths for one call. It is not safe for concurrent use.
type Classifier struct {
	Home home.Home
	// Folders are where credential files are looked for, to know them under any other name: the user's home and the working folder.
	Folders []string

	known map[string][]fs.FileInfo // the credential files of each folder that has been searched
}

// Stricter returns the more sensitive of two kinds.
func Stricter(a, b wire.Secret) wire.Secret {
	order := []wire.Secret{"", wire.SecretCredentials, wire.SecretLogin, wire.SecretPairing}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// Of returns the kind of secret at a path, by its name, by where its links lead, and by its content. The file need not exist.
func (c *Classifier) Of(path string) wire.Secret {
	resolved, linkErr := filepath.EvalSymlinks(path)
	info, statErr := os.Stat(resolved)
	if linkErr != nil || statErr != nil || !filepath.IsAbs(path) {
		return credentialsIf(hasCredentialName(path, nil))
	}
	head := readHead(resolved, info)
	if kind := Stricter(c.byPlace(resolved, info), c.byContent(head)); kind != "" {
		return kind
	}
	named := slices.ContainsFunc(append(linkChain(path), resolved), func(name string) bool { return hasCredentialName(name, head) })
	return credentialsIf(named || inBrowserProfile(resolved) || c.isKnown(info, filepath.Dir(resolved)))
}

// Within returns the most sensitive kind among the files in a folder, at any depth. For anything else it returns none.
func (c *Classifier) Within(ctx context.Context, folder string) (wire.Secret, error) {
	var kind wire.Secret
	seen := map[string]bool{}
	for waiting, count := []string{folder}, 0; len(waiting) > 0; waiting = waiting[1:] {
		dir, err := filepath.EvalSymlinks(waiting[0])
		if err != nil {
			continue
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() || seen[dir] {
			continue
		}
		seen[dir] = true
		entries, _ := os.ReadDir(dir) // the browser cannot read it either
		count += len(entries)
		if count > maxWithin {
			return "", fmt.Errorf("a folder of over %d files cannot be searched for secrets; give the files that are needed", maxWithin)
		}
		for _, entry := range entries {
			if err := ctx.Err(); err != nil {
				return "", err
			}
			path := filepath.Join(dir, entry.Name())
			kind, waiting = Stricter(kind, c.Of(path)), append(waiting, path)
		}
	}
	return kind, nil
}

func credentialsIf(found bool) wire.Secret {
	if found {
		return wire.SecretCredentials
	}
	return ""
}

// readHead returns nil for what is not an ordinary file with a size. Reading a pipe, or some files of /proc, would never end.
func readHead(path string, info fs.FileInfo) []byte {
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headSize)) // what has been read is judged
	return head
}

// linkChain returns a path, and each name that its symbolic links pass through.
func linkChain(path string) []string {
	const longest = 40
	chain := []string{path}
	for len(chain) < longest {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(next) {
			next = filepath.Join(dir, next)
		}
		path, chain = next, append(chain, next)
	}
	return chain
}

// isAt compares files and not names, so neither a hard link nor another case of a name misleads it.
func isAt(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

// byPlace finds the secrets of the home, whatever they hold.
func (c *Classifier) byPlace(path string, info fs.FileInfo) wire.Secret {
	if c.Home == "" {
		return ""
	}
	if isAt(info, c.Home.Path(home.PairingFile)) || isAt(info, filepath.Join(c.Home.ExtensionDir(), home.PairingFile)) {
		return wire.SecretPairing
	}
	if isAt(info, c.Home.Path(home.SecretsFile)) {
		return wire.SecretLogin
	}
	for _, folder := range []string{"logins", "launched"} {
		entries, _ := os.ReadDir(c.Home.Path(folder)) // it may not exist
		for _, entry := range entries {
			isLogin := home.Owns(folder+"/"+entry.Name()) && (folder == "logins" || entry.IsDir())
			if isLogin && isUnder(path, c.Home.Path(folder, entry.Name())) {
				return wire.SecretLogin
			}
		}
	}
	return ""
}

// isUnder reports whether path is the file or folder at top, or lies within it.
func isUnder(path, top string) bool {
	info, err := os.Stat(top)
	return err == nil && slices.ContainsFunc(ancestry(path), func(dir string) bool { return isAt(info, dir) })
}

// ancestry returns a path and the folders above it.
func ancestry(path string) []string {
	paths := []string{path}
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		paths = append(paths, filepath.Dir(path))
	}
	return paths
}

// inBrowserProfile finds a profile by what it holds, since a browser can be told to keep one anywhere.
func inBrowserProfile(path string) bool {
	has := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	return slices.ContainsFunc(ancestry(path), func(dir string) bool {
		isChromium := has(dir, "Preferences") && (has(filepath.Dir(dir), "Local State") || has(dir, "Local State"))
		return isChromium || has(dir, "prefs.js") && (has(dir, "key4.db") || has(dir, "cookies.sqlite"))
	})
}

// isKnown reports whether a file is a credential file under another name: a hard link to one, or what a symbolic link of that name leads to.
func (c *Classifier) isKnown(info fs.FileInfo, itsFolder string) bool {
	if c.known == nil {
		c.known = map[string][]fs.FileInfo{}
	}
	for _, folder := range append([]string{itsFolder}, c.Folders...) {
		if _, searched := c.known[folder]; !searched && folder != "" {
			c.known[folder] = credentialsIn(folder)
		}
		if slices.ContainsFunc(c.known[folder], func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			return true
		}
	}
	return false
}

var (
	pairingShape = regexp.MustCompile(`^\s*\{\s*"version"\s*:\s*\d+\s*,\s*"port"\s*:\s*\d+\s*,\s*"secret"\s*:`)
	// Ours begins with its version. Playwright's has none.
	loginShape = regexp.MustCompile(`^\s*\{\s*("version"\s*:\s*\d+\s*,\s*)?"cookies"\s*:\s*\[\s*(\]\s*,\s*"origins"|\{[^\n]*"domain"\s*:|\{[^}]*"domain"\s*:)`)
)

// signature is a kind of credential file. The text is searched for first, since that is many times quicker than the expression.
type signature struct {
	text       string
	expression *regexp.Regexp
}

var signatures = []signature{
	// A key must follow on the next line, also within a JSON string, so that text which only names the marker passes.
	{"PRIVATE KEY", regexp.MustCompile(`-BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)? ?-+(\r?\n|\\r|\\n)+[ \t]*[A-Za-z0-9]| PRIVATE KEY-+ ?[A-Za-z0-9+/]{40}`)},
	{"PuTTY-User-Key-File-", regexp.MustCompile(`^PuTTY-User-Key-File-\d`)},
	{"AGE-SECRET-KEY-1", regexp.MustCompile(`(?m)^AGE-SECRET-KEY-1`)},
	{"aws_secret_access_key", regexp.MustCompile(`(?m)^aws_secret_access_key\s*=\s*\S`)},
	{"client-key-data:", regexp.MustCompile(`(?m)^\s+client-key-data: *\S`)},
	{"Netscape HTTP Cookie File", regexp.MustCompile(`^# Netscape HTTP Cookie File`)},
	{"SQLite format 3\x00", regexp.MustCompile(`(?s)^SQLite format 3.*CREATE TABLE "?(moz_cookies|cookies"? ?\(creation_utc|logins"? ?\(origin_url)`)},
}

// byContent judges the start of a file, and so finds a copy under any name.
func (c *Classifier) byContent(head []byte) wire.Secret {
	if isBinaryKey(head) {
		return wire.SecretCredentials
	}
	text, _ := wire.Text(head) // as far as it can be decoded
	if pairingShape.Match(text) || c.holdsPairingSecret(text) {
		return wire.SecretPairing
	}
	login := loginShape.FindSubmatch(text)
	if login != nil && len(login[1]) > 0 {
		return wire.SecretLogin
	}
	signed := slices.ContainsFunc(signatures, func(s signature) bool { return bytes.Contains(text, []byte(s.text)) && s.expression.Match(text) })
	return credentialsIf(login != nil || signed)
}

func (c *Classifier) holdsPairingSecret(text []byte) bool {
	if len(text) == 0 || c.Home == "" || !c.Home.HasPairing() {
		return false
	}
	pairing, err := c.Home.Pairing()
	return err == nil && bytes.Contains(text, []byte(pairing.Secret))
}

// isBinaryKey reports whether a file is a private key in DER.
func isBinaryKey(der []byte) bool {
	_, pkcs8 := x509.ParsePKCS8PrivateKey(der)
	_, pkcs1 := x509.ParsePKCS1PrivateKey(der)
	_, sec1 := x509.ParseECPrivateKey(der)
	return pkcs8 == nil || pkcs1 == nil || sec1 == nil
}
