package tools

import (
	"context"
	"errors"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/download/media"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

var errRedirects = errors.New("only a download tells where its redirects lead")

// saveMedia saves the picture, video, sound or linked file that an element shows.
func (p *pageCall) saveMedia(ctx context.Context, e action.Element, to Saving) error {
	if err := p.checkFree(ctx, to); err != nil {
		return err
	}
	shown, err := p.pdfOf(ctx, e)
	if err != nil {
		return err
	} else if shown != nil {
		return p.savePDF(ctx, shown, to)
	}
	file, err := media.Fetch(ctx, e.Frame, e.ID, func(url string) error {
		err := p.admitAddress(url)
		if err == nil && p.gate != nil && p.gate.rules.Fenced() && p.keeper.Host.Can(port.CanDownload) {
			return media.BeyondPage{URL: url, Err: errRedirects}
		}
		return err
	})
	if beyond, ok := errors.AsType[media.BeyondPage](err); ok && p.keeper.Host.Can(port.CanDownload) {
		return p.downloadMedia(ctx, beyond.URL, to)
	} else if err != nil {
		return err
	}
	return p.writeMedia(ctx, file, to)
}

func (p *pageCall) savePDF(ctx context.Context, shown *dom.Document, to Saving) error {
	file, err := media.PDF(ctx, p.Page, shown)
	if wire.HasCode(err, wire.TooLarge) && media.CanFetchAgain(ctx, p.Page, shown) && p.keeper.Host.Can(port.CanDownload) {
		return p.downloadMedia(ctx, shown.URL, to)
	} else if err != nil {
		return err
	}
	return p.writeMedia(ctx, file, to)
}

// saveFromTab saves what only the tab has: a blob, or a PDF that its address would not give again. It reports whether url is such.
func (p *pageCall) saveFromTab(ctx context.Context, url string, to Saving) (found bool, err error) {
	isBlob := strings.HasPrefix(url, "blob:")
	if !isBlob && !p.Page.ShowsPDF(ctx) {
		return false, nil
	}
	if err := p.open(ctx); err != nil {
		return false, err
	}
	l, err := p.look(ctx)
	if err != nil {
		return false, err
	}
	for doc := range l.doc.WithFrames() {
		if media.WithoutFragment(doc.URL) == media.WithoutFragment(url) && p.isPDF(doc) && !media.CanFetchAgain(ctx, p.Page, doc) {
			return true, p.savePDF(ctx, doc, to)
		}
	}
	if !isBlob || policy.SiteOf(url) != policy.SiteOf(l.doc.URL) {
		return false, nil
	}
	file, err := media.Blob(ctx, p.Page.Main(), url)
	if err != nil {
		return true, err
	}
	return true, p.writeMedia(ctx, file, to)
}

func (p *pageCall) writeMedia(ctx context.Context, file media.File, to Saving) error {
	saved, err := p.files().Write(ctx, to.destination(file.Name), file.Content)
	if err == nil {
		p.say("Saved %s to %s", size(int64(len(file.Content))), saved.Path)
		p.deliver(saved)
		p.value(downloadView{State: port.Downloaded, Name: file.Name, Path: saved.Path, Received: int64(len(file.Content))})
	}
	return err
}

// downloadMedia has the browser fetch what the page cannot, as "Save link as" would.
func (p *pageCall) downloadMedia(ctx context.Context, url string, to Saving) error {
	deadline := time.Now().Add(p.args.timeout(downloadTimeout))
	e, err := p.beginDownload(ctx, url, deadline)
	if err == nil {
		e, err = p.followDownload(ctx, e, deadline)
	}
	if err != nil {
		return err
	}
	e, moved, err := p.moveDownload(ctx, e, to)
	if err == nil {
		p.tellDelivered(e, moved)
	}
	return err
}
