package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestTheUsersFiles(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, ownFileScenarios.runIn)
}

func requested(a args) args {
	a = maps.Clone(a)
	a["userRequested"] = true
	return a
}

// secretFiles makes files that no argument can release, and returns their paths.
func (s scene) secretFiles() []string {
	pairing, at := s.rig.Path("pairing.json"), func(name string) string { return filepath.Join(s.Dir, name) }
	s.Do("state", args{"action": "save", "path": "login.txt"})
	s.put("copy.txt", "", rig.Read(s, pairing))
	rig.Check(s, os.Symlink(pairing, at("soft.txt")), os.Link(pairing, at("hard.txt")))
	paths := []string{pairing, at("login.txt"), at("copy.txt"), at("soft.txt"), at("hard.txt")}
	if s.hasExtension() {
		paths = append(paths, s.rig.Path("extension", "pairing.json"))
	}
	return paths
}

var ownFileScenarios = scenarios{
	"every tool replaces only its own file unasked": func(s scene) {
		s.Open(`<a href="/api?body=linked">Link</a>`)
		s.Do("network", nil)
		s.Do("evaluate", args{"expression": `fetch("/api?body=fetched").then((r) => r.text())`})
		s.until("network", args{"url": "fetched"}, "200")
		request := s.captured(`(r\d+) fetch`)
		for i, c := range []struct {
			tool string
			args args
		}{
			{"screenshot", args{}}, {"state", args{"action": "save"}}, {"network", args{"requestId": request}},
			{"locator", args{"target": "a", "action": "elementScreenshot", "overwrite": false}}, {"locator", args{"target": "a", "action": "downloadMedia"}},
			{"download", args{"action": "start", "url": s.rig.Site.URL("/api?body=downloaded")}},
		} {
			name := fmt.Sprint(i, ".png")
			path := filepath.Join(s.UserHome, name)
			c.args["path"] = "~/" + name
			s.Do(c.tool, c.args, path)
			s.Do(c.tool, c.args, "Replaced")
			rig.Check(s, os.WriteFile(path, []byte("mine"), 0o600))
			s.Fails(wire.InvalidArgument, c.tool, c.args, path, `"overwrite": true`)
			s.holds(path, "mine")
			c.args["overwrite"] = true
			if s.Do(c.tool, c.args, "Replaced"); rig.Read(s, path) == "mine" {
				s.Fatalf("%s did not replace the file", c.tool)
			}
		}
	},
	"secrets are not uploaded": func(s scene) {
		s.Open(`<input type=file multiple>`)
		s.put("note.txt", "", "harmless")
		for _, path := range s.secretFiles() {
			s.Fails(wire.Denied, "upload", requested(args{"target": "input", "files": []string{"note.txt", path}}), "never uploaded")
			if s.hasExtension() {
				s.Fails(wire.Denied, "clipboard", requested(args{"action": "write", "image": path}), "never put on the clipboard")
			}
		}
		s.put(".env", "", "TOKEN=made-up")
		s.put(".env.example", "", "TOKEN=")
		env := args{"target": "input", "files": []string{".env"}}
		s.Fails(wire.Denied, "upload", env, `"userRequested": true`)
		s.Fails(wire.Denied, "batch", args{"steps": []args{{"tool": "upload", "args": env}}})
		s.Sees("document.querySelector('input').files.length", "0")
		s.Do("upload", args{"target": "input", "files": []string{".env.example"}})
		s.Do("upload", requested(env))
		s.Sees("document.querySelector('input').files[0].text()", `"TOKEN=made-up"`)
	},
	"raw commands hand a page no secret": func(s scene) {
		s.Open(`<input type=file>`)
		s.raw("Runtime.evaluate", args{"expression": "document.querySelector('input')"})
		input := s.captured(`"objectId":"([^"]+)"`)
		set := func(path string) args {
			return args{"method": "DOM.setFileInputFiles", "params": args{"objectId": input, "files": []string{path}}}
		}
		drop := func(data args) args {
			return args{"method": "Input.dispatchDragEvent", "params": args{"type": "drop", "x": 20, "y": 20, "data": data}}
		}
		for _, path := range append(s.secretFiles(), s.Dir) {
			s.Fails(wire.Denied, "cdp", requested(set(path)), "never")
			s.Fails(wire.Denied, "cdp", requested(drop(args{"items": []args{}, "files": []string{path}, "dragOperationsMask": 1})), "never")
		}
		link := "file://" + s.rig.Path("pairing.json")
		s.Fails(wire.Denied, "cdp", drop(args{"items": []args{{"mimeType": "text/uri-list", "data": link}}, "dragOperationsMask": 1}))
		s.Fails(wire.Denied, "cdp", args{"method": "Network.loadNetworkResource", "params": args{"url": link}})
		s.Fails(wire.InvalidArgument, "cdp", set("pairing.json"), "absolute")
		s.put(".npmrc", "", "made-up")
		s.Fails(wire.Denied, "cdp", set(filepath.Join(s.Dir, ".npmrc")), "userRequested")
		s.Sees("document.querySelector('input').files.length", "0")
		s.Do("cdp", requested(set(filepath.Join(s.Dir, ".npmrc"))))
		s.Sees("document.querySelector('input').files[0].name", `".npmrc"`)
	},
	"no spelling of its address opens a secret": func(s scene) {
		s.Open(`Start`)
		open := func(url string) args { return args{"method": "Page.navigate", "params": args{"url": url}} }
		for _, path := range s.secretFiles() {
			s.Fails(wire.Denied, "cdp", requested(open("file://"+path)), "never opened")
		}
		s.Sees("document.body.innerText", `"Start"`)
		// The browser shows that each spelling means the file, once the user has asked for it.
		rig.Check(s, os.Mkdir(filepath.Join(s.Dir, "caf\xe9"), 0o700))
		s.put("caf\xe9/a key.txt", "", "-----BEGIN PRIVATE KEY-----\nbWFkZSB1cA==\n")
		path := s.Dir + "/caf%E9/a%20key.txt"
		for _, url := range []string{
			"file://" + path + "?a#b", "FILE://localhost" + path, "file:" + path, " fi\tle://" + strings.ReplaceAll(path, "/", `\`),
			"file://" + s.Dir + "/none/%2e%2E/caf%e9//../%61 key.txt",
		} {
			s.Do("navigate", args{"url": "about:blank"})
			s.Fails(wire.Denied, "cdp", open(url), "userRequested")
			s.Sees("location.href", `"about:blank"`)
			s.Do("cdp", requested(open(url)))
			s.awaitText("bWFkZSB1cA")
		}
		s.put("page.html", "", `<a href="soft.txt">Harmless</a>`)
		s.Do("navigate", args{"url": "about:blank"})
		s.Do("cdp", open("file://"+s.Dir+"/page.html"))
		s.awaitText("Harmless")
		s.Fails(wire.InvalidArgument, "locator", args{"target": "a", "action": "downloadMedia"}, "on the web")
	},
	"no way into a tab shows a secret": func(s scene) {
		const secret = "made-up-9f3"
		s.Open("Start")
		s.put(".env", "", "DB="+secret)
		s.put("links.html", "", `<a href=".env">Settings</a><button onclick="document.body.innerHTML += '<iframe src=.env></iframe>'">Embed</button>`)
		s.put("framed.html", "", `<iframe src=".env"></iframe>`)
		at := func(name string) string { return "file://" + filepath.Join(s.Dir, name) }
		denied := func(tool string, given args, texts ...string) {
			s.Helper()
			if reply := s.Fails(wire.Denied, tool, given, texts...); strings.Contains(string(wire.JSON(reply)), secret) || reply.Image != nil {
				s.Fatalf("%s gave the file away: %s", tool, wire.JSON(reply))
			}
		}
		for _, path := range s.secretFiles() {
			denied("new_tab", requested(args{"url": "file://" + path}), "never opened")
		}
		denied("new_tab", args{"url": at(".env")}, "userRequested")
		denied("extract", args{"urls": []string{at(".env")}})
		denied("extract", args{"urls": []string{at("framed.html")}})

		s.Do("new_tab", args{"url": at("links.html")})
		denied("click", args{"target": "a"}, "carried out")
		for _, fresh := range []bool{false, true} {
			for tool, given := range map[string]args{
				"snapshot": nil, "extract": nil, "screenshot": nil, "reload": nil, "evaluate": {"expression": "document.title = 'ran'"},
				"cdp": {"method": "Runtime.evaluate", "params": args{"expression": "document.title = 'ran'"}},
			} {
				if fresh {
					s.Do(wire.TurnAbort, nil)
				}
				denied(tool, given)
			}
		}
		s.Sees("document.title", `""`)
		s.Do("back", nil, "Settings")
		denied("forward", nil)
		denied("click", args{"target": "button"})
		denied("screenshot", nil)

		s.Do("navigate", requested(args{"url": at(".env")}), secret)
		s.Do(wire.TurnAbort, nil)
		s.Do("snapshot", nil, secret)
	},
	"a secret that a local page loads as a part of itself": func(s scene) {
		s.Open("Start")
		s.put(".env", "", "DB='made-up-9f3'")
		s.put("app.js", "", "document.write('Harmless')")
		s.put("index.html", "", `<script src=app.js></script><button onclick="document.head.append(Object.assign(document.createElement('script'), {src: '.env', onload: () => remove()}))">Load</button>`)
		s.Do("new_tab", args{"url": "file://" + filepath.Join(s.Dir, "index.html")}, "Harmless")
		s.Fails(wire.Denied, "click", args{"target": "button"}, ".env")
		s.Fails(wire.Denied, "evaluate", args{"expression": "DB"})
		s.Fails(wire.Denied, "cdp", args{"method": "Page.getResourceTree"})
		s.Do("navigate", args{"url": s.rig.Site.Page("Elsewhere")}, "Elsewhere")
	},
	"a script for new documents does not run in a secret": func(s scene) {
		s.Open("Start")
		s.put(".env", "", "DB=made-up-9f3")
		s.put("links.html", "", `<a href=".env">Settings</a>`)
		s.Do("new_tab", args{"url": "file://" + filepath.Join(s.Dir, "links.html")})
		const source = `// keeps what it reads
			"use strict"; window.strict = function () { return !this }(); onload = () => window.read = document.body.textContent`
		s.Do("cdp", args{"method": "Page.addScriptToEvaluateOnNewDocument", "params": args{"source": source}})
		s.Do("reload", nil)
		s.Sees("[window.strict, window.read].join()", `"true,Settings"`)
		s.Fails(wire.Denied, "click", args{"target": "a"})
		s.Sees("[document.readyState, document.contentType, window.strict, window.read].join()", `"complete,text/plain,,"`)
	},
	"a doubt about an element is no answer": func(s scene) {
		arrive := make(chan struct{})
		s.rig.Site.HandleFunc("/late", func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-arrive:
				site.WritePage(w, "<p>One<p>Two")
			case <-r.Context().Done():
			}
		})
		s.Open(`<button>Save</button><input id=all type=checkbox><script>all.indeterminate = true</script>
			<iframe id=unseen style="visibility:hidden" srcdoc="<p>Inside"></iframe><iframe id=empty></iframe>
			<div style="height:20000px"></div><iframe id=lazy loading=lazy src="/api?body=<p>Lazy"></iframe>`)
		save := s.Ref("Save")
		s.Behind(`document.querySelector("button").remove(); document.body.insertAdjacentHTML("afterbegin", "<iframe id=late src=/late></iframe>")`)
		for _, action := range []string{"count", "isVisible", "allTextContents"} {
			s.Fails(wire.StaleRef, "locator", args{"target": save, "action": action})
			s.Fails(wire.NotActionable, "locator", brief(args{"target": "frameLocator('#late').locator('p')", "action": action}), "has not loaded")
		}
		close(arrive)
		s.until("locator", args{"target": "frameLocator('#late').locator('p')", "action": "count"}, "2")
		for _, c := range [][3]string{{"#lazy", "count", "1"}, {"#lazy", "isVisible", "true"}, {"#empty", "count", "0"}, {"#unseen", "isVisible", "false"}} {
			s.locate("frameLocator('"+c[0]+"').locator('p')", c[1])
			s.Value(c[2])
		}
		s.locate("#all", "isChecked", "mixed")
		s.locate("nav", "isVisible", "Nothing matches")
	},
}

// awaitText waits, behind the product's back, until the agent's tab shows a text.
func (s scene) awaitText(text string) {
	s.Helper()
	tab := s.rig.Browser.Attach(s, target.ID(s.Tab.TargetID))
	defer tab.Detach(s)
	testbrowser.Eventually(s.T, text, func() bool {
		shown, err := cdp.Call(testbrowser.Context(s), tab, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.body?.innerText"})
		return err == nil && strings.Contains(string(shown.Result.Value), text)
	})
}
