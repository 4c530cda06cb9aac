package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"pi-browser/core/action"
	"pi-browser/core/download/media"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/pdf"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	namedPDFs      = 3
	pdfNoteRoom    = 200
	viewerPatience = 15 * time.Second // it may have only just started
	scanAdvice     = "browser_screenshot shows what the viewer has in view."
)

func (p *pageCall) isPDF(doc *dom.Document) bool {
	frame := p.Page.Frame(doc.Frame)
	return frame != nil && frame.IsPDF()
}

// pdfAt returns the document of the PDF that an element embeds or is part of, or nil.
func (p *pageCall) pdfAt(n *dom.Node) *dom.Document {
	if n == nil {
		return nil
	}
	return p.outermostPDF(cmp.Or(n.Content, n.Doc))
}

// outermostPDF returns the PDF that doc is or lies in, or nil. The viewer has frames of its own, one of which counts as a PDF too.
func (p *pageCall) outermostPDF(doc *dom.Document) (found *dom.Document) {
	for ; ; doc = doc.Owner.Doc {
		if p.isPDF(doc) {
			found = doc
		}
		if doc.Owner == nil {
			return found
		}
	}
}

// pdfOf is pdfAt for an element that was found by itself.
func (p *pageCall) pdfOf(ctx context.Context, e action.Element) (*dom.Document, error) {
	if !p.Page.ShowsPDF(ctx) {
		return nil, nil
	}
	l, err := p.look(ctx)
	if err != nil {
		return nil, err
	}
	for doc := range l.doc.WithFrames() {
		if doc.Token == e.Doc.Token {
			return p.pdfAt(doc.Element(e.ID)), nil
		}
	}
	return nil, nil
}

