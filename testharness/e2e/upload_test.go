package e2e

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestUploads(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, uploadScenarios(true).runIn)
	t.Run("no file access", func(t *testing.T) { uploadScenarios(false).runIn(t, withoutFileAccess(t)) })
}

// withoutFileAccess switches off "Allow access to file URLs", which an extension from a store starts without.
func withoutFileAccess(t *testing.T) *rig.Rig {
	r := rig.WithExtension(t, chromium.Options{})
	id, worker := rig.Chrome[string](t, r.Browser, "chrome.runtime.id"), rig.Worker(t, r.Browser)
	testbrowser.Eval[any](t, r.Browser.Open(t, "chrome://extensions/"), fmt.Sprintf(`chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})
		.then(() => chrome.developerPrivate.updateExtensionConfiguration({extensionId: %q, fileAccess: false}))`, id))
	testbrowser.Eventually(t, "the extension's restart", func() bool { return rig.Worker(t, r.Browser) != worker })
	r.AwaitBrowsers(t, 1)
	if rig.Chrome[bool](t, r.Browser, "chrome.extension.isAllowedFileSchemeAccess()") {
		t.Fatal("the extension still has access to files")
	}
	return r
}

// receiver is a server that takes forms with files.
type receiver struct {
	s     scene
	path  string
	posts chan []string
}

func (s scene) receiver() receiver {
	r := receiver{s, "/receive/" + s.Session, make(chan []string, 20)}
	s.rig.Site.HandleFunc(r.path, func(w http.ResponseWriter, request *http.Request) {
		var files []string
		for parts, err := request.MultipartReader(); err == nil; {
			part, partErr := parts.NextPart()
			if err = partErr; err == nil {
				sum := sha256.New()
				_, err = io.Copy(sum, part)
				name := strings.NewReplacer("%22", `"`, "%0A", "\n").Replace(part.FileName())
				files = append(files, fmt.Sprintf("%s %s %x", name, part.Header.Get("Content-Type"), sum.Sum(nil)))
			}
		}
		r.posts <- files
		site.WritePage(w, "Received")
	})
	return r
}

// script defines send, which posts files, and has every input in the document do so.
func (r receiver) script() string {
	return `<script>changes = []; send = (files) => { const body = new FormData(); for (const f of files) body.append("f", f); fetch("` + r.path + `", {method: "POST", body}) }
		addEventListener("change", (e) => { changes.push(e.isTrusted); send(e.target.files); e.target.value = "" })</script>`
}

func (r receiver) got(want ...string) {
	r.s.Helper()
	if got := testbrowser.Receive(r.s.T, r.posts); !slices.Equal(got, want) {
		r.s.Fatalf("the server got %q, want %q", got, want)
	}
}

func (s scene) upload(target string, files []string, texts ...string) {
	s.Helper()
	s.Do("upload", args{"target": target, "files": files}, texts...)
}

const (
	opensChooser = `onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = (e) => send(e.target.files); i.click()"`
	takesDrops   = `style="height:60px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); send(event.dataTransfer.files); this.append(' Got it')"`
	swallowDrops = `<script>for (const type of ["dragover", "drop"]) addEventListener(type, (e) => e.preventDefault())</script>`
)

var note = []string{"note.txt"}

