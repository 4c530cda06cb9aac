package cdphost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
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
	var began cdpbrowser.EventDownloadWillBegin
	var progress cdpbrowser.EventDownloadProgress
	switch {
	case e.Method == cdpbrowser.DownloadWillBegin.Method && wire.ParseJSON(e.Params, &began) == nil:
		d := port.Download{ID: began.GUID, URL: began.URL, FinalURL: began.URL, Name: began.SuggestedFilename}
		d.State, d.Started = port.Downloading, time.Now().UnixMilli()
		b.downloads[d.ID] = &download{Download: d}
		// A tab with a session has said so itself.
		if tab := b.tabs[target.ID(began.FrameID)]; tab != 0 && b.attached[tab] == "" {
			b.event(port.NavigationDropped, tab, d)
		}
		b.event(port.DownloadCreated, 0, d)
	case e.Method == cdpbrowser.DownloadProgress.Method && wire.ParseJSON(e.Params, &progress) == nil:
		if d := b.downloads[progress.GUID]; d != nil && d.State == port.Downloading {
			b.advance(d, progress)
			b.event(port.DownloadChanged, 0, port.Download{ID: d.ID})
		}
	}
}

func (b *browser) advance(d *download, progress cdpbrowser.EventDownloadProgress) {
	d.Received, d.Total = int64(progress.ReceivedBytes), int64(progress.TotalBytes)
	switch progress.State {
	case cdpbrowser.DownloadProgressStateCanceled:
		d.State, d.Error = port.Interrupted, "the transfer broke off"
		if d.cancelled {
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

// How long a server gets to answer a download that was started from a URL. The core gives up sooner, unless asked not to.
const answerTimeout = 10 * time.Minute

// startDownload returns the new download's id.
// CDP has no command for it, so a page of our own goes to the address, and is told that the answer is an attachment.
func (b *browser) startDownload(ctx context.Context, url string) (string, error) {
	created, err := cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Background: new(true)})
	if err != nil {
		return "", err
	}
	defer func() { _ = b.removeTab(ctx, created.TargetID) }() // it fails if the browser has closed it already
	answering, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	session, err := b.openSession(answering, created.TargetID)
	if err != nil {
		return "", err
	}
	return b.downloadIn(answering, session, created.TargetID, url)
}

func (b *browser) downloadIn(ctx context.Context, session devtools.Session, frame target.ID, url string) (string, error) {
	answers, stopAnswers := session.Subscribe(fetch.RequestPaused.Method)
	defer stopAnswers()
	beginnings, stopBeginnings := b.root.Subscribe(cdpbrowser.DownloadWillBegin.Method)
	defer stopBeginnings()
	pattern := &fetch.RequestPattern{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse}
	if _, err := cdp.Call(ctx, session, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{pattern}}); err != nil {
		return "", err
	}
	failed := make(chan error, 1)
	go func() {
		if result, err := cdp.Call(ctx, session, page.Navigate, page.NavigateParams{URL: url}); !result.IsDownload {
			failed <- cmp.Or(err, errors.New(cmp.Or(result.ErrorText, "the browser showed it as a page")))
		}
	}()
	var kind string
	for {
		select {
		case event := <-answers:
			var err error
			if kind, err = asAttachment(ctx, session, event); err != nil {
				return "", err
			}
		case event := <-beginnings:
			var began cdpbrowser.EventDownloadWillBegin
			if wire.ParseJSON(event, &began) == nil && target.ID(began.FrameID) == frame {
				return began.GUID, b.describeStarted(ctx, began.GUID, url, kind)
			}
		case err := <-failed:
			return "", err
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// describeStarted adds what CDP's events leave out.
func (b *browser) describeStarted(ctx context.Context, id, url, kind string) error {
	err := b.catchUp(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	if d := b.downloads[id]; d != nil {
		d.URL, d.Type = url, kind
	}
	return err
}

// asAttachment lets a paused answer go on, as an attachment unless it is a redirect or a failure, and returns its media type.
func asAttachment(ctx context.Context, session devtools.Session, event wire.RawJSON) (kind string, err error) {
	var paused fetch.EventRequestPaused
	if err := wire.ParseJSON(event, &paused); err != nil {
		return "", err
	}
	status := paused.ResponseStatusCode
	if status >= http.StatusBadRequest {
		return "", fmt.Errorf("the server answered HTTP %d", status)
	}
	if status == 0 || status >= http.StatusMultipleChoices {
		_, err = cdp.Call(ctx, session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		return "", err
	}
	disposition := &fetch.HeaderEntry{Name: "Content-Disposition", Value: "attachment"}
	headers := slices.DeleteFunc(paused.ResponseHeaders, func(h *fetch.HeaderEntry) bool {
		if strings.EqualFold(h.Name, "Content-Type") {
			kind, _, _ = mime.ParseMediaType(h.Value) // none, if it is malformed
		}
		if at := strings.Index(h.Value, ";"); at >= 0 && strings.EqualFold(h.Name, disposition.Name) {
			disposition.Value += h.Value[at:]
		}
		return strings.EqualFold(h.Name, disposition.Name)
	})
	params := fetch.ContinueResponseParams{RequestID: paused.RequestID, ResponseCode: status, ResponseHeaders: append(headers, disposition)}
	_, err = cdp.Call(ctx, session, fetch.ContinueResponse, params)
	return kind, err
}