// sayPDFs tells how to read the PDFs that a page is or embeds, since the viewer shows a snapshot none of their text.
func (p *pageCall) sayPDFs(top *dom.Document) {
	if p.readsPDF {
		return
	}
	if p.isPDF(top) {
		p.say("[This is a PDF. browser_extract reads its text, and browser_download saves it.]")
		return
	}
	embedded := slices.DeleteFunc(slices.Collect(top.WithFrames()), func(doc *dom.Document) bool { return p.outermostPDF(doc) != doc })
	for _, doc := range embedded[:min(len(embedded), namedPDFs)] {
		p.say(`[The page embeds the PDF %s. browser_extract {"target": "e%d"} reads it.]`, quote.URL(doc.URL), p.give(doc.Owner))
	}
	if more := len(embedded) - namedPDFs; more > 0 {
		p.say("[It embeds %d more, which are read in the same way]", more)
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

// extractPDF returns the text from cursor on that fits the budget, and notes on what is left out.
func (p *pageCall) extractPDF(ctx context.Context, shown *dom.Document, cursor string, budget int) (part, note string, err error) {
	file, err := media.PDF(ctx, p.Page, shown)
	if _, noCopy := errors.AsType[media.NoCopy](err); noCopy {
		silent := wire.Errorf(wire.Unsupported, "The viewer gives no text: the PDF may be damaged, still loading, or protected by a password. %v", err)
		return p.extractFromViewer(ctx, shown, cursor, budget, viewerPatience, silent)
	} else if err != nil {
		return "", "", err
	}
	err = p.withReader(ctx, file.Content, func(reader *pdf.Reader) (err error) {
		part, note, err = pagesOf(ctx, reader, cursor, budget)
		return err
	})
	if errors.Is(err, pdf.ErrPassword) { // the user may have entered it
		return p.extractFromViewer(ctx, shown, cursor, budget, leastToAnswer, err)
	}
	return part, note, err
}

// withReader opens a PDF in a tab of its own, where no site can reach it, and a file that hangs or crashes the reader harms no page.
func (p *pageCall) withReader(ctx context.Context, content []byte, read func(*pdf.Reader) error) error {
	library, err := p.keeper.Port.Library(ctx, pdf.Library)
	if err != nil {
		return err
	}
	id, err := p.session.Open(false, "")
	if err != nil {
		return err
	}
	args := OnPage{TimeoutMs: p.args.TimeoutMs, OnTab: OnTab{TabID: id}}
	return p.aside().onTab(context.WithoutCancel(ctx), args, func(blank *pageCall) (err error) {
		defer func() { err = cmp.Or(err, blank.turn.Close(context.WithoutCancel(ctx))) }()
		if err := blank.openWithin(ctx, leastToWork); err != nil {
			return err
		}
		reader, err := pdf.Open(ctx, blank.Page.Session(), library, content)
		if err != nil {
			return err
		}
		return read(reader)
	})
}

// pagesOf reads whole pages while they fit. A cursor is the number of a page, and after a + where to go on in one that did not fit.
func pagesOf(ctx context.Context, reader *pdf.Reader, cursor string, budget int) (part, note string, err error) {
	number, offset, _ := strings.Cut(cmp.Or(cursor, "1"), "+")
	first, err := strconv.Atoi(number)
	if err != nil || first < 1 || first > reader.Pages {
		return "", "", wire.Errorf(wire.InvalidArgument, "cursor %s is not a page of this PDF, which has %d.", quote.String(cursor, 40), reader.Pages)
	}
	var parts, notes []string
	anyEmpty := false
	budget -= pdfNoteRoom
	for n := first; n <= reader.Pages; n++ {
		text, empty, err := markedPage(ctx, reader, n)
		if err != nil {
			return "", "", err
		}
		if n > first && utf8.RuneCountInString(text) > budget {
			notes = append(notes, fmt.Sprintf(`[%d more of %d pages: call again with "cursor": "%d"]`, reader.Pages-n+1, reader.Pages, n))
			break
		}
		fitting, rest, err := pageOf(text, offset, budget)
		if err != nil {
			return "", "", err
		}
		parts, anyEmpty = append(parts, fitting), anyEmpty || empty
		length := utf8.RuneCountInString(fitting)
		if rest != "" {
			start, _ := strconv.Atoi(offset) // pageOf has checked it
			notes = append(notes, fmt.Sprintf(`[More of page %d of %d: call again with "cursor": "%d+%d"]`, n, reader.Pages, n, start+length))
			break
		}
		budget, offset = budget-length-len("\n\n"), ""
	}
	if anyEmpty {
		notes = slices.Insert(notes, 0, "[A page with no text may be a scan. "+scanAdvice+"]")
	}
	return strings.Join(parts, "\n\n"), strings.Join(notes, "\n"), nil
}

func markedPage(ctx context.Context, reader *pdf.Reader, number int) (text string, empty bool, err error) {
	mark := fmt.Sprintf("Page %d of %d", number, reader.Pages)
	text, err = reader.Text(ctx, number)
	if _, damaged := errors.AsType[pdf.Damaged](err); damaged {
		return "[" + mark + " is damaged, and cannot be read]", false, nil
	}
	if text == "" {
		return "[" + mark + " has no text]", true, err
	}
	return "[" + mark + "]\n" + mask.MarkKeys(text), false, err
}

// extractFromViewer is for a PDF whose file cannot be had or opened. It fails with silent if the viewer does not answer.
func (p *pageCall) extractFromViewer(ctx context.Context, shown *dom.Document, cursor string, budget int, patience time.Duration, silent error) (part, note string, err error) {
	frame := p.Page.Frame(shown.Frame)
	if frame == nil {
		return "", "", probe.ErrGone
	}
	inFrame, err := frame.Probe(ctx)
	if err != nil {
		return "", "", err
	}
	text, err := inFrame.ViewerText(ctx, patience)
	if text == nil {
		return "", "", cmp.Or(err, silent)
	}
	if strings.TrimSpace(*text) == "" {
		return "", "[The PDF may be a scan. " + scanAdvice + "]", nil
	}
	const source = "[Only the viewer has this PDF. Its text lacks page marks, the gaps between columns, form fields and scanned pages.]"
	p.say(source)
	return pageOf(mask.MarkKeys(strings.ReplaceAll(*text, "\r\n", "\n")), cursor, budget-len(source)-1)
}
