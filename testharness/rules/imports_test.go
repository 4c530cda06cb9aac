// Package rules checks the repository against its own design.
package rules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pi-browser/testharness/rig"
)

var repository = os.DirFS(rig.Root())

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// sources parses the Go files below a folder, whatever their build tags, without the tests.
func sources(t *testing.T, folder string) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	err := fs.WalkDir(repository, folder, func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			files[name], err = parser.ParseFile(token.NewFileSet(), name, read(t, name), 0)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no Go files in %s: %v", folder, err)
	}
	return files
}

func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

func forbid(t *testing.T, folder string, forbidden func(file, imported string) bool) {
	t.Helper()
	for name, file := range sources(t, folder) {
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); forbidden(name, imported) {
				t.Errorf("%s must not import %s", name, imported)
			}
		}
	}
}

func TestCoreTouchesNoFileSocketOrSibling(t *testing.T) {
	forbid(t, "core", func(_, imported string) bool {
		if within(imported, "net/url", "net/netip", "pi-browser/core") { // the first two only parse
			return false
		}
		return within(imported, "os", "net", "syscall", "io/ioutil", "path/filepath", "golang.org/x/sys", "github.com/coder/websocket", "pi-browser")
	})
}

func TestProductNeverImportsTheHarness(t *testing.T) {
	for _, folder := range []string{"core", "wasm", "relay"} {
		forbid(t, folder, func(_, imported string) bool { return within(imported, "pi-browser/testharness") })
	}
}

// importedBy returns the lines of each package of ours that the given ones import, directly or not, and their own.
func importedBy(t *testing.T, packages ...string) map[string]int {
	t.Helper()
	lines := map[string]int{}
	for ; len(packages) > 0; packages = packages[1:] {
		folder := packages[0]
		if lines[folder] > 0 {
			continue
		}
		for name, file := range sources(t, folder) {
			if path.Dir(name) != folder {
				continue
			}
			lines[folder] += strings.Count(read(t, name), "\n")
			for _, spec := range file.Imports {
				if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "pi-browser/"); ours {
					packages = append(packages, imported)
				}
			}
		}
	}
	return lines
}

// The daemon joins all that a call passes through: the server, the link, the router and the file work.
func TestTheRelayKnowsOnlyTheWireOfTheCore(t *testing.T) {
	for name := range importedBy(t, "relay/app/daemon") {
		if name != "core/wire" && (!within(name, "relay") || within(name, "relay/host")) {
			t.Errorf("the relay's daemon must not depend on %s", name)
		}
	}
}

func TestPackageRelayKnowsOnlyTheWire(t *testing.T) {
	for name := range importedBy(t, "relay") {
		if !slices.Contains([]string{"relay", "relay/link", "core/wire"}, name) {
			t.Errorf("package relay must not depend on %s", name)
		}
	}
}

func TestForwardingStaysSmall(t *testing.T) {
	lines := importedBy(t, "relay/router")
	if lines["relay"] > 800 {
		t.Errorf("package relay has %d lines", lines["relay"])
	}
	total := 0
	for name, count := range lines {
		if !within(name, "core/wire", "relay/home") { // the frames, and the folder that the router's record is in
			total += count
		}
	}
	if total > 1700 {
		t.Errorf("forwarding takes %d lines: %v", total, lines)
	}
}

func TestWasmOnlyStartsTheCore(t *testing.T) {
	forbid(t, "wasm", func(_, imported string) bool {
		return !slices.Contains([]string{"context", "os", "syscall", "pi-browser/core"}, imported)
	})
	files := sources(t, "wasm")
	if len(files) != 1 || len(files["wasm/main.go"].Decls) != 2 || strings.Count(read(t, "wasm/main.go"), "\n") > 40 {
		t.Error("wasm should be one file with its imports and a short main")
	}
}
