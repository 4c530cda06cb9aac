package page

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/page/conditions"
	"pi-browser/core/page/journal"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/mask"
	"pi-browser/core/wire"
)

// Config is what a tab keeps from one attachment to the next. The debugger is only a lease, and the browser forgets
// all that was set up through it, so every new session is configured from here. The zero value is ready for use.
type Config struct {
	Journal journal.Journal
	Input   journal.InputLog

	// Conditions are those in force while the debugger is attached. Once it is, only Impose changes them.
	Conditions atomic.Pointer[conditions.Set]
	// PickRoute returns the route that takes a request, or nil, and counts the hit. It is needed only with routes.
	PickRoute func(conditions.Request) *conditions.Route
	// OpenLink opens the tab of a link that was held back. It must not wait.
	OpenLink func(opener *Page, link probe.TabLink)
	// Secrets returns what finds the named secrets in the text of the tab, or nil.
	Secrets func() mask.Finder
	// Pointer holds nil unless a video needs to know where the pointer is.
	Pointer atomic.Pointer[PointerTrack]

	pdf atomic.Pointer[pdfCopy] // the viewer ends the attachment that copied it

	mu       sync.Mutex
	settings map[string]any // the parameters of commands, by method
}

// Set sends a command to the tab and its cross-site frames, and again to each session that they get later, until Unset.
func (p *Page) Set(method string, params any) {
	c := p.config
	c.mu.Lock()
	if c.settings == nil {
		c.settings = map[string]any{}
	}
	c.settings[method] = params
	c.mu.Unlock()
	for _, s := range p.Sessions() {
		s.Post(method, params)
	}
}

// Unset ends Set. It sends the command once more, with the parameters that undo it.
func (p *Page) Unset(method string, undo any) {
	p.config.mu.Lock()
	delete(p.config.settings, method)
	p.config.mu.Unlock()
	for _, s := range p.Sessions() {
		s.PostLater(method, undo)
	}
}

// configure sends a session all that the core relies on. Doing so again does no harm. The function that it returns takes in the session's frames.
func (s Session) configure() (awaitFrames func() error) {
	config := s.page.config
	if s.child == "" {
		s.Post("Inspector.enable", cdp.Empty{}) // tells of a crash from before
		// A background tab needs both: with the first alone, screenshots hang; with the second alone, timers and the pointer are throttled.
		s.Post(emulation.CommandSetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		s.Post(page.CommandStartScreencast, s.page.screencastParams())
	}
	s.Post(page.CommandEnable, page.EnableParams{})
	s.enableNetwork()
	s.Post(page.CommandAddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe.Listeners(), RunImmediately: new(true)})
	s.Post("WebMCP.enable", cdp.Empty{}) // of tools that are there already, it tells only those of the session's top frame
	if config.Journal.Console.Wanted.Load() {
		s.enableConsole()
	}
	config.mu.Lock()
	settings := maps.Clone(config.settings)
	config.mu.Unlock()
	for method, params := range settings {
		s.Post(method, params)
	}
	s.configureConditions()
	s.attachToChildren()
	await := s.start(page.CommandGetFrameTree, cdp.Empty{})
	return wire.Recover(func() error {
		var tree page.GetFrameTreeResult
		if err := s.awaitThroughDialog(context.Background(), await, &tree); err != nil {
			return err
		}
		s.page.update(func() { s.page.addFrames(s.child, tree.FrameTree) })
		return nil
	})
}

// reconfigure is configure for when nothing waits for the frames. If the session has gone, the next command says so.
func (s Session) reconfigure() {
	awaitFrames := s.configure()
	go func() { _ = awaitFrames() }()
}

// Restore configures the tab again if a raw command may have turned off something that the core relies on.
func (p *Page) Restore(method string) {
	if method == "Runtime.disable" {
		p.config.Journal.Console.ForgetObjects()
	}
	if slices.Contains(undoingConfiguration, method) {
		p.Session().reconfigure()
	}
}

var undoingConfiguration = []string{
	"Inspector.disable", "Runtime.disable", "Page.disable", "Network.disable", "Log.disable", "WebMCP.disable",
	"Page.stopScreencast", "Emulation.setFocusEmulationEnabled",
}
