package tools

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"pi-browser/core/action"
	"pi-browser/core/call"
	"pi-browser/core/element/aria"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

type elementInfo struct {
	Ref        string            `json:"ref"`
	Tag        string            `json:"tag"`
	Role       string            `json:"role"`
	Name       string            `json:"name"`
	Box        box               `json:"box"`
	Visible    bool              `json:"visible"`
	Enabled    bool              `json:"enabled"`
	Attributes map[string]string `json:"attributes"`
}

// box is in the pixels of a viewport screenshot.
type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

func showElementInfo(ctx context.Context, p *call.PageCall, e action.Element) error {
	attributes, err := e.Probe.Attributes(ctx, e.ID)
	if err != nil {
		return err
	}
	info := elementInfo{Tag: e.Tag, Role: aria.Role(e.Node), Name: aria.ExactName(e.Node), Attributes: attributes}
	info.Visible, info.Enabled = e.HasBox(), action.IsEnabled(e)
	place := "hidden"
	if info.Visible {
		camera, err := screenshot.New(ctx, p.Page)
		if err != nil {
			return err
		}
		from, to, err := e.Bounds(ctx)
		if err != nil {
			return err
		}
		pixels := func(length float64) float64 { return math.Round(length * camera.Scale(camera.Viewport())) }
		info.Box = box{pixels(from.X), pixels(from.Y), pixels(to.X - from.X), pixels(to.Y - from.Y)}
		place = fmt.Sprintf("at x=%.0f y=%.0f, %.0f×%.0f", info.Box.X, info.Box.Y, info.Box.Width, info.Box.Height)
	}
	if e, err = e.WithRow(ctx); err != nil {
		return err
	}
	info.Ref = fmt.Sprintf("e%d", p.RefOf(e.Node))
	p.Show(snapshot.Describe(e.Node, p.RefOf) + " " + place)
	markup := "<" + quote.Line(e.Tag)
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		value := attributes[name]
		if name == "value" {
			value = snapshot.MarkIfSecret(e.Node, value)
		}
		markup += " " + quote.Line(name) + "=" + quote.String(value, 200)
	}
	p.Show(p.Hide(mask.Data, markup+">"))
	p.SetValue(info)
	return nil
}
