package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/google/go-cmp/cmp"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func (s scene) onBrowser(method string, params, result any) {
	s.Helper()
	if err := s.rig.Browser.Session().Call(testbrowser.Context(s), method, params, result); err != nil {
		s.Fatal(err)
	}
}

// jar returns the browser's cookies with all that it says of them.
func (s scene) jar() (cookies []string) {
	var all struct {
		Cookies []wire.RawJSON `json:"cookies"`
	}
	s.onBrowser("Storage.getCookies", cdp.Empty{}, &all)
	for _, cookie := range all.Cookies {
		cookies = append(cookies, cookie.String())
	}
	return slices.Sorted(slices.Values(cookies))
}

// wipe closes the session's tabs, and has the browser forget its cookies and what the origins stored.
func (s scene) wipe(origins ...string) {
	s.Do(wire.SessionEnd, nil)
	s.onBrowser("Storage.clearCookies", cdp.Empty{}, &cdp.Empty{})
	pages := rig.Targets(s, s.rig.Browser, "page") // all but the first tab may be closing
	first := slices.IndexFunc(pages, func(page *target.Info) bool { return page.URL == "about:blank" })
	tab := s.rig.Browser.Attach(s, pages[first].TargetID)
	defer tab.Detach(s)
	for _, origin := range origins {
		if err := tab.Call(testbrowser.Context(s), "Storage.clearDataForOrigin", args{"origin": origin, "storageTypes": "local_storage,indexeddb"}, &cdp.Empty{}); err != nil {
			s.Fatal(err)
		}
	}
}

func (s scene) saveState(more args, texts ...string) string {
	s.Helper()
	more["action"], more["path"] = "save", "state.json"
	content, err := os.ReadFile(s.Do("state", more, texts...).Files[0])
	if err != nil {
		s.Fatal(err)
	}
	return string(content)
}

func (s scene) writeState(content string) { s.put("state.json", "", content) }

