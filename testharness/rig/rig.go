package rig

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/core"
	"pi-browser/core/wire"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/router"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
	"pi-browser/testharness/rig/wasmrun"
)

// Rig is a browser that is connected to a home's relay, and a site for it to visit.
type Rig struct {
	*Home
	Browser testbrowser.Browser
	Site    *site.Site
}

// WithExtension starts Chromium with the extension that `pi-browser setup` wrote. With options.Headed it gets a desktop of its own.
func WithExtension(t testing.TB, options chromium.Options) *Rig {
	t.Helper()
	r := &Rig{Home: NewHome(t), Site: site.New(t)}
	r.Browser = r.LaunchWithExtension(t, options)
	r.AwaitBrowsers(t, 1)
	return r
}

// Setup writes the paired extension, and returns its folder.
func (h *Home) Setup(t testing.TB) string {
	t.Helper()
	return JSON[struct {
		Dir string `json:"extensionDir"`
	}](t, h, "setup").Dir
}

// LaunchWithExtension starts a browser that is paired with this home.
func (h *Home) LaunchWithExtension(t testing.TB, options chromium.Options) testbrowser.Browser {
	t.Helper()
	return LaunchWith(t, options, h.Setup(t))
}

// LaunchWith starts a browser with the extensions in these folders. A headed one gets a desktop of its own, unless it is given one.
func LaunchWith(t testing.TB, options chromium.Options, extensions ...string) testbrowser.Browser {
	t.Helper()
	options.Args = append(options.Args, "--load-extension="+strings.Join(extensions, ","))
	if options.Headed && !strings.Contains(strings.Join(options.Env, " "), "DISPLAY=") {
		options.Env = append(options.Env, "DISPLAY="+Desktop(t))
	}
	return testbrowser.Launch(t, options)
}

var compiled = sync.OnceValues(func() (*wasmrun.Module, error) { return wasmrun.Built(Root("dist")) })

// Module returns the very core.wasm that the extension runs, compiled for wazero.
func Module(t testing.TB) *wasmrun.Module {
	t.Helper()
	Dist(t, "extension", "core.wasm")
	module, err := compiled()
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// UnderWazero starts Chromium with no extension, and hosts core.wasm in this process.
func UnderWazero(t testing.TB, options chromium.Options) *Rig {
	t.Helper()
	return hosting(t, options, Module(t).Run)
}

// Natively is UnderWazero with the core that is linked into the test, which the race detector can see into.
func Natively(t testing.TB, options chromium.Options) *Rig {
	t.Helper()
	return hosting(t, options, core.Run)
}

func hosting(t testing.TB, options chromium.Options, run cdphost.Core) *Rig {
	t.Helper()
	r := &Rig{Home: NewHome(t), Site: site.New(t)}
	r.Browser = testbrowser.Launch(t, options)
	JSON[struct{}](t, r.Home, "daemon", "start")
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() {
		stopped <- cdphost.Run(ctx, cdphost.Options{Conn: r.Browser.Conn, Core: run, Pairing: r.Pairing, Downloads: r.Path("output"), Headed: options.Headed})
	}()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Errorf("the hosted core: %v", err)
		}
	})
	r.AwaitBrowsers(t, 1)
	return r
}

// InBothHosts runs a test once through the extension and once under wazero.
func InBothHosts(t *testing.T, test func(t *testing.T, r *Rig), browserArgs ...string) {
	for name, start := range map[string]func(testing.TB, chromium.Options) *Rig{"extension": WithExtension, "wazero": UnderWazero} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start(t, chromium.Options{Args: slices.Clone(browserArgs)}))
		})
	}
}

