package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/wire"
)

func init() {
	declare("cua", Extra, Operating, "Act at x, y: pixels of a viewport screenshot. For canvases and whatever a snapshot misses.", cua)
	declare("dom_cua", Extra, Operating, "List the elements in view that can be acted on, and act on one by its ref, given as nodeId.", domCua)
}

// Keying is in the arguments of the tools that can also type.
type Keying struct {
	Text string `json:"text" help:"type"`
	Key  string `json:"key" help:"keypress"`
}

func (args Keying) checkFor(action string) error {
	if action == "type" {
		return cmp.Or(needs(action, "text", args.Text != ""), checkTyped(args.Text))
	}
	return needs(action, "key", action != "keypress" || args.Key != "")
}

// keys carries out the actions type and keypress.
func (p *pageCall) keys(ctx context.Context, action, target string, args Keying) error {
	if action == "type" {
		return p.typeText(ctx, target, args.Text)
	}
	return p.pressKey(ctx, target, args.Key)
}

type pixel struct {
	X float64 `json:"x" arg:"required"`
	Y float64 `json:"y" arg:"required"`
}

type cuaArgs struct {
	Action string   `json:"action" arg:"required" enum:"click double_click move mouse_down mouse_up scroll drag keypress type downloadMedia elementInfo"`
	X      *float64 `json:"x"`
	Y      *float64 `json:"y"`
	Path   []pixel  `json:"path" help:"drag: the points to pass through" range:"1 500"`
	HoldMs int      `json:"holdMs" range:"0 10000" help:"drag: press this long first"`
	Keying
	Deltas
	Pressing
	OnPage
}

// pixels returns x and y, then the path.
func (args cuaArgs) pixels() []pixel {
	if args.X == nil || args.Y == nil {
		return args.Path
	}
	return slices.Concat([]pixel{{*args.X, *args.Y}}, args.Path)
}

func (args cuaArgs) usesKeys() bool { return args.Action == "type" || args.Action == "keypress" }

func (args cuaArgs) check() error {
	return cmp.Or(
		needs(args.Action, "x, with y,", args.usesKeys() || args.Action == "mouse_up" || len(args.pixels()) > 0),
		needs(args.Action, "the left button", !strings.HasPrefix(args.Action, "mouse_") || cmp.Or(args.Button, "left") == "left"),
		needs(args.Action, "path", args.Action != "drag" || len(args.pixels()) > 1),
		needs(args.Action, "deltaX or deltaY", args.Action != "scroll" || args.Deltas != Deltas{}),
		args.checkFor(args.Action),
	)
}

// points returns the pixels as points of the viewport.
func (args cuaArgs) points(ctx context.Context, p *pageCall) ([]probe.Point, error) {
	pixels := args.pixels()
	camera, err := screenshot.New(ctx, p.Page)
	if err != nil {
		return nil, err
	}
	points := make([]probe.Point, len(pixels))
	for i, px := range pixels {
		view := camera.Viewport()
		if points[i] = camera.FromImage(probe.Point(px)); px.X < 0 || px.Y < 0 || points[i].X >= view.W || points[i].Y >= view.H {
			scale := camera.Scale(view)
			return nil, wire.Errorf(wire.InvalidArgument, "x=%g, y=%g lies outside the viewport, whose screenshot is %.0f×%.0f.", px.X, px.Y, view.W*scale, view.H*scale)
		}
	}
	return points, nil
}

func cua(ctx context.Context, c *call, args cuaArgs) error {
	if args.Action == "elementInfo" || args.Action == "downloadMedia" {
		return reading(readAt)(ctx, c, args)
	}
	return acting(operateAt)(ctx, c, args)
}

func readAt(ctx context.Context, p *pageCall, args cuaArgs) error {
	points, err := args.points(ctx, p)
	if err != nil {
		return err
	}
	e, _, err := p.At(ctx, points[0])
	if err != nil {
		return err
	}
	if args.Action == "downloadMedia" {
		return p.saveMedia(ctx, e, Saving{})
	}
	return p.elementInfo(ctx, e)
}

