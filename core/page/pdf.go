package page

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pi-browser/core/wire"
)

// The browser hands a PDF to its viewer, and keeps no copy of one that answered a form. So that is copied on its way in.

const pdfType = "application/pdf"

// MaxPDF is the size in bytes of the largest PDF that is held in memory.
const MaxPDF = 32 << 20

// pdfCopy is the copy of one PDF that a tab shows.
type pdfCopy struct {
	loader  cdp.LoaderID
	content []byte
}

// IsPDF reports whether the frame shows a PDF in the browser's viewer.
func (f *Frame) IsPDF() bool { return locked(f.page, &f.mime) == pdfType }

// ShowsPDF reports whether any frame does. It does not wait for a page that is stuck.
func (p *Page) ShowsPDF(ctx context.Context) bool {
	p.AwaitFrames(ctx, time.Second)
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(p.frames)), func(f *Frame) bool { return f.mime == pdfType })
}

// KeptPDF returns the copy of the frame's PDF, or nil.
func (f *Frame) KeptPDF() []byte {
	if kept := f.page.config.pdf.Load(); kept != nil && kept.loader == f.loader {
		return kept.content
	}
	return nil
}

// KeepPDF keeps a copy of the frame's PDF, unless that of another frame would have to give way.
func (f *Frame) KeepPDF(content []byte) {
	if kept := f.page.config.pdf.Load(); kept == nil || f.page.frameLoadedBy(string(kept.loader)) == nil {
		f.page.config.pdf.Store(&pdfCopy{f.loader, content})
	}
}

// dropPDFUnless frees the copy when the tab goes on to another document.
func (p *Page) dropPDFUnless(loader cdp.LoaderID) {
	if kept := p.config.pdf.Load(); kept != nil && kept.loader != loader {
		p.config.pdf.CompareAndSwap(kept, nil)
	}
}

// CopyPDFs keeps a PDF that a frame loads until stop is called. It does nothing while something else intercepts requests.
func (p *Page) CopyPDFs() (stop func()) {
	responses := &fetch.RequestPattern{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse}
	_, stop = p.Intercept(&Interceptor{EnableParams: fetch.EnableParams{Patterns: []*fetch.RequestPattern{responses}}, OnPaused: p.copyIfPDF})
	return stop
}

func (p *Page) copyIfPDF(r PausedRequest) {
	defer p.Continue(r)
	if !r.isForViewer() {
		return
	}
	var got struct {
		Body []byte `json:"body"`
	}
	request := fetch.GetResponseBodyParams{RequestID: r.ID}
	if wire.Recover(func() error {
		return p.Session().Call(context.Background(), fetch.CommandGetResponseBody, request, &got)
	})() == nil {
		p.config.pdf.Store(&pdfCopy{r.Loader, got.Body})
	}
}

func (r PausedRequest) header(name string) string {
	if i := slices.IndexFunc(r.Headers, func(h fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, name) }); i >= 0 {
		return strings.ToLower(r.Headers[i].Value)
	}
	return ""
}

func (r PausedRequest) isForViewer() bool {
	length, _ := strconv.Atoi(r.header("Content-Length")) // 0 if it is not known
	return strings.HasPrefix(r.header("Content-Type"), pdfType) && !strings.HasPrefix(r.header("Content-Disposition"), "attachment") && length <= MaxPDF
}
