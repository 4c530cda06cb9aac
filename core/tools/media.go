package tools

import (
	"context"
	"errors"
	"time"

	"pi-browser/core/act"
	"pi-browser/core/media"
	"pi-browser/core/port"
)

var errRedirects = errors.New("only a download tells where its redirects lead")

// saveMedia saves the picture, video, sound or linked file that an element shows.
func (p *pageCall) saveMedia(ctx context.Context, e act.Element, to Saving) error {
	if err := p.checkFree(ctx, to); err != nil {
		return err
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
	saved, err := p.files().Write(ctx, to.destination(file.Name), file.Content)
	if err == nil {
		p.say("Saved %s to %s", size(int64(len(file.Content))), saved.Path)
		p.deliver(saved)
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
