package cdphost

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/host/devtools"
	"pi-browser/relay/unpacked"
)

// Only a secure page has a VideoEncoder, and about:blank is none. The host itself answers the request for this one.
const encoderURL = "https://pi-browser.invalid/"

// encoderPage is the hidden page that encodes one video. The browser closes it with our connection at the latest.
type encoderPage struct {
	devtools.Session
	target target.ID
}

// operateVideo carries out one of the operations on a video.
func (b *browser) operateVideo(ctx context.Context, request wire.Frame) (any, error) {
	var video struct {
		ID string `json:"id"`
	}
	if err := wire.ParseJSON(request.Body, &video); err != nil {
		return nil, err
	}
	if request.Method == port.OpOpenVideo {
		if err := b.openEncoder(ctx, video.ID); err != nil {
			return nil, err
		}
	}
	found, open := b.encoders.Load(video.ID)
	if !open {
		return nil, errors.New("the encoder no longer has it")
	}
	encoder := found.(encoderPage)
	if request.Method == port.OpCloseVideo {
		b.encoders.Delete(video.ID)
		return cdp.Call(ctx, b.root, target.CloseTarget, target.CloseTargetParams{TargetID: encoder.target})
	}
	return encoder.evaluate(ctx, fmt.Sprintf("encoder.%s(%s)", strings.TrimPrefix(request.Method, "video."), request.Body))
}

func (b *browser) openEncoder(ctx context.Context, id string) error {
	library, err := unpacked.File(port.VideoLibrary)
	if err != nil {
		return err
	}
	created, err := cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Hidden: new(true), Background: new(true)})
	if err != nil {
		return err
	}
	session, err := b.openSession(ctx, created.TargetID)
	encoder := encoderPage{session, created.TargetID}
	b.encoders.Store(id, encoder) // the core closes a video that failed to open
	if err != nil {
		return err
	}
	if err := encoder.load(ctx); err != nil {
		return err
	}
	_, err = encoder.evaluate(ctx, string(library)+"\n0")
	return err
}

func (e encoderPage) load(ctx context.Context) error {
	defer e.Conn.Listen(func(event devtools.Event) {
		var paused struct {
			ID fetch.RequestID `json:"requestId"`
		}
		if event.Session == e.ID && event.Method == fetch.RequestPaused.Method && wire.ParseJSON(event.Params, &paused) == nil {
			empty := wire.JSON(fetch.FulfillRequestParams{RequestID: paused.ID, ResponseCode: 200, Body: []byte("<!doctype html>")})
			go e.Conn.Send(e.ID, fetch.CommandFulfillRequest, empty, func(wire.RawJSON, error) {}) // the navigation tells of a failure
		}
	})()
	if _, err := cdp.Call(ctx, e, fetch.Enable, fetch.EnableParams{}); err != nil {
		return err
	}
	loaded, err := cdp.Call(ctx, e, page.Navigate, page.NavigateParams{URL: encoderURL})
	if err == nil && loaded.ErrorText != "" {
		return errors.New(loaded.ErrorText)
	}
	return err
}

func (e encoderPage) evaluate(ctx context.Context, expression string) (any, error) {
	answer, err := cdp.Call(ctx, e, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)})
	switch {
	case err != nil:
		return nil, err
	case answer.ExceptionDetails != nil:
		return nil, errors.New(strings.TrimPrefix(answer.ExceptionDetails.Text, "Uncaught (in promise) Error: "))
	case answer.Result.Value == nil:
		return nil, nil
	}
	return answer.Result.Value, nil
}
