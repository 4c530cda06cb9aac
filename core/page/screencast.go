package page

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

const (
	// The browser drops pictures while this many are unacknowledged, and never makes up for them.
	maxUnacknowledged = 3
	// A page that has sent no picture for this long has stopped moving.
	stillAfter = 200 * time.Millisecond
)

// Screencast receives a picture of the tab whenever that changes, in the background too. It is safe for concurrent use.
type Screencast struct {
	Page    *Page
	Pointer *PointerTrack

	maxSide int

	mu       sync.Mutex
	latest   []byte // the event that has not been taken yet
	arrived  time.Time
	received int // since the browser was last told to start
	owed     int // acknowledgements
	id       int64
	visited  []string
	zoom     float64
}

// Picture is one frame of a Screencast.
type Picture struct {
	JPEG     string `json:"data"` // in base64
	ID       int64  `json:"sessionId"`
	Geometry struct {
		Width  float64 `json:"deviceWidth"`
		Height float64 `json:"deviceHeight"`
		Scale  float64 `json:"pageScaleFactor"`
	} `json:"metadata"`
}

// StartScreencast waits until the page has been drawn as it is now, since until then the browser shows the page before it.
func (p *Page) StartScreencast(ctx context.Context, maxSide int) (*Screencast, error) {
	if err := p.awaitDrawn(ctx); err != nil {
		return nil, err
	}
	s := &Screencast{Page: p, Pointer: cmp.Or(p.config.Pointer.Load(), &PointerTrack{}), maxSide: maxSide, zoom: 1}
	p.screencast.Store(s)
	s.restart()
	return s, nil
}

// awaitDrawn waits until the screen has caught up with the page, which under load takes more than one paint.
// A screenshot would tell exactly, but it resizes an emulated screen for a moment.
func (p *Page) awaitDrawn(ctx context.Context) error {
	if p.Main() == nil {
		return probe.ErrGone
	}
	top, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(top.Painted(ctx), top.Painted(ctx))
}

// HasScreencast reports whether one has been started and not stopped.
func (p *Page) HasScreencast() bool { return p.screencast.Load() != nil }

// screencastParams are those of the Screencast, or else of one that only keeps the tab drawing.
func (p *Page) screencastParams() page.StartScreencastParams {
	s := p.screencast.Load()
	if s == nil {
		return page.StartScreencastParams{MaxWidth: 1, MaxHeight: 1, EveryNthFrame: 1000}
	}
	return page.StartScreencastParams{Format: "jpeg", Quality: new(int64(85)), MaxWidth: int64(s.maxSide), MaxHeight: int64(s.maxSide)}
}

func (p *Page) restartScreencast() {
	p.Session().Post(page.CommandStopScreencast, cdp.Empty{})
	p.Session().Post(page.CommandStartScreencast, p.screencastParams())
}

// restart makes the browser send a picture, even of a page that stands still.
func (s *Screencast) restart() {
	s.mu.Lock()
	s.received, s.owed = 0, 0
	s.mu.Unlock()
	s.Page.restartScreencast()
	go s.measureZoom()
}

// measureZoom finds the browser's zoom for this site, which a picture does not tell.
func (s *Screencast) measureZoom() {
	metrics, err := cdp.Call(context.Background(), s.Page.Session(), page.GetLayoutMetrics, cdp.Empty{})
	if err != nil || metrics.CSSVisualViewport == nil {
		return // the earlier one stands
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.zoom = cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
}

// Stop ends the screencast.
func (s *Screencast) Stop() {
	if s.Page.screencast.CompareAndSwap(s, nil) {
		s.Page.restartScreencast()
	}
}

// receive keeps an event undecoded, since most are never taken.
func (s *Screencast) receive(event []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest, s.arrived = event, time.Now()
	s.received++
	s.owed++
}

// noteNavigation takes in a frame's new document. A nil screencast ignores it.
func (s *Screencast) noteNavigation(frame *cdp.Frame) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.visited = append(s.visited, frame.URL)
	if frame.ParentID == "" {
		go s.measureZoom()
	}
}

// Take returns the latest picture, or nil if it has been taken. Each call lets the browser send one more, which sets the pace.
func (s *Screencast) Take() *Picture {
	s.mu.Lock()
	event, owes := s.latest, s.owed > 0
	mayBeStale := s.received >= maxUnacknowledged && time.Since(s.arrived) > stillAfter
	s.latest, s.owed = nil, max(0, s.owed-1)
	picture := &Picture{ID: s.id}
	if event == nil || wire.ParseJSON(event, picture) != nil {
		picture = nil
	} else {
		s.id = picture.ID
	}
	acknowledgement := page.ScreencastFrameAckParams{SessionID: s.id}
	s.mu.Unlock()
	if mayBeStale {
		s.restart()
	} else if owes {
		s.Page.Session().Post(page.CommandScreencastFrameAck, acknowledgement)
	}
	return picture
}

// Refresh returns once Take has a picture of the page as it is now.
func (s *Screencast) Refresh(ctx context.Context) error {
	if err := s.Page.awaitDrawn(ctx); err != nil {
		return err
	}
	// Pictures that were on their way come before this answer.
	if err := s.Page.Session().Call(ctx, page.CommandStopScreencast, cdp.Empty{}, nil); err != nil {
		s.restart()
		return err
	}
	s.restart()
	return s.Page.AwaitThroughDialogs(ctx, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.received > 0
	})
}

// Share takes a point of input to a picture, as shares of its width and height.
func (s *Screencast) Share(at probe.Point, in *Picture) (x, y float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	scale := s.zoom * cmp.Or(in.Geometry.Scale, 1)
	return at.X * scale / max(in.Geometry.Width, 1), at.Y * scale / max(in.Geometry.Height, 1)
}

// TakeVisited returns the addresses that the tab's frames have loaded since it was last called.
func (s *Screencast) TakeVisited() (addresses []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	addresses, s.visited = s.visited, nil
	return addresses
}

// Addresses lists those of the page's frames. That of a cross-site frame is empty until it is known.
// Unchecked says that one is of a local file which AdmitFiles has not passed.
func (p *Page) Addresses() (addresses []string, unchecked bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.frames {
		if parent := p.frames[f.parent]; f.url != "" || parent != nil && parent.child != f.child {
			addresses = append(addresses, f.url)
		}
		unchecked = unchecked || f.files[f.url]
	}
	return addresses, unchecked
}
