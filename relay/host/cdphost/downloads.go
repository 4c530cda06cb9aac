package cdphost

import (
	"context"
	"path/filepath"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/files"
	"pi-browser/relay/host/devtools"
)

// download is what CDP's events have said of one.
type download struct {
	port.Download
	cancelled bool // CDP does not tell that from a failure
}

// watchDownloads fails in some browsers that can do all else, such as those embedded in an app.
func (b *browser) watchDownloads(ctx context.Context) error {
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDefault, EventsEnabled: new(true)}
	if b.options.Downloads != "" {
		// Under their own names, downloads would replace each other.
		params.Behavior, params.DownloadPath = cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, b.options.Downloads
	}
	_, err := cdp.Call(ctx, b.root, cdpbrowser.SetDownloadBehavior, params)
	return err
}

// onDownloadEvent takes in an event of the browser's own. The lock must be held.
func (b *browser) onDownloadEvent(e devtools.Event) {
	emit := func(name string, tab int, d port.Download) {
		b.emit(wire.Frame{Kind: wire.KindEvent, Method: name, Tab: tab, Body: wire.JSON(d)})
	}
	var began cdpbrowser.EventDownloadWillBegin
	var progress cdpbrowser.EventDownloadProgress
	switch {
	case e.Method == cdpbrowser.DownloadWillBegin.Method && wire.ParseJSON(e.Params, &began) == nil:
		d := port.Download{ID: began.GUID, URL: began.URL, FinalURL: began.URL, Name: began.SuggestedFilename, State: port.Downloading, Started: time.Now().UnixMilli()}
		b.downloads[d.ID] = &download{Download: d}
		// A tab with a session has said so itself.
		if tab := b.tabs[target.ID(began.FrameID)]; tab != 0 && b.attached[tab] == "" {
			emit(port.NavigationDropped, tab, d)
		}
		emit(port.DownloadCreated, 0, d)
	case e.Method == cdpbrowser.DownloadProgress.Method && wire.ParseJSON(e.Params, &progress) == nil:
		if d := b.downloads[progress.GUID]; d != nil && d.State == port.Downloading {
			b.advance(d, progress)
			emit(port.DownloadChanged, 0, port.Download{ID: d.ID})
		}
	}
}

func (b *browser) advance(d *download, progress cdpbrowser.EventDownloadProgress) {
	d.Received, d.Total = int64(progress.ReceivedBytes), int64(progress.TotalBytes)
	switch progress.State {
	case cdpbrowser.DownloadProgressStateCanceled:
		if d.State, d.Error = port.Interrupted, "the transfer broke off"; d.cancelled {
			d.Error = port.DownloadCancelled
		}
	case cdpbrowser.DownloadProgressStateCompleted:
		d.State, d.Path, d.Ended = port.Downloaded, progress.FilePath, time.Now().UnixMilli()
		if folder := b.options.Downloads; folder != "" {
			var err error
			if d.Path, err = (files.Store{Output: folder}).Keep(filepath.Join(folder, d.ID), d.Name); err != nil {
				d.State, d.Error = port.Interrupted, err.Error()
			}
		} else if d.Path == "" { // CDP does not promise it
			d.State, d.Error = port.Interrupted, "it has arrived, but the browser does not say where it is; look in that browser's download folder"
		}
	}
}

func (b *browser) getDownload(id string) *port.Download {
	b.mu.Lock()
	defer b.mu.Unlock()
	if d := b.downloads[id]; d != nil {
		return new(d.Download)
	}
	return nil
}

func (b *browser) cancelDownload(ctx context.Context, id string) error {
	b.mu.Lock()
	if d := b.downloads[id]; d != nil {
		d.cancelled = true
	}
	b.mu.Unlock()
	_, err := cdp.Call(ctx, b.root, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: id})
	return err
}

// discardDownload cancels a download, and removes its file if it has been quicker than that.
func (b *browser) discardDownload(ctx context.Context, id string) error {
	_ = b.cancelDownload(ctx, id) // it fails for one that has ended
	if err := b.catchUp(ctx); err != nil {
		return err
	}
	if d := b.getDownload(id); d != nil && d.Path != "" {
		return files.Discard(d.File())
	}
	return nil
}
