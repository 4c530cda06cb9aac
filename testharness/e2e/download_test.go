package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestDownloads(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, func(t *testing.T, r *rig.Rig) {
		r.Site.HandleFunc("/file", serveFile)
		r.Site.Handle("/moved", http.RedirectHandler("/file?name=moved.txt&body=moved", http.StatusFound))
		downloadScenarios.runIn(t, r)
	})
}

func TestDownloadsWithoutTheDeprecatedEvent(t *testing.T) {
	t.Parallel()
	const withoutEvent = `{
		const {onEvent} = chrome.debugger, add = onEvent.addListener.bind(onEvent);
		onEvent.addListener = (listener) => add((source, method, params) => method.startsWith("Page.download") || listener(source, method, params));
	}`
	r := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}
	r.Browser = rig.LaunchWith(t, chromium.Options{}, altered(t, r.Home, [3]string{"worker.js", "", withoutEvent}))
	r.AwaitBrowsers(t, 1)
	r.Site.HandleFunc("/file", serveFile)
	r.Site.Handle("/moved", http.RedirectHandler("/file?name=moved.txt&body=moved", http.StatusFound))
	const links = `<a id=attached href="/file?name=a.txt&body=attached">A</a> <a id=moved download href=/moved>B</a> <a id=inline download=c.txt href="data:,inline">C</a>
		<button id=made onclick="Object.assign(document.createElement('a'), {download: 'd.txt', href: window.URL.createObjectURL(new Blob(['made']))}).click()">D</button>`
	s := scene{t, r.Agent(t), r}
	s.Open(links)
	for _, kind := range []string{"attached", "moved", "inline", "made"} {
		s.click("#" + kind)
		s.awaitDownload(kind)
	}
	user := rig.UserOpens(t, r.Browser, r.Site.Page(links))
	rig.Peek[any](t, r.Browser, user.TargetID, `moved.click()`)
	testbrowser.Eventually(t, "the user's download", func() bool {
		return rig.Chrome[int](t, r.Browser, `(await chrome.downloads.search({state: "complete"})).length`) == 5
	})
	s.Do("download", args{"action": "list"}, "Download 4")
	s.Lacks("Download 5")
}

// serveFile answers with an attachment of the name and the body that it is given.
func serveFile(w http.ResponseWriter, r *http.Request) {
	attach(w, r.FormValue("name"))
	_, _ = io.WriteString(w, r.FormValue("body"))
}

func attach(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name))
}

func (s scene) awaitDownload(want string, texts ...string) string {
	s.Helper()
	s.Do("download", args{"action": "wait"}, texts...)
	return s.saved(want)
}

// slowFile is a download that stops halfway. It starts with what was posted.
type slowFile struct {
	url     string
	finish  func()
	dropped chan struct{} // the browser hung up
}

var half = strings.Repeat("x", 1<<20)

func (s scene) slowFile() slowFile {
	finished := make(chan struct{})
	path := "/slow/" + s.Session
	f := slowFile{s.rig.Site.URL(path), sync.OnceFunc(func() { close(finished) }), make(chan struct{}, 10)}
	s.Cleanup(f.finish)
	s.rig.Site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		attach(w, "slow.txt")
		start := r.FormValue("who") + half
		w.Header().Set("Content-Length", fmt.Sprint(len(start)+len(half)))
		_, _ = io.WriteString(w, start)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-finished:
			_, _ = io.WriteString(w, half)
		case <-r.Context().Done():
			f.dropped <- struct{}{}
		}
	})
	return f
}

