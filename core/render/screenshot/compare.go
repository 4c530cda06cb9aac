package screenshot

import (
	"bytes"
	"cmp"
	"image"
	"image/draw"
	"image/png"
	"slices"

	"pi-browser/core/wire"
)

const (
	// Drawing the same page twice can move a channel by this much.
	noise = 2
	// Changes in cells of this side that touch are one region, so that a line of text is not one for each letter.
	cellSide = 16
)

// Earlier is a PNG to compare a screenshot with. It is known to be whole, and of a size that a screenshot can have.
type Earlier struct{ picture *image.RGBA }

// Difference is how a screenshot differs from an earlier one. What only one of the two has counts as changed.
type Difference struct {
	Regions     []image.Rectangle // the largest first
	Pixels      int
	Faint       int // the pixels that differ by no more than noise, and are in no region
	Before, Now image.Point

	picture *image.RGBA
}

// DecodeEarlier fails with an error that is about the argument compare.
func DecodeEarlier(content []byte) (Earlier, error) {
	config, err := png.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return Earlier{}, wire.Errorf(wire.InvalidArgument, "compare must be a PNG; a JPEG differs everywhere by its compression.")
	}
	if config.Width > maxSide || config.Height > MaxHeight {
		return Earlier{}, wire.Errorf(wire.TooLarge, "compare has %d×%d pixels; a screenshot has at most %d×%d.",
			config.Width, config.Height, maxSide, MaxHeight)
	}
	picture, err := decodePNG(content)
	if err != nil {
		return Earlier{}, wire.Errorf(wire.InvalidArgument, "compare is a damaged PNG: %v.", err)
	}
	return Earlier{picture}, nil
}

func decodePNG(content []byte) (*image.RGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	if picture, ok := decoded.(*image.RGBA); ok {
		return picture, nil
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture, nil
}

// Compare finds what has changed in a PNG. The two are laid on each other at their top left corners.
func (e Earlier) Compare(content []byte) (Difference, error) {
	now, err := decodePNG(content)
	if err != nil {
		return Difference{}, err
	}
	return difference(e.picture, now), nil
}

func difference(before, now *image.RGBA) Difference {
	d := Difference{Before: before.Rect.Max, Now: now.Rect.Max, picture: now}
	both, either := before.Rect.Intersect(now.Rect), before.Rect.Union(now.Rect)
	cells := map[image.Point]image.Rectangle{}
	for y := range both.Max.Y {
		was, is := before.Pix[y*before.Stride:][:4*both.Max.X], now.Pix[y*now.Stride:][:4*both.Max.X]
		if bytes.Equal(was, is) {
			continue
		}
		for left := 0; left < both.Max.X; left += cellSide {
			if changed := d.compareRun(was, is, image.Rect(left, y, min(left+cellSide, both.Max.X), y+1)); !changed.Empty() {
				cell := changed.Min.Div(cellSide)
				cells[cell] = cells[cell].Union(changed)
			}
		}
	}
	d.Regions = joinCells(cells)
	wider := slices.MaxFunc([]image.Rectangle{before.Rect, now.Rect}, func(a, b image.Rectangle) int { return a.Dx() - b.Dx() })
	right, below := image.Rect(both.Max.X, 0, either.Max.X, wider.Max.Y), image.Rect(0, both.Max.Y, both.Max.X, either.Max.Y)
	for _, strip := range []image.Rectangle{right, below} {
		if !strip.Empty() {
			d.Regions, d.Pixels = append(d.Regions, strip), d.Pixels+area(strip)
		}
	}
	slices.SortFunc(d.Regions, func(a, b image.Rectangle) int { return cmp.Or(area(b)-area(a), a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
	return d
}

// compareRun counts the pixels that differ in a part of two rows, and returns the bounds of those that have changed.
func (d *Difference) compareRun(was, is []byte, run image.Rectangle) (changed image.Rectangle) {
	for x := run.Min.X; x < run.Max.X; x++ {
		var most byte
		for at := 4 * x; at < 4*x+4; at++ {
			most = max(most, max(was[at], is[at])-min(was[at], is[at]))
		}
		if most > noise {
			changed = changed.Union(image.Rect(x, run.Min.Y, x+1, run.Max.Y))
			d.Pixels++
		} else if most > 0 {
			d.Faint++
		}
	}
	return changed
}

// joinCells returns the bounds of each group of cells that touch. It empties cells.
func joinCells(cells map[image.Point]image.Rectangle) (regions []image.Rectangle) {
	for first := range cells {
		var region image.Rectangle
		for pending := []image.Point{first}; len(pending) > 0; pending = pending[1:] {
			changed, found := cells[pending[0]]
			if !found {
				continue
			}
			region = region.Union(changed)
			delete(cells, pending[0])
			for i := range 9 {
				pending = append(pending, pending[0].Add(image.Pt(i%3-1, i/3-1)))
			}
		}
		regions = append(regions, region)
	}
	return regions
}

// Outline returns the screenshot as a PNG, with a frame around each region.
func (d Difference) Outline() ([]byte, error) {
	const gap, width = 2, 2
	for _, region := range d.Regions {
		if region.Overlaps(d.picture.Rect) {
			drawBorder(d.picture, region.Inset(-gap-width).Intersect(d.picture.Rect), width, inks[0])
		}
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, d.picture)
	return out.Bytes(), err
}
