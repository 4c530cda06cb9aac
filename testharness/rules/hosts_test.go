package rules

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/policy/approval"
	"pi-browser/core/wire"
)

func readAll(t *testing.T, pattern string) (source string) {
	t.Helper()
	names, _ := fs.Glob(repository, pattern)
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			source += read(t, name)
		}
	}
	return source
}

func TestTheExtensionKnowsEachOperationAndEvent(t *testing.T) {
	port := strings.Replace(readAll(t, "core/port/*.go"), read(t, "core/port/storage.go"), "", 1) // its names are keys of stored data
	names, extension := regexp.MustCompile(`"[a-z]+\.[a-z]+"`).FindAllString(port, -1), readAll(t, "extension/src/*.ts")
	if len(names) == 0 {
		t.Fatal("core/port names none")
	}
	for _, name := range names {
		if !strings.Contains(extension, name) {
			t.Errorf("the extension lacks %s", name)
		}
	}
}

func TestTypeScriptKeepsTheCoresLimits(t *testing.T) {
	source := readAll(t, "extension/src/*.ts") + readAll(t, "pi/src/*.ts")
	for _, want := range []string{
		fmt.Sprintf("const CHUNK = %d << 20;", wire.FileChunk>>20),
		fmt.Sprintf("const MAX_POLICY = %d << 10;", wire.MaxPolicy>>10),
		fmt.Sprintf("const PATIENCE_MS = %.0f_000;", approval.Lifetime.Seconds()),
		fmt.Sprintf("new Error(%q)", wire.ResultTooLarge),
	} {
		if !strings.Contains(source, want) {
			t.Errorf("no source has %s", want)
		}
	}
}
