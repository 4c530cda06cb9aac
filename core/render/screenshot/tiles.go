package screenshot

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
)

const (
	// Neighbouring tiles share this many pixels, so that a line of text is whole in one of them.
	overlap = 60
	// A picture that is too wide mostly comes from a dense screen, and can be read at half its size.
	leastScale = 0.5
	// A little more than the largest screenshot has. Decoding takes four bytes for each.
	maxPixels = 36_000_000
	// A larger tile is a photograph, and some models would refuse it as a PNG.
	maxTilePNG = 3 << 20
)

// Tiles is a PNG or JPEG divided into parts that every model takes, none with a side over maxSide. Most pictures are one tile.
type Tiles struct {
	Size  image.Point
	Scale float64           // how many pixels of a tile one of the picture takes
	Parts []image.Rectangle // of the picture, in reading order; none if it is too large to decode

	picture []byte
	format  string
}

// Split decides on a picture's tiles from its header.
func Split(picture []byte) (Tiles, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return Tiles{}, err
	}
	t := Tiles{Size: image.Pt(config.Width, config.Height), Scale: 1, picture: picture, format: format}
	if int64(config.Width)*int64(config.Height) > maxPixels {
		return t, nil
	}
	side := maxSide
	if config.Width > maxSide {
		side = min(max(config.Width, config.Height), maxSide/leastScale)
		t.Scale = maxSide / float64(side)
	}
	for _, rows := range spans(config.Height, side) {
		for _, columns := range spans(config.Width, side) {
			t.Parts = append(t.Parts, image.Rect(columns[0], rows[0], columns[1], rows[1]))
		}
	}
	return t, nil
}

// spans covers a length with as few equal stretches of at most side as can overlap.
func spans(length, side int) (all [][2]int) {
	if length <= side {
		return [][2]int{{0, length}}
	}
	count := (length - overlap + side - overlap - 1) / (side - overlap)
	for i := range count {
		all = append(all, [2]int{(length - overlap) * i / count, (length-overlap)*(i+1)/count + overlap})
	}
	return all
}

// Showing returns the index of the tile that has most of a region.
func (t Tiles) Showing(region image.Rectangle) (best int) {
	for i, part := range t.Parts {
		if area(part.Intersect(region)) > area(t.Parts[best].Intersect(region)) {
			best = i
		}
	}
	return best
}

// Format returns that of the whole picture: "png" or "jpeg".
func (t Tiles) Format() string { return t.format }

// Encode returns a tile and its format.
func (t Tiles) Encode(index int) (tile []byte, format string, err error) {
	if len(t.Parts) == 1 && t.Scale == 1 {
		return t.picture, t.format, nil
	}
	whole, _, err := image.Decode(bytes.NewReader(t.picture))
	if err != nil {
		return nil, "", err
	}
	part := t.Parts[index]
	scaled := func(length int) int { return min(max(int(float64(length)*t.Scale+0.5), 1), maxSide) }
	canvas := image.NewRGBA(image.Rect(0, 0, scaled(part.Dx()), scaled(part.Dy())))
	draw.ApproxBiLinear.Scale(canvas, canvas.Rect, whole, part, draw.Src, nil)
	var out bytes.Buffer
	if t.format == "png" {
		if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas); err != nil || out.Len() <= maxTilePNG {
			return out.Bytes(), "png", err
		}
		out.Reset()
	}
	err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 85})
	return out.Bytes(), "jpeg", err
}
