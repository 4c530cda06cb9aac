package shot

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"strconv"
)

// Label is a ref and the pixels that its element covers.
type Label struct {
	Ref int
	Box image.Rectangle
}

const (
	glyphWidth, glyphHeight = 3, 5
	dot                     = 3 // pixels a side for each dot of a glyph
	padding                 = 2
)

// Each glyph is five rows of three dots, written as octal digits.
var glyphs = map[rune]uint16{
	'0': 0o75557, '1': 0o26227, '2': 0o71747, '3': 0o71717, '4': 0o55711, '5': 0o74717,
	'6': 0o74757, '7': 0o71122, '8': 0o75757, '9': 0o75717, 'e': 0o75747,
}

var inks = []color.RGBA{{200, 0, 40, 255}, {0, 90, 200, 255}, {0, 120, 60, 255}, {140, 0, 180, 255}}

// Annotate draws labels on a PNG, and returns it in the given format. Drawing them in the page would let the page see them.
func Annotate(picture []byte, labels []Label, format string) ([]byte, error) {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	for i, label := range labels {
		b := label.Box
		for _, side := range []image.Rectangle{
			image.Rect(b.Min.X, b.Min.Y, b.Max.X, b.Min.Y+1), image.Rect(b.Min.X, b.Max.Y-1, b.Max.X, b.Max.Y),
			image.Rect(b.Min.X, b.Min.Y, b.Min.X+1, b.Max.Y), image.Rect(b.Max.X-1, b.Min.Y, b.Max.X, b.Max.Y),
		} {
			fill(canvas, side, inks[i%len(inks)])
		}
	}
	for i, label := range labels {
		drawTag(canvas, label, inks[i%len(inks)])
	}
	var out bytes.Buffer
	if format == "jpeg" {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 85})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	}
	return out.Bytes(), err
}

func fill(canvas *image.RGBA, area image.Rectangle, ink color.Color) {
	draw.Draw(canvas, area, image.NewUniform(ink), image.Point{}, draw.Src)
}

// drawTag writes the ref above the box's corner, or inside it at the edge of the picture.
func drawTag(canvas *image.RGBA, label Label, ink color.Color) {
	text := "e" + strconv.Itoa(label.Ref)
	size := image.Pt(len(text)*(glyphWidth+1)*dot-dot+2*padding, glyphHeight*dot+2*padding)
	corner := image.Pt(min(max(label.Box.Min.X, 0), canvas.Rect.Max.X-size.X), max(label.Box.Min.Y-size.Y+padding, 0))
	fill(canvas, image.Rectangle{corner, corner.Add(size)}, ink)
	for i, char := range text {
		for bit := range glyphWidth * glyphHeight {
			if glyphs[char]>>(glyphWidth*glyphHeight-1-bit)&1 == 1 {
				at := corner.Add(image.Pt(padding+(i*(glyphWidth+1)+bit%glyphWidth)*dot, padding+bit/glyphWidth*dot))
				fill(canvas, image.Rectangle{at, at.Add(image.Pt(dot, dot))}, color.White)
			}
		}
	}
}

// Size returns the width and height of a PNG or JPEG.
func Size(picture []byte) (width, height int, err error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(picture))
	return config.Width, config.Height, err
}
