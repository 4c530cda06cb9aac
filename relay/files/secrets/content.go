package secrets

import (
	"bytes"
	"crypto/x509"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pi-browser/core/wire"
)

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
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head) // as far as it can be decoded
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
