package page

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"golang.org/x/sync/semaphore"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/inflight"
	"pi-browser/core/page/probe"
	"pi-browser/core/port"
)

// Frame is one document of one frame: a navigation puts a new Frame in its place.
type Frame struct {
	ID cdp.FrameID

	page   *Page
	parent cdp.FrameID
	child  string // the session that serves it
	loader cdp.LoaderID
	mime   string          // the page's lock guards it
	url    string          // the page's lock guards it
	tools  map[string]Tool // the page's lock guards it
	files  map[string]bool // the local files that it has loaded, until they are admitted; true for its document. The lock guards it

	// The browser can hold installing up for as long as a navigation is pending, so a wait for it must be able to end.
	installing *semaphore.Weighted
	probe      *probe.Probe
	owner      atomic.Int64 // see ownerNode
	painted    atomic.Bool
	shown      atomic.Bool // the latest read of the page took it in
}

// setFrame records a frame's document. The lock must be held.
func (p *Page) setFrame(child string, id, parent cdp.FrameID, loader cdp.LoaderID) *Frame {
	f := &Frame{ID: id, page: p, parent: parent, child: child, loader: loader, installing: semaphore.NewWeighted(1)}
	f.tools, f.files = map[string]Tool{}, map[string]bool{}
	if earlier := p.frames[id]; earlier != nil && parent == "" {
		f.parent = earlier.parent
	}
	p.frames[id] = f
	if f.parent == "" && child == "" {
		p.main = f
	}
	return f
}

// addFrames takes in a session's frames, except those of which an event has told more recently.
func (p *Page) addFrames(child string, tree *page.FrameTree) {
	frame := tree.Frame
	if known := p.frames[frame.ID]; known == nil || known.parent == "" && known != p.main {
		if frame.URL == "" && frame.ParentID != "" {
			frame.LoaderID = "" // the empty document that every frame starts with
		}
		f := p.setFrame(child, frame.ID, frame.ParentID, frame.LoaderID)
		f.noteAddress(frame.URL, true)
		if f == p.main {
			p.loading.URL, p.loading.Document, p.loading.Stage = frame.URL+frame.URLFragment, string(frame.LoaderID), Unknown
			p.loading.MIME = frame.MimeType
		}
	}
	if f := p.frames[frame.ID]; f.mime == "" && f.child == child {
		f.mime, f.url = frame.MimeType, frame.URL
	}
	for _, inner := range tree.ChildFrames {
		p.addFrames(child, inner)
	}
}

func (p *Page) watchChild(parentSession string, attached target.EventAttachedToTarget) {
	if name := p.renamed(attached); name != "" {
		Session{p, name}.reconfigure()
		return
	}
	session := Session{p, string(attached.SessionID)}
	p.update(func() {
		f := p.setFrame(session.child, cdp.FrameID(attached.TargetInfo.TargetID), attached.TargetInfo.ParentFrameID, "")
		// The parent's session never hears that the frame's document has finished loading.
		p.requests.Drop(func(r *inflight.Request) bool { return r.Frame == f.ID && r.Child == parentSession })
	})
	session.reconfigure()
}

func (p *Page) onFrameAttached(child string, e page.EventFrameAttached) {
	p.setFrame(child, e.FrameID, e.ParentFrameID, "")
}

func (p *Page) onFrameDetached(child string, e page.EventFrameDetached) {
	// A frame that moves to another process is detached from one session and attached to another, in either order.
	if f := p.frames[e.FrameID]; f != nil && f.child == child && e.Reason != page.FrameDetachedReasonSwap {
		delete(p.frames, e.FrameID)
		p.requests.Drop(func(r *inflight.Request) bool { return r.Frame == e.FrameID })
	}
}

func (p *Page) onFrameNavigated(child string, e page.EventFrameNavigated) {
	f := p.setFrame(child, e.Frame.ID, e.Frame.ParentID, e.Frame.LoaderID)
	f.mime, f.url = e.Frame.MimeType, e.Frame.URL
	f.noteAddress(e.Frame.URL, true)
	p.screencast.Load().noteNavigation(e.Frame)
	p.requests.Drop(func(r *inflight.Request) bool { return r.Loader != f.loader && (f == p.main || r.Frame == f.ID) })
	if f != p.main {
		p.loading.FrameCommits++
		return
	}
	for id, other := range p.frames {
		if other != f && other.child == "" {
			delete(p.frames, id)
		}
	}
	p.onCommitted(e)
	p.dropPDFUnless(f.loader)
	if e.Type == page.NavigationTypeBackForwardCacheRestore {
		// A restored page's frames are not announced again.
		go p.Session().reconfigure()
	}
}

// Main returns the top frame. Ready must have succeeded.
func (p *Page) Main() *Frame { return locked(p, &p.main) }

