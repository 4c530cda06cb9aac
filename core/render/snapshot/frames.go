package snapshot

import (
	"iter"
	"strings"

	"pi-browser/core/page/dom"
)

// framesIn yields the frame elements whose content is among the lines.
func framesIn(lines []Line) iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		for _, l := range lines {
			if l.opens && len(l.Nodes) == 1 && l.Nodes[0].Content != nil && !yield(l.Nodes[0]) {
				return
			}
		}
	}
}

func addressesOfFrames(lines []Line) map[elementKey]string {
	addresses := map[elementKey]string{}
	for frame := range framesIn(lines) {
		addresses[keyOf(frame)] = strings.Clone(frame.Content.URL)
	}
	return addresses
}

// NavigatedFrames returns the frames that showed another address at the baseline.
func (b Baseline) NavigatedFrames(lines []Line) (frames []*dom.Node) {
	for frame := range framesIn(lines) {
		if before, known := b.frames[keyOf(frame)]; known && before != frame.Content.URL {
			frames = append(frames, frame)
		}
	}
	return frames
}
