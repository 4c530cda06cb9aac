package tools

import (
	"context"
	"path"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "video", Tier: call.Extra, Category: policy.Read,
		Description: "Record your tabs as WebM.",
	}, recordVideo)
}

type videoArgs struct {
	Action    string `json:"action" enum:"start stop" arg:"required"`
	Path      string `json:"path" is:"path" help:"On stop"`
	Overwrite bool   `json:"overwrite" arg:"unlisted"` // named by the error that calls for it
	TabID     int    `json:"tabId" arg:"unlisted"`
	call.Anywhere
}

// Check refuses arguments that are missing, malformed or at odds.
func (args videoArgs) Check() error {
	switch {
	case args.Path == "":
	case args.Action == "start":
		return wire.Errorf(wire.InvalidArgument, "path goes with the action stop.")
	case !strings.EqualFold(path.Ext(args.Path), ".webm"):
		return wire.Errorf(wire.InvalidArgument, "path must end in .webm.")
	}
	return nil
}

func recordVideo(ctx context.Context, c *call.Call, args videoArgs) (err error) {
	if args.Action == "stop" {
		return stopVideo(ctx, c, call.Saving{Path: args.Path, Overwrite: args.Overwrite})
	}
	// A video takes its size from a tab, and may begin before an errand has opened one.
	if args.TabID == 0 && len(c.Session.Summary().Tabs) == 0 {
		if args.TabID, err = c.Session.Open(true, ""); err != nil {
			return err
		}
	}
	return c.Read(ctx, call.OnPage{OnTab: call.OnTab{TabID: args.TabID}}, func(p *call.PageCall) error { return startVideo(ctx, p) })
}

func startVideo(ctx context.Context, p *call.PageCall) error {
	camera, err := screenshot.New(ctx, p.Page)
	if err != nil {
		return err
	}
	view := camera.Viewport()
	if err := p.Tab.StartVideo(ctx, view.W*camera.Scale(view), view.H*camera.Scale(view), p.Frame.Envelope); err != nil {
		return err
	}
	if recorder, _, _ := p.Session.Video(); recorder != nil {
		recorder.AwaitFirstFrame(ctx)
	}
	p.Say("Recording the tab that you work in, until the action stop or the end of the turn.")
	return nil
}

func stopVideo(ctx context.Context, c *call.Call, to call.Saving) error {
	recorder, tab, saved := c.Session.Video()
	if recorder == nil {
		return wire.Errorf(wire.InvalidArgument, "No video is being recorded. %s",
			wording.Either(saved != "", "The latest was saved as "+saved, "Use the action start first."))
	}
	if err := c.CheckFree(ctx, to); err != nil {
		return err
	}
	// The calls that came before this one belong in the video. A tab that has gone has none.
	if locked, err := c.Session.Lock(ctx, tab, func() {}); err == nil {
		defer locked.Unlock()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	file, summary, err := c.SaveVideo(ctx, recorder, to)
	if err != nil {
		return err
	}
	c.Say("%s", summary)
	c.SetValue(file)
	return nil
}
