package video

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// File is a finished video, as WebM.
type File struct {
	Content []byte
	Seconds float64
	Notes   []string // on what it lacks
}

// ErrLost marks the failure of a video that cannot be had any more.
var ErrLost = errors.New("the video is lost")

// Finish ends the recording, and passes the file to save. It can be called again until the recorder is closed.
func (r *Recorder) Finish(ctx context.Context, save func(File) error) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.stop()
	<-r.stopped
	file, err := r.read(context.WithoutCancel(ctx))
	if err != nil {
		return fmt.Errorf("%w, as happens when the browser or the extension restarts (%s)", ErrLost, strings.TrimSuffix(err.Error(), "."))
	}
	if len(r.reasons) > 0 {
		file.Notes = append(file.Notes, "It is blank where "+strings.Join(r.reasons, ", and where "))
	}
	if r.cutOff != "" {
		file.Notes = append(file.Notes, "It ends early: "+r.cutOff)
	}
	return save(file)
}

func (r *Recorder) read(ctx context.Context) (File, error) {
	var whole struct {
		Size    int     `json:"size"`
		Seconds float64 `json:"seconds"`
	}
	if err := r.ask(ctx, port.OpFinishVideo, port.VideoParams{}, &whole); err != nil {
		return File{}, err
	}
	file := File{Content: make([]byte, 0, whole.Size), Seconds: whole.Seconds}
	for len(file.Content) < whole.Size {
		var chunk []byte
		if err := r.ask(ctx, port.OpReadVideo, port.VideoParams{Offset: len(file.Content)}, &chunk); err != nil {
			return File{}, err
		}
		if len(chunk) == 0 {
			return File{}, wire.Errorf(wire.CDPError, "the encoder gave only a part of it")
		}
		file.Content = append(file.Content, chunk...)
	}
	return file, nil
}

// Close ends the recording, and frees the video. It does not wait.
func (r *Recorder) Close() {
	r.stop()
	r.port.Tell(port.OpCloseVideo, port.VideoParams{ID: r.id})
}