var downloadScenarios = scenarios{
	"every way that a page starts one": func(s scene) {
		framed := s.elsewhere("other.test", `<a href="/file?name=framed.txt&body=framed">Framed</a>`)
		s.Open(`<a id=plain href="/file?name=plain.txt&body=plain">a</a> <a id=blank target=_blank href="/file?name=blank.txt&body=blank">b</a>
			<a id=moved href=/moved>c</a> <a id=marked download=marked.txt href="/api?status=200&body=marked&delay=100ms">c</a> <a id=blankMoved target=_blank href=/moved>d</a> <a id=data download=data.txt href="data:text/plain,` + strings.Repeat("é", 3000) + `">e</a>
			<button id=blob onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['blob'])), download: 'blob.txt'}).click()">f</button>
			<button id=opened onclick="const w = open(); setTimeout(() => w.location = '/file?name=opened.txt&body=opened', 50)">g</button>
			<form method=post action=/file target=_blank><input type=hidden name=name value=posted.txt><button id=posted name=body value=posted>h</button></form><iframe src="` + framed + `"></iframe>`)
		for _, way := range [][3]string{
			{"#plain", "plain.txt", "plain"}, {"#blank", "blank.txt", "blank"}, {"#moved", "moved.txt", "moved"}, {"#blankMoved", "moved", "moved"},
			{"#data", "data.txt", strings.Repeat("é", 3000)}, {"#blob", "blob.txt", "blob"}, {"#posted", "posted.txt", "posted"},
			{"#marked", "marked.txt", "marked"}, {"frameLocator('iframe').locator('a')", "framed.txt", "framed"},
		} {
			s.click(way[0], `"`+way[1])
			s.Lacks("popup", "new window", "No change")
			s.awaitDownload(way[2], `"`+way[1])
		}
		s.click("#opened")
		s.Do("wait", args{"event": "download"})
		s.saved("opened")
		s.awaitDownload("opened")
		s.Fails(wire.Timeout, "download", brief(args{"action": "wait"}), "no new download", "opened.txt")
		s.Do("navigate", args{"url": s.rig.Site.URL("/file?name=visited.txt&body=visited")}, "visited.txt")
		s.awaitDownload("visited")
		s.Do("download", args{"action": "list"}, `Download 1 "plain.txt" is complete`, `Download 11 "visited.txt"`)
	},
	"from a URL, as the user": func(s scene) {
		s.rig.Site.HandleFunc("/members/", func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("club"); err != nil {
				http.Error(w, "sign in", http.StatusForbidden)
				return
			}
			w.Header().Set("Content-Type", "text/plain")
			_, _ = io.WriteString(w, "minutes")
		})
		minutes := s.rig.Site.At("club.test", "/members/minutes.txt")
		s.Fails(wire.NavigationFailed, "download", args{"action": "start", "url": minutes, "path": "minutes.txt"})
		s.Do("new_tab", args{"url": s.elsewhere("club.test", `<script>document.cookie = "club=1; SameSite=Strict"</script>`)})
		s.Do("cleanup", nil)
		tabs := len(rig.Targets(s.T, s.rig.Browser, "page"))
		s.Do("download", args{"action": "start", "url": minutes, "path": "new/minutes.txt"}, filepath.Join(s.Dir, "new", "minutes.txt"))
		s.saved("minutes")
		s.Do("download", args{"action": "start", "url": s.rig.Site.URL("/moved")})
		s.awaitDownload("moved")
		s.Do("download", args{"action": "start", "url": s.rig.Site.Page("Sign in"), "timeoutMs": 30000}, "It is a web page")
		s.Fails(wire.NavigationFailed, "download", args{"action": "start", "url": "http://nowhere.invalid/a", "timeoutMs": 30000})
		for _, url := range []string{"file://" + filepath.Join(s.Dir, "new", "minutes.txt"), "blob:http://app.test/1", "javascript:void 0", ""} {
			s.Fails(wire.InvalidArgument, "download", args{"action": "start", "url": url})
		}
		if now := len(rig.Targets(s.T, s.rig.Browser, "page")); now > tabs {
			s.Fatalf("there were %d tabs, and are %d", tabs, now)
		}
	},
	"path moves the file and replaces none unasked": func(s scene) {
		s.Open(`<a id=a href="/file?name=same.txt&body=first">a</a> <a id=b href="/file?name=same.txt&body=second">b</a> <a id=c href="/file?name=same.txt&body=third">c</a>`)
		s.put("mine.txt", "", "mine")
		s.click("#a")
		first := s.awaitDownload("first")
		s.click("#b")
		s.Do("wait", args{"event": "download"})
		second := s.saved("second")
		s.Fails(wire.InvalidArgument, "download", args{"action": "wait", "path": "mine.txt"}, "exists", "overwrite")
		s.Fails(wire.InvalidArgument, "download", args{"action": "wait", "path": "."}, "is a folder")
		s.holds(filepath.Join(s.Dir, "mine.txt"), "mine")
		s.Do("download", args{"action": "wait", "path": "mine.txt", "overwrite": true}, "Replaced")
		s.saved("second")
		if _, err := os.Stat(second); err == nil {
			s.Fatal("the download is still where it was")
		}
		s.Do("download", args{"action": "list"}, filepath.Join(s.Dir, "mine.txt"))

		s.click("#c")
		s.Do("wait", args{"event": "download"})
		s.click("body") // which starts none, so the third must not pass for its download
		s.Fails(wire.Timeout, "download", brief(args{"action": "wait", "path": "other.txt"}), "Download 3")
		s.Do("download", args{"action": "wait", "id": 3, "path": "other.txt"})
		s.saved("third")

		s.holds(first, "first")
		if err := os.WriteFile(first, []byte("the user's edit"), 0o600); err != nil {
			s.Fatal(err)
		}
		s.Fails(wire.InvalidArgument, "download", args{"action": "wait", "id": 1, "path": "edited.txt"}, "no longer the file")
		s.holds(first, "the user's edit")
	},
	"a page cannot steer the file": func(s scene) {
		s.Open(`<a href="/file?name=../../.escape.txt&body=x">a</a> <a download="` + s.Dir + `/[e1].txt" href="data:,x">b</a>`)
		for _, target := range []string{"a:first-of-type", "a:last-of-type"} {
			s.click(target)
			path := s.Do("download", args{"action": "wait"}).Files[0]
			s.holds(path, "x")
			folder := filepath.Dir(path)
			if folder != s.rig.Browser.Downloads && folder != s.rig.Path("output") || filepath.Base(path)[0] == '.' || refPattern.MatchString(s.Last.Text) {
				s.Fatal(path)
			}
		}
	},
	"two sessions and the user fetch one address at once": func(s scene) {
		slow, other := s.slowFile(), scene{s.T, s.rig.Agent(s.T), s.rig}
		form := func(who string) string {
			return fmt.Sprintf(`<form method=post action=%q><button name=who value=%s>Get</button><button name=who value=%[2]s formtarget=_blank>Apart</button></form>`, slow.url, who)
		}
		s.Open(form("mine"))
		other.Open(form("theirs"))
		testbrowser.Eval[any](s.T, s.rig.Browser.Open(s.T, s.rig.Site.Page(form("user"))), `document.querySelector("button").click()`)
		for _, button := range []string{"getByText('Get')", "getByText('Apart')"} {
			theirs := other.Start(testbrowser.Context(s.T), "click", args{"target": button})
			s.click(button)
			if reply := <-theirs; !reply.OK {
				s.Fatal(reply.Text)
			}
		}
		slow.finish()
		for who, session := range map[string]scene{"mine": s, "theirs": other} {
			for id := range 2 {
				session.Do("download", args{"action": "wait", "id": id + 1})
				session.saved(who + half + half)
			}
			session.Fails(wire.NotFound, "download", args{"action": "wait", "id": 3})
		}
	},
	"progress and cancelling": func(s scene) {
		slow := s.slowFile()
		s.Open(`<a href="` + slow.url + `">a</a>`)
		s.click("a", "slow", "browser_download")
		s.Fails(wire.Timeout, "download", brief(args{"action": "wait"}), "of 2.0 MB")
		s.Do("download", args{"action": "start", "url": slow.url}, "Download 2")
		s.Fails(wire.Ambiguous, "download", args{"action": "cancel"})
		s.Do("download", args{"action": "cancel", "id": 2}, "was cancelled")
		testbrowser.Receive(s.T, slow.dropped)
		s.Fails(wire.Cancelled, "download", args{"action": "wait", "id": 2})
		s.Last = <-s.Start(client.WithProgress(testbrowser.Context(s.T), func(text string) {
			if strings.Contains(text, "of 2.0 MB") {
				slow.finish()
			}
		}), "download", args{"action": "wait"})
		s.saved(half + half)
		s.Fails(wire.NotFound, "download", args{"action": "cancel"})
		s.Fails(wire.NotActionable, "download", args{"action": "cancel", "id": 1}, "is complete")
	},
	"one that the browser holds back is not complete": func(s scene) {
		s.Open(`<a href="/file?name=insecure.zip&body=zip">a</a>`)
		if s.click("a"); !s.hasExtension() {
			s.awaitDownload("zip") // a browser that is told where to put its downloads asks nobody
			return
		}
		s.until("download", args{"action": "list"}, "until the user chooses to keep it")
		s.Fails(wire.Timeout, "download", brief(args{"action": "wait", "path": "a.zip"}), "until the user chooses to keep it")
		s.Do("download", args{"action": "cancel"})
	},
	"a transfer that breaks off is no file": func(s scene) {
		s.rig.Site.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
			attach(w, "broken.dat")
			_, _ = io.WriteString(w, half)
			panic(http.ErrAbortHandler)
		})
		s.Fails(wire.NavigationFailed, "download", args{"action": "start", "url": s.rig.Site.URL("/broken"), "path": "broken.dat"}, "failed")
		if left, _ := os.ReadDir(s.Dir); len(left) > 0 {
			s.Fatal(left)
		}
	},
	"media that the page cannot fetch": func(s scene) {
		const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"/>`
		film := strings.Repeat(half, 33)
		s.rig.Site.HandleFunc("/media/{name}", func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("viewer"); err != nil {
				http.Error(w, "sign in", http.StatusForbidden)
			} else if r.PathValue("name") == "film.dat" {
				_, _ = io.WriteString(w, film)
			} else {
				w.Header().Set("Content-Type", "image/svg+xml")
				_, _ = io.WriteString(w, drawing)
			}
		})
		s.Do("new_tab", args{"url": s.elsewhere("far.test", `<script>document.cookie = "viewer=1; SameSite=Lax"</script>`)})
		markup := fmt.Sprintf(`<body style="margin:0"><img alt=Logo src=%q><a id=far href=%q>Far</a><a id=film href=/media/film.dat>Film</a><a id=near href=/media/near.svg>Near</a>`,
			s.rig.Site.At("cdn.shop.test", "/media/logo%20é.svg"), s.rig.Site.At("far.test", "/media/far.svg"))
		s.Do("navigate", args{"url": s.elsewhere("shop.test", `<script>document.cookie = "viewer=1; Domain=shop.test; SameSite=Strict"</script>`+markup)})
		s.Do("dom_cua", args{"action": "downloadMedia", "nodeId": s.Ref("Far")}, s.rig.Path("output"))
		s.saved(drawing)
		s.Do("cua", args{"action": "downloadMedia", "x": 30, "y": 30}, "logo_é")
		s.saved(drawing)
		s.Do("locator", args{"target": "#film", "action": "downloadMedia", "path": "film.dat"})
		s.saved(film)
		s.put("film.dat", "", "the user's cut")
		s.Fails(wire.InvalidArgument, "locator", args{"target": "img", "action": "downloadMedia", "path": "film.dat"}, "exists")
		s.holds(filepath.Join(s.Dir, "film.dat"), "the user's cut")
		s.Do("locator", args{"target": "img", "action": "downloadMedia", "path": "film.dat", "overwrite": true}, "Replaced")
		s.saved(drawing)

		s.Do("navigate", args{"url": s.elsewhere("shop.test", `<meta http-equiv=Content-Security-Policy content="connect-src 'none'">`+markup)})
		for _, target := range []string{"img", "#near"} {
			s.locate(target, "downloadMedia")
			s.saved(drawing)
		}
	},
}
