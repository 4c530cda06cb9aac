package rig

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// Chromium reads no other folder, and every browser of the machine reads this one.
const managedFolder = "/etc/chromium/policies/managed"

// Managed is WithExtension under an organisation's policy, which the function that it returns replaces.
// The policy is for a copy of the extension with an id of its own, so that it reaches no other browser.
func Managed(t testing.TB, options chromium.Options, policy string) (r *Rig, replace func(policy string)) {
	t.Helper()
	r = &Rig{Home: NewHome(t), Site: site.New(t)}
	copied := filepath.Join(testbrowser.TempDir(t), "extension")
	if err := os.CopyFS(copied, os.DirFS(r.Setup(t))); err != nil {
		t.Fatal(err)
	}
	id := giveNewKey(t, filepath.Join(copied, "manifest.json"))
	file := filepath.Join(managedFolder, "pi-browser-test-"+id+".json")
	t.Cleanup(func() { _ = os.Remove(file) })
	replace = func(policy string) {
		content := fmt.Appendf(nil, `{"3rdparty": {"extensions": {%q: %s}}}`, id, policy)
		if err := errors.Join(os.MkdirAll(managedFolder, 0o755), os.WriteFile(file, content, 0o644)); err != nil {
			t.Fatalf("this test needs to write in %s: %v", managedFolder, err)
		}
	}
	replace(policy)
	r.Browser = LaunchWith(t, options, copied)
	r.AwaitBrowsers(t, 1)
	return r, replace
}

func giveNewKey(t testing.TB, manifest string) (id string) {
	t.Helper()
	private, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	key, keyErr := x509.MarshalPKIXPublicKey(&private.PublicKey)
	text, readErr := os.ReadFile(manifest)
	text = regexp.MustCompile(`"key": "[^"]*"`).ReplaceAllLiteral(text, append([]byte(`"key": `), wire.JSON(key)...))
	if err := errors.Join(keyErr, readErr, os.WriteFile(manifest, text, 0o600)); err != nil {
		t.Fatal(err)
	}
	// An id is the start of the key's digest, in the digits a to p.
	return strings.Map(func(digit rune) rune { return 'a' + rune(strings.IndexRune("0123456789abcdef", digit)) }, fmt.Sprintf("%.16x", sha256.Sum256(key)))
}

// UnderPolicy returns options for a browser with policies of its own, which the function that it returns replaces.
// They lie in a mount namespace, so no other browser reads them.
func UnderPolicy(t testing.TB, policy string) (options chromium.Options, replace func(policy string)) {
	t.Helper()
	dir := testbrowser.TempDir(t)
	browser, err := chromium.Find()
	managed, wrapper := filepath.Join(dir, "policies", "managed"), filepath.Join(dir, "browser")
	const script = `#!/bin/sh
exec unshare --map-current-user --keep-caps --mount sh -c 'mount --bind "$POLICIES" /etc/chromium && exec "$0" "$@"' "$REAL_BROWSER" "$@"
`
	Check(t, err, os.MkdirAll(managed, 0o700), os.WriteFile(wrapper, []byte(script), 0o700))
	replace = func(policy string) {
		Check(t, os.WriteFile(filepath.Join(managed, "test.json"), []byte(policy), 0o600))
	}
	replace(policy)
	return chromium.Options{Executable: wrapper, Env: []string{"POLICIES=" + dir, "REAL_BROWSER=" + browser}}, replace
}
