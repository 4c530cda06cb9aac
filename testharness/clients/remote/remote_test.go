// Package remote tests an agent on one machine with the browser on another, joined by ssh.
package remote

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"mime"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/realpi"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// The name of the small download has what a file: URL must escape.
const smallName, small = "Größe #1 100%25.txt", "a small download"

var large = func() string {
	content := make([]byte, 5<<20+7)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return string(content)
}()

const page = `<title>Files</title><input type=file onchange="fetch('/upload', {method: 'POST', body: this.files[0]})">
<a id=small href=/small>Small</a> <a id=large href=/large>Large</a> <a id=empty href=/empty>Empty</a>`

// desk is the user's browser, its way to the machine, and a site that only it can reach.
type desk struct {
	*machine
	browser testbrowser.Browser
	site    *site.Site
	url     string
	uploads chan string

	owner   *testing.T // whose end ends ssh
	forward []string   // ssh's arguments, as setup printed them
	address string     // that is forwarded
	cut     chan error // gets ssh's end
}

func TestAgentOverSSH(t *testing.T) {
	d := setUp(t)
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"uploads", d.testUploads}, {"downloads", d.testDownloads}, {"saved files", d.testSavedFiles}, {"closed disk", d.testClosedDisk},
		{"cut download", d.testCutDownload}, {"cut upload", d.testCutUpload}, {"cut close", d.testCutClose}, {"self-test", d.testSelfTest},
		{"MCP", d.testMCP}, {"Pi", d.testPi}, {"code", d.testCode},
		{"no file access", d.testNoFileAccess}, {"new secret", d.testNewSecret},
	} {
		if !t.Run(step.name, step.run) {
			return
		}
	}
}

// setUp does what the guide says.
func setUp(t *testing.T) *desk {
	d := &desk{machine: newMachine(t), owner: t, site: site.New(t), uploads: make(chan string, 10)}
	d.serve()
	told := rig.Finish(t, d.ssh(t, "HOST", rig.Dist(t, "pi-browser"), "setup"))
	rig.Has(t, told.Stdout+told.Stderr, "on another machine", d.path("home/extension"))
	d.forward = strings.Fields(regexp.MustCompile(`ssh (-N.*)`).FindStringSubmatch(told.Stdout)[1])
	d.address = regexp.MustCompile(`127.0.0.1:\d+`).FindString(told.Stdout)

	packed, err := d.ssh(t, "HOST", "tar", "-cC", "home", "extension").Output()
	unpack := exec.Command("tar", "-xC", d.disk)
	unpack.Stdin = bytes.NewReader(packed)
	rig.Check(t, err, unpack.Run())
	d.browser = rig.LaunchWith(t, chromium.Options{Profile: d.path("profile")}, d.path("extension"))

	d.fails(t, []string{"doctor"}, "for a browser on another machine", strings.Join(d.forward, " "))
	d.connect(t)
	rig.Worker(t, d.browser)
	testbrowser.Eventually(t, "a healthy doctor", func() bool { return d.try(t, "doctor").Status == 0 })
	if got := d.listeners(t); !slices.Equal(got, []string{d.address}) {
		t.Errorf("on the machine, these listen: %v", got)
	}
	d.do(t, "open", d.url)

	t.Cleanup(func() {
		onDesk, _ := filepath.Glob(d.path("*"))
		if want := []string{d.path("desk.txt"), d.path("extension"), d.path("profile")}; !t.Failed() && !slices.Equal(onDesk, want) {
			t.Errorf("the desk has %v", onDesk)
		}
	})
	rig.Check(t, os.WriteFile(d.path("desk.txt"), []byte("of the desk"), 0o600))
	return d
}

func (d *desk) serve() {
	d.url = d.site.At("localhost", "/") // the browser holds back what comes over plain http from elsewhere
	d.site.Serve("/{$}", page)
	for path, file := range map[string][2]string{"/small": {smallName, small}, "/large": {"large.bin", large}, "/empty": {"empty.txt", ""}} {
		d.site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file[0]}))
			_, _ = io.WriteString(w, file[1])
		})
	}
	d.site.HandleFunc("/upload", func(_ http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		d.uploads <- string(content)
	})
}