func TestState(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, func(t *testing.T, r *rig.Rig) {
		accounts, load := r.Site.ServeAccounts(), args{"action": "load", "path": "state.json", "force": true}
		sees := func(s scene, tool, url string, want site.Visit) {
			s.Helper()
			s.Do(tool, args{"url": url}, "Account")
			if err := accounts.Check(want); err != nil {
				s.Fatal(err)
			}
		}
		scenarios{
			"only the sites that were used are saved, and loading takes force": func(s scene) {
				s.wipe()
				s.Fails(wire.InvalidArgument, "state", args{"action": "save", "path": "state.json"}, "used no site")
				bank := r.Browser.Open(s, r.Site.At("bank.test", "/login?user=private"))
				defer s.onBrowser("Target.closeTarget", args{"targetId": bank.TargetID}, &cdp.Empty{})
				bank.Navigate(s, r.Site.At("api.shop.test", "/login?user=sibling"))
				bank.Navigate(s, r.Site.At("bank.test", "/login?user=private"))
				s.Do("new_tab", args{"url": s.elsewhere("www.shop.test", `<iframe src="`+s.elsewhere("bank.test", "Advert")+`"></iframe>`)}, "Advert")
				s.Do(wire.TurnEnd, nil)
				s.Do("new_tab", args{"url": r.Site.URL("/login?user=ada")})
				if all := s.saveState(args{"all": true}); !strings.Contains(all, "local-private") || !strings.Contains(all, `"value":"private"`) {
					s.Fatalf("all saved %s", all)
				}
				if used := s.saveState(args{}, "Saved 4 cookies", "Replaced"); strings.Contains(used, "private") || !strings.Contains(used, `"value":"sibling"`) {
					s.Fatalf("it saved %s", used)
				}
				s.Lacks("-ada")
				s.wipe(r.Site.URL(""))
				s.Fails(wire.Denied, "state", args{"action": "load", "path": "state.json"}, "force")
				sees(s, "new_tab", r.Site.URL("/account"), site.Visit{})
				s.Do("state", load, "Loaded 4 cookies")
				sees(s, "navigate", r.Site.URL("/account"), site.SignedIn("ada"))
				sees(s, "navigate", r.Site.URL("/logout"), site.Visit{Cookies: site.SignedIn("ada").Cookies})
				sees(s, "new_tab", r.Site.URL("/account"), site.Visit{Cookies: site.SignedIn("ada").Cookies})
			},
			"cookies and items come back exactly": func(s scene) {
				s.wipe()
				r.Site.HandleFunc("/cookies", func(w http.ResponseWriter, _ *http.Request) {
					w.Header()["Set-Cookie"] = []string{
						"plain=1", "=nameless", "empty=", `quoted="a b"; Path=/deep/er; SameSite=Lax; Priority=High`, "wide=1; Domain=shop.test; Max-Age=9999; HttpOnly",
						"__Host-id=1; Secure; Path=/; SameSite=Strict", "chip=1; Secure; SameSite=None; Partitioned", "chip=2; Secure; SameSite=None",
					}
					site.WritePage(w, "Set")
				})
				const items = `[["", "nameless"], ["__proto__", "1"], ["getItem", ""], ["packed", "\ud800\u0000</script>\"'` + "`" + `\u2028😀"], ["big", "x".repeat(2e6)]]`
				s.Do("new_tab", args{"url": r.Site.At("127.0.0.1", "/cookies")})
				s.Do("navigate", args{"url": r.Site.At("www.shop.test", "/cookies")})
				s.Behind(`for (const [name, value] of ` + items + `) for (const area of [localStorage, sessionStorage]) Storage.prototype.setItem.call(area, name, value)`)
				before := s.jar()
				s.saveState(args{}, "Saved 12 cookies")
				s.wipe(r.Site.At("www.shop.test", ""))
				s.Do("state", load)
				s.Lacks("Warning")
				if diff := cmp.Diff(before, s.jar()); diff != "" {
					s.Fatal(diff)
				}
				s.Do("new_tab", args{"url": s.elsewhere("www.shop.test", "Shop")})
				s.Sees(`["localStorage", "sessionStorage"].flatMap((area) => `+items+`.filter(([name, value]) => Storage.prototype.getItem.call(window[area], name) !== value).map(([name]) => area + " lacks " + name))`, "[]")
				s.Sees("history.length", "1")
			},
			"IndexedDB comes back exactly, also by way of Playwright": func(s scene) {
				origin, page := r.Site.At("db.test", ""), s.elsewhere("db.test", rig.Read(s.T, "testdata", "indexeddb.html"))
				dump := func() string { return rig.Peek[string](s.T, r.Browser, s.Tab.TargetID, "dump()") }
				s.wipe(origin)
				s.Do("new_tab", args{"url": page})
				s.Behind("await signIn()")
				want := rig.Has(s, dump(), "auth 3", "made-up", "BigInt64Array(bigint -1)", "the same as")
				comesBack := func() {
					s.Helper()
					s.wipe(origin)
					s.Do("state", load, "1 origin")
					s.Lacks("Warning")
					s.Do("new_tab", args{"url": page})
					if diff := cmp.Diff(want, dump()); diff != "" {
						s.Fatal(diff)
					}
				}
				s.saveState(args{}, "1 origin")
				comesBack()
				playwright := exec.CommandContext(testbrowser.Context(s), "node", "testdata/indexeddb.mjs", filepath.Join(s.Dir, "state.json"), page)
				playwright.Env = r.Env
				if found := rig.Finish(s.T, playwright); found.Stdout != want || found.Status != 0 {
					s.Fatal(found.Stderr, cmp.Diff(want, found.Stdout))
				}
				comesBack()
			},
			"IndexedDB loses nothing unsaid": func(s scene) {
				origin, page := r.Site.At("keys.test", ""), s.elsewhere("keys.test", rig.Read(s.T, "testdata", "indexeddb.html"))
				s.wipe(origin)
				s.Do("new_tab", args{"url": page})
				s.Behind(`await make("cache", 1, (db) => db.createObjectStore("s").put("x".repeat(9 << 20), 1));
					await make("auth", 1, (db) => { const s = db.createObjectStore("s"); s.put("\ud800", 1); s.put({photo: new Blob(["a"])}, 2); s.put(undefined, 3) })`)
				s.saveState(args{"overwrite": true}, `"cache" of `+origin+" was not saved: it holds over 8 MiB", "without 1 record with what no file can hold (Blob)")
				s.wipe(origin)
				s.Do("new_tab", args{"url": page})
				// The page keeps it open, as apps do.
				s.Behind(`await make("auth", 1, (db) => { const s = db.createObjectStore("s"); s.put("old", 1); s.put("draft", 4) }); window.held = indexedDB.open("auth")`)
				s.Do("state", load, "1 origin")
				const merged = `"auth 1\nauth [\"s\",null,false,[]]\nauth s number 1: string %uD800\nauth s number 3: undefined undefined\nauth s number 4: string draft"`
				s.Sees("dump()", merged)

				store := func(record string) string {
					return `"stores": [{"name": "s", "records": [{"key": 4, "value": "new"}, ` + record + `]}]`
				}
				s.writeState(`{"credentials": [{}], "origins": [{"origin": "` + origin + `", "opfs": [{}], "indexedDB": [
					{"name": "auth", "version": 2, "stores": []}, {"name": "auth", "version": 1, ` + store(`{"value": "no key"}`) + `},
					{"name": "fresh", "version": 1, ` + store(`{"key": 5, "valueEncoded": {"unheard": 1}}`) + `}]}]}`)
				s.Do("state", load, "0 origins", "has its version 1, and the file version 2", "DataError", `"fresh" of `+origin+" was not loaded", "passkeys", "opfs")
				s.Sees("dump()", merged)
			},
			"cookies as an extension exports them": func(s scene) {
				s.wipe()
				s.writeState(`[{"domain": ".shop.test", "hostOnly": false, "expirationDate": 4102444800.5, "name": "a", "value": "1", "path": "/", "sameSite": "lax", "session": false},
					{"domain": "shop.test", "hostOnly": true, "name": "b", "value": "2", "path": "/", "sameSite": "unspecified", "session": true, "storeId": "0"}]`)
				s.Do("state", load, "Loaded 2 cookies")
				sees(s, "new_tab", r.Site.At("www.shop.test", "/account"), site.Visit{Cookies: "a=1"})
				rig.Has(s, strings.Join(s.jar(), ""), `"session":false`, `"session":true`)
			},
			"sessionStorage reaches the end of a redirect, and waits for its own tab": func(s scene) {
				s.wipe()
				one, two := r.Site.At("one.test", ""), r.Site.At("two.test", "")
				s.writeState(fmt.Sprintf(`{"cookies": [], "origins": [], "localStorage": {%q: {"token": "L"}}, "sessionStorage": {%[1]q: {"token": "1"}, %q: {"token": "2"}}}`, one, two))
				s.Do("state", load, "2 origins")
				r.Site.Handle("/onwards", http.RedirectHandler(one+"/account", http.StatusFound))
				sees(s, "new_tab", r.Site.URL("/onwards"), site.Visit{Local: "L", Session: "1"})
				sees(s, "new_tab", two+"/account", site.Visit{Session: "2"})
			},
			"what cannot be loaded is named": func(s scene) {
				s.wipe()
				const good = `{"name": "a", "value": "1", "domain": "app.test", "path": "/"}`
				for rest, cause := range map[string]string{
					`, {"name": "b", "value": "1"}]}`:                                               "cookies[1].domain is missing",
					`], "origins": [{"origin": "http://app.test", "localStorage": 7}]}`:             "origins[0].localStorage must be a list",
					`, {"name": "__Host-b", "value": "1", "domain": ".app.test", "secure": true}]}`: "refuses the file's cookies",
				} {
					s.writeState(`{"cookies": [` + good + rest)
					if s.Fails(wire.InvalidArgument, "state", load, cause, "othing was changed"); len(s.jar()) > 0 {
						s.Fatalf("the browser has %s", s.jar())
					}
				}
				s.writeState(`{"cookies": [` + good + `, {"name": "a", "value": "old", "domain": "app.test", "expires": 1000}], "origins": [
					{"origin": "http://full.test", "localStorage": {"a": "` + strings.Repeat("x", 11<<20) + `"}}, {"origin": "http://plain.example.com", "localStorage": {"a": "1"}}]}`)
				s.Do("state", load, "Loaded 1 cookie and the storage of 1 origin (http://plain.example.com)", "1 cookie had expired", "http://full.test was not loaded in full: QuotaExceededError")
			},
			"neither a service worker nor the history learns of it": func(s scene) {
				r.Site.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", "text/javascript")
					_, _ = fmt.Fprint(w, `onfetch = (e) => e.respondWith(new Response("<script>localStorage.ran = 1</script>", {headers: {"content-type": "text/html"}}))`)
				})
				s.Do("new_tab", args{"url": s.elsewhere("127.0.0.1", "App")})
				s.Behind(`localStorage.kept = 1; await navigator.serviceWorker.register("/worker.js"); await navigator.serviceWorker.ready`)
				defer s.Behind(`await (await navigator.serviceWorker.ready).unregister()`)
				s.saveState(args{}, "1 origin")
				if s.Sees("Object.keys(localStorage)", `["kept"]`); s.hasExtension() {
					s.Do("history", args{"query": "pi-browser-storage"}, "No page in the history matches")
				}
			},
		}.runIn(t, r)
	})
}
