package video

import (
	"context"
	"slices"
	"testing"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

type noTab struct{}

func (noTab) Page() (*page.Page, string) { return nil, "there was no tab" }
func (noTab) Withholds(string) string    { return "" }
func (noTab) PollUser()                  {}

func TestAVideoEndsAtItsLimitsAndCanStillBeSaved(t *testing.T) {
	for note, given := range map[string]struct {
		age  time.Duration
		size int
	}{
		"It ends early: it reached the limit of 30 minutes": {age: MaxLength},
		"It ends early: it reached the limit of 50 MB":      {size: MaxBytes},
	} {
		answers := map[string]wire.RawJSON{
			port.OpDrawVideo: wire.JSON(given.size), port.OpFinishVideo: wire.RawJSON(`{"size":4}`), port.OpReadVideo: wire.JSON([]byte("ab")),
		}
		var host *port.Port
		host = port.New(func(f wire.Frame) { host.Deliver(wire.Frame{ID: f.ID, Body: answers[f.Method]}) })
		r := Record(t.Context(), host, "id", time.Now().Add(-given.age), noTab{}, "")
		<-r.stopped
		for range 2 { // the first may have failed to write it
			var file File
			err := r.Finish(context.Background(), func(f File) error { file = f; return nil })
			if err != nil || string(file.Content) != "abab" || !slices.Contains(file.Notes, note) {
				t.Errorf("got %q with the notes %q (%v), want the note %q", file.Content, file.Notes, err, note)
			}
		}
	}
}
