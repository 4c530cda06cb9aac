package screenshot

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTagsDoNotOverlap(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 1200, 800))
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		var labels []Label
		add := func(x, y, width, height int) {
			labels = append(labels, Label{len(labels) + 1, image.Rect(x, y, x+width, y+height)})
		}
		for i := range 24 { // a palette in a corner
			add(i%8*15, i/8*15, 15, 15)
		}
		for range 250 {
			add(random.IntN(1190), random.IntN(790), 10+random.IntN(200), 10+random.IntN(30))
		}
		tags := placeTags(labels, picture)
		for i, tag := range tags {
			if !tag.In(picture.Rect) || tag.Size() != labels[i].tagSize() || slices.ContainsFunc(tags[:i], tag.Overlaps) {
				t.Fatalf("seed %d: the tag of %v is at %v", seed, labels[i], tag)
			}
		}
	}
}

func TestATagKeepsOffTextAndOtherControls(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 400, 300))
	text, box, next := image.Rect(0, 80, 400, 100), image.Rect(100, 100, 140, 120), image.Rect(0, 120, 400, 160)
	for x := text.Min.X; x < text.Max.X; x += 4 {
		fill(picture, image.Rect(x, text.Min.Y, x+2, text.Max.Y), color.White)
	}
	tag := placeTags([]Label{{1, box}, {2, next}}, picture)[0]
	if tag.Overlaps(text) || tag.Overlaps(next) || distance(tag, box) > 0 {
		t.Errorf("the tag is at %v", tag)
	}
}