// AwaitBrowsers waits until exactly that many browsers are connected and ready, and returns them.
func (h *Home) AwaitBrowsers(t testing.TB, count int) (browsers []router.BrowserStatus) {
	t.Helper()
	testbrowser.Eventually(t, fmt.Sprintf("%d ready browsers", count), func() bool {
		browsers = JSON[struct {
			Data router.Status `json:"data"`
		}](t, h, "call", "status", "--session", "rig").Data.Browsers
		for _, b := range browsers {
			if !b.Ready {
				return false
			}
		}
		return len(browsers) == count
	})
	return browsers
}

// Targets lists the browser's targets of one type.
func Targets(t testing.TB, b testbrowser.Browser, kind string) (found []*target.Info) {
	t.Helper()
	for _, info := range testbrowser.Must(t, b.Session(), target.GetTargets, target.GetTargetsParams{}).TargetInfos {
		if info.Type == kind {
			found = append(found, info)
		}
	}
	return found
}

// Peek evaluates an expression in a target, behind the product's back.
func Peek[T any](t testing.TB, b testbrowser.Browser, id, expression string) T {
	t.Helper()
	attached := b.Attach(t, target.ID(id))
	defer attached.Detach(t)
	return testbrowser.Eval[T](t, attached, expression)
}

// Worker returns the target id of the extension's service worker.
func Worker(t testing.TB, b testbrowser.Browser) (id string) {
	t.Helper()
	testbrowser.Eventually(t, "the extension's worker", func() bool {
		for _, info := range Targets(t, b, "service_worker") {
			if strings.HasSuffix(info.URL, "/worker.js") && strings.HasPrefix(info.URL, "chrome-extension://") {
				id = string(info.TargetID)
			}
		}
		return id != ""
	})
	return id
}

// Chrome evaluates an expression with the chrome.* APIs at hand, to see or do what the user would.
func Chrome[T any](t testing.TB, b testbrowser.Browser, format string, args ...any) T {
	t.Helper()
	return Peek[T](t, b, Worker(t, b), "(async () => "+fmt.Sprintf(format, args...)+")()")
}

// Tab is a tab as the browser itself reports it.
type Tab struct {
	ID         int    `json:"id"`
	WindowID   int    `json:"windowId"`
	Index      int    `json:"index"`
	GroupID    int    `json:"groupId"` // -1 outside a group
	GroupTitle string `json:"groupTitle"`
	GroupColor string `json:"groupColor"`
	Active     bool   `json:"active"`
	Title      string `json:"title"`
	URL        string `json:"url"`
	TargetID   string `json:"targetId"`
	Attached   bool   `json:"attached"` // by any debugger
}

// Tabs returns the browser's tabs by id. It needs the extension.
func Tabs(t testing.TB, b testbrowser.Browser) map[int]Tab {
	t.Helper()
	tabs := map[int]Tab{}
	for _, tab := range Chrome[[]Tab](t, b, `{
		const [tabs, groups, targets] = await Promise.all([chrome.tabs.query({}), chrome.tabGroups.query({}), chrome.debugger.getTargets()]);
		return tabs.map((tab) => {
			const group = groups.find((g) => g.id === tab.groupId), target = targets.find((t) => t.tabId === tab.id);
			return { ...tab, groupTitle: group?.title, groupColor: group?.color, targetId: target?.id, attached: target?.attached };
		});
	}`) {
		tabs[tab.ID] = tab
	}
	return tabs
}

// UserOpens opens a page in front, as the user would, and waits until it has loaded. It needs the extension.
func UserOpens(t testing.TB, b testbrowser.Browser, url string) Tab {
	t.Helper()
	id := Chrome[int](t, b, `(await chrome.tabs.create({url: %s})).id`, wire.JSON(url))
	testbrowser.Eventually(t, "loading "+url, func() bool { return Chrome[bool](t, b, `(await chrome.tabs.get(%d)).status === "complete"`, id) })
	return Tabs(t, b)[id]
}

// ServeFolder serves a folder of the repository at a path of the site.
func (r *Rig) ServeFolder(path string, folder ...string) {
	r.Site.Handle(path, http.StripPrefix(path, http.FileServer(http.Dir(Root(folder...)))))
}
