package tools

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

const (
	maxComparedFile = 32 << 20
	listedRegions   = 10
)

// comparison is the value of a reply about a screenshot with compare. It has every region.
type comparison struct {
	Pixels  int      `json:"changedPixels"`
	Regions []region `json:"regions"`
}

type region struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// readEarlier reads the file to compare with, before the new screenshot can replace it. It returns nil without a path.
func readEarlier(ctx context.Context, p *call.PageCall, path string) (*screenshot.Earlier, error) {
	if path == "" {
		return nil, nil
	}
	content, err := p.Files().Read(ctx, path, maxComparedFile)
	if err != nil {
		return nil, err
	}
	earlier, err := screenshot.DecodeEarlier(content)
	return &earlier, err
}

// showDifference tells where a picture of that area differs from an earlier one. Only if it does, the reply gets an image.
func showDifference(ctx context.Context, p *call.PageCall, earlier screenshot.Earlier, picture []byte, area screenshot.Area, scale float64) error {
	d, err := earlier.Compare(picture)
	if err != nil {
		return err
	}
	value := comparison{Pixels: d.Pixels}
	for _, r := range d.Regions {
		value.Regions = append(value.Regions, region{r.Min.X, r.Min.Y, r.Dx(), r.Dy()})
	}
	p.SetValue(value)
	if len(d.Regions) == 0 {
		p.Say("No change%s.", wording.When(d.Faint > 0, ", but for "+wording.Count(d.Faint, "pixel")+" too faint to see"))
		return nil
	}
	outlined, err := d.Outline()
	if err != nil {
		return err
	}
	saved, err := p.SaveFile(ctx, call.Saving{}, "changes.png", outlined)
	if err != nil {
		return err
	}
	tiles, err := screenshot.Split(outlined)
	if err != nil {
		return err
	}
	if d.Before != d.Now {
		p.Say("The earlier picture is %d×%d. What only one of the two has counts as changed.", d.Before.X, d.Before.Y)
	}
	p.Say("%s changed, in %s, outlined in %s", wording.Count(d.Pixels, "pixel"), wording.Count(len(d.Regions), "region"), quote.Line(saved))
	top, _, _ := p.Actor.ReadAll(ctx, page.AroundView) // without it, the regions have no element
	for _, r := range d.Regions[:min(len(d.Regions), listedRegions)] {
		line := fmt.Sprintf("  %d×%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
		if n := smallestAround(top, inViewport(r, area, scale)); n != nil {
			line += " within " + snapshot.Describe(n, p.RefOf)
		}
		p.Show(line)
	}
	if more := len(d.Regions) - listedRegions; more > 0 {
		p.Say("[%s only outlined]", wording.Count(more, "smaller region"))
	}
	// What only the earlier picture has is in no tile.
	largest := max(slices.IndexFunc(d.Regions, image.Rectangle{Max: d.Now}.Overlaps), 0)
	return p.AttachImage(tiles, tiles.Showing(d.Regions[largest]))
}

// inViewport takes pixels of a picture of that area to the viewport.
func inViewport(r image.Rectangle, area screenshot.Area, scale float64) image.Rectangle {
	point := func(at image.Point) image.Point {
		return image.Pt(int(math.Round(area.X+float64(at.X)/scale)), int(math.Round(area.Y+float64(at.Y)/scale)))
	}
	return image.Rectangle{point(r.Min), point(r.Max)}
}

// smallestAround returns the smallest element below the body whose box holds all of a region, or nil.
func smallestAround(doc *dom.Document, r image.Rectangle) (found *dom.Node) {
	const rounding = 1
	if doc == nil {
		return nil
	}
	for _, n := range doc.Nodes {
		box := image.Rect(int(n.Box.X), int(n.Box.Y), int(n.Box.X+n.Box.W), int(n.Box.Y+n.Box.H)).Inset(-rounding)
		if !n.IsText() && n.Tag != "html" && n.Tag != "body" && n.Is(dom.Seen) && r.In(box) && (found == nil || n.Box.Area() <= found.Box.Area()) {
			found = n
		}
	}
	return found
}