// connect forwards the port, and returns once ssh listens.
func (d *desk) connect(t *testing.T) {
	d.budget.Store(math.MaxInt64)
	d.cut = d.tunnel(d.owner, d.forward...)
	testbrowser.Eventually(t, "the forwarded port", func() bool {
		conn, err := net.Dial("tcp", d.address)
		return err == nil && conn.Close() == nil
	})
}

func (d *desk) tunnel(t *testing.T, args ...string) chan error {
	ssh, ended := d.ssh(t, args...), make(chan error, 1)
	var said strings.Builder
	ssh.Stderr = &said
	rig.Check(t, ssh.Start())
	go func() {
		err := ssh.Wait()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, &said)
		}
		ended <- err
	}()
	return ended
}

func (d *desk) gotUpload(t *testing.T, want string) {
	t.Helper()
	if got := testbrowser.Receive(t, d.uploads); got != want {
		t.Fatalf("the site got %d bytes, %.40q; want %d, %.40q", len(got), got, len(want), want)
	}
}

// reply runs a command that must succeed.
func (d *desk) reply(t *testing.T, args ...string) wire.Reply {
	t.Helper()
	return wire.Frame{Body: []byte(d.do(t, append(args, "--json")...))}.Reply()
}

// onlyFile returns the one file of a reply.
func onlyFile(t *testing.T, reply wire.Reply) string {
	t.Helper()
	if len(reply.Files) != 1 {
		t.Fatalf("the reply lists the files %q", reply.Files)
	}
	return reply.Files[0]
}

func (d *desk) testUploads(t *testing.T) {
	d.write(t, "desk.txt", "of an agent") // the desk has a file of that path and size
	d.do(t, "upload", "input", "desk.txt")
	d.gotUpload(t, "of an agent")

	d.write(t, ".env", "TOKEN=1")
	d.fails(t, []string{"upload", "input", ".env"}, "DENIED", "holds credentials")
	d.fails(t, []string{"upload", "input", "home/pairing.json", "--user-requested"}, "DENIED", "pairing secret")
	d.fails(t, []string{"upload", "input", "extension/build.txt"}, "There is no file") // only the desk has it
	d.do(t, "upload", "input", ".env", "--user-requested")
	d.gotUpload(t, "TOKEN=1")
}

// clickForDownload returns the reply that tells of the download's end, which is the click's unless the browser is slow.
func (d *desk) clickForDownload(t *testing.T, target string) wire.Reply {
	t.Helper()
	if reply := d.reply(t, "click", target); strings.Contains(reply.Text, " is complete") {
		return reply
	}
	return d.reply(t, "download", "wait")
}

func (d *desk) testDownloads(t *testing.T) {
	d.has(t, onlyFile(t, d.clickForDownload(t, "#small")), small)
	d.do(t, "download", "wait", "--id", "1", "small.txt")
	d.has(t, "small.txt", small)
	if kept := rig.Read(t, d.browser.Downloads, smallName); kept != small {
		t.Errorf("the desk's own file has %q", kept)
	}
	d.has(t, onlyFile(t, d.clickForDownload(t, "#empty")), "")

	d.do(t, "click", "#large")
	testbrowser.Eventually(t, "the download", func() bool { return strings.Contains(d.do(t, "download", "list"), "MB, on the browser's machine") })
	if listed := d.do(t, "download", "list", "--json"); strings.Contains(listed, d.browser.Downloads) {
		t.Error("a reply has a path of the desk's")
	}
	d.fails(t, []string{"download", "wait", "--id", "3", "desk.txt"}, "exists")
	onDesk := filepath.Join(d.browser.Downloads, "large.bin")
	rig.Check(t, os.Truncate(onDesk, 3<<20+1))
	d.fails(t, []string{"download", "wait", "--id", "3", "large.bin"}, "has changed")
	rig.Check(t, os.Remove(onDesk))
	d.fails(t, []string{"download", "wait", "--id", "3", "large.bin"}, "moved, changed or deleted")
	rig.Check(t, os.WriteFile(onDesk, []byte(large), 0o600))
	d.has(t, onlyFile(t, d.reply(t, "download", "wait", "--id", "3")), large)
}

