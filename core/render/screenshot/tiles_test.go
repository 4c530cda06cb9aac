package screenshot

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestSpansCoverALengthAndOverlap(t *testing.T) {
	for length := 1; length <= MaxHeight; length++ {
		all := spans(length, maxSide)
		for i, span := range all {
			if span[1]-span[0] > maxSide || i > 0 && all[i-1][1]-span[0] != overlap {
				t.Fatalf("%d gives %v", length, all)
			}
		}
		if all[0][0] != 0 || all[len(all)-1][1] != length || len(all) > length/(maxSide-overlap)+1 {
			t.Fatalf("%d gives %v", length, all)
		}
	}
}

func split(t *testing.T, picture image.Image) Tiles {
	t.Helper()
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	tiles, err := Split(encoded.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return tiles
}

func TestNoTileIsTooLargeOrTooSmallToRead(t *testing.T) {
	for size, count := range map[image.Point]int{{2000, 20}: 1, {20, 2001}: 2, {2001, 1}: 1, {2880, 180}: 1, {9000, 30}: 3, {2010, 4100}: 2, {6001, 6000}: 0} {
		tiles := split(t, image.NewGray(image.Rectangle{Max: size}))
		if len(tiles.Parts) != count || tiles.Scale < leastScale || size.X <= maxSide && tiles.Scale != 1 {
			t.Errorf("%v gives %v at %g", size, tiles.Parts, tiles.Scale)
		}
		for i := range tiles.Parts {
			tile, _, _ := tiles.Encode(i)
			if width, height, err := Size(tile); err != nil || max(width, height) > maxSide {
				t.Errorf("tile %d of %v is %d×%d (%v)", i, size, width, height, err)
			}
		}
	}
}

func TestATileOfAPhotographIsAJPEG(t *testing.T) {
	photograph := image.NewGray(image.Rect(0, 0, 1000, 3800))
	_, _ = rand.NewChaCha8([32]byte{}).Read(photograph.Pix)
	if tile, format, err := split(t, photograph).Encode(0); err != nil || format != "jpeg" || len(tile) > maxTilePNG {
		t.Errorf("%d bytes of %s (%v)", len(tile), format, err)
	}
}
