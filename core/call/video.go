package call

import (
	"context"
	"errors"
	"fmt"

	"pi-browser/core/render/video"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// SaveVideo ends the session's video, writes its file, and returns what to say of it. One that cannot be written is kept for another try.
func (c *Call) SaveVideo(ctx context.Context, recorder *video.Recorder, to Saving) (path, summary string, err error) {
	err = recorder.Finish(ctx, func(file video.File) (err error) {
		if path, err = c.SaveFile(ctx, to, "video.webm", file.Content); err != nil {
			return err
		}
		c.Session.EndVideo(recorder, path)
		summary = fmt.Sprintf("Video, %.1f s, %s: %s", file.Seconds, wording.Size(int64(len(file.Content))), path)
		for _, note := range file.Notes {
			summary += "\n[" + note + "]"
		}
		return nil
	})
	if errors.Is(err, video.ErrLost) {
		c.Session.EndVideo(recorder, "")
		return "", "", wire.Errorf(wire.NotFound, "Nothing was saved: %v.", err)
	}
	return path, summary, err
}

// saveRunningVideo saves a video that the agent has not stopped, and returns what its user should be told, if anything.
func (c *Call) saveRunningVideo(ctx context.Context) (notes []string) {
	recorder, _, _ := c.Session.Video()
	if recorder == nil {
		return nil
	}
	_, summary, err := c.SaveVideo(ctx, recorder, Saving{})
	if err != nil {
		summary = "A video was still recording, and could not be saved. " + wire.AsError(err).Message
	}
	c.Say("%s", summary)
	return []string{summary}
}