func (d *desk) hasPicture(t *testing.T, name string) {
	t.Helper()
	if _, err := png.Decode(strings.NewReader(rig.Read(t, d.peek(name)))); err != nil {
		t.Errorf("%s: %v", name, err)
	}
}

func (d *desk) testSavedFiles(t *testing.T) {
	d.do(t, "video", "start")
	d.do(t, "screenshot", "page.png")
	d.hasPicture(t, "page.png")
	d.do(t, "video", "stop", "page.webm")
	rig.Has(t, rig.Read(t, d.peek("page.webm"))[:64], "webm")

	d.do(t, "eval", `document.cookie = "user=kim"`)
	d.do(t, "state", "save", "login.json")
	rig.Has(t, rig.Read(t, d.peek("login.json")), `"kim"`)
	d.fails(t, []string{"upload", "input", "login.json", "--user-requested"}, "DENIED", "saved login")
	d.do(t, "eval", `document.cookie = "user=nobody"`)
	d.do(t, "state", "load", "login.json", "--force")
	rig.Has(t, d.do(t, "eval", "document.cookie"), "user=kim")

	for _, args := range [][]string{{"open", d.url}, {"upload", "input", "small.txt"}, {"click", "#large"}, {"routine", "save", "errand.json", "--input", "file=small.txt"}} {
		d.do(t, append(args, "--session", "errand")...)
	}
	d.gotUpload(t, small)
	d.has(t, onlyFile(t, d.reply(t, "routine", "run", "errand.json", "--input", "file=desk.txt", "--session", "again")), large)
	d.gotUpload(t, "of an agent")
}

func (d *desk) testClosedDisk(t *testing.T) {
	file := "file://" + d.path("desk.txt")
	tab := rig.UserOpens(t, d.browser, file)
	session := []string{"--session", "files"}
	d.do(t, append(session, "open", d.url)...)
	for _, call := range []struct {
		tool string
		args rig.Args
	}{
		{"navigate", rig.Args{"url": file, "userRequested": true}},
		{"new_tab", rig.Args{"url": file}},
		{"extract", rig.Args{"urls": []string{file}}},
		{"batch", rig.Args{"steps": []rig.Args{{"tool": "navigate", "args": rig.Args{"url": file}}}}},
		{"cdp", rig.Args{"method": "Page.navigate", "params": rig.Args{"url": file}}},
		{"snapshot", rig.Args{"tabId": tab.ID, "force": true}},
		{"evaluate", rig.Args{"tabId": tab.ID, "expression": "document.body.innerText"}},
		{"screenshot", rig.Args{"tabId": tab.ID}},
	} {
		result := d.try(t, append(session, "call", call.tool, string(wire.JSON(call.args)), "--json")...)
		if result.Status != 1 || !strings.Contains(result.Stdout, "on another machine") || strings.Contains(result.Stdout, "of the desk") {
			t.Errorf("%s was not refused for that reason", call.tool)
		}
	}
	d.do(t, append(session, "close")...)
	for id, other := range rig.Tabs(t, d.browser) {
		if other.URL == file && id != tab.ID {
			t.Errorf("tab %d has loaded the file", id)
		}
	}
}

// cutDuring runs a command during which the network goes, and waits until ssh has given up.
func (d *desk) cutDuring(t *testing.T, args ...string) {
	t.Helper()
	d.budget.Store(int64(len(large) / 2))
	d.fails(t, args, "OUTCOME_UNKNOWN", "The link to the browser broke")
	if testbrowser.Receive(t, d.cut) == nil {
		t.Fatal("ssh ended well")
	}
}

