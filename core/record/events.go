package record

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/port"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// What a page does later than this after a step is not that step's outcome.
const outcomeTime = 20 * time.Second

func on[E any](take func(*Recorder, *tab, E)) func(*Recorder, *tab, []byte) {
	return func(r *Recorder, t *tab, body []byte) {
		var event E
		if wire.ParseJSON(body, &event) == nil {
			take(r, t, event)
		}
	}
}

var noticeHandlers = map[string]func(*Recorder, *tab, []byte){
	runtime.BindingCalled.Method:            on((*Recorder).onBindingCalled),
	cdppage.FrameRequestedNavigation.Method: on((*Recorder).onNavigationRequested),
	cdppage.FrameStartedNavigating.Method:   on((*Recorder).onNavigationStarted),
	cdppage.FrameNavigated.Method:           on((*Recorder).onFrameNavigated),
	cdppage.NavigatedWithinDocument.Method:  on((*Recorder).onNavigatedWithinDocument),
	cdppage.FrameStoppedLoading.Method:      on((*Recorder).onStoppedLoading),
	cdppage.JavascriptDialogOpening.Method:  on((*Recorder).onDialogOpening),
	cdppage.JavascriptDialogClosed.Method:   on((*Recorder).onDialogClosed),
	cdppage.FileChooserOpened.Method:        on((*Recorder).onFileChooser),
	"Network.requestWillBeSent":             on((*Recorder).onRequest),
	"Network.webSocketFrameSent":            on((*Recorder).onRequest),
	"Page.downloadWillBegin":                on((*Recorder).onDownload),
	target.AttachedToTarget.Method:          on(func(r *Recorder, t *tab, _ struct{}) { r.startInFrames(t.page) }),
}

// Notice takes in a CDP event from any tab, after the tab's page has. It never waits.
func (r *Recorder) Notice(f wire.Frame) {
	take := noticeHandlers[f.Method]
	if take == nil || !r.Has(f.Tab) {
		return
	}
	r.post(func() {
		if t := r.tabs[f.Tab]; t != nil && t.page != nil && r.recording.Ending != BlockedSite {
			take(r, t, f.Body)
		}
	})
}

// Event takes in an event from the host. It never waits.
func (r *Recorder) Event(f wire.Frame, detail port.EventDetail) {
	switch {
	case r.Recording() != nil:
	case f.Method == port.TabOpened && r.Has(detail.Other):
		r.post(func() { r.onPopup(f.Tab, detail.Other) })
	case f.Method == port.DownloadCreated:
		r.post(r.onSomeDownload)
	case f.Method == port.Detached && detail.Reason == port.CancelledByUser && r.Has(f.Tab):
		r.post(func() { r.end(BarCancelled) })
	}
}

func (r *Recorder) onBindingCalled(t *tab, e runtime.EventBindingCalled) {
	var m message
	if e.Name == binding && wire.ParseJSON([]byte(e.Payload), &m) == nil {
		r.onMessage(t, m)
	}
}

// request is a navigation that a page has asked for. It may never start, as for mailto:.
type request struct {
	url     string
	reloads bool
	at      time.Time
}

// onNavigationRequested takes in the page's word, which can come after the browser's word of the start.
func (r *Recorder) onNavigationRequested(t *tab, e cdppage.EventFrameRequestedNavigation) {
	if string(e.FrameID) != t.topFrame || e.Disposition != cdppage.ClientNavigationDispositionCurrentTab {
		return
	}
	asked := request{e.URL, e.Reason == cdppage.ClientNavigationReasonReload, time.Now()}
	t.requested = append(t.requested[max(0, len(t.requested)-4):], asked)
	if s := r.lastIn(t); s != nil && s.Outcome.To == s.From && (s.Tool == "reload" && asked.reloads || s.Tool == "navigate" && s.Args.URL == e.URL) {
		r.remove(s)
	}
}

// onNavigationStarted makes a step of a navigation that the page has not asked for.
func (r *Recorder) onNavigationStarted(t *tab, e cdppage.EventFrameStartedNavigating) {
	if string(e.FrameID) != t.topFrame {
		return
	}
	const lag = 3 * time.Second
	reloads, traverses := strings.HasPrefix(string(e.NavigationType), "reload"), strings.HasPrefix(string(e.NavigationType), "history")
	isOwn := slices.ContainsFunc(t.requested, func(asked request) bool {
		return !traverses && asked.reloads == reloads && (reloads || asked.url == e.URL) && time.Since(asked.at) < lag
	})
	switch {
	case isOwn, !t.arrived, r.browser.Blocks(e.URL), traverses && time.Since(t.traversed) < lag:
	case reloads:
		r.add(t, "reload", Args{}, nil)
	default:
		r.add(t, "navigate", Args{URL: e.URL}, nil).traverses = traverses
	}
}

