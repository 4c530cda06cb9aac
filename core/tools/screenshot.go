package tools

import (
	"cmp"
	"context"
	"image"
	"path"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/action/gesture"
	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "screenshot", Tier: call.Everyday, Category: policy.Read,
		Description: "Picture of the viewport, the full page or a target. annotate draws refs on it.",
	}, screenshotOrTile)
}

const maxLabels = 300

type screenshotArgs struct {
	FullPage  bool   `json:"fullPage"`
	Target    string `json:"target" is:"target"`
	Annotate  bool   `json:"annotate"`
	Path      string `json:"path" is:"path"`
	Compare   string `json:"compare" is:"source"`
	Format    string `json:"format" enum:"png jpeg pdf"`
	Tile      int    `json:"tile" range:"0 1000" help:"Of the last long picture"`
	Overwrite bool   `json:"overwrite" arg:"unlisted"` // named by the error that calls for it
	call.OnPage
}

func (args screenshotArgs) format() (string, error) {
	byPath := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".pdf": "pdf"}[strings.ToLower(path.Ext(args.Path))]
	format := cmp.Or(args.Format, byPath, "png")
	switch {
	case args.Path != "" && byPath == "":
		return "", wire.Errorf(wire.InvalidArgument, "path must end in .png, .jpg, .jpeg or .pdf.")
	case byPath != "" && byPath != format:
		return "", wire.Errorf(wire.InvalidArgument, "path ends as a %s file would, but format is %s.", byPath, format)
	case args.FullPage && args.Target != "":
		return "", wire.Errorf(wire.InvalidArgument, "Give either fullPage or target.")
	case format == "pdf" && (args.Target != "" || args.Annotate):
		return "", wire.Errorf(wire.InvalidArgument, "format pdf prints the whole page, so it does not go with target or annotate.")
	case format == "pdf" && args.Tile > 1:
		return "", wire.Errorf(wire.InvalidArgument, "format pdf has no tiles.")
	case args.Compare != "" && (format != "png" || args.Annotate):
		return "", wire.Errorf(wire.InvalidArgument, "compare needs a plain PNG, so it does not go with annotate or another format.")
	}
	return format, nil
}

// Check refuses arguments that are missing, malformed or at odds.
func (args screenshotArgs) Check() error {
	_, err := args.format()
	return err
}

// screenshotOrTile takes no new picture if the call only asks for more of the latest.
func screenshotOrTile(ctx context.Context, c *call.Call, args screenshotArgs) error {
	onlyTile := args.Tile > 0 && !args.FullPage && !args.Annotate && args.Target+args.Compare == "" && args.Format != "pdf"
	switch latest := c.Session.Tiles(); {
	case onlyTile && len(latest.Parts) > 0:
		return c.SaveTile(ctx, latest, args.Tile-1, call.Saving{Path: args.Path, Overwrite: args.Overwrite})
	case onlyTile && args.Tile > 1:
		return wire.Errorf(wire.NotFound, "The session's latest picture has no more tiles, or is no longer kept. "+
			"Give tile with fullPage or target to take a new one.")
	}
	return call.Reading(takeScreenshot)(ctx, c, args)
}

func takeScreenshot(ctx context.Context, p *call.PageCall, args screenshotArgs) error {
	format, err := args.format()
	if err != nil {
		return err
	}
	to := call.Saving{Path: args.Path, Overwrite: args.Overwrite}
	if err := p.CheckFree(ctx, to); err != nil {
		return err
	}
	earlier, err := readEarlier(ctx, p, args.Compare)
	if err != nil {
		return err
	}
	if err := p.TabGate.EnterFrames(ctx); err != nil {
		return err
	}
	camera, area, err := frameShot(ctx, p, args, format)
	if err != nil {
		return err
	}
	var picture []byte
	var legend string
	switch {
	case format == "pdf":
		picture, err = camera.PDF(ctx)
	case args.Annotate:
		picture, legend, err = annotated(ctx, p, camera, area, format)
	default:
		picture, err = camera.Take(ctx, area, format)
	}
	if err != nil {
		return err
	}
	saved, err := p.SaveFile(ctx, to, "screenshot."+format, picture)
	if err != nil {
		return err
	}
	if format == "pdf" {
		p.Say("Printed the page to %s", saved)
		return nil
	}
	tiles, err := screenshot.Split(picture)
	if err != nil {
		return err
	}
	p.Say("Screenshot, %d×%d: %s", tiles.Size.X, tiles.Size.Y, saved)
	if legend != "" {
		p.Show(legend)
	}
	if args.FullPage {
		sayLargePane(ctx, p)
	}
	if earlier != nil {
		return showDifference(ctx, p, *earlier, picture, area, camera.Scale(area))
	}
	return p.AttachImage(tiles, max(args.Tile-1, 0))
}

