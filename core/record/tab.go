package record

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/routine/steplog"
)

// binding is the function through which ts/channel.ts reports.
const binding = "tellRecorder"

// tab is one that is being recorded.
type tab struct {
	id       int
	page     *page.Page // nil until the debugger is there
	release  func()
	topFrame string
	shown    steplog.Page
	arrived  bool // it has shown the page that it was opened for

	whole   *dom.Document // the latest read with all frames
	resting *dom.Document // the one from when the page came to rest after the latest step, or its load
	// onHover holds the elements that style sheets show only under the pointer, by their document's token.
	onHover map[string]map[dom.ID]bool
	numbers map[string]int // of the latest message, by token
	waits   int            // counts the waits for the page to come to rest, of which only the latest counts
	field   *dom.Node      // the one that was last edited

	dialog      cdppage.EventJavascriptDialogOpening // the latest
	readsFrames bool                                 // a read for its frames is due

	requested                    []request
	traversed                    time.Time // when the page itself last went back or forward
	entry, firstEntry, lastEntry int       // places in its history: the present one, and the range that a run would have too
}

func (r *Recorder) addTab(id int) *tab {
	t := &tab{id: id, onHover: map[string]map[dom.ID]bool{}, numbers: map[string]int{}}
	r.tabs[id] = t
	r.ids.Store(id, true)
	r.browser.Changed()
	return t
}

// adopt takes a tab's page.
func (r *Recorder) adopt(t *tab, p *page.Page, release func()) {
	loading := p.Loading()
	t.page, t.topFrame, t.shown = p, string(p.Main().ID), steplog.Page{Document: loading.Document, URL: loading.URL}
	p.Set(cdppage.CommandEnable, cdppage.EnableParams{EnableFileChooserOpenedEvent: new(true)})
	p.BeginAction()
	t.release = func() {
		p.Unset(cdppage.CommandEnable, cdppage.EnableParams{})
		release()
	}
	beside(func() {
		if p.AwaitThroughDialogs(r.life, func() bool { return p.Ended() != nil }) == nil {
			isOpen := r.browser.IsOpen(r.life, t.id)
			r.post(func() { r.onTabGone(t, isOpen) })
		}
	})
}

func (r *Recorder) dropTab(t *tab) {
	delete(r.tabs, t.id)
	if t.release != nil {
		t.release()
	}
	r.ids.Delete(t.id)
	r.browser.Changed()
}

// listenIn starts the script in a page's frames, and in each later top document before the page's own scripts.
func (r *Recorder) listenIn(ctx context.Context, p *page.Page) error {
	top, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	p.Session().Post(cdppage.CommandAddScriptToEvaluateOnNewDocument, r.module.OnNewDocumentWithProbe(top, "listen"))
	r.startInFrames(p)
	return r.startIn(ctx, p.Main())
}

func (r *Recorder) startInFrames(p *page.Page) {
	for _, f := range p.Frames() {
		beside(func() { _ = r.startIn(r.life, f) }) // a frame that is not reached tells later of any input that it got meanwhile
	}
}

func (r *Recorder) startIn(ctx context.Context, f *page.Frame) error {
	for around := f; around != nil; around = around.Parent() {
		if r.browser.Blocks(around.URL()) {
			return nil
		}
	}
	p, err := f.Probe(ctx)
	if err != nil {
		return err
	}
	if err := p.Bind(ctx, binding); err != nil || r.parting.Load() {
		return err
	}
	return r.module.Call(ctx, p, nil, "start", f.ID, r.began.UnixMilli())
}

// callInFrames calls a function of the script in each frame that can be reached. The page may be nil.
func (r *Recorder) callInFrames(ctx context.Context, p *page.Page, function string) {
	if p == nil {
		return
	}
	var frames sync.WaitGroup
	for _, f := range p.Frames() {
		frames.Go(func() {
			if script, err := f.Probe(ctx); err == nil {
				_ = r.module.Call(ctx, script, nil, function)
			}
		})
	}
	frames.Wait()
}

