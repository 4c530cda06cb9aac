package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"pi-browser/core/wire"
)

// What CDP leaves optional, lossy or empty.
var protocolScenarios = scenarios{
	"protocol: a short binary request body keeps its bytes": func(s scene) {
		s.Open("posts")
		s.Behind(`await (await fetch("/api?body=bytes", {method: "POST", body: new Uint8Array([0x80, 0xff, 0x41])})).text()`)
		if s.Do("network", args{"requestId": s.request("body=bytes")}, "Request body: 3 bytes"); s.savedFile() != "\x80\xffA" {
			s.Fatalf("the body was saved as %q", s.savedFile())
		}
	},
	"protocol: a response's body replaces no file unasked": func(s scene) {
		s.Open("answered")
		path := filepath.Join(s.TempDir(), "notes.txt")
		holds := func() string { content, _ := os.ReadFile(path); return string(content) }
		saving := args{"requestId": s.request("document"), "path": path}
		if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
			s.Fatal(err)
		}
		if s.Fails(wire.InvalidArgument, "network", saving, "overwrite"); holds() != "mine" {
			s.Fatalf("the file holds %q", holds())
		}
		saving["overwrite"] = true
		if s.Do("network", saving, "Replaced"); !strings.Contains(holds(), "answered") {
			s.Fatalf("the file holds %q", holds())
		}
	},
	"protocol: the accessibility tree of an element that has no node in it": func(s scene) {
		s.Open(`<p>Before <span>inner <a href=/>Link</a></span> after</p><table><tbody><tr><td>Cell</table><div style="display: contents"><button>Go</button></div><i aria-hidden=true>Gone</i>`)
		s.Do("accessibility_snapshot", args{"target": "span"}, "inner", `link "Link"`)
		s.Lacks("Before", "after")
		s.Do("accessibility_snapshot", args{"target": "tbody"}, "Cell")
		s.Do("accessibility_snapshot", args{"target": "div"}, `button "Go"`)
		s.Do("accessibility_snapshot", args{"target": "i"}, "Nothing to see")
	},
	"protocol: a fetch that got no answer has no status": func(s scene) {
		s.rig.Site.HandleFunc("/broken.png", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		s.Open(`<img src=/broken.png alt=Broken>`)
		s.Fails(wire.NavigationFailed, "locator", args{"target": "img", "action": "downloadMedia"}, "net::ERR_")
		s.Lacks("HTTP")
	},
	"protocol: a PDF of a long page is whole": func(s scene) {
		s.Open(`<div style="height: 20000px">Long</div>`)
		path := filepath.Join(s.TempDir(), "page.pdf")
		s.Do("screenshot", args{"fullPage": true, "path": path}, "Printed")
		if content, _ := os.ReadFile(path); !strings.HasPrefix(string(content), "%PDF") {
			s.Fatal("no PDF was saved")
		}
		s.Lacks("longer")
	},
	"protocol: an integer may be written as any number": func(s scene) {
		s.Open(`<button onclick="window.clicked = true">Go</button>`)
		s.Do("batch", wire.RawJSON(`{"steps": [{"tool": "click", "args": {"target": "button", "timeoutMs": 5000.0}}]}`))
		s.Sees("clicked", "true")
	},
}
