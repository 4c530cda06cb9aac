package relay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
)

func TestAHeldUploadSurvivesARelayRestart(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	a := r.Agent(t)
	a.Policy = []byte(`{"confirm": ["upload"]}`)
	rig.Check(t, os.WriteFile(filepath.Join(a.Dir, "note.txt"), []byte("held"), 0o600))
	a.Open(`<input type=file>`)
	id := a.Fails(wire.ConfirmationRequired, "upload", rig.Args{"target": "input", "files": []string{"note.txt"}}).Error.ID

	r.KillRelay(t)
	a.Reconnect()
	r.AwaitBrowsers(t, 1)
	a.Dir = t.TempDir() // the path is relative to the folder of the held call
	rig.LocalValue[any](t, r.Browser, "guard.answer", rig.Args{"id": id, "answer": wire.AnswerOnce})
	a.Do("confirm", rig.Args{"id": id})
	a.Sees(`document.querySelector("input").files[0].size`, "4")
}

func TestConfirmingOpensOnlyTheFilesThatTheHeldCallNamed(t *testing.T) {
	t.Parallel()
	h, dir := rig.NewHome(t), t.TempDir()
	for _, name := range []string{"named.txt", "other.txt"} {
		rig.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
	}
	startRelay(t, h)
	browser, client := joinAsBrowser(t, h, wire.Identity{BrowserID: "mock"}), join(t, h, link.RoleClient, wire.Protocol)
	upload := callFrame(1, "s", "upload", `{"target": "#kept-out-of-the-record", "files": ["named.txt"]}`)
	upload.Dir = dir
	client.send(upload)
	browser.send(wire.Failure(&wire.Error{Code: wire.ConfirmationRequired, Held: wire.Held{ID: "c-1"}}).Frame(browser.next().ID))
	client.next()
	if record, err := os.ReadFile(h.Path("browsers.json")); err != nil || strings.Contains(string(record), "kept-out") {
		t.Fatalf("the record is %s (%v)", record, err)
	}

	expect(t, h.Run(t, "daemon", "restart"), 0)
	browser, client = joinAsBrowser(t, h, wire.Identity{BrowserID: "mock"}), join(t, h, link.RoleClient, wire.Protocol)
	for _, c := range []struct{ session, id, file, want string }{
		{"s", "c-1", "named.txt", "named.txt"},
		{"s", "c-1", "other.txt", ""},
		{"s", "c-2", "named.txt", ""},
		{"another", "c-1", "named.txt", ""},
	} {
		client.send(callFrame(1, c.session, "confirm", `{"id": "`+c.id+`"}`))
		call, request := browser.next().ID, wire.FileRequest{Path: filepath.Join(dir, c.file)}
		browser.send(wire.Frame{Kind: wire.KindFile, ID: 1, Call: call, Method: wire.FileRead, Body: wire.JSON(request)})
		if result := browser.next(); string(result.Blob) != c.want || c.want == "" && !strings.Contains(result.Error, "did not name") {
			t.Errorf("%+v read %q (%s)", c, result.Blob, result.Error)
		}
		browser.send(wire.Reply{OK: true}.Frame(call))
		client.next()
	}
}

func TestClientsCannotCallTheMethodsOfAHost(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	startRelay(t, h)
	browser, client := joinAsBrowser(t, h, wire.Identity{BrowserID: "mock"}), join(t, h, link.RoleClient, wire.Protocol)
	for i, method := range []string{wire.SaveLogin, wire.RestoreLogin, wire.Reidentify} {
		client.send(callFrame(uint64(i+1), "s", method, "{}"))
		if got := browser.next().Method; !strings.HasPrefix(got, wire.ToolPrefix) {
			t.Errorf("the core was sent %s", got)
		}
	}
}
