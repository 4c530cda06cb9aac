package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"pi-browser/testharness/rig"
)

func TestSourceMaps(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, sourceMapScenarios.runIn)
}

// serveText serves a file that the browser does not cache, and counts the requests for it.
func (s scene) serveText(path, kind string, text func() string) *atomic.Int64 {
	var requests atomic.Int64
	s.rig.Site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, text())
	})
	return &requests
}

func (s scene) serveFixed(path, kind, text string) *atomic.Int64 {
	return s.serveText(path, kind, func() string { return text })
}

// inlineMap returns the address of a map with one source. The mappings "AAYA" say that line 1 came from line 13.
func inlineMap(source, mappings string) string {
	return "data:application/json;base64," + base64.StdEncoding.EncodeToString(fmt.Appendf(nil, `{"version":3,"sources":[%q],"mappings":%q}`, source, mappings))
}

var sourceMapScenarios = scenarios{
	"external, evaluated, broken and foreign maps": func(s scene) {
		const js = "text/javascript"
		s.serveFixed("/out/bundle.js", js, `function fail() { throw new Error("no cart") }
			function relay(f) { f() }
			function dispatch(f) { relay(f) }
			function go() { dispatch(fail) }
			async function later() { await 0; console.warn("late"); fail() }
			//# sourceMappingURL=bundle.map`)
		fetched := s.serveFixed("/out/bundle.map", "application/json",
			`)]}'`+"\n"+`{"version":3,"sources":["../src/cart.ts","vendor.ts"],"ignoreList":[1],"mappings":"AAYA;ACAA;AACA;ADOA;AAUA"}`)
		s.serveFixed("/broken.js", js, "function broken() { null.x }\n//# sourceMappingURL=data:application/json,{")
		s.serveFixed("/foreign.js", js, "function foreign() { throw new Error('far') }\n//# sourceMappingURL="+s.rig.Site.At("other.test", "/foreign.map"))
		strays := s.serveFixed("/foreign.map", "application/json", `{"version":3,"sources":["far.ts"],"mappings":"AAYA"}`)
		s.Open(fmt.Sprintf(`<script src="/out/bundle.js"></script><script src="/broken.js"></script><script src="/foreign.js"></script>
			<script>eval(%q)</script>
			<button id=a onclick="go()">A</button><button id=b onclick="later()">B</button><button id=c onclick="broken()">C</button>
			<button id=d onclick="foreign()">D</button><button id=e onclick="built()">E</button>`,
			"function built() { throw new Error('hot') }\n//# sourceURL=bundler:///(app)/page.js\n//# sourceMappingURL="+inlineMap("bundler:///(app)/page.tsx", "AAYA")))
		cart := s.rig.Site.URL("/src/cart.ts")
		s.click("#a", `Page error: "Uncaught Error: no cart" at `+cart+":13")
		s.click("#b", `"Uncaught (in promise) Error: no cart" at `+cart+":13")
		s.click("#c", "/broken.js:1")
		s.click("#d", "/foreign.js:1")
		s.click("#e", "at bundler:///(app)/page.tsx:13")
		s.Do("console", nil, "at fail ("+cart+":13:1)\n  … 2 library frames\n  at go ("+cart+":21:1)", "warning: late ("+cart+":31)", "/broken.js:1:", "page.tsx:13:1")
		s.Lacks("bundle.js", "vendor.ts")
		s.Do("console", args{"text": "page.tsx"}, "hot")
		if fetched.Load() != 1 || strays.Load() != 0 {
			s.Fatalf("the map was fetched %d times, and the one at another origin %d times", fetched.Load(), strays.Load())
		}
	},
	"a message keeps its line after an edit": func(s scene) {
		var mappings atomic.Value
		mappings.Store("AAYA")
		s.serveText("/edited.js", "text/javascript", func() string {
			return fmt.Sprintf("console.error(new Error('%s'))\n//# sourceMappingURL=%s", mappings.Load(), inlineMap("edited.ts", mappings.Load().(string)))
		})
		s.Open(`<script src="/edited.js"></script>Hello`)
		s.Do("console", nil, "edited.ts:13:1")
		mappings.Store("AAcA")
		s.Do("reload", nil)
		s.letGo()
		source := s.rig.Site.URL("/edited.ts")
		s.Do("console", nil, "AAYA\n  at "+source+":13:1", "AAcA\n  at "+source+":15:1")
	},
}
