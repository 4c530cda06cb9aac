package action

import "context"

// Exposure is how much of an element a pointer can reach as the page is scrolled now.
type Exposure struct {
	Reachable bool
	Cover     *Element // what is hit in its place at some point, or nil
}

// Exposure tries points on the element, through the frames around it. It scrolls nothing.
func (e Element) Exposure(ctx context.Context) (Exposure, error) {
	aim, err := e.Probe.Aim(ctx, e.ID, false)
	if err != nil {
		return Exposure{}, err
	}
	points, coverFrame, cover := aim.Points, e.Frame, aim.Cover
	if len(points) > 0 { // aiming has stopped at the first point that hits
		if cover, err = e.Probe.CoverOf(ctx, e.ID); err != nil {
			return Exposure{}, err
		}
	}
	for frame := e.Frame; len(points) > 0 && !frame.IsTop(); {
		kept, parent, over, err := outward(ctx, frame, points, false)
		if err != nil {
			return Exposure{}, err
		}
		if over != 0 {
			coverFrame, cover = parent, over
		}
		points, frame = kept, parent
	}
	if cover == 0 {
		return Exposure{Reachable: len(points) > 0}, nil
	}
	over, err := ElementOf(ctx, coverFrame, cover)
	return Exposure{len(points) > 0, &over}, err
}
