package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// trap is a page whose first click does not end until the server lets it, so that a fault can strike in the middle.
type trap struct {
	scene
	url     string
	tab     wire.Tab
	clicks  atomic.Int64
	spin    atomic.Bool // once released, the page goes on in an endless loop
	arrived chan struct{}
	release func()
	replied <-chan wire.Reply
}

var traps atomic.Int64

// interrupt returns once a click has reached the page, and is held there.
func (s scene) interrupt() *trap { return s.setTrap("", "").spring() }

// setTrap opens the page, with more markup, and statements that the click runs first.
func (s scene) setTrap(markup, statements string) *trap {
	s.Helper()
	released := make(chan struct{})
	t := &trap{scene: s, arrived: make(chan struct{}), release: sync.OnceFunc(func() { close(released) })}
	s.Cleanup(t.release)
	name := fmt.Sprint("trap", traps.Add(1))
	s.rig.Site.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
		if t.clicks.Add(1) == 1 {
			close(t.arrived)
			if <-released; t.spin.Load() {
				_, _ = w.Write([]byte("spin"))
			}
		}
	})
	// A site of its own has a process of its own.
	t.url = s.elsewhere(name+".test", markup+`<button onclick="`+statements+`x = new XMLHttpRequest; x.open('POST', '/`+name+`', false); x.send(); while (x.response);">Pay</button>`)
	t.tab = *s.Do("new_tab", args{"url": t.url}).Tab
	return t
}

func (t *trap) spring() *trap {
	t.Helper()
	t.replied = t.Start(testbrowser.Context(t.T), "click", args{"target": t.Ref("Pay"), "timeoutMs": 60_000})
	select {
	case <-t.arrived:
	case reply := <-t.replied:
		t.Fatalf("the click did not arrive: %s", reply.Text)
	}
	return t
}

// ends checks how the interrupted call is answered. No code stands for success, when the press is known to have arrived.
func (t *trap) ends(code wire.Code, texts ...string) {
	t.Helper()
	t.Last = <-t.replied
	t.release()
	if t.Log(t.Last.Text); t.Last.OK != (code == "") || !t.Last.OK && t.Last.Error.Code != code {
		t.Fatalf("the click should have ended in %q", code)
	}
	t.Has(texts...)
}

// clicksAgain shows that the session works, and that the server has had just the two clicks that were asked for.
func (t *trap) clicksAgain() {
	t.Helper()
	t.click(t.Ref("Pay"))
	if got := t.clicks.Load(); got != 2 {
		t.Fatalf("two clicks reached the server %d times", got)
	}
	t.Do(wire.TurnEnd, nil)
	openTabs(t.T, t.rig, nil, t.Tab.TabID)
}

// survives interrupts a click by a fault that breaks the link, after which the tab is still the session's.
func survives(fault func(s scene)) func(scene) {
	return func(s scene) {
		before := s.rig.AwaitBrowsers(s.T, 1)[0]
		kept := s.Open("kept").Tab.TabID
		s.Do("mark_deliverable", nil)
		t := s.interrupt()
		fault(s)
		t.ends(wire.OutcomeUnknown, "Look at the page")
		s.Reconnect()
		s.rig.AwaitReconnection(s.T, before.ConnectionID)
		if s.Do("snapshot", nil); s.Tab.TabID != t.tab.TabID {
			s.Fatal("the session is in another tab")
		}
		if now := s.rig.AwaitBrowsers(s.T, 1)[0]; now.BrowserID != before.BrowserID || now.ConnectionID == before.ConnectionID || now.ConnectionGeneration <= before.ConnectionGeneration {
			s.Fatalf("the browser was %+v and is %+v", before, now)
		}
		t.clicksAgain()
		if openTabs(s.T, s.rig, []int{kept})[kept].Attached {
			s.Fatal("the debugger stayed attached")
		}
	}
}

func (t *trap) userLoads(url string) {
	rig.Chrome[any](t.T, t.rig.Browser, `chrome.tabs.update(%d, {url: %q})`, t.tab.TabID, url)
}

const onePagePDF = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
	"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>"

