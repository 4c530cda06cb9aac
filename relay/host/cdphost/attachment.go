package cdphost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/host/devtools"
)

// How long a server gets to answer a download that was started from a URL. The core gives up sooner, unless asked not to.
const answerTimeout = 10 * time.Minute

// startDownload returns the new download's id. CDP has no command for it, so a page of our own goes to the address, and is told that the answer is an attachment.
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