// onTraverse takes in that a script goes back or forward. Word of that can come before the navigation's start, or after.
func (r *Recorder) onTraverse(h heard) {
	if s := r.lastIn(h.tab); s != nil && s.traverses {
		r.remove(s)
	} else {
		h.tab.traversed = time.Now()
	}
}

func (r *Recorder) onFrameNavigated(t *tab, e cdppage.EventFrameNavigated) {
	if f := t.page.Frame(string(e.Frame.ID)); f != nil {
		beside(func() { _ = r.startIn(r.life, f) }) // renew tries again
	}
	if string(e.Frame.ID) == t.topFrame {
		t.whole, t.resting, t.field = nil, nil, nil
		clear(t.onHover)
		clear(t.numbers) // a page that comes back may have spoken as it left
		r.arriveAt(t, steplog.Page{Document: string(e.Frame.LoaderID), URL: cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment)})
	}
}

func (r *Recorder) onNavigatedWithinDocument(t *tab, e cdppage.EventNavigatedWithinDocument) {
	if string(e.FrameID) == t.topFrame && (e.URL != t.shown.URL || e.NavigationType != "historyApi") {
		r.arriveAt(t, steplog.Page{Document: t.shown.Document, URL: e.URL})
	}
}

func (r *Recorder) arriveAt(t *tab, now steplog.Page) {
	if r.browser.Blocks(now.URL) {
		t.waits++
		r.judgeLast(nil)
		r.end(BlockedSite)
		return
	}
	r.noteAddresses(now.URL)
	from := t.entry
	t.shown, t.traversed = now, time.Time{}
	t.noteHistory(r.life)
	s := r.lastIn(t)
	if s == nil || !s.traverses {
		t.lastEntry = t.entry
	} else if moved := t.entry - from; (moved == -1 || moved == 1) && t.entry >= t.firstEntry && t.entry <= t.lastEntry {
		s.Tool, s.Args = wording.Either(moved < 0, "back", "forward"), Args{}
	} else {
		t.firstEntry, t.lastEntry = t.entry, t.entry // a run loads that address, and so has another history
	}
	if s != nil && time.Since(s.at) > outcomeTime {
		return
	}
	if s != nil {
		s.Outcome.To, s.after, s.traverses = now, wholeRead{}, false
	}
	r.settle(t)
}

// noteHistory learns the tab's place in its history, and returns it.
func (t *tab) noteHistory(ctx context.Context) int {
	// The browser refuses for a moment while it puts a new document in place.
	for range 20 {
		_, current, err := t.page.History(ctx)
		if err == nil {
			t.entry = current
		}
		if !port.Refused(err) {
			break
		}
		time.Sleep(25 * time.Millisecond)
	}
	return t.entry
}

// onStoppedLoading learns where a frame lies in its page, before a press in it can take the page away.
func (r *Recorder) onStoppedLoading(t *tab, e cdppage.EventFrameStoppedLoading) {
	if string(e.FrameID) == t.topFrame || t.readsFrames {
		return
	}
	t.readsFrames = true
	time.AfterFunc(time.Second/2, func() {
		r.post(func() { t.readsFrames = false })
		beside(func() {
			read := t.readWhole(r.life)
			r.post(func() { r.takeWhole(t, read) })
		})
	})
}

func (r *Recorder) onDialogOpening(t *tab, e cdppage.EventJavascriptDialogOpening) {
	t.dialog = e
	if s := r.lastIn(t); s != nil {
		s.Outcome.Dialog, s.doubtful, s.held = strings.TrimSuffix(string(e.Type)+": "+e.Message, ": "), false, false
	}
}

func (r *Recorder) onDialogClosed(t *tab, e cdppage.EventJavascriptDialogClosed) {
	args := Args{Action: wording.Either(e.Result || t.dialog.Type == cdppage.DialogTypeAlert, "accept", "dismiss")}
	if e.Result && t.dialog.Type == cdppage.DialogTypePrompt {
		args.Text = &e.UserInput
	}
	for i := range t.requested {
		t.requested[i].at = time.Now() // the page's navigation has waited for the answer
	}
	cause := r.lastIn(t)
	s := r.add(t, "dialog", args, nil)
	if cause != nil && cause.before != nil {
		s.before = cause.before
	}
	r.settle(t)
}

