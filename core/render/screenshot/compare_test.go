package screenshot

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEachChangedPixelIsInARegion(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		blank := func() *image.RGBA {
			return image.NewRGBA(image.Rect(0, 0, 150+random.IntN(3)*20, 100+random.IntN(3)*20))
		}
		before, now := blank(), blank()
		for range random.IntN(6) {
			corner := image.Pt(random.IntN(190), random.IntN(140))
			fill(now, image.Rectangle{corner, corner.Add(image.Pt(1+random.IntN(30), 1+random.IntN(30)))}, color.White)
		}
		d, changed := difference(before, now), 0
		for i := range 200 * 200 {
			at := image.Pt(i%200, i/200)
			if at.In(before.Rect) == at.In(now.Rect) && before.RGBAAt(at.X, at.Y) == now.RGBAAt(at.X, at.Y) {
				continue
			}
			changed++
			if !slices.ContainsFunc(d.Regions, at.In) {
				t.Fatalf("seed %d: %v is in none of %v", seed, at, d.Regions)
			}
		}
		if d.Pixels != changed {
			t.Fatalf("seed %d: counted %d pixels of %d", seed, d.Pixels, changed)
		}
	}
}

func TestNearChangesAreOneRegionAndNoiseIsNone(t *testing.T) {
	before, now := image.NewRGBA(image.Rect(0, 0, 200, 100)), image.NewRGBA(image.Rect(0, 0, 200, 100))
	for _, box := range []image.Rectangle{image.Rect(10, 10, 20, 20), image.Rect(28, 12, 40, 20), image.Rect(150, 80, 151, 81)} {
		fill(now, box, color.White)
	}
	now.SetRGBA(100, 50, color.RGBA{noise, 0, 0, noise})
	if d := difference(before, now); !slices.Equal(d.Regions, []image.Rectangle{image.Rect(10, 10, 40, 20), image.Rect(150, 80, 151, 81)}) || d.Faint != 1 {
		t.Errorf("regions %v, with %d faint pixels", d.Regions, d.Faint)
	}
}
