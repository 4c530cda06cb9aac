package screenshot

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// What counts against a place for a tag. The unit is one pixel of another element's box that the tag lies on.
const (
	detailCost   = 24 // for each sample of text or of an icon that it hides
	distanceCost = 25 // for each pixel between it and its box
	rankCost     = 8  // for each place that comes before it
)

// placeTags returns where each label's tag goes: on no other tag, near its box, and where it hides least of the picture.
func placeTags(labels []Label, picture *image.RGBA) []image.Rectangle {
	order := make([]int, len(labels))
	for i := range order {
		order[i] = i
	}
	// Small boxes have the fewest places, so they choose first.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(area(labels[a].Box), area(labels[b].Box)) })
	tags := make([]image.Rectangle, len(labels))
	for _, i := range order {
		box, least := labels[i].Box.Intersect(picture.Rect), math.MaxInt
		places := placesFor(box, labels[i].tagSize(), picture.Rect)
		best := places[0]
		for rank, place := range places {
			cost := rank*rankCost + distance(place, box)*distanceCost
			if cost >= least || slices.ContainsFunc(tags, place.Overlaps) {
				continue
			}
			cost += detailIn(picture, place)*detailCost + overlapWithOthers(place, box, labels)
			if cost < least {
				best, least = place, cost
			}
		}
		tags[i] = best
	}
	return tags
}

// placesFor lists the places for a tag within a picture, best first: around its box, in it, and then ever further away.
func placesFor(box image.Rectangle, size image.Point, picture image.Rectangle) (places []image.Rectangle) {
	const rings = 8
	add := func(x, y int) {
		corner := image.Pt(max(min(x, picture.Max.X-size.X), 0), max(min(y, picture.Max.Y-size.Y), 0))
		places = append(places, image.Rectangle{corner, corner.Add(size)})
	}
	left, centre, right := box.Min.X, (box.Min.X+box.Max.X-size.X)/2, box.Max.X-size.X
	middle := (box.Min.Y + box.Max.Y - size.Y) / 2
	for ring := range rings {
		dx, dy := ring*(size.X+1), ring*(size.Y+1)
		above, below, before, after := box.Min.Y-size.Y-dy, box.Max.Y+dy, box.Min.X-size.X-dx, box.Max.X+dx
		for _, x := range []int{left, right, centre} {
			add(x, above)
			if ring == 0 && box.Dx() >= 2*size.X && box.Dy() >= size.Y {
				add(x, box.Min.Y)
				add(x, box.Max.Y-size.Y)
			}
			add(x, below)
		}
		for _, y := range []int{middle, above, below} {
			add(before, y)
			add(after, y)
		}
	}
	return places
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// distance returns how far apart two boxes are, across and down. It is 0 if they touch.
func distance(a, b image.Rectangle) int {
	return max(0, a.Min.X-b.Max.X, b.Min.X-a.Max.X) + max(0, a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y)
}

// isAmbiguous reports whether a tag lies outside its box, and shares no side with it or is beside another.
func isAmbiguous(tag, own image.Rectangle, labels []Label) bool {
	return !tag.In(own) && (area(tag.Inset(-1).Intersect(own)) <= 1 || overlapWithOthers(tag, own, labels) > 0)
}

// overlapWithOthers returns how much of a tag, with a margin, lies on other elements. Those around its own box do not count.
func overlapWithOthers(tag, own image.Rectangle, labels []Label) (pixels int) {
	const margin = 6
	if !tag.In(own) {
		tag = tag.Inset(-margin)
	}
	for _, other := range labels {
		if !own.In(other.Box) {
			pixels += area(tag.Intersect(other.Box))
		}
	}
	return pixels
}

// detailIn counts the samples of an area at which the brightness changes sharply.
func detailIn(picture *image.RGBA, within image.Rectangle) (count int) {
	const step, sharp = 2, 48
	within = within.Intersect(picture.Rect)
	for y := within.Min.Y; y < within.Max.Y; y += step {
		for x := within.Min.X; x+step < within.Max.X; x += step {
			if change := int(picture.RGBAAt(x, y).G) - int(picture.RGBAAt(x+step, y).G); max(change, -change) > sharp {
				count++
			}
		}
	}
	return count
}
