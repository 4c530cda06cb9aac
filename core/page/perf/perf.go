// Package perf measures a page: its Web Vitals by the entries that its top document observes, and what its long tasks ran by a trace.
package perf

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/download/media"
	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

const (
	// The trace is held in memory.
	maxTraceSize  = 64 << 20
	tracePatience = 30 * time.Second
)

var module = probe.NewModule("vitals")

// What the Performance panel of DevTools draws, without screenshots.
const tracing = `{"transferMode":"ReturnAsStream","traceConfig":{"recordMode":"recordUntilFull","traceBufferSizeInKb":65536,"excludedCategories":["*"],
"includedCategories":["devtools.timeline","disabled-by-default-devtools.timeline","disabled-by-default-devtools.timeline.frame",
"disabled-by-default-v8.cpu_profiler","v8.execute","blink.user_timing","loading"]}}`

// Start begins to measure, and keeps the debugger attached. The page must not be being measured.
func Start(ctx context.Context, p *page.Page) (*page.Measurement, error) {
	top, err := p.Probe(ctx)
	if err != nil {
		return nil, err
	}
	script, err := cdp.Call(ctx, p.Session(), cdppage.AddScriptToEvaluateOnNewDocument, module.OnNewDocument(top, "observe"))
	if err != nil {
		return nil, err
	}
	// Starting to trace holds the page up, so that comes before the time that counts.
	m := &page.Measurement{Script: script.Identifier, NoTrace: p.Session().Call(ctx, "Tracing.start", wire.RawJSON(tracing), nil)}
	if err := module.Call(ctx, top, &m.Began, "observe"); err != nil {
		forget(p, m)
		p.Session().Post("Tracing.end", cdp.Empty{})
		return nil, err
	}
	p.Hold()
	p.Measurement.Store(m)
	return m, nil
}

func forget(p *page.Page, m *page.Measurement) {
	p.Measurement.Store(nil)
	p.Session().Post(cdppage.CommandRemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: m.Script})
}

// Result is what a measurement has found.
type Result struct {
	Entries
	Trace   *Trace // nil if there is none
	NoTrace error
}

// Stop ends a measurement. If the page does not answer, that goes on.
func Stop(ctx context.Context, p *page.Page, m *page.Measurement) (r Result, err error) {
	top, err := p.Probe(ctx)
	if err != nil {
		return r, err
	}
	mark := rand.Text()
	if err := module.Call(ctx, top, &r.Entries, "report", m.Began, mark); err != nil {
		return r, err
	}
	forget(p, m)
	if m.NoTrace != nil {
		r.NoTrace = m.NoTrace
		return r, nil
	}
	r.Trace, r.NoTrace = takeTrace(ctx, p.Session(), mark, r.Now)
	return r, nil
}

// takeTrace ends the trace, in which the top document has left a mark at that time.
func takeTrace(ctx context.Context, session page.Session, mark string, at float64) (*Trace, error) {
	trace, err := endTrace(ctx, session)
	if err != nil {
		return nil, err
	}
	marks := trace.containing(`"` + mark + `"`)
	if len(marks) == 0 {
		return nil, wire.Errorf(wire.TooLarge, "it ended early; measure for a shorter time")
	}
	tree, err := cdp.Call(ctx, session, cdppage.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	trace.mark = marks[0]
	trace.addSamples(at)
	trace.addFrames(tree.FrameTree)
	return trace, nil
}

func endTrace(ctx context.Context, session page.Session) (*Trace, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, tracePatience, wire.Errorf(wire.Timeout, "the browser did not hand it over within %s", tracePatience))
	defer cancel()
	completed, unsubscribe := session.Subscribe("Tracing.tracingComplete")
	defer unsubscribe()
	if err := session.Call(ctx, "Tracing.end", cdp.Empty{}, nil); err != nil {
		return nil, err
	}
	var complete struct {
		Stream string `json:"stream"`
		Lost   bool   `json:"dataLossOccurred"`
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case event := <-completed:
		if err := wire.ParseJSON(event, &complete); err != nil {
			return nil, err
		}
	}
	content, whole, err := media.ReadStream(ctx, session, complete.Stream, maxTraceSize)
	if err != nil {
		return nil, err
	}
	if !whole {
		return nil, wire.Errorf(wire.TooLarge, "it is over %d MB; measure for a shorter time", maxTraceSize>>20)
	}
	trace := &Trace{Incomplete: complete.Lost}
	return trace, wire.ParseJSON(content, trace)
}
