package relay

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// expectFailure checks that all a command printed with --json is one failed reply.
func expectFailure(t *testing.T, result rig.Result, status int, code wire.Code, text string) {
	t.Helper()
	var reply wire.Reply
	if wire.ParseJSON([]byte(result.Stdout), &reply) != nil || reply.Error == nil || reply.Error.Code != code ||
		!strings.Contains(reply.Error.Message, text) || result.Status != status || result.Stderr != "" {
		t.Errorf("want status %d, %s and %q, got %+v", status, code, text, result)
	}
}

func TestMisuseIsExplainedAndStartsNothing(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	for _, c := range []struct {
		command string
		status  int
		want    string
	}{
		{"", 2, "a command is required"},
		{"turn", 2, "a command is required: end"},
		{"docter", 2, "did you mean doctor?"},
		{"daemon frobnicate", 2, "there are: status"},
		{"help frobnicate", 2, "frobnicate"},
		{"call", 2, "call TOOL"},
		{"close now", 2, "usage: pi-browser close"},
		{"--frob doctor", 2, "-frob"},
		{"call tabs --frob", 2, "-frob"},
		{"call tabs --session", 2, "needs an argument"},
		{"call tabs --session=", 2, "must not be empty"},
		{"call tabs --browser=", 2, "must not be empty"},
		{"call tabs --headed", 2, "goes with --launch"},
		{"call tabs --ignore-https-errors", 2, "goes with --launch"},
		{"call tabs --proxy 127.0.0.1:3128", 2, "goes with --launch"},
		{"call tabs --launch --proxy ada:made-up@127.0.0.1:3128", 2, "user name or password"},
		{"call tabs --launch --proxy ftp://127.0.0.1", 2, "socks5"},
		{"call tabs --launch --proxy 127.0.0.1:99999", 2, "65535"},
		{"call tabs --launch --proxy a.test;b.test", 2, "HOST:PORT"},
		{"call tabs --launch --browser edge", 2, "either"},
		{"snapshot --interactiv", 2, "did you mean --interactive?"},
		{"clik e1 --button left", 2, "did you mean click?"},
		{"click", 2, "usage: pi-browser click TARGET"},
		{"click e1 --tab=", 2, "must not be empty"},
		{"call tabs --tab t1", 2, "does not go with"},
		{"session name a --clear", 2, "either"},
		{"completion csh", 2, "bash|zsh|fish"},
		{"script a.js --timeout-ms 0", 2, "must be from 1"},
		{"--launch routine run missing.json", 1, "Cannot read missing.json"},
		{"--launch routine export home/home.json a.spec.ts", 1, "steps is required"},
		{"routine run a.json --input made-up", 2, "takes NAME=VALUE"},
		{"routine run a.json --input-env pin=UNSET", 2, "is not set"},
		{"routine run a.json --restart", 2, "goes with --each"},
		{"routine run a.json --each a.csv --parallel 2", 2, "goes with --launch or --cdp"},
		{"script missing.js", 1, "Cannot read missing.js"},
		{"--launch click e1 --tab t1 --button top", 1, "button must be one of"},
		{"fill e1 caf\xe9", 1, "not valid UTF-8"},
		{"call clik", 1, "Did you mean browser_click?"},
		{"call click {", 1, "not valid JSON"},
		{"--launch call click {}", 1, "target is required"},
		{`call click {"targt":"e1"}`, 1, "Did you mean target?"},
	} {
		expect(t, h.Run(t, strings.Fields(c.command)...), c.status, c.want)
		expectFailure(t, h.Run(t, strings.Fields("--json "+c.command)...), c.status, wire.InvalidArgument, c.want)
	}
	piped := func(input string) rig.Result {
		return rig.Finish(t, withInput(h.Command(t, "call", "tabs", "-", "--json=true"), input))
	}
	expectFailure(t, piped("{\"query\":\"caf\xe9\"}"), 1, wire.InvalidArgument, "UTF-8")
	expectFailure(t, piped(strings.Repeat(" ", wire.MaxArguments+1)), 1, wire.TooLarge, "limit")
	expect(t, rig.Finish(t, withEnv(h.Command(t, "setup"), "PI_BROWSER_PORT=80")), 2, "from 1024 to 65535")
	expect(t, h.Run(t, "--help"), 0, "doctor", "--session")
	expect(t, h.Run(t, "--version"), 0, wire.Version)
	if found := processes(h, ""); len(found) != 0 {
		t.Fatalf("started %v", found)
	}
}

func TestWithNoBrowser(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	expectFailure(t, h.Run(t, "call", "tabs", "--json"), 1, wire.NoBrowser, "pi-browser setup")
	if result := expect(t, h.Run(t, "call", "tabs"), 1, "NO_BROWSER"); result.Stdout != "" {
		t.Errorf("a failure went to standard output: %s", result.Stdout)
	}
	expect(t, h.Run(t, "call", "tabs", "--session", "\xff"), 1, "UTF-8")
	expect(t, h.Run(t, "call", "status"), 0, "No browser is connected")
	expect(t, h.Run(t, "tab", "list", "--all"), 0, "No browser is connected")
	expect(t, h.Run(t, "session", "list", "--json"), 0, `"sessions":[]`)
	expect(t, h.Run(t, "turn", "end"), 0)
	expect(t, h.Run(t, "close"), 0)

	inLatin1 := h.Command(t, "call", "tabs")
	inLatin1.Dir = filepath.Join(inLatin1.Dir, "caf\xe9")
	rig.Check(t, os.Mkdir(inLatin1.Dir, 0o700))
	expect(t, rig.Finish(t, inLatin1), 1, "NO_BROWSER")
}

