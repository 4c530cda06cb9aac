package form

import (
	"context"
	"slices"
	"unicode/utf8"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// boxesFrom returns a box and those nearby that follow it, up to any other field.
func boxesFrom(ctx context.Context, first action.Element) ([]*dom.Node, error) {
	const levels = 4
	around := first.Node
	for level := 0; level < levels && around.Parent != nil; level++ {
		around = around.Parent
	}
	wide, err := action.ElementOf(ctx, first.Frame, around.ID)
	if err != nil {
		return nil, err
	}
	var boxes []*dom.Node
	for _, n := range wide.Subtree() {
		switch {
		case n.ID == first.ID, len(boxes) > 0 && action.IsBox(n) && n.HasBox():
			boxes = append(boxes, n)
		case len(boxes) > 0 && action.IsTextField(n) && n.HasBox():
			return boxes, nil
		}
	}
	return boxes, nil
}

// fillBoxes gives each box of a code its character.
func fillBoxes(ctx context.Context, a *action.Actor, first action.Element, text string) (Filled, error) {
	boxes, err := boxesFrom(ctx, first)
	if err != nil {
		return Filled{}, err
	}
	if len(boxes) < 2 {
		return fillText(ctx, a, first, text, Then{})
	}
	if length := utf8.RuneCountInString(text); length > len(boxes) {
		return Filled{}, wire.Errorf(wire.InvalidArgument, "text has %d characters, but there are %d boxes from %s on.", length, len(boxes), first)
	}
	// A page that sends the code once every box is full must not get a mix of the old and the new.
	for _, box := range slices.Backward(boxes) {
		if box.Attr(dom.Value) == "" && !box.Is(dom.Filled) {
			continue
		}
		if _, err := fillText(ctx, a, first.With(box), "", Then{}); err != nil {
			return Filled{}, err
		}
	}
	var last Filled
	for i, character := range []rune(text) {
		if last, err = fillText(ctx, a, first.With(boxes[i]), string(character), Then{}); err != nil {
			return Filled{}, err
		}
	}
	return Filled{Element: first, wanted: text, Consumed: last.Consumed}, nil
}
