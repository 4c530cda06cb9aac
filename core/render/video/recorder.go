// Package video records what an agent's tab shows. It decides what each frame holds; encoder.ts draws and encodes the frames as they come.
package video

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// A video ends by itself at either limit.
const (
	MaxLength = 30 * time.Minute
	MaxBytes  = 50 << 20
)

const (
	maxSide      = 1600
	frameRate    = 15
	framePace    = time.Second / frameRate
	stillPace    = time.Second            // players seek badly without some frames
	lastFrame    = 400 * time.Millisecond // how long the end stays in view
	pagePatience = 4 * time.Second
	hostPatience = 30 * time.Second
)

// Subject says what a video may show. The reasons that it gives complete "It is blank where…".
type Subject interface {
	// Page returns the page to show, or why there is none. With neither, the picture stays as it is.
	Page() (p *page.Page, reason string)
	// Withholds returns why a frame at that address may not be shown, or nothing.
	Withholds(address string) (reason string)
	// PollUser catches up with what the user has done, so that Page knows of all that a picture can show.
	PollUser()
}

// Recorder is a video from its start until it is closed. It is safe for concurrent use.
type Recorder struct {
	port    *port.Port
	id      string
	began   time.Time
	subject Subject

	stop    func()
	rolling chan struct{} // closed once it has a frame
	stopped chan struct{}
	saving  sync.Mutex

	// Until stopped is closed, only record uses the rest.
	cast    *page.Screencast
	scene   scene
	length  time.Duration
	reasons []string // why parts are blank
	cutOff  string   // why it ended before it was stopped
}

// Open prepares the encoder for a view of that size. Later views of another shape are fitted into it.
func Open(ctx context.Context, host *port.Port, id string, width, height float64) error {
	scale := min(1, maxSide/max(width, height))
	even := func(side float64) int { return max(2, int(side*scale/2)*2) } // some players take no other size
	err := host.Video(ctx, port.OpOpenVideo, port.VideoParams{ID: id, Width: even(width), Height: even(height), Rate: frameRate}, nil)
	if port.Refused(err) {
		return wire.Errorf(wire.Unsupported, "This browser cannot record a video: %v", err)
	}
	return err
}

// Record adds frames to a video that is open, until ctx ends at the latest. With a gap, it goes on with one that was interrupted for that reason.
func Record(ctx context.Context, host *port.Port, id string, began time.Time, subject Subject, gap string) *Recorder {
	stopping := make(chan struct{})
	r := &Recorder{port: host, id: id, began: began, subject: subject, rolling: make(chan struct{}), stopped: make(chan struct{})}
	r.stop = sync.OnceFunc(func() { close(stopping) })
	if gap != "" {
		r.reasons = []string{gap}
	}
	go func() {
		defer close(r.stopped)
		defer r.stopScreencast()
		if err := wire.Recover(func() error { return r.record(ctx, stopping) })(); err != nil {
			r.cutOff = err.Error()
		}
	}()
	return r
}

// AwaitFirstFrame returns once the video shows the page as it is now, or the page has had its time.
func (r *Recorder) AwaitFirstFrame(ctx context.Context) {
	select {
	case <-r.rolling:
	case <-r.stopped:
	case <-ctx.Done():
	case <-time.After(2 * pagePatience):
	}
}

func (r *Recorder) record(ctx context.Context, stopping <-chan struct{}) error {
	ticks := time.NewTicker(framePace)
	defer ticks.Stop()
	for last := false; ; {
		if time.Since(r.began) >= MaxLength {
			return fmt.Errorf("it reached the limit of %.0f minutes", MaxLength.Minutes())
		}
		r.look(ctx, last)
		if err := r.draw(ctx, last); err != nil || last {
			return err
		}
		select {
		case <-ticks.C:
		case <-stopping:
			last = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// look brings the scene up to date. A picture is judged after it has been taken, so that none shows what has only just become forbidden.
func (r *Recorder) look(ctx context.Context, last bool) {
	ctx, cancel := context.WithTimeout(ctx, pagePatience)
	defer cancel()
	if p := r.judge(); p != nil && r.cast == nil {
		var err error // whatever it is, the page is tried again for the next frame
		if r.cast, err = p.StartScreencast(ctx, maxSide); page.Blocked(err) || ctx.Err() != nil {
			r.blank("the page did not answer")
		}
	}
	var picture *page.Picture
	if r.cast != nil {
		if last {
			_ = r.cast.Refresh(ctx) // of a page that does not answer, the latest picture is right
		}
		picture = r.cast.Take()
	}
	if picture != nil {
		r.subject.PollUser()
	}
	if r.judge() != nil && r.cast != nil {
		r.scene.show(r.cast, picture)
	}
}

// judge returns the page that may be shown, if any, and ends a screencast of anything else.
func (r *Recorder) judge() *page.Page {
	p, reason := r.subject.Page()
	if p != nil {
		reason = r.withholds(p)
	}
	if reason != "" || r.cast != nil && r.cast.Page != p {
		r.stopScreencast()
	}
	if reason != "" {
		r.blank(reason)
		return nil
	}
	return p
}

func (r *Recorder) blank(reason string) {
	r.scene.blank()
	if !slices.Contains(r.reasons, reason) {
		r.reasons = append(r.reasons, reason)
	}
}

// withholds also judges the documents that have come and gone, since a picture of one may be waiting.
func (r *Recorder) withholds(p *page.Page) (reason string) {
	addresses, unchecked := p.Addresses()
	if r.cast != nil {
		for _, visited := range r.cast.TakeVisited() {
			addresses, unchecked = append(addresses, visited), unchecked || strings.HasPrefix(visited, "file:")
		}
	}
	for _, address := range addresses {
		reason = cmp.Or(reason, r.subject.Withholds(address))
	}
	if reason == "" && unchecked {
		return "a local file had not passed the check for secrets"
	}
	return reason
}

func (r *Recorder) stopScreencast() {
	if r.cast != nil {
		r.cast.Stop()
		r.cast = nil
	}
}

// draw adds a frame if the scene has changed, or has stood still for long.
func (r *Recorder) draw(ctx context.Context, last bool) error {
	at, duration := time.Since(r.began), framePace
	frame, changed := r.scene.frame()
	if !changed && !last && (r.length == 0 || at-r.length < stillPace) {
		return nil
	}
	if last {
		duration = lastFrame
	}
	frame.Seconds, frame.Duration = at.Seconds(), duration.Seconds()
	var size int
	if err := r.ask(ctx, port.OpDrawVideo, port.VideoParams{Frame: &frame}, &size); err != nil {
		return fmt.Errorf("the encoder failed: %w", err)
	}
	if r.length == 0 {
		close(r.rolling)
	}
	r.length = max(at, 0) + duration
	if size >= MaxBytes {
		return fmt.Errorf("it reached the limit of %d MB", MaxBytes>>20)
	}
	return nil
}

func (r *Recorder) ask(ctx context.Context, op string, params port.VideoParams, result any) error {
	ctx, cancel := context.WithTimeout(ctx, hostPatience)
	defer cancel()
	params.ID = r.id
	return r.port.Video(ctx, op, params, result)
}