func (r *Recorder) onFileChooser(t *tab, e cdppage.EventFileChooserOpened) {
	s, f := r.lastIn(t), t.page.Frame(string(e.FrameID))
	if s != nil {
		s.chooser, s.doubtful = true, false
	}
	if e.BackendNodeID == 0 || f == nil {
		r.addGap(t, OtherFiles)
		return
	}
	p, err := f.Probe(r.life)
	if err != nil {
		return
	}
	if ids, err := p.Adopt(r.life, []cdp.BackendNodeID{e.BackendNodeID}); err == nil {
		_ = r.module.Call(r.life, p, nil, "followChooser", ids[0]) // it fails only if the page has gone
	}
}

func (r *Recorder) onRequest(t *tab, e struct {
	Kind string `json:"type"`
}) {
	if s := r.lastIn(t); s != nil && slices.Contains([]string{"", "XHR", "Fetch", "Document"}, e.Kind) {
		s.sent = true
	}
}

func (r *Recorder) onDownload(*tab, struct{}) {
	if s := r.last(); s != nil {
		s.Outcome.Download = true
	}
}

// onSomeDownload takes a download for the latest step's, if that has opened a tab which shows no page. Nothing else tells of it there.
func (r *Recorder) onSomeDownload() {
	if s := r.last(); s != nil && len(s.popups) > 0 && !s.popups[0].arrived && time.Since(s.at) < outcomeTime {
		s.Outcome.Download = true
	}
}

func (r *Recorder) onPopup(id, opener int) {
	if len(r.tabs) == maxTabs {
		r.end(OverLimit)
	}
	if r.tabs[id] != nil || r.recording.Ending != "" {
		return
	}
	t := r.addTab(id)
	r.findCause(t, opener)
	beside(func() {
		p, release, err := r.browser.Borrow(r.life, id)
		if err != nil {
			isOpen := r.browser.IsOpen(r.life, id)
			r.post(func() { r.onTabGone(t, isOpen) })
			return
		}
		keep := context.AfterFunc(r.life, release) // the recording may end before it takes the page
		r.post(func() {
			if keep() {
				r.adopt(t, p, release)
				r.beginInPopup(t)
			}
		})
	})
}

// findCause gives a popup to the latest step in its opener.
func (r *Recorder) findCause(popup *tab, openerID int) {
	give := func() {
		for _, s := range slices.Backward(r.open) {
			if s.Gap == "" && s.tab.id == openerID && time.Since(s.at) < outcomeTime {
				s.popups = append(s.popups, popup)
				return
			}
		}
	}
	opener := r.tabs[openerID]
	if opener == nil || opener.page == nil {
		give()
		return
	}
	// The browser's word of the tab can overtake the page's word of the press, but the page's next answer cannot.
	beside(func() {
		ctx, cancel := context.WithTimeout(r.life, time.Second)
		defer cancel()
		r.callInFrames(ctx, opener.page, "flush")
		r.post(give)
	})
}

func (r *Recorder) beginInPopup(t *tab) {
	if r.browser.Blocks(t.shown.URL) {
		r.end(BlockedSite)
		return
	}
	t.arrived = t.shown.URL != "" && t.shown.URL != "about:blank"
	beside(func() { _ = r.listenIn(r.life, t.page) }) // its navigation, or renew, tries again
	r.settle(t)
}

// onTabGone takes in that the debugger has left a tab for good.
func (r *Recorder) onTabGone(t *tab, isOpen bool) {
	if r.tabs[t.id] != t {
		return
	}
	// A tab that closes before it has come to rest does so because of the step.
	if s := r.lastIn(t); s != nil && !isOpen && (s.settling || s.held) {
		s.Outcome.Closed = true
	}
	if s := r.lastIn(t); s != nil && isOpen && s.Tool == "navigate" && s.Outcome.To == s.From {
		r.remove(s)
	}
	switch {
	case t == r.first:
		r.end(Ending(wording.Either(isOpen, string(TabLost), string(TabClosed))))
	case isOpen:
		r.addGap(t, LostPopup)
	}
	if s := r.lastIn(t); s != nil {
		s.settling = false
	}
	r.dropTab(t)
}