func (d *desk) testCutDownload(t *testing.T) {
	rig.Check(t, os.Mkdir(d.peek("cut"), 0o700))
	d.cutDuring(t, "download", d.url+"large", "cut/large.bin")
	if left, err := os.ReadDir(d.peek("cut")); err != nil || len(left) > 0 {
		t.Errorf("the cut left %v (%v)", left, err)
	}
	d.fails(t, []string{"snapshot"}, "NO_BROWSER", strings.Join(d.forward, " "))
	d.connect(t)
	d.do(t, "download", "wait", "cut/large.bin")
	d.has(t, "cut/large.bin", large)
}

func (d *desk) testCutUpload(t *testing.T) {
	tab := d.reply(t, "open", d.url).Tab
	d.cutDuring(t, "upload", "input", "cut/large.bin")
	if given := rig.Peek[int](t, d.browser, tab.TargetID, `document.querySelector("input").files.length`); given != 0 {
		t.Errorf("the page was given %d files", given)
	}
	d.connect(t)
	d.do(t, "upload", "input", "cut/large.bin")
	d.gotUpload(t, large)
}

func (d *desk) testCutClose(t *testing.T) {
	tab := d.reply(t, "open", d.url, "--session", "cut").Tab
	d.cutDuring(t, "upload", "input", "cut/large.bin")
	rig.Has(t, d.do(t, "close", "--session", "cut"), tab.BrowserID, "is not connected")
	d.connect(t)
	testbrowser.Eventually(t, "the tab to close", func() bool { return rig.Tabs(t, d.browser)[tab.TabID].ID == 0 })
}

func (d *desk) testSelfTest(t *testing.T) {
	// The port stays held until ssh takes it, since any connection could get it meanwhile.
	go func() {
		for conn, err := d.nextPort.Accept(); err == nil; conn, err = d.nextPort.Accept() {
			_ = conn.Close()
		}
	}()
	told := d.try(t, "doctor", "--self-test")
	advice := regexp.MustCompile("ssh (-N[^`]*)").FindStringSubmatch(told.Stdout)
	if told.Status == 0 || advice == nil {
		t.Fatal("without a second port, it should fail and say how to forward that")
	}
	rig.Check(t, d.nextPort.Close())
	ended := d.tunnel(t, strings.Fields(advice[1])...)
	testbrowser.Eventually(t, "the second port", func() bool {
		if len(ended) > 0 {
			t.Fatalf("ssh has ended: %v", <-ended)
		}
		conn, err := net.Dial("tcp", d.nextPort.Addr().String())
		return err == nil && conn.Close() == nil
	})
	rig.Has(t, d.do(t, "doctor", "--self-test"), "ok   download", "ok   tidy")
}

func (d *desk) testNewSecret(t *testing.T) {
	rig.Check(t, os.Remove(d.peek("home/pairing.json")))
	d.do(t, "daemon", "stop")
	rig.Has(t, d.do(t, "setup"), "on another machine", d.address)
	rig.Has(t, d.do(t, "pair"), "pibrowser_remote_")
}

// moveFiles has an agent upload, download and take a picture.
func (d *desk) moveFiles(t *testing.T, name string, call func(tool string, args rig.Args)) {
	call("browser_new_tab", rig.Args{"url": d.url})
	d.write(t, name+".txt", "from "+name)
	call("browser_upload", rig.Args{"target": "input", "files": []string{name + ".txt"}})
	d.gotUpload(t, "from "+name)
	call("browser_download", rig.Args{"action": "start", "url": d.url + "small", "path": name + ".download"})
	d.has(t, name+".download", small)
	call("browser_screenshot", rig.Args{"path": name + ".png"})
	d.hasPicture(t, name+".png")
}

func (d *desk) testMCP(t *testing.T) {
	transport := &sdk.CommandTransport{Command: d.command(t, rig.Dist(t, "pi-browser"), "mcp"), TerminateDuration: testbrowser.Patience}
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	rig.Check(t, err)
	defer client.Close()
	d.moveFiles(t, "mcp", func(tool string, args rig.Args) {
		if result, err := client.CallTool(testbrowser.Context(t), &sdk.CallToolParams{Name: tool, Arguments: args}); err != nil || result.IsError {
			t.Fatalf("%s: %.1000s (%v)", tool, wire.JSON(result), err)
		}
	})
}

