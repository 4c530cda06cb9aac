package pick

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
)

// Stack joins PNG pictures from top to bottom, since a reply carries only one.
func Stack(pictures [][]byte) ([]byte, error) {
	const gap = 12
	if len(pictures) == 1 {
		return pictures[0], nil
	}
	var parts []image.Image
	size := image.Pt(0, -gap)
	for _, picture := range pictures {
		part, err := png.Decode(bytes.NewReader(picture))
		if err != nil {
			return nil, err
		}
		parts, size = append(parts, part), image.Pt(max(size.X, part.Bounds().Dx()), size.Y+gap+part.Bounds().Dy())
	}
	sheet := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(sheet, sheet.Rect, image.Black, image.Point{}, draw.Src)
	var corner image.Point
	for _, part := range parts {
		draw.Draw(sheet, part.Bounds().Add(corner), part, image.Point{}, draw.Src)
		corner.Y += part.Bounds().Dy() + gap
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, sheet)
	return encoded.Bytes(), err
}
