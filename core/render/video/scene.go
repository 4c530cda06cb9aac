package video

import (
	"reflect"
	"slices"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/port"
)

// How long the mark of a press stays.
const pressShown = 500 * time.Millisecond

// scene is what the next frame is to show. The zero value keeps what the video shows already.
type scene struct {
	picture *page.Picture
	from    *page.Page
	next    port.VideoFrame // with no presses
	presses []press
	drawn   port.VideoFrame // with no picture
}

type press struct {
	spot  port.VideoSpot
	until time.Time
}

func (s *scene) blank() { *s = scene{next: port.VideoFrame{Blank: true}, drawn: s.drawn} }

// show takes in the pointer of a screencast, and its new picture unless that is nil.
func (s *scene) show(cast *page.Screencast, picture *page.Picture) {
	if picture != nil {
		if s.from != cast.Page {
			s.presses = nil
		}
		s.picture, s.from, s.next = picture, cast.Page, port.VideoFrame{Picture: picture.JPEG}
	}
	if s.from != cast.Page {
		return // its first picture has yet to come
	}
	spot := func(at probe.Point) port.VideoSpot {
		x, y := cast.Share(at, s.picture)
		return port.VideoSpot{X: x, Y: y}
	}
	at, presses := cast.Pointer.Take()
	if at != nil {
		s.next.Pointer = new(spot(*at))
	}
	for _, at := range presses {
		s.presses = append(s.presses, press{spot(at), time.Now().Add(pressShown)})
	}
}

// frame returns the next frame, and whether it differs from the one before.
func (s *scene) frame() (frame port.VideoFrame, changed bool) {
	picture := s.next.Picture
	s.next.Picture = ""
	frame = s.next
	s.presses = slices.DeleteFunc(s.presses, func(p press) bool { return time.Now().After(p.until) })
	for _, p := range s.presses {
		frame.Presses = append(frame.Presses, p.spot)
	}
	changed, s.drawn = picture != "" || !reflect.DeepEqual(frame, s.drawn), frame
	frame.Picture = picture
	return frame, changed
}
