package screenshot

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
	glyphWidth, glyphHeight = 5, 7
	dot                     = 2 // pixels a side for each dot of a glyph
	padding                 = 2
)

// Each glyph is seven rows of five dots.
var glyphs = map[rune][glyphHeight]byte{
	'0': {0b01110, 0b10001, 0b10001, 0b10001, 0b10001, 0b10001, 0b01110},
	'1': {0b00100, 0b01100, 0b10100, 0b00100, 0b00100, 0b00100, 0b11111},
	'2': {0b01110, 0b10001, 0b00001, 0b00110, 0b01000, 0b10000, 0b11111},
	'3': {0b11110, 0b00001, 0b00001, 0b01110, 0b00001, 0b00001, 0b11110},
	'4': {0b00010, 0b00110, 0b01010, 0b10010, 0b11111, 0b00010, 0b00010},
	'5': {0b11111, 0b10000, 0b11110, 0b00001, 0b00001, 0b10001, 0b01110},
	'6': {0b00110, 0b01000, 0b10000, 0b11110, 0b10001, 0b10001, 0b01110},
	'7': {0b11111, 0b00001, 0b00010, 0b00100, 0b00100, 0b01000, 0b01000},
	'8': {0b01110, 0b10001, 0b10001, 0b01110, 0b10001, 0b10001, 0b01110},
	'9': {0b01110, 0b10001, 0b10001, 0b01111, 0b00001, 0b00010, 0b01100},
	'e': {0b00000, 0b00000, 0b01110, 0b10001, 0b11111, 0b10000, 0b01111},
}

var inks = []color.RGBA{{200, 0, 40, 255}, {0, 90, 200, 255}, {0, 120, 60, 255}, {140, 0, 180, 255}, {160, 80, 0, 255}}

// Annotate draws labels on a PNG, and returns it in the given format. Drawing them in the page would let the page see them.
func Annotate(picture []byte, labels []Label, format string) ([]byte, error) {
	canvas, err := decodePNG(picture)
	if err != nil {
		return nil, err
	}
	tags := placeTags(labels, canvas)
	for i, label := range labels {
		b := label.Box
		drawBorder(canvas, b, 1, inks[i%len(inks)])
		if isAmbiguous(tags[i], b, labels) {
			drawLeader(canvas, tags[i], b, inks[i%len(inks)])
		}
	}
	for i, place := range tags {
		drawTag(canvas, labels[i].text(), place, inks[i%len(inks)])
	}
	var out bytes.Buffer
	if format == "jpeg" {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 85})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	}
	return out.Bytes(), err
}

// drawBorder draws the sides of a box, within it.
func drawBorder(canvas *image.RGBA, b image.Rectangle, width int, ink color.Color) {
	for _, side := range []image.Rectangle{
		image.Rect(b.Min.X, b.Min.Y, b.Max.X, b.Min.Y+width), image.Rect(b.Min.X, b.Max.Y-width, b.Max.X, b.Max.Y),
		image.Rect(b.Min.X, b.Min.Y, b.Min.X+width, b.Max.Y), image.Rect(b.Max.X-width, b.Min.Y, b.Max.X, b.Max.Y),
	} {
		fill(canvas, side, ink)
	}
}

func fill(canvas *image.RGBA, box image.Rectangle, ink color.Color) {
	draw.Draw(canvas, box, image.NewUniform(ink), image.Point{}, draw.Src)
}

func (l Label) text() string { return "e" + strconv.Itoa(l.Ref) }

func (l Label) tagSize() image.Point {
	return image.Pt(len(l.text())*(glyphWidth+1)*dot-dot+2*padding, glyphHeight*dot+2*padding)
}

// drawLeader draws a line from a tag to a dot in its box.
func drawLeader(canvas *image.RGBA, tag, box image.Rectangle, ink color.Color) {
	const depth = 5 // how far into the box it leads
	from, inner := tag.Min.Add(tag.Max).Div(2), box.Inset(depth)
	way := image.Pt(min(max(from.X, inner.Min.X), inner.Max.X), min(max(from.Y, inner.Min.Y), inner.Max.Y)).Sub(from)
	steps := max(way.X, -way.X, way.Y, -way.Y, 1)
	for step := range steps {
		at := from.Add(way.Mul(step).Div(steps))
		fill(canvas, image.Rectangle{at, at.Add(image.Pt(1, 1))}, ink)
	}
	end := from.Add(way)
	fill(canvas, image.Rectangle{end, end}.Inset(-2), ink)
}

func drawTag(canvas *image.RGBA, text string, place image.Rectangle, ink color.Color) {
	fill(canvas, place, ink)
	for i, char := range text {
		for y, row := range glyphs[char] {
			for x := range glyphWidth {
				if row>>(glyphWidth-1-x)&1 == 1 {
					at := place.Min.Add(image.Pt(padding+(i*(glyphWidth+1)+x)*dot, padding+y*dot))
					fill(canvas, image.Rectangle{at, at.Add(image.Pt(dot, dot))}, color.White)
				}
			}
		}
	}
}

// Size returns the width and height of a PNG or JPEG.
func Size(picture []byte) (width, height int, err error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(picture))
	return config.Width, config.Height, err
}
