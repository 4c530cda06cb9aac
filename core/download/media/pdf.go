package media

import (
	"bytes"
	"context"
	"net/url"
	"strings"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/navigation"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// NoCopy says why the file of a PDF cannot be had, although the viewer shows it.
type NoCopy string

func (n NoCopy) Error() string {
	return "Only the browser's viewer has this PDF, since " + string(n) + ". The user can save it with the viewer's download button."
}

// Code implements the interface by which wire.AsError finds a code.
func (NoCopy) Code() wire.Code { return wire.Unsupported }

var errTooLarge = wire.Errorf(wire.TooLarge, "The file is over %d MB, which is the limit. If it has a web address, browser_download saves it.", page.MaxPDF>>20)

// PDF returns the file that a frame's viewer shows. It never sends a form again.
func PDF(ctx context.Context, p *page.Page, shown *dom.Document) (File, error) {
	frame := p.Frame(shown.Frame)
	if frame == nil {
		return File{}, probe.ErrGone
	}
	content, err := pdfContent(ctx, p, frame, shown)
	if err != nil {
		return File{}, err
	}
	if len(content) > page.MaxPDF {
		return File{}, errTooLarge
	}
	frame.KeepPDF(content)
	return File{strings.TrimSuffix(nameOf(shown.URL), ".pdf") + ".pdf", content}, nil
}

func pdfContent(ctx context.Context, p *page.Page, frame *page.Frame, shown *dom.Document) ([]byte, error) {
	isWeb := strings.HasPrefix(shown.URL, "http")
	switch kept := frame.KeptPDF(); {
	case kept != nil:
		return kept, nil
	case strings.HasPrefix(shown.URL, "data:"):
		file, err := decodeDataURL(WithoutFragment(shown.URL))
		return file.Content, err
	case isWeb && !CanFetchAgain(ctx, p, shown):
		return nil, NoCopy("it may be the answer to a form, which is never sent again")
	}
	file, problem, err := fetchOwn(ctx, frame, shown.URL)
	switch {
	case err != nil:
		return nil, err
	case problem != "":
		// A script may not fetch a local file, nor what the page's policy forbids.
		if content, err := loaded(ctx, frame, shown.URL); !wire.HasCode(err, wire.Unsupported) {
			return content, err
		}
		return nil, NoCopy("its address no longer gives it (" + problem + ")")
	case file.Name != nameForType("application/pdf") && !bytes.HasPrefix(file.Content, []byte("%PDF")):
		return nil, NoCopy("its address now gives something else")
	}
	return file.Content, nil
}

// WithoutFragment returns an address up to its #, after which a PDF's has the page to show.
func WithoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// CanFetchAgain reports whether a frame's document came from the web by a plain GET.
func CanFetchAgain(ctx context.Context, p *page.Page, shown *dom.Document) bool {
	if !strings.HasPrefix(shown.URL, "http") {
		return false
	}
	if shown.Owner == nil {
		return navigation.RefuseIfMayResubmit(ctx, p) == nil
	}
	// The browser does not tell how a frame came by its document. One that is at its element's own address has hardly been posted to.
	owner := shown.Owner
	if owner.Tag != "iframe" {
		return true
	}
	base, err := url.Parse(owner.Doc.BaseURL)
	if err != nil {
		return false
	}
	source, err := base.Parse(owner.Attr("src"))
	return err == nil && source.String() == shown.URL
}
