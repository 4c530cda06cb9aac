// Package pwtest runs test files under Playwright's own runner, in a browser that reaches loopback only.
package pwtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// Project is a folder in which Playwright is installed. Its tests end in .spec.ts.
type Project struct{ Dir string }

// NewProject makes one without tests.
func NewProject(t testing.TB) Project {
	t.Helper()
	p := Project{testbrowser.TempDir(t)}
	browser, err := chromium.Find()
	rig.Check(t, err, os.Symlink(rig.Root("node_modules"), p.Path("node_modules")))
	// Playwright turns background networking off by itself.
	p.Write(t, "playwright.config.mjs", fmt.Sprintf(`export default {workers: 1, reporter: [["json", {outputFile: "report.json"}]],
		use: {launchOptions: {executablePath: %s, args: %s, chromiumSandbox: %t}}}`, wire.JSON(browser), wire.JSON(testbrowser.Args), os.Geteuid() != 0))
	return p
}

// Path returns that of a file in the project.
func (p Project) Path(name string) string { return filepath.Join(p.Dir, name) }

// Write writes a file in the project, and returns its path.
func (p Project) Write(t testing.TB, name, content string) string {
	t.Helper()
	rig.Check(t, os.WriteFile(p.Path(name), []byte(content), 0o600))
	return p.Path(name)
}

func (p Project) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(rig.Root("node_modules/.bin", program), args...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), "HOME="+p.Dir, "PWTEST_CACHE_DIR="+p.Path(".cache"), "NO_COLOR=1")
	return cmd
}

// CheckTypes fails unless the project's files are strict TypeScript, with nothing in them that is not used.
func (p Project) CheckTypes(t testing.TB) {
	t.Helper()
	p.Write(t, "tsconfig.json", `{"compilerOptions": {"strict": true, "noUnusedLocals": true, "noEmit": true, "skipLibCheck": true,
		"allowImportingTsExtensions": true, "target": "esnext", "module": "preserve", "types": ["node"]}, "include": ["*.ts"]}`)
	if result := rig.Finish(t, p.command("tsc")); result.Status != 0 {
		t.Errorf("tsc says:\n%s%s", result.Stdout, result.Stderr)
	}
}

// Result is what came of a test.
type Result struct {
	Status      string `json:"status"`
	Attachments []struct {
		Name string `json:"name"`
		Body []byte `json:"body"`
	} `json:"attachments"`
	Errors []struct {
		Message string `json:"message"`
	} `json:"errors"`
}

type suite struct {
	Suites []suite `json:"suites"`
	Specs  []struct {
		Title string `json:"title"`
		Tests []struct {
			Results []Result `json:"results"`
		} `json:"tests"`
	} `json:"specs"`
}

// Run runs the tests with further environment variables, and returns their results by title.
func (p Project) Run(t testing.TB, env ...string) map[string]Result {
	t.Helper()
	cmd := p.command("playwright", "test")
	cmd.Env = append(cmd.Env, env...)
	output := rig.Finish(t, cmd)
	text := rig.Read(t, p.Path("report.json"))
	var report suite
	rig.Check(t, wire.ParseJSON([]byte(text), &report))
	results := map[string]Result{}
	for _, file := range report.Suites {
		for _, spec := range file.Specs {
			results[spec.Title] = spec.Tests[0].Results[0]
		}
	}
	if len(results) == 0 {
		t.Fatalf("Playwright ran no test: %s%s\n%s", output.Stdout, output.Stderr, text)
	}
	return results
}
