package transfer

import (
	"context"
	"errors"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/call"
	"pi-browser/core/download/media"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

var errRedirects = errors.New("only a download tells where its redirects lead")

// SaveMedia saves the picture, video, sound or linked file that an element shows.
func SaveMedia(ctx context.Context, p *call.PageCall, e action.Element, to call.Saving) error {
	if err := p.CheckFree(ctx, to); err != nil {
		return err
	}
	shown, err := p.PdfOf(ctx, e)
	if err != nil {
		return err
	} else if shown != nil {
		return savePDF(ctx, p, shown, to)
	}
	file, err := media.Fetch(ctx, e.Frame, e.ID, func(url string) error {
		err := p.Gate.AdmitAddress(url)
		if err == nil && p.Gate != nil && p.Gate.Rules.Fenced() && p.Browser.Host.Can(port.CanDownload) {
			return media.BeyondPage{URL: url, Err: errRedirects}
		}
		return err
	})
	if beyond, ok := errors.AsType[media.BeyondPage](err); ok && p.Browser.Host.Can(port.CanDownload) {
		return downloadMedia(ctx, p, beyond.URL, to)
	} else if err != nil {
		return err
	}
	return writeMedia(ctx, p, file, to)
}

func savePDF(ctx context.Context, p *call.PageCall, shown *dom.Document, to call.Saving) error {
	file, err := media.PDF(ctx, p.Page, shown)
	if wire.HasCode(err, wire.TooLarge) && media.CanFetchAgain(ctx, p.Page, shown) && p.Browser.Host.Can(port.CanDownload) {
		return downloadMedia(ctx, p, shown.URL, to)
	} else if err != nil {
		return err
	}
	return writeMedia(ctx, p, file, to)
}

// saveFromTab saves what only the tab has: a blob, or a PDF that its address would not give again. It reports whether url is such.
func saveFromTab(ctx context.Context, p *call.PageCall, url string, to call.Saving) (found bool, err error) {
	isBlob := strings.HasPrefix(url, "blob:")
	if !isBlob && !p.Page.ShowsPDF(ctx) {
		return false, nil
	}
	if err := p.Open(ctx); err != nil {
		return false, err
	}
	l, err := p.ReadPage(ctx)
	if err != nil {
		return false, err
	}
	for doc := range l.Doc.WithFrames() {
		if media.WithoutFragment(doc.URL) == media.WithoutFragment(url) && p.IsPDF(doc) && !media.CanFetchAgain(ctx, p.Page, doc) {
			return true, savePDF(ctx, p, doc, to)
		}
	}
	if !isBlob || policy.SiteOf(url) != policy.SiteOf(l.Doc.URL) {
		return false, nil
	}
	file, err := media.Blob(ctx, p.Page.Main(), url)
	if err != nil {
		return true, err
	}
	return true, writeMedia(ctx, p, file, to)
}

func writeMedia(ctx context.Context, p *call.PageCall, file media.File, to call.Saving) error {
	saved, err := p.Files().Write(ctx, to.Destination(file.Name), file.Content)
	if err == nil {
		p.Say("Saved %s to %s", wording.Size(int64(len(file.Content))), saved.Path)
		p.ListFile(saved)
		p.SetValue(downloadView{State: port.Downloaded, Name: file.Name, Path: saved.Path, Received: int64(len(file.Content))})
	}
	return err
}

// downloadMedia has the browser fetch what the page cannot, as "Save link as" would.
func downloadMedia(ctx context.Context, p *call.PageCall, url string, to call.Saving) error {
	e, err := fetch(ctx, p.Call, url, p.Args.Timeout(downloadTimeout))
	if err != nil {
		return err
	}
	e, moved, err := moveDownload(ctx, p.Call, e, to)
	if err == nil {
		tellDelivered(p.Call, e, moved)
	}
	return err
}