// Probe returns the top frame's probe.
func (p *Page) Probe(ctx context.Context) (*probe.Probe, error) { return p.Main().Probe(ctx) }

// Frame returns the frame with that id, or nil.
func (p *Page) Frame(id string) *Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.frames[cdp.FrameID(id)]
}

// Frames returns all of the page's frames, in no order.
func (p *Page) Frames() []*Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.frames))
}

// URL returns the address that the frame's document was loaded from, if that is known.
func (f *Frame) URL() string { return locked(f.page, &f.url) }

// HasFrames reports whether the page has any frame but the top one.
func (p *Page) HasFrames() bool { return len(p.Main().children()) > 0 }

// Parent returns the frame that embeds f, or nil.
func (f *Frame) Parent() *Frame { return f.page.Frame(string(f.parent)) }

// Blank reports whether the frame has loaded nothing yet.
func (f *Frame) Blank() bool { return f.loader == "" && f.child == f.page.sessionOf(f.parent) }

func (p *Page) sessionOf(id cdp.FrameID) string {
	if f := p.Frame(string(id)); f != nil {
		return f.child
	}
	return ""
}

// IsTop reports whether f is the page's top frame.
func (f *Frame) IsTop() bool { return f.parent == "" }

func (f *Frame) children() []*Frame {
	f.page.mu.Lock()
	defer f.page.mu.Unlock()
	var children []*Frame
	for _, other := range f.page.frames {
		if other.parent == f.ID {
			children = append(children, other)
		}
	}
	return children
}

// Session returns the session that serves the frame.
func (f *Frame) Session() Session { return Session{f.page, f.child} }

// Probe returns the frame's probe, and installs it on first use.
func (f *Frame) Probe(ctx context.Context) (*probe.Probe, error) {
	if f.installing.Acquire(ctx, 1) != nil {
		return nil, context.Cause(ctx)
	}
	defer f.installing.Release(1)
	if f.probe == nil || f.probe.Gone() {
		installed, err := probe.Install(ctx, f.Session(), f.ID)
		if err != nil {
			return nil, err
		}
		installed.Secrets = f.page.config.Secrets
		f.probe = installed
	}
	return f.probe, nil
}

// Painted waits until the frame's document has been drawn once. Input that comes earlier is silently dropped.
func (f *Frame) Painted(ctx context.Context) error {
	p, err := f.Probe(ctx)
	if err != nil || f.painted.Load() {
		return err
	}
	err = p.Ask(ctx, probe.FirstPaint())
	f.painted.Store(err == nil)
	return err
}

// ownerNode returns CDP's name for the element that embeds f.
func (f *Frame) ownerNode(ctx context.Context, parent *Frame) (cdp.BackendNodeID, error) {
	if owner := f.owner.Load(); owner != 0 {
		return cdp.BackendNodeID(owner), nil
	}
	found, err := cdp.Call(ctx, parent.Session(), cdpdom.GetFrameOwner, cdpdom.GetFrameOwnerParams{FrameID: f.ID})
	if port.Refused(err) {
		return 0, probe.ErrGone
	}
	f.owner.Store(int64(found.BackendNodeID))
	return found.BackendNodeID, err
}

// Owner returns the frame that embeds f, and the frame element there.
func (f *Frame) Owner(ctx context.Context) (*Frame, dom.ID, error) {
	parent := f.Parent()
	if parent == nil {
		return nil, 0, probe.ErrGone
	}
	node, err := f.ownerNode(ctx, parent)
	if err != nil {
		return nil, 0, err
	}
	p, err := parent.Probe(ctx)
	if err != nil {
		return nil, 0, err
	}
	ids, err := p.Adopt(ctx, []cdp.BackendNodeID{node})
	if err != nil {
		return nil, 0, err
	}
	return parent, ids[0], nil
}

// noteAddress takes in what a frame has loaded: its document, or a part such as a script. The lock must be held.
func (f *Frame) noteAddress(url string, isDocument bool) {
	if strings.HasPrefix(url, "file:") {
		f.files[url] = f.files[url] || isDocument
	}
}

// AdmitFiles passes each local file that a frame has loaded to admit, until that fails. One that has passed is not asked about again.
func (p *Page) AdmitFiles(admit func(url string, top bool) error) error {
	p.mu.Lock()
	unchecked := map[*Frame]map[string]bool{}
	for _, f := range p.frames {
		if len(f.files) > 0 {
			unchecked[f] = maps.Clone(f.files)
		}
	}
	p.mu.Unlock()
	for f, files := range unchecked {
		for url, isDocument := range files {
			if err := admit(url, isDocument && f.IsTop()); err != nil {
				return err
			}
			p.mu.Lock()
			delete(f.files, url)
			p.mu.Unlock()
		}
	}
	return nil
}
