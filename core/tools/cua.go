package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/action/gesture"
	"pi-browser/core/call"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/tools/transfer"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "cua", Tier: call.Extra, Category: policy.Input,
		Description: "Act at x, y: pixels of a viewport screenshot. For canvases and whatever a snapshot misses.",
		Actions:     map[policy.Category]string{policy.Read: "elementInfo", policy.Download: "downloadMedia"},
	}, cua)
	call.Declare(call.Tool{
		Name: "dom_cua", Tier: call.Extra, Category: policy.Input,
		Description: "List the controls in view, and act on one by its ref, as nodeId.",
		Actions:     map[policy.Category]string{policy.Read: "get_visible_dom", policy.Download: "downloadMedia"},
	}, domCua)
}

// Keying is in the arguments of the tools that can also type.
type Keying struct {
	Text string `json:"text" is:"secret" help:"type"`
	Key  string `json:"key" is:"secret" help:"keypress"`
}

func (args Keying) checkFor(action string) error {
	if action == "type" {
		return cmp.Or(call.Needs(action, "text", args.Text != ""), checkTyped(args.Text))
	}
	return call.Needs(action, "key", action != "keypress" || args.Key != "")
}

// keys carries out the actions type and keypress.
func keys(ctx context.Context, p *call.PageCall, action, target string, args Keying) error {
	if action == "type" {
		return typeText(ctx, p, typeArgs{Target: target, Text: args.Text})
	}
	return pressKey(ctx, p, keyArgs{Target: target, Key: args.Key})
}

type pixel struct {
	X float64 `json:"x" arg:"required"`
	Y float64 `json:"y" arg:"required"`
}

type cuaArgs struct {
	Action string   `json:"action" arg:"required" enum:"click double_click move mouse_down mouse_up scroll drag keypress type downloadMedia elementInfo"`
	X      *float64 `json:"x"`
	Y      *float64 `json:"y"`
	Path   []pixel  `json:"path" help:"drag: points to pass" range:"1 500"`
	HoldMs int      `json:"holdMs" range:"0 10000" help:"drag: press this long first"`
	Keying
	Deltas
	Pressing
	call.OnPage
}

// pixels returns x and y, then the path.
func (args cuaArgs) pixels() []pixel {
	if args.X == nil || args.Y == nil {
		return args.Path
	}
	return slices.Concat([]pixel{{*args.X, *args.Y}}, args.Path)
}

func (args cuaArgs) usesKeys() bool { return args.Action == "type" || args.Action == "keypress" }

// Check refuses arguments that are missing, malformed or at odds.
func (args cuaArgs) Check() error {
	return cmp.Or(
		call.Needs(args.Action, "x, with y,", args.usesKeys() || args.Action == "mouse_up" || len(args.pixels()) > 0),
		call.Needs(args.Action, "the left button", !strings.HasPrefix(args.Action, "mouse_") || cmp.Or(args.Button, "left") == "left"),
		call.Needs(args.Action, "path", args.Action != "drag" || len(args.pixels()) > 1),
		call.Needs(args.Action, "deltaX or deltaY", args.Action != "scroll" || args.Deltas != Deltas{}),
		args.checkFor(args.Action),
	)
}

// points returns the pixels as points of the viewport.
func (args cuaArgs) points(ctx context.Context, p *call.PageCall) ([]probe.Point, error) {
	pixels := args.pixels()
	camera, err := screenshot.New(ctx, p.Page)
	if err != nil {
		return nil, err
	}
	points := make([]probe.Point, len(pixels))
	for i, px := range pixels {
		view := camera.Viewport()
		points[i] = camera.FromImage(probe.Point(px))
		if px.X < 0 || px.Y < 0 || points[i].X >= view.X+view.W || points[i].Y >= view.Y+view.H {
			scale := camera.Scale(view)
			return nil, wire.Errorf(wire.InvalidArgument, "x=%g, y=%g lies outside the viewport, whose screenshot is %.0f×%.0f.",
				px.X, px.Y, view.W*scale, view.H*scale)
		}
	}
	return points, nil
}

// Point gives the gate the place that an approval is for.
func (args cuaArgs) Point(ctx context.Context, p *call.PageCall) (probe.Point, bool) {
	points, err := args.points(ctx, p)
	if err != nil || len(points) == 0 {
		return probe.Point{}, false
	}
	return points[0], true
}

func cua(ctx context.Context, c *call.Call, args cuaArgs) error {
	if args.Action == "elementInfo" || args.Action == "downloadMedia" {
		return call.Reading(readAt)(ctx, c, args)
	}
	return call.Acting(operateAt)(ctx, c, args)
}