func operateAt(ctx context.Context, p *pageCall, args cuaArgs) error {
	if args.usesKeys() && (args.X == nil || args.Y == nil || args.Action == "keypress") {
		return p.keys(ctx, args.Action, "", args.Keying)
	}
	points, err := args.points(ctx, p)
	if err != nil {
		return err
	}
	if strings.HasPrefix(args.Action, "mouse_") || args.Action == "move" && p.Page.HeldButton() != nil {
		return p.useHeldButton(ctx, args.Action, points)
	}
	switch args.Action {
	case "scroll":
		moved, err := p.Wheel(ctx, points[0], args.point())
		if p.scrolled = true; err == nil {
			p.show(moved)
		}
		return err
	case "drag":
		e, err := p.DragAlong(ctx, points, time.Duration(args.HoldMs)*time.Millisecond)
		if err == nil {
			p.show(fmt.Sprintf("Dragged from %s.", e))
		}
		return err
	}
	count := map[string]int{"click": 1, "type": 1, "double_click": 2}[args.Action]
	press, err := p.press(args.Pressing, count)
	if err != nil {
		return err
	}
	e, err := p.ClickAt(ctx, points[0], press)
	if err != nil {
		return err
	}
	if count == 0 {
		p.show(fmt.Sprintf("Hovering over %s.", e))
	} else if p.show(fmt.Sprintf("%s %s.", args.verb(count), e)); args.usesKeys() {
		return goOnWith(p.keys(ctx, args.Action, "", args.Keying), "Nothing was typed.", "type", unfinished{TabID: p.turn.ID, Text: args.Text})
	}
	return nil
}

func (p *pageCall) useHeldButton(ctx context.Context, what string, points []probe.Point) (err error) {
	var e action.Element
	did := "Let the button up over %s."
	switch {
	case what == "mouse_down":
		did = "The button is down on %s, until mouse_up."
		e, err = p.MouseDown(ctx, points[0])
	case what == "move":
		did = "Moved, with the button down, over %s."
		e, err = p.MoveHeld(ctx, points[0])
	case len(points) > 0:
		e, err = p.MouseUp(ctx, &points[0])
	default:
		e, err = p.MouseUp(ctx, nil)
	}
	if err == nil {
		p.show(fmt.Sprintf(did, e))
	}
	return err
}

type domCuaArgs struct {
	Action string `json:"action" arg:"required" enum:"get_visible_dom click double_click keypress scroll type downloadMedia"`
	NodeID string `json:"nodeId"`
	Keying
	Deltas
	OnPage
}

func (args domCuaArgs) check() error {
	onNode := slices.Contains([]string{"click", "double_click", "downloadMedia"}, args.Action)
	return cmp.Or(needs(args.Action, "nodeId", !onNode || args.NodeID != ""), args.checkFor(args.Action))
}

func domCua(ctx context.Context, c *call, args domCuaArgs) error {
	switch args.Action {
	case "get_visible_dom":
		return reading(visibleDOM)(ctx, c, args)
	case "downloadMedia":
		return locate(ctx, c, locatorArgs{Target: args.NodeID, Action: args.Action, OnPage: args.OnPage})
	}
	return acting(func(ctx context.Context, p *pageCall, args domCuaArgs) error {
		switch args.Action {
		case "click":
			return p.click(ctx, args.NodeID, Pressing{}, 1)
		case "double_click":
			return p.click(ctx, args.NodeID, Pressing{}, 2)
		case "scroll":
			return p.scroll(ctx, args.NodeID, args.Deltas)
		}
		return p.keys(ctx, args.Action, args.NodeID, args.Keying)
	})(ctx, c, args)
}

func visibleDOM(ctx context.Context, p *pageCall, _ domCuaArgs) error {
	l, err := p.look(ctx)
	if err != nil {
		return err
	}
	p.header(l.doc)
	inView := slices.DeleteFunc(snapshot.Interactive(l.lines), func(line snapshot.Line) bool { return !line.InView })
	p.showOutline(l, p.pager(inView, maxText, prefix+"snapshot").FromView())
	return nil
}