func (d *desk) testPi(t *testing.T) {
	dir := t.TempDir()
	model := realpi.NewModel(t, dir)
	address := regexp.MustCompile(`127.0.0.1:\d+`).FindString(rig.Read(t, dir, "models.json"))
	d.tunnel(t, "-N", "-R", address+":"+address, "HOST")
	testbrowser.Eventually(t, "the model's port", func() bool { return slices.Contains(d.listeners(t), address) })
	settings := fmt.Appendf(nil, `{"defaultProvider": "mock", "defaultModel": "m", "cacheWarming": "off", "packages": [%s]}`, wire.JSON(rig.Dist(t, "pi")))
	rig.Check(t, os.WriteFile(filepath.Join(dir, "settings.json"), settings, 0o600))
	cmd := d.command(t, realpi.Program)
	cmd.Env = slices.Concat(cmd.Env, realpi.Offline, []string{"PI_CODING_AGENT_DIR=" + dir})
	pi := realpi.Start(t, cmd)
	rig.Has(t, pi.Chrome("setup remote"), strings.Join(d.forward, " "))

	pi.Send("prompt", "go")
	asked := model.Asked()
	call := func(tool string, args rig.Args) {
		asked.CallTool(tool, args)
		failed := pi.AwaitType("tool_execution_end").IsError
		if asked = model.Asked(); failed {
			t.Fatalf("%s: %s", tool, asked.Result())
		}
	}
	call("browser_tabs", nil)
	call("browser_capabilities", rig.Args{"enable": []string{"browser_upload", "browser_download"}})
	d.moveFiles(t, "pi", call)
	if len(asked.Images()) != 1 {
		t.Error("the model was not shown the picture")
	}
	asked.Say("Done.")
	pi.AwaitType("agent_settled")
	pi.Quit()
}

func (d *desk) testCode(t *testing.T) {
	paste := func(code string) {
		t.Helper()
		if reply := rig.Local(t, d.browser, "link.pair", rig.Args{"code": code}); !reply.OK {
			t.Fatal(reply.Text)
		}
	}
	code := rig.Has(t, d.do(t, "pair"), "pibrowser_remote_")
	paste(strings.Replace(code, "remote_", "", 1)) // as if it had been paired before `setup --remote`
	testbrowser.Eventually(t, "the refusal", func() bool { return strings.Contains(d.try(t, "open", d.url).Stderr, "must pair it again") })

	rig.Local(t, d.browser, "link.unpair", nil)
	d.do(t, "setup", "--local")
	if local := d.do(t, "pair"); local != strings.Replace(code, "remote_", "", 1) {
		t.Error("setup --local should change nothing else of the code")
	}
	d.do(t, "setup", "--remote")
	paste(d.do(t, "pair"))
	testbrowser.Eventually(t, "the browser", func() bool { return d.try(t, "open", d.url).Status == 0 })
	d.fails(t, []string{"open", "file://" + d.path("desk.txt")}, "DENIED", "on another machine")
}

// An extension from a store starts so.
func (d *desk) testNoFileAccess(t *testing.T) {
	earlier := rig.Worker(t, d.browser)
	testbrowser.Eval[any](t, d.browser.Open(t, "chrome://extensions/"), fmt.Sprintf(
		`chrome.developerPrivate.updateExtensionConfiguration({extensionId: %q, fileAccess: false}).then(() => null)`, rig.Chrome[string](t, d.browser, "chrome.runtime.id")))
	testbrowser.Eventually(t, "the reloaded extension", func() bool { return rig.Worker(t, d.browser) != earlier && d.try(t, "open", d.url).Status == 0 })
	d.fails(t, []string{"download", d.url + "small", "denied.txt"}, "Allow access to file URLs")
	d.do(t, "upload", "input", "small.txt")
	d.gotUpload(t, small)
}