func TestDoctorNamesEachBrokenLink(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	expect(t, h.Run(t, "doctor"), 1, "FAIL extension", "does not exist", "ok   relay", "FAIL browser   none is connected")
	expect(t, h.Run(t, "setup"), 0, h.ExtensionDir())
	go joinAsBrowser(t, h, wire.Identity{BrowserID: "mock"}).failEveryCall(wire.Errorf(wire.Internal, "out of order"))
	expect(t, h.Run(t, "doctor"), 1, "ok   extension", "FAIL browser   mock: out of order")
	rig.Check(t, os.Chmod(h.Path(home.PairingFile), 0o644), os.WriteFile(filepath.Join(h.ExtensionDir(), "worker.js"), nil, 0o600))
	expect(t, h.Run(t, "doctor"), 1, "FAIL pairing", "chmod 600", "does not match")
	expect(t, h.Run(t, "setup"), 0)
	expect(t, h.Run(t, "doctor", "--json"), 1, `{"ok":false,`, `"name":"extension","ok":true`)
}

func TestListingSeveralBrowsersChoosesNone(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	second := r.LaunchWithExtension(t, chromium.Options{})
	r.AwaitBrowsers(t, 2)
	here, there := rig.UserOpens(t, r.Browser, r.Site.Page("Here")), rig.UserOpens(t, second, r.Site.Page("There"))
	expect(t, r.Run(t, "open", "about:blank"), 1, "BROWSER_AMBIGUOUS")
	expect(t, r.Run(t, "tab", "list", "--all"), 0, here.TargetID, there.TargetID)
	expect(t, r.Run(t, "open", "about:blank"), 1, "BROWSER_AMBIGUOUS")
	expect(t, r.Run(t, "snapshot", "--tab", here.TargetID, "--force"), 0, "Here")
	expect(t, r.Run(t, "tab", "adopt", there.TargetID, "--force"), 0)
	expect(t, r.Run(t, "snapshot"), 0, "There")
}

func TestInterruptEndsWaitingForInput(t *testing.T) {
	t.Parallel()
	cmd := rig.NewHome(t).Command(t, "call", "tabs", "-")
	input, err := cmd.StdinPipe()
	rig.Check(t, err, cmd.Start())
	_, err = io.WriteString(input, strings.Repeat(" ", 1<<20)) // more than a pipe holds, so it has begun to read
	rig.Check(t, err, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatal(err)
	}
}

func TestCommandsInTheUsersBrowser(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	open := func(session string) wire.Tab {
		return *rig.JSON[wire.Reply](t, r.Home, "--session", session, "open", r.Site.Page("<h1>Orders</h1>")).Tab
	}
	isOpen := func(tab wire.Tab) bool { return rig.Tabs(t, r.Browser)[tab.TabID].ID != 0 }
	expect(t, r.Run(t, "doctor"), 0, "ok   browser")
	mine, other := open("default"), open("other")

	expect(t, r.Run(t, "call", "browser_evaluate", `{"expression":"window.a = 'argument'"}`), 0)
	expect(t, rig.Finish(t, withInput(r.Command(t, "call", "evaluate", "-"), "\ufeff{\r\n\"expression\": \"window.b = 'café'\"\r\n}\r\n")), 0)
	if got := rig.Peek[string](t, r.Browser, mine.TargetID, "a + b"); got != "argumentcafé" {
		t.Fatal(got)
	}

	shot := r.Command(t, "call", "screenshot", `{"path":"shots/page.png"}`)
	shot.Dir = t.TempDir()
	expect(t, rig.Finish(t, shot), 0)
	_, err := png.Decode(strings.NewReader(rig.Read(t, shot.Dir, "shots", "page.png")))
	rig.Check(t, err)

	expression, begun := endless(r.Site, "/begun")
	var output bytes.Buffer
	waiting := r.Command(t, "call", "evaluate", fmt.Sprintf(`{"expression":%q,"timeoutMs":600000}`, expression))
	waiting.Stderr = &output
	rig.Check(t, waiting.Start())
	testbrowser.Receive(t, begun)
	rig.Check(t, waiting.Process.Signal(os.Interrupt))
	if err := waiting.Wait(); waiting.ProcessState.ExitCode() != 1 || !strings.Contains(output.String(), "CANCELLED") {
		t.Fatal(err, output.String())
	}
	expect(t, r.Run(t, "call", "snapshot"), 0, "Orders") // the cancelled call no longer holds the tab

	expect(t, r.Run(t, "turn", "end"), 0)
	if isOpen(mine) || !isOpen(other) {
		t.Fatal("turn end should close this session's tab alone")
	}
	expect(t, rig.Finish(t, withEnv(r.Command(t, "close"), "PI_BROWSER_SESSION=other")), 0)
	if isOpen(other) {
		t.Fatal("close left the session's tab")
	}
}
