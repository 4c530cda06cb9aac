package call

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
)

// IsPDF reports whether a document is the browser's viewer of one.
func (p *PageCall) IsPDF(doc *dom.Document) bool {
	frame := p.Page.Frame(doc.Frame)
	return frame != nil && frame.IsPDF()
}

// PdfAt returns the document of the PDF that an element embeds or is part of, or nil.
func (p *PageCall) PdfAt(n *dom.Node) *dom.Document {
	if n == nil {
		return nil
	}
	return p.outermostPDF(cmp.Or(n.Content, n.Doc))
}

// outermostPDF returns the PDF that doc is or lies in, or nil. The viewer has frames of its own, one of which counts as a PDF too.
func (p *PageCall) outermostPDF(doc *dom.Document) (found *dom.Document) {
	for ; ; doc = doc.Owner.Doc {
		if p.IsPDF(doc) {
			found = doc
		}
		if doc.Owner == nil {
			return found
		}
	}
}

// PdfOf is PdfAt for an element that was found by itself.
func (p *PageCall) PdfOf(ctx context.Context, e action.Element) (*dom.Document, error) {
	if !p.Page.ShowsPDF(ctx) {
		return nil, nil
	}
	read, err := p.ReadPage(ctx)
	if err != nil {
		return nil, err
	}
	for doc := range read.Doc.WithFrames() {
		if doc.Token == e.Doc.Token {
			return p.PdfAt(doc.Element(e.ID)), nil
		}
	}
	return nil, nil
}

// sayPDFs tells how to read the PDFs that a page is or embeds, since the viewer shows a snapshot none of their text.
func (p *PageCall) sayPDFs(top *dom.Document) {
	if p.ReadsPDF {
		return
	}
	if p.IsPDF(top) {
		p.Say("[This is a PDF. browser_extract reads its text, and browser_download saves it.]")
		return
	}
	embedded := slices.DeleteFunc(slices.Collect(top.WithFrames()), func(doc *dom.Document) bool { return p.outermostPDF(doc) != doc })
	for _, doc := range embedded[:min(len(embedded), namedPDFs)] {
		p.Say(`[The page embeds the PDF %s. browser_extract {"target": "e%d"} reads it.]`, quote.URL(doc.URL), p.RefOf(doc.Owner))
	}
	if more := len(embedded) - namedPDFs; more > 0 {
		p.Say("[It embeds %d more, which are read in the same way]", more)
	}
}

func hasPostForm(top *dom.Document) bool {
	for doc := range top.WithFrames() {
		if slices.ContainsFunc(doc.Nodes, func(n *dom.Node) bool { return n.Tag == "form" && strings.EqualFold(n.Attr("method"), "post") }) {
			return true
		}
	}
	return false
}

// For replies about PDFs.
const (
	namedPDFs      = 3
	PDFNoteRoom    = 200
	ViewerPatience = 15 * time.Second // it may have only just started
	ScanAdvice     = "browser_screenshot shows what the viewer has in view."
)