func TestFaultsInAClick(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	r.Site.HandleFunc("/bill.pdf", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(onePagePDF)) })
	scenarios{
		"the relay is killed":       survives(func(s scene) { s.rig.KillRelay(s.T) }),
		"the worker is stopped":     survives(func(s scene) { rig.StopWorker(s.T, s.rig.Browser) }),
		"the core crashes":          survives(func(s scene) { rig.CrashCore(s.T, s.rig.Browser) }),
		"the extension is reloaded": survives(func(s scene) { rig.ReloadExtension(s.T, s.rig.Browser) }),
		"the tab is closed": func(s scene) {
			t := s.interrupt()
			rig.Chrome[any](s.T, s.rig.Browser, `chrome.tabs.remove(%d)`, t.tab.TabID)
			t.ends("", "The tab has closed")
			s.Do("navigate", args{"url": t.url})
			t.clicksAgain()
		},
		"the tab crashes": func(s scene) {
			t := s.setTrap("", "")
			crash := rig.Doom(s.T, s.rig.Browser, t.tab.TargetID)
			t.spin.Store(true)
			t.spring().release()
			crash()
			t.ends(wire.OutcomeUnknown, "crashed", "browser_reload")
			s.Fails(wire.CDPError, "click", args{"target": "button"}, "crashed")
			s.Do("reload", nil)
			t.clicksAgain()
		},
		"the tab is discarded": func(s scene) {
			t := s.interrupt()
			rig.Chrome[any](s.T, s.rig.Browser, `chrome.tabs.discard(%d)`, t.tab.TabID)
			t.ends("", "discarded")
			s.Fails(wire.StaleTab, "click", args{"target": "button", "tabId": t.tab.TabID}, "it is now tab")
			s.Do("snapshot", nil)
			s.Sees("innerWidth > 500 && innerHeight > 300", "true") // the browser would leave it with no size
			t.clicksAgain()
		},
		"the tab goes to a PDF": func(s scene) {
			t := s.interrupt()
			t.userLoads(r.Site.URL("/bill.pdf"))
			t.release()
			s.Log((<-t.replied).Text)
			testbrowser.Eventually(s.T, "the PDF", func() bool { return rig.Tabs(s.T, r.Browser)[t.tab.TabID].URL == r.Site.URL("/bill.pdf") })
			s.Do("snapshot", nil, "PDF")
			s.Do("back", nil)
			t.clicksAgain()
		},
		"the tab goes to a browser page": func(s scene) {
			t := s.interrupt()
			t.userLoads("chrome://version/")
			t.ends("", "chrome://version")
			s.Do("navigate", args{"url": t.url})
			t.clicksAgain()
		},
		"a link leads to a PDF": func(s scene) {
			s.Open(`<a href=/bill.pdf>Bill</a>`)
			s.click("a", "bill.pdf", "PDF")
			s.Do("back", nil, `link "Bill"`)
			s.Do("navigate", args{"url": r.Site.URL("/bill.pdf")}, "bill.pdf", "PDF")
			s.Do(wire.TurnEnd, nil, "Closed 1 tab")
		},
	}.runIn(t, r)
}

func TestTheBrowserRestartsInAClick(t *testing.T) {
	t.Parallel()
	options := chromium.Options{Profile: testbrowser.TempDir(t), Args: []string{"--restore-last-session"}}
	r := rig.WithExtension(t, options)
	before := r.AwaitBrowsers(t, 1)[0]
	s := scene{t, r.Agent(t), r}
	trap := s.interrupt()
	r.Browser.Close()
	if reply := <-trap.replied; reply.OK || reply.Error.Code != wire.OutcomeUnknown {
		t.Fatalf("the click ended in: %s", reply.Text)
	}
	trap.release()
	r.Browser = r.LaunchWithExtension(t, options)
	if now := r.AwaitBrowsers(t, 1)[0]; now.BrowserID != before.BrowserID || now.ConnectionGeneration <= before.ConnectionGeneration {
		t.Fatalf("the browser was %+v and is %+v", before, now)
	}
	var restored []int
	testbrowser.Eventually(t, "the restored tab", func() bool {
		for id, tab := range rig.Tabs(t, r.Browser) {
			if tab.URL == trap.url {
				restored = append(restored, id)
			}
		}
		return restored != nil
	})
	s.Fails(wire.NoTab, "click", args{"target": "button"})
	s.Fails(wire.NotOwner, "click", args{"target": "button", "tabId": restored[0]}, "the user's")
	if s.Do("navigate", args{"url": trap.url}); slices.Contains(restored, s.Tab.TabID) {
		t.Fatal("the session took a restored tab")
	}
	trap.clicksAgain()
	openTabs(t, r, restored)
}
