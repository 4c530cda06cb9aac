// Package record follows what the user does by hand in a tab and its popups, and makes a step log of it.
package record

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/wire"
)

// Library names the bundle of ts/ among the host's files.
const Library = "recorder.js"

// A recording ends at these limits.
const (
	MaxTime  = 30 * time.Minute
	MaxSteps = 400
	maxTabs  = 20
)

const (
	renewal = 3 * time.Second // ts/index.ts stops after some more than this without word
	// Pages that do not answer are given this long when the recording ends.
	partingTime = 5 * time.Second
)

// Ending says why a recording has ended.
type Ending string

// The endings.
const (
	Stopped      Ending = "stopped"
	TabClosed    Ending = "closed"
	BarCancelled Ending = "cancelled"
	OverLimit    Ending = "limit"
	BlockedSite  Ending = "blocked"
	TabLost      Ending = "lost" // it shows a page that cannot be debugged, or has crashed
)

// Browser is what a Recorder needs of the browser.
type Browser struct {
	// Borrow returns a tab's page, which no agent gets until release is called.
	Borrow  func(ctx context.Context, tab int) (p *page.Page, release func(), err error)
	IsOpen  func(ctx context.Context, tab int) bool
	Blocks  func(address string) bool
	Changed func()
}

// Recording is all that was recorded.
type Recording struct {
	Steps  []Step
	Ending Ending
	// Addresses holds those of the pages and frames that the steps were made from.
	Addresses []string
}

// Kept returns the step log, without the steps at these places.
func (r *Recording) Kept(without []int) (kept steplog.Kept) {
	for i, s := range r.Steps {
		if s.Gap == "" && !slices.Contains(without, i) {
			s.Outcome.Came = slices.Clone(s.Outcome.Came) // the composer sorts them
			kept.Entries = append(kept.Entries, s.Entry)
		}
	}
	return kept
}

// Recorder makes one recording. Its exported methods are safe for concurrent use, and all else runs in its own goroutine.
type Recorder struct {
	browser Browser
	module  probe.Module
	began   time.Time
	life    context.Context
	cancel  context.CancelFunc
	work    chan func()
	done    chan struct{}
	full    atomic.Bool // work was lost
	started atomic.Bool
	parting atomic.Bool
	count   atomic.Int64
	ids     sync.Map // of the tabs that are recorded

	first     *tab
	tabs      map[int]*tab
	open      []*step // the latest steps, which what follows may still change
	recording Recording
}

// New returns a recorder that is yet to be started. It ends with life at the latest.
func New(life context.Context, browser Browser, module probe.Module) *Recorder {
	r := &Recorder{browser: browser, module: module, began: time.Now(), work: make(chan func(), 10_000), done: make(chan struct{}), tabs: map[int]*tab{}}
	r.life, r.cancel = context.WithCancel(life)
	return r
}

// Start returns once the tab is being recorded. The recorder must be getting the browser's events by then.
func (r *Recorder) Start(ctx context.Context, tabID int) error {
	if err := r.begin(ctx, tabID); err != nil {
		r.close()
		return err
	}
	r.started.Store(true)
	r.browser.Changed()
	go func() {
		defer r.close()
		r.run()
	}()
	return nil
}

func (r *Recorder) close() {
	r.cancel()
	close(r.done)
	r.browser.Changed()
}

func (r *Recorder) begin(ctx context.Context, tabID int) (err error) {
	p, release, err := r.browser.Borrow(ctx, tabID)
	if err != nil {
		return err
	}
	t := r.addTab(tabID)
	r.adopt(t, p, release)
	defer func() {
		if err != nil {
			r.dropTab(t)
		}
	}()
	if r.browser.Blocks(t.shown.URL) {
		return wire.Errorf(wire.Denied, "That tab shows a blocked site, so nothing can be recorded there.")
	}
	r.first, t.arrived = t, true
	t.firstEntry = t.noteHistory(ctx)
	t.lastEntry = t.firstEntry
	r.takeWhole(t, t.readWhole(ctx))
	return r.listenIn(ctx, p)
}

// IsRunning reports whether what the user does is being recorded.
func (r *Recorder) IsRunning() bool { return r.started.Load() && r.Recording() == nil }

// Has reports whether a tab is being recorded.
func (r *Recorder) Has(tab int) bool {
	_, has := r.ids.Load(tab)
	return has
}

// Tabs lists those that are being recorded.
func (r *Recorder) Tabs() (ids []int) {
	r.ids.Range(func(id, _ any) bool {
		ids = append(ids, id.(int))
		return true
	})
	return ids
}

// Count returns how many steps there are so far.
func (r *Recorder) Count() int { return int(r.count.Load()) }

// Stop ends the recording, and waits for that.
func (r *Recorder) Stop() {
	r.post(func() { r.end(Stopped) })
	<-r.done
}

// Recording returns nil until the recording has ended.
func (r *Recorder) Recording() *Recording {
	select {
	case <-r.done:
		return &r.recording
	default:
		return nil
	}
}

// post has the recorder's goroutine do something, after all that was posted before. It never waits.
func (r *Recorder) post(work func()) {
	select {
	case r.work <- work:
	default:
		r.full.Store(true)
	}
}

// beside runs work that waits for a page in a goroutine of its own.
func beside(work func()) {
	go func() { _ = wire.Recover(func() error { work(); return nil })() }()
}

func (r *Recorder) end(why Ending) {
	if r.recording.Ending == "" {
		r.recording.Ending = why
	}
}

func (r *Recorder) run() {
	ticker := time.NewTicker(renewal)
	defer ticker.Stop()
	for r.recording.Ending == "" {
		select {
		case work := <-r.work:
			r.do(work)
		case <-ticker.C:
			r.do(r.renew)
		case <-r.life.Done():
			r.end(TabLost)
		}
		if r.full.Load() || r.Count() >= MaxSteps || time.Since(r.began) > MaxTime {
			r.end(OverLimit)
		}
	}
	r.do(r.part)
	for _, t := range r.tabs {
		r.dropTab(t)
	}
	r.do(func() { r.closeSteps(0) })
}

// do keeps a fault in one step from losing the others.
func (r *Recorder) do(work func()) {
	if wire.Recover(func() error { work(); return nil })() != nil {
		r.addGap(r.first, Missed)
	}
	count := len(r.recording.Steps) + len(r.open)
	if r.count.Swap(int64(count)) != int64(count) {
		r.browser.Changed()
	}
}

// part takes the scripts and marks away, and waits for their last messages and for what comes of the last step.
func (r *Recorder) part() {
	ctx, cancel := context.WithTimeout(r.life, partingTime)
	defer cancel()
	r.parting.Store(true)
	var stopping sync.WaitGroup
	for _, t := range r.tabs {
		stopping.Go(func() { r.callInFrames(ctx, t.page, "stop") }) // a script that is not reached stops by itself
	}
	stopping.Wait()
	for {
		last := r.last()
		if len(r.work) == 0 && (last == nil || !last.settling) {
			return
		}
		select {
		case work := <-r.work:
			r.do(work)
		case <-ctx.Done():
			return
		}
	}
}