func uploadScenarios(fileAccess bool) scenarios {
	return scenarios{
		"inputs": func(s scene) {
			server, text := s.receiver(), s.put("note.txt", "text/plain", "\ufeffcafé\r\n")
			s.Open(`<input type=file id=many multiple><label>Photo <input type=file id=photo accept="image/*" hidden></label>
				<div id=zone>Drop or browse<input type=file style="display:none"></div>` + server.script())
			names := []string{`résumé "final" <b>&'$(x)'.pdf`, "日本語 🙂.png", "-two\nlines", "empty.json"}
			want := []string{s.put(names[0], "application/pdf", "%PDF"), s.put(names[1], "image/png", "\x00\xff\xfe"), s.put(names[2], "application/octet-stream", "x"), s.put(names[3], "application/json", "")}
			s.upload("#many", names, "Gave 4 files (8 bytes)")
			server.got(want...)
			s.Sees("changes", fmt.Sprintf("[%t]", fileAccess))
			for _, target := range []string{"#photo", "getByText('Photo')", "#zone"} {
				s.upload(target, []string{filepath.Join(s.Dir, "note.txt")}, `Gave "note.txt"`)
				if server.got(text); target != "#zone" {
					s.Has(`asks for "image/*"`)
				}
			}
			s.Do("batch", args{"steps": []args{{"tool": "upload", "args": args{"target": "#many", "files": note}}}})
			server.got(text)
		},
		"choosers": func(s scene) {
			server, text := s.receiver(), s.put("note.txt", "text/plain", "chosen")
			s.Open(`<button id=now ` + opensChooser + `>Attach</button><div id=plain style="cursor:pointer" ` + opensChooser + `>Browse</div>
				<button id=later onclick="fetch('/api?delay=1200ms').then(() => now.click())">Later</button>
				<button id=menu onclick="this.after('From computer')">Add</button>` + server.script() + swallowDrops)
			s.Fails(wire.NotFound, "upload", args{"files": note}, "No file chooser")
			for _, target := range []string{"#now", "#plain", "#later"} {
				s.upload(target, note)
				s.Lacks("asked for a file")
				server.got(text)
			}
			s.click("#now", "browser_upload")
			s.Do("wait", args{"event": "filechooser"})
			behind := s.rig.Browser.Attach(s.T, target.ID(s.Tab.TargetID))
			testbrowser.Must(s.T, behind, cdp.Command[cdp.Empty, cdp.Empty]{Method: "HeapProfiler.collectGarbage"}, cdp.Empty{})
			behind.Detach(s.T)
			s.Fails(wire.InvalidArgument, "upload", args{"files": []string{"note.txt", "note.txt"}}, "takes one")
			s.Do("upload", args{"files": note}, "file chooser")
			server.got(text)
			s.Fails(wire.NotFound, "upload", args{"files": note})
			s.Fails(wire.NotActionable, "upload", brief(args{"target": "#menu", "files": note}), "nothing was uploaded", "From computer")

			s.Do("navigate", args{"url": s.elsewhere("127.0.0.1", `<button onclick="showOpenFilePicker()">Open</button>`)})
			s.Fails(wire.Unsupported, "upload", args{"target": "button", "files": note}, "File System Access")
		},
		"drop zones": func(s scene) {
			server, text, data := s.receiver(), s.put("note.txt", "text/plain", "dropped"), s.put("data.json", "application/json", "[]")
			s.Open(`<p id=prose>Prose</p><div style="height:2000px"></div><div id=zone ` + takesDrops + `>Drop here</div>
				<div id=editor contenteditable ondrop="event.preventDefault(); send(event.dataTransfer.files); this.append('!')">Editor</div>
				<p id=area ondragenter="cover.hidden = false">Chat</p><div id=cover hidden style="position:fixed;inset:0" ondragover="event.preventDefault()" ondrop="send(event.dataTransfer.files); this.remove(); area.append(' sent')"></div>` + server.script())
			s.upload("#zone", []string{"note.txt", "data.json"}, "Dropped 2 files", "Got it")
			server.got(text, data)
			for _, target := range []string{"#editor", "#area"} {
				s.upload(target, note, "Dropped")
				server.got(text)
			}
			s.Fails(wire.NotActionable, "upload", args{"target": "#prose", "files": note}, "nothing was uploaded")
			s.Open(`<p>Prose</p>` + swallowDrops)
			s.Fails(wire.NotActionable, "upload", args{"target": "p", "files": note}, "no sign")
		},
		"frames": func(s scene) {
			server, text := s.receiver(), s.put("note.txt", "text/plain", "framed")
			inner := `<input type=file hidden><button ` + opensChooser + `>Attach</button><div ` + takesDrops + `>Drop</div>` + server.script()
			s.Open(fmt.Sprintf(`<iframe id=near src=%q></iframe><iframe id=far src=%q></iframe><button onclick="frames[0].document.querySelector('input').click()">Outside</button>`,
				s.rig.Site.Page(inner), s.elsewhere("other.test", inner)))
			for _, frame := range []string{"#near", "#far"} {
				for _, target := range []string{"input", "button", "div"} {
					s.upload(fmt.Sprintf("frameLocator('%s').locator('%s')", frame, target), note)
					server.got(text)
				}
			}
			s.upload("button", note)
			server.got(text)
		},
		"the page may answer with a dialog or by submitting": func(s scene) {
			server, text := s.receiver(), s.put("note.txt", "text/plain", "posted")
			s.Open(`<input type=file id=picky onchange="alert('Too small')"><form method=post enctype=multipart/form-data action=` + server.path + `><input type=file name=f onchange="form.submit()"></form>`)
			s.upload("#picky", note, "Too small")
			s.Do("dialog", args{"action": "accept"})
			s.upload("form", note, "Received")
			server.got(text)
		},
		"what is refused sends nothing": func(s scene) {
			s.put("note.txt", "", "x")
			s.put("vast", "", "")
			if err := os.Truncate(filepath.Join(s.Dir, "vast"), 100<<20+1); err != nil {
				s.Fatal(err)
			}
			s.Open(`<input type=file id=one><input type=file id=off disabled><input type=file id=dir webkitdirectory><input id=text><button>Attach</button>` + logClicks + s.receiver().script())
			s.Fails(wire.InvalidArgument, "upload", args{"target": "button", "files": []string{"note.txt", "missing.txt"}}, "no file", "missing.txt")
			s.Fails(wire.InvalidArgument, "upload", args{"target": "button", "files": []string{s.Dir}}, "is a folder")
			s.Fails(wire.InvalidArgument, "upload", args{"target": "button", "files": []string{}})
			s.Fails(wire.TooLarge, "upload", args{"target": "button", "files": []string{"vast"}}, "limit is 100 MB")
			s.Fails(wire.InvalidArgument, "upload", args{"target": "#one", "files": []string{"note.txt", "note.txt"}}, "takes one")
			s.Fails(wire.NotActionable, "upload", brief(args{"target": "#off", "files": note}), "disabled")
			s.Fails(wire.Unsupported, "upload", args{"target": "#dir", "files": note}, "folder")
			s.Fails(wire.InvalidArgument, "upload", args{"target": "#text", "files": note}, "takes no files")
			s.Sees("[log, changes]", "[[],[]]")
		},
		"a large file": func(s scene) {
			content := make([]byte, 50<<20)
			if !s.hasExtension() {
				content = content[:2<<20] // only its path is passed
			}
			rand.Read(content)
			server, large := s.receiver(), s.put("large.zip", "application/zip", string(content))
			s.Open(`<input type=file>` + server.script())
			call := args{"target": "input", "files": []string{"large.zip"}}
			if !fileAccess {
				ctx, cancel := context.WithCancel(testbrowser.Context(s.T))
				defer cancel()
				stopped := <-s.Start(client.WithProgress(ctx, func(text string) {
					if strings.Contains(text, "Passed 2.0 MB") {
						cancel()
					}
				}), "upload", call)
				if s.Sees("changes", "[]"); stopped.OK || stopped.Error.Code != wire.Cancelled {
					s.Fatal(stopped.Text)
				}
			}
			var progress []string
			reply := <-s.Start(client.WithProgress(testbrowser.Context(s.T), func(text string) { progress = append(progress, text) }), "upload", call)
			if !reply.OK || len(progress) == 0 || !fileAccess && !slices.Contains(progress, "Passed 25.0 MB of 50.0 MB to the page") {
				s.Fatal(reply.Text, progress)
			}
			server.got(large)
		},
	}
}
