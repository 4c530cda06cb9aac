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

	"pi-browser/core/call"
	"pi-browser/core/download/media"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/pdf"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// extractPDF returns the text from cursor on that fits the budget, and notes on what is left out.
func extractPDF(ctx context.Context, p *call.PageCall, shown *dom.Document, cursor string, budget int) (part, note string, err error) {
	file, err := media.PDF(ctx, p.Page, shown)
	if _, noCopy := errors.AsType[media.NoCopy](err); noCopy {
		silent := wire.Errorf(wire.Unsupported, "The viewer gives no text: the PDF may be damaged, still loading, or protected by a password. %v", err)
		return extractFromViewer(ctx, p, shown, cursor, budget, call.ViewerPatience, silent)
	} else if err != nil {
		return "", "", err
	}
	err = withReader(ctx, p, file.Content, func(reader *pdf.Reader) (err error) {
		part, note, err = pagesOf(ctx, reader, cursor, budget)
		return err
	})
	if errors.Is(err, pdf.ErrPassword) { // the user may have entered it
		return extractFromViewer(ctx, p, shown, cursor, budget, call.MinAnswerTime, err)
	}
	return part, note, err
}

// withReader opens a PDF in a tab of its own, where no site can reach it, and a file that hangs or crashes the reader harms no page.
func withReader(ctx context.Context, p *call.PageCall, content []byte, read func(*pdf.Reader) error) error {
	library, err := p.Browser.Port.Library(ctx, pdf.Library)
	if err != nil {
		return err
	}
	return p.WithBlankTab(ctx, func(blank *page.Page) error {
		blank.SetPatience(max(p.Args.Timeout(0), call.MinWorkTime))
		reader, err := pdf.Open(ctx, blank.Session(), library, content)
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
	budget -= call.PDFNoteRoom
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
		notes = slices.Insert(notes, 0, "[A page with no text may be a scan. "+call.ScanAdvice+"]")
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
func extractFromViewer(ctx context.Context, p *call.PageCall, shown *dom.Document, cursor string, budget int,
	patience time.Duration, silent error) (part, note string, err error) {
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
		return "", "[The PDF may be a scan. " + call.ScanAdvice + "]", nil
	}
	const source = "[Only the viewer has this PDF. Its text lacks page marks, the gaps between columns, form fields and scanned pages.]"
	p.Say(source)
	return pageOf(mask.MarkKeys(strings.ReplaceAll(*text, "\r\n", "\n")), cursor, budget-len(source)-1)
}