// sayLargePane tells of a pane that scrolls by itself, of which a picture of the whole page has only the part in view.
func sayLargePane(ctx context.Context, p *call.PageCall) {
	const leastShare = 4 // one part in this many of the view
	top, _, err := p.Actor.ReadAll(ctx, page.AroundView)
	if err != nil {
		return // the picture has been taken
	}
	for doc := range top.WithFrames() {
		pane := doc.Owner
		if pane == nil || doc.Canvas.H <= doc.Viewport.H {
			pane = nil
		}
		for _, n := range doc.Nodes {
			if n.Is(dom.ScrollsY) && n.Is(dom.Seen) && (pane == nil || n.Box.Area() > pane.Box.Area()) {
				pane = n
			}
		}
		if pane != nil && pane.Box.Area()*leastShare >= top.Viewport.Area() {
			p.Say("[%s scrolls by itself, and the picture has only its part in view. "+
				"browser_scroll with that target shows more.]", snapshot.Describe(pane, p.RefOf))
			return
		}
	}
}

// frameShot decides what the picture shows.
func frameShot(ctx context.Context, p *call.PageCall, args screenshotArgs, format string) (camera screenshot.Camera, area screenshot.Area, err error) {
	var from, to probe.Point
	if args.Target != "" {
		t, err := action.ParseTarget(args.Target)
		if err != nil {
			return camera, area, err
		}
		e, err := gesture.Reveal(ctx, p.Actor, t, "nearest")
		if err != nil {
			return camera, area, err
		}
		if !e.Frame.IsTop() { // a frame of another site draws nothing until it has come into view
			if err := e.Probe.Painted(ctx); err != nil {
				return camera, area, err
			}
		}
		if from, to, err = e.Bounds(ctx); err != nil {
			return camera, area, err
		}
	}
	camera, err = screenshot.New(ctx, p.Page)
	all, cut := camera.Page()
	switch {
	case args.Target != "":
		area = screenshot.Area{X: from.X, Y: from.Y, W: min(max(to.X-from.X, 1), screenshot.MaxHeight), H: min(max(to.Y-from.Y, 1), screenshot.MaxHeight)}
	case args.FullPage:
		area = all
		if cut != "" && format != "pdf" {
			p.Say("%s", cut)
		}
	default:
		area = camera.Viewport()
	}
	return camera, area, err
}

// annotated takes a picture with refs drawn on it, and returns a legend for them.
func annotated(ctx context.Context, p *call.PageCall, camera screenshot.Camera, area screenshot.Area, format string) ([]byte, string, error) {
	l, err := p.ReadPage(ctx)
	if err != nil {
		return nil, "", err
	}
	faces := map[*dom.Document][]*dom.Node{}
	for n := range snapshot.Operable(l.Lines) {
		if drawn := snapshot.VisibleElement(n); drawn != nil {
			faces[n.Doc] = append(faces[n.Doc], drawn)
		}
	}
	toTop, covered := map[*dom.Document]func(probe.Point) probe.Point{}, map[*dom.Document]map[*dom.Node]bool{}
	for doc := range faces {
		covered[doc], err = screenshot.Covered(ctx, p.Page, doc, faces[doc])
		if err != nil && doc == l.Doc {
			return nil, "", err
		}
		if frame := p.Page.Frame(doc.Frame); frame != nil && err == nil {
			toTop[doc], _ = frame.ToTop(ctx) // the elements of a frame that has gone get no label
		}
	}
	scale := camera.Scale(area)
	pixel := func(at probe.Point) image.Point { return image.Pt(int((at.X-area.X)*scale), int((at.Y-area.Y)*scale)) }
	whole := image.Rectangle{Max: pixel(probe.Point{X: area.X + area.W, Y: area.Y + area.H})}
	var labels []screenshot.Label
	var lines []string
	for n := range snapshot.Operable(l.Lines) {
		drawn := snapshot.VisibleElement(n)
		if drawn == nil || toTop[n.Doc] == nil || covered[n.Doc][drawn] || len(labels) == maxLabels {
			continue
		}
		if !drawn.Is(dom.InView) && (area == camera.Viewport() || n.Doc.Owner != nil || scrolledAway(n)) {
			continue
		}
		from, to := action.Around(drawn.Box, toTop[n.Doc])
		if box := (image.Rectangle{pixel(from), pixel(to)}); box.Overlaps(whole) {
			labels, lines = append(labels, screenshot.Label{Ref: p.RefOf(n), Box: box}), append(lines, snapshot.Describe(n, p.RefOf))
		}
	}
	picture, err := camera.Take(ctx, area, "png")
	if err != nil {
		return nil, "", err
	}
	p.Tab.Reported(l.DocumentID)
	picture, err = screenshot.Annotate(picture, labels, format)
	return picture, strings.Join(lines, "\n"), err
}

// scrolledAway reports whether an element lies outside the part that its pane shows.
func scrolledAway(n *dom.Node) bool {
	for around := range n.Ancestors() {
		if around.Is(dom.ClipsX|dom.ClipsY) && n.Box.Intersect(around.Box).Empty() {
			return true
		}
	}
	return false
}
