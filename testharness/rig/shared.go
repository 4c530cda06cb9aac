package rig

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

var pools = map[string]*pool{"extension": {start: WithExtension}, "wazero": {start: UnderWazero}}

// InSharedBrowsers is InBothHosts in browsers that other tests use before and after this one, but never at the same time.
// The test gets a site of its own, and finds no tabs, cookies or downloads of theirs. It must leave nothing else behind,
// such as a setting, a stored secret or a stuck process. The package's TestMain must call CloseSharedBrowsers.
func InSharedBrowsers(t *testing.T, test func(t *testing.T, r *Rig)) {
	for name, pool := range pools {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, pool.lend(t))
		})
	}
}

// CloseSharedBrowsers closes them, after all tests have ended. It panics if that fails.
func CloseSharedBrowsers() {
	for _, pool := range pools {
		for _, idle := range pool.idle {
			idle.owner.end()
		}
	}
}

// pool holds the shared browsers of one host. It starts another when all are in use.
type pool struct {
	start func(testing.TB, chromium.Options) *Rig

	mu   sync.Mutex
	idle []*sharedRig
}

type sharedRig struct {
	*Rig
	owner    *owner
	firstTab target.ID
}

// lend returns a rig that is the test's until it ends. A test that fails takes the browser with it.
func (p *pool) lend(t *testing.T) *Rig {
	t.Helper()
	shared := p.take()
	shared.owner.TB = t
	t.Cleanup(func() {
		if t.Failed() {
			shared.owner.end()
		} else {
			p.put(shared)
		}
	})
	if shared.Rig == nil {
		shared.Rig = p.start(shared.owner, chromium.Options{})
		shared.firstTab = Targets(t, shared.Browser, "page")[0].TargetID
	} else {
		shared.reset(t)
	}
	return &Rig{Home: shared.Home, Browser: shared.Browser, Site: site.New(t)}
}

// take returns an idle rig, or one that has yet to be started.
func (p *pool) take() *sharedRig {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return &sharedRig{owner: &owner{}}
	}
	first := p.idle[0]
	p.idle = p.idle[1:]
	return first
}

func (p *pool) put(shared *sharedRig) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, shared)
}

// reset removes the tabs, cookies and downloads of the previous test.
func (s *sharedRig) reset(t testing.TB) {
	t.Helper()
	testbrowser.Eventually(t, "the previous test's tabs to close", func() bool {
		tabs := Targets(t, s.Browser, "page")
		for _, tab := range tabs {
			if tab.TargetID != s.firstTab {
				_, _ = cdp.Call(testbrowser.Context(t), s.Browser.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: tab.TargetID}) // it may have gone
			}
		}
		return len(tabs) == 1
	})
	testbrowser.Must(t, s.Browser.Session(), storage.ClearCookies, storage.ClearCookiesParams{})
	for _, folder := range []string{s.Browser.Downloads, s.OutputDir()} {
		files, _ := os.ReadDir(folder) // there may be no folder yet
		for _, file := range files {
			Check(t, os.RemoveAll(filepath.Join(folder, file.Name())))
		}
	}
}

// owner stands in for a test, for what must outlive it. Failures go to the latest test, and cleanups wait for end.
type owner struct {
	testing.TB
	cleanups []func()
}

func (o *owner) Cleanup(cleanup func()) { o.cleanups = append(o.cleanups, cleanup) }

func (o *owner) end() {
	for _, cleanup := range slices.Backward(o.cleanups) {
		cleanup()
	}
}