func readAt(ctx context.Context, p *call.PageCall, args cuaArgs) error {
	points, err := args.points(ctx, p)
	if err != nil {
		return err
	}
	e, _, err := p.Actor.At(ctx, points[0])
	if err != nil {
		return err
	}
	if args.Action == "downloadMedia" {
		return transfer.SaveMedia(ctx, p, e, call.Saving{})
	}
	return showElementInfo(ctx, p, e)
}

func operateAt(ctx context.Context, p *call.PageCall, args cuaArgs) error {
	if args.usesKeys() && (args.X == nil || args.Y == nil || args.Action == "keypress") {
		return keys(ctx, p, args.Action, "", args.Keying)
	}
	points, err := args.points(ctx, p)
	if err != nil {
		return err
	}
	if strings.HasPrefix(args.Action, "mouse_") || args.Action == "move" && p.Page.HeldButton() != nil {
		return useHeldButton(ctx, p, args.Action, points)
	}
	switch args.Action {
	case "scroll":
		moved, err := gesture.Wheel(ctx, p.Actor, points[0], args.point())
		p.Scrolled = true
		if err == nil {
			p.Show(moved)
		}
		return err
	case "drag":
		e, err := gesture.DragAlong(ctx, p.Actor, points, time.Duration(args.HoldMs)*time.Millisecond)
		return showIfDone(p, err, "Dragged from %s.", e)
	}
	count := map[string]int{"click": 1, "type": 1, "double_click": 2}[args.Action]
	press, err := press(p, args.Pressing, count)
	if err != nil {
		return err
	}
	e, err := p.Actor.ClickAt(ctx, points[0], press)
	if err != nil {
		return err
	}
	if count == 0 {
		p.Show(fmt.Sprintf("Hovering over %s.", e))
		return nil
	}
	p.Show(fmt.Sprintf("%s %s.", args.verb(count), e))
	if args.usesKeys() {
		return gate.GoOnWith(keys(ctx, p, args.Action, "", args.Keying), "Nothing was typed.", "type", unfinished{TabID: p.Tab.ID, Text: args.Text})
	}
	return nil
}

func useHeldButton(ctx context.Context, p *call.PageCall, what string, points []probe.Point) (err error) {
	var e action.Element
	did := "Let the button up over %s."
	switch {
	case what == "mouse_down":
		did = "The button is down on %s, until mouse_up."
		e, err = gesture.MouseDown(ctx, p.Actor, points[0])
	case what == "move":
		did = "Moved, with the button down, over %s."
		e, err = gesture.MoveHeld(ctx, p.Actor, points[0])
	case len(points) > 0:
		e, err = gesture.MouseUp(ctx, p.Actor, &points[0])
	default:
		e, err = gesture.MouseUp(ctx, p.Actor, nil)
	}
	return showIfDone(p, err, did, e)
}

type domCuaArgs struct {
	Action string `json:"action" arg:"required" enum:"get_visible_dom click double_click keypress scroll type downloadMedia"`
	NodeID string `json:"nodeId" is:"target"`
	Keying
	Deltas
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args domCuaArgs) Check() error {
	onNode := slices.Contains([]string{"click", "double_click", "downloadMedia"}, args.Action)
	return cmp.Or(call.Needs(args.Action, "nodeId", !onNode || args.NodeID != ""), args.checkFor(args.Action))
}

func domCua(ctx context.Context, c *call.Call, args domCuaArgs) error {
	switch args.Action {
	case "get_visible_dom":
		return call.Reading(visibleDOM)(ctx, c, args)
	case "downloadMedia":
		return locate(ctx, c, locatorArgs{Target: args.NodeID, Action: args.Action, OnPage: args.OnPage})
	}
	return c.Act(ctx, args.OnPage, func(p *call.PageCall) error {
		switch args.Action {
		case "click":
			return click(ctx, p, args.NodeID, Pressing{}, 1)
		case "double_click":
			return click(ctx, p, args.NodeID, Pressing{}, 2)
		case "scroll":
			return scroll(ctx, p, scrollArgs{Target: args.NodeID, Deltas: args.Deltas})
		}
		return keys(ctx, p, args.Action, args.NodeID, args.Keying)
	})
}

func visibleDOM(ctx context.Context, p *call.PageCall, _ domCuaArgs) error {
	l, err := p.ReadPage(ctx)
	if err != nil {
		return err
	}
	p.ShowHeader(l.Doc)
	inView := slices.DeleteFunc(snapshot.Interactive(l.Lines), func(line snapshot.Line) bool { return !line.InView })
	p.ShowOutline(l, p.Pager(inView, call.MaxText, call.Prefix+"snapshot").FromView())
	return nil
}
