package rules

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
	"pi-browser/testharness/generated"
)

type manifest struct {
	Version string `json:"version"`
	Key     string `json:"key"`
	Chrome  string `json:"minimum_chrome_version"`
}

func readManifest(t *testing.T, name string) (m manifest) {
	t.Helper()
	if err := wire.ParseJSON([]byte(read(t, name)), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generated.Files()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if read(t, name) != string(want) {
			t.Errorf("%s is out of date: run `go run ./testharness/cmd/generate`", name)
		}
	}
}

func TestTheOldestChromeIsTheSameEverywhere(t *testing.T) {
	want := fmt.Sprint(wire.MinChrome)
	if got := readManifest(t, "extension/manifest.json").Chrome; got != want {
		t.Errorf("the manifest asks for Chrome %s, want %s", got, want)
	}
	for _, name := range []string{"build.sh", "README.md", "docs/getting-started.md"} {
		for _, found := range regexp.MustCompile(`(?:--target=chrome|Chromium )(\d+)(?: or later| -| \\)`).FindAllStringSubmatch(read(t, name), -1) {
			if found[1] != want {
				t.Errorf("%s has %q, want %s", name, found[0], want)
			}
		}
	}
}

func TestVersionsAgree(t *testing.T) {
	for _, name := range []string{"dist/extension/manifest.json", "dist/pi/package.json"} {
		if version := readManifest(t, name).Version; version != wire.Version {
			t.Errorf("%s has version %q, and core/wire has %q", name, version, wire.Version)
		}
	}
}

func TestTypeScriptSpeaksTheSameProtocol(t *testing.T) {
	source := read(t, "relay/ts/link.ts") + read(t, "relay/ts/frame.ts")
	for _, want := range []string{
		fmt.Sprintf("const PROTOCOL = %d;", wire.Protocol),
		fmt.Sprintf("const MAX_FRAME = %d << 20;", wire.MaxFrame>>20),
		fmt.Sprintf("const MAX_ARGUMENTS = %d << 20;", wire.MaxArguments>>20),
		"}" + link.Path + "`",
	} {
		if !strings.Contains(source, want) {
			t.Errorf("relay/ts lacks %s", want)
		}
	}
}

func TestProbeAndGoListTheSameFlags(t *testing.T) {
	var inProbe, inGo []string
	for _, flag := range regexp.MustCompile(`(?m)^  (\w+: .*),`).FindAllStringSubmatch(read(t, "core/page/probe/ts/flags.ts"), -1) {
		inProbe = append(inProbe, flag[1])
	}
	reported, _, _ := strings.Cut(read(t, "core/page/dom/flags.go"), "\n)\n")
	for bit, flag := range regexp.MustCompile(`(?m)^\t(\w+)`).FindAllStringSubmatch(reported, -1) {
		inGo = append(inGo, fmt.Sprintf("%s: 1 << %d", flag[1], bit))
	}
	if diff := cmp.Diff(inGo, inProbe); diff != "" || len(inGo) == 0 {
		t.Errorf("(-Go +probe)\n%s", diff)
	}
}

// The key decides the extension's id. With another, browsers would lose what they have stored for it.
func TestManifestKeyIsFixed(t *testing.T) {
	key, err := base64.StdEncoding.DecodeString(readManifest(t, "extension/manifest.json").Key)
	if digest := fmt.Sprintf("%.16x", sha256.Sum256(key)); err != nil || digest != "202cd661e993d7a833147d1384188a9d" {
		t.Errorf("the key has changed to %s (%v)", digest, err)
	}
}