// renew keeps the scripts going. The rules may have changed, too.
func (r *Recorder) renew() {
	for _, t := range r.tabs {
		if t.page != nil && r.browser.Blocks(t.shown.URL) {
			r.end(BlockedSite)
		} else if t.page != nil {
			r.startInFrames(t.page)
		}
	}
}

// wholeRead is a read of a tab with its frames. Its top is nil if that failed.
type wholeRead struct {
	top      *dom.Document
	document string
}

// readWhole may run in any goroutine.
func (t *tab) readWhole(ctx context.Context) wholeRead {
	ctx, cancel := context.WithTimeout(ctx, partingTime)
	defer cancel()
	top, document, _ := t.page.ReadAll(ctx, page.AroundView)
	return wholeRead{top, document}
}

// takeWhole keeps a read, without its blocked frames. It reports whether that is of the document which the tab shows.
func (r *Recorder) takeWhole(t *tab, read wholeRead) bool {
	if read.top == nil || read.document != t.shown.Document {
		return false
	}
	for doc := range read.top.WithFrames() {
		for _, n := range doc.Nodes {
			if n.Content != nil && r.browser.Blocks(n.Content.URL) {
				n.Content = nil
				r.addGapOnce(t, BlockedFrame)
			}
		}
		t.noteHidden(doc)
		r.noteAddresses(doc.URL)
	}
	t.whole = read.top
	if t.resting == nil || t.resting.Token != read.top.Token {
		t.resting = read.top
	}
	return true
}

// noteAddresses keeps those that rules can be about.
func (r *Recorder) noteAddresses(addresses ...string) {
	for _, address := range addresses {
		address, _, _ = strings.Cut(address, "?")
		if (strings.HasPrefix(address, "http") || strings.HasPrefix(address, "file:")) && !slices.Contains(r.recording.Addresses, address) {
			r.recording.Addresses = append(r.recording.Addresses, strings.Clone(address))
		}
	}
}

func (t *tab) noteHidden(doc *dom.Document) {
	for _, n := range doc.Nodes {
		if !n.Is(dom.OnHover) {
			continue
		}
		if t.onHover[doc.Token] == nil {
			t.onHover[strings.Clone(doc.Token)] = map[dom.ID]bool{}
		}
		t.onHover[doc.Token][n.ID] = true
	}
}

// settle reads a tab once it has come to rest. That read tells what came of the latest step, if that was taken there.
func (r *Recorder) settle(t *tab) {
	if t.page == nil {
		return
	}
	t.waits++
	wait, s := t.waits, r.lastIn(t)
	if s != nil {
		s.settling = true
	}
	beside(func() {
		awaitRest(r.life, t.page)
		r.post(func() {
			if wait == t.waits {
				beside(func() { r.readAtRest(t, wait, s) })
			}
		})
	})
}

func (r *Recorder) readAtRest(t *tab, wait int, s *step) {
	read := t.readWhole(r.life)
	r.post(func() {
		if wait != t.waits {
			return
		}
		t.page.BeginAction() // the next wait is for the requests from now on
		taken := r.takeWhole(t, read)
		if taken {
			t.resting, t.arrived = read.top, t.arrived || read.top.URL != "about:blank"
		}
		if s == nil {
			return
		}
		if taken {
			s.after = read
		}
		// If the tab is closing, onTabGone takes that for the outcome.
		s.settling = !taken && t.page.Dialog() == nil
	})
}

// awaitRest waits for the navigation and the requests that a step has started, and gives the page a moment to draw.
func awaitRest(ctx context.Context, p *page.Page) {
	const moment, patience = 300 * time.Millisecond, 20 * time.Second
	deadline := time.Now().Add(patience)
	isIdle := func() bool { return p.Loading().Pending == "" && len(p.Work().Open) == 0 }
	for started := -1; started != p.Work().Started || !isIdle(); {
		started = p.Work().Started
		if loaded, _ := p.AwaitUsable(ctx, deadline); !loaded {
			return
		}
		if idle, _ := p.Await(ctx, deadline, isIdle); !idle || time.Now().After(deadline) {
			return
		}
		_, _ = p.Await(ctx, time.Now().Add(moment), func() bool { return false })
	}
}
