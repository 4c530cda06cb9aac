package action

import (
	"context"
	"slices"
	"unicode/utf8"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// boxesFrom returns a box and those nearby that follow it, up to any other field.
func boxesFrom(ctx context.Context, first Element) ([]*dom.Node, error) {
	const levels = 4
	around := first.Node
	for level := 0; level < levels && around.Parent != nil; level++ {
		around = around.Parent
	}
	wide, err := elementOf(ctx, first.Frame, around.ID)
	if err != nil {
		return nil, err
	}
	var boxes []*dom.Node
	for _, n := range wide.Subtree() {
		switch {
		case n.ID == first.ID, len(boxes) > 0 && isBox(n) && n.HasBox():
			boxes = append(boxes, n)
		case len(boxes) > 0 && isTextField(n) && n.HasBox():
			return boxes, nil
		}
	}
	return boxes, nil
}

// fillBoxes gives each box of a code its character.
func (a *Actor) fillBoxes(ctx context.Context, first Element, text string) (Filled, error) {
	boxes, err := boxesFrom(ctx, first)
	if err != nil {
		return Filled{}, err
	}
	if len(boxes) < 2 {
		return a.fillText(ctx, first, text, Then{})
	}
	if length := utf8.RuneCountInString(text); length > len(boxes) {
		return Filled{}, wire.Errorf(wire.InvalidArgument, "text has %d characters, but there are %d boxes from %s on.", length, len(boxes), first)
	}
	// A page that sends the code once every box is full must not get a mix of the old and the new.
	for _, box := range slices.Backward(boxes) {
		if box.Attr(dom.Value) == "" && !box.Is(dom.Filled) {
			continue
		}
		if _, err := a.fillText(ctx, first.with(box), "", Then{}); err != nil {
			return Filled{}, err
		}
	}
	var last Filled
	for i, character := range []rune(text) {
		if last, err = a.fillText(ctx, first.with(boxes[i]), string(character), Then{}); err != nil {
			return Filled{}, err
		}
	}
	return Filled{Element: first, wanted: text, Consumed: last.Consumed}, nil
}
