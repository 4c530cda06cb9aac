// Package form sets controls: text fields, editors, checkboxes, selects, dates, sliders and file inputs.
package form

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy/vault"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The inputs whose picker is the browser's own, and an example of what each takes.
var pickerFormats = map[string]string{
	"date": "2031-03-04", "time": "18:45", "datetime-local": "2031-03-04T18:45", "month": "2031-03", "week": "2031-W10",
	"color": "#3366cc", "range": "a number",
}

// Then says what follows the filling of a field, so that its requests can travel with the field's last. The zero value says nothing.
type Then struct {
	Field  action.Target // is filled next
	Finish bool          // the action ends
}

// Filled is a field that has been given a value.
type Filled struct {
	action.Element
	// Consumed says that the page made use of the text at once, and left the field empty.
	Consumed bool
	// Unreadable says that it belongs to a code editor which does not give its text.
	Unreadable bool

	wanted string
	copied *probe.Field // what a code editor gave when it was read back
	early  *probe.Field // what it held when the page first came to rest
	// state describes a select or checkbox. Text is read back later, once the page has had its say.
	state func(now action.Element) (holds string, asWanted bool)
	// reread reads a control that the page draws, and fails if the page has changed it.
	reread func(context.Context) (Reading, error)
}

var errOtherKind = errors.New("the field takes no text")

// Fill gives a control a value: text, the label or value of an option, a number, a date, or true or false for a checkbox.
func Fill(ctx context.Context, a *action.Actor, t action.Target, text string, then Then) (Filled, error) {
	e, err := a.PrepareField(ctx, t, func(e *action.Element) error {
		switch {
		case action.IsTextField(e.Node) || e.Is(dom.Editable) || action.IsDrawnSelect(e.Node) || action.IsSlider(e.Node) || sectionsOf(e.Node) != nil:
			return nil
		case e.Tag == "select" || checkable(e.Node) != nil:
			return errOtherKind
		case e.InputType() == "file":
			return wire.Errorf(wire.InvalidArgument, "target is %s, which takes files, not text. Use browser_upload.", e)
		}
		return wire.Errorf(wire.InvalidArgument, "target is %s, which is not a field. If it opens a list or an editor, click it.", e)
	})
	switch {
	case errors.Is(err, errOtherKind) && e.Tag == "select":
		a.Reuse(e)
		return Select(ctx, a, t, []string{text})
	case errors.Is(err, errOtherKind):
		return fillCheckbox(ctx, a, t, e, text)
	case err != nil:
		return Filled{}, err
	}
	filled, err := fillControl(ctx, a, e, text, then)
	return filled, action.ExplainDetached(e, err)
}

func fillControl(ctx context.Context, a *action.Actor, e action.Element, text string, then Then) (Filled, error) {
	if e.Tag == "input" && e.Attr("aria-hidden") == "true" {
		// Such an input may only carry a date in sections, for its form and its label.
		if around, err := action.ElementOf(ctx, e.Frame, e.Parent.ID); err == nil && sectionsOf(around.Node) != nil {
			e = around
		}
	}
	switch {
	case action.IsDrawnSelect(e.Node):
		return fillDrawnSelect(ctx, a, e, text)
	case action.IsSlider(e.Node), e.IsTuckedRange(): // its page may apply a value only after a key
		return fillSlider(ctx, a, e, text)
	case action.IsBox(e.Node) && utf8.RuneCountInString(text) > 1:
		return fillBoxes(ctx, a, e, text)
	case !action.IsTextField(e.Node) && !e.Is(dom.Editable):
		return fillDate(ctx, a, e, text)
	case e.Tag == "input" && e.Attr("role") == "spinbutton":
		// It would hold the text, and keep its old value.
		if err := inRange(e, text); err != nil {
			return Filled{}, err
		}
	}
	return fillText(ctx, a, e, text, then)
}

func fillText(ctx context.Context, a *action.Actor, e action.Element, text string, then Then) (_ Filled, err error) {
	if text, err = acceptable(ctx, e, strings.ReplaceAll(text, "\r\n", "\n")); err != nil {
		return Filled{}, err
	}
	if err = a.Permit(ctx, e, action.Entering); err != nil {
		return Filled{}, action.ExplainDetached(e, err)
	}
	filled := Filled{Element: e, wanted: text}
	if pickerFormats[e.InputType()] == "" {
		err = replaceText(ctx, a, &filled, then)
		return filled, action.ExplainDetached(e, err)
	}
	if err := a.FocusField(ctx, e, probe.KeepCaret); err != nil {
		return filled, action.ExplainDetached(e, err)
	}
	return filled, action.ExplainDetached(e, action.UnlessApplied(e.Probe.SetValue(ctx, e.ID, text)))
}

// acceptable returns text as the field will hold it, and fails if the field would discard it.
func acceptable(ctx context.Context, e action.Element, text string) (string, error) {
	kind := e.InputType()
	format := pickerFormats[kind]
	if kind == "number" {
		format = "a number"
	}
	if e.Tag == "input" && strings.Contains(text, "\n") {
		return "", wire.Errorf(wire.InvalidArgument, "text has a line break, which %s would discard. To submit, follow with browser_press_key Enter.", e)
	}
	if format == "" {
		return text, nil
	}
	text = strings.TrimSpace(text)
	held, err := e.Probe.Sanitized(ctx, e.ID, text)
	wanted, parseErr := strconv.ParseFloat(text, 64)
	got, _ := strconv.ParseFloat(held, 64)
	switch {
	case err != nil:
		return "", action.ExplainDetached(e, err)
	case kind == "range" && parseErr == nil && got != wanted:
		return "", wire.Errorf(wire.InvalidArgument, "text %s is not a position of %s; the nearest is %s.", quote.String(text, 40), e, quote.Line(held))
	case kind == "range" && parseErr != nil, kind == "color" && !strings.EqualFold(held, text), held == "" && text != "":
		return "", wire.Errorf(wire.InvalidArgument, "text %s would be discarded by %s, a %s field. Give it as %s.", quote.String(text, 40), e, kind, format)
	}
	return held, nil
}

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

// FillSecret is Fill with a named secret, for a text field on one of its sites.
func FillSecret(ctx context.Context, a *action.Actor, t action.Target, secret vault.Secret) (Filled, error) {
	e, err := a.PrepareField(ctx, t, func(e *action.Element) error {
		if !action.IsTextField(e.Node) && !e.Is(dom.Editable) {
			return wire.Errorf(wire.InvalidArgument, "target is %s, and a secret goes only into a text field.", e)
		}
		return nil
	})
	if err != nil {
		return Filled{}, err
	}
	if err := checkSites(ctx, e, secret); err != nil {
		return Filled{}, action.ExplainDetached(e, err)
	}
	if action.IsBox(e.Node) {
		return Filled{}, wire.Errorf(wire.InvalidArgument, "target is %s, which takes one character. Spread over such boxes, a secret could not be masked.", e)
	}
	return fillText(ctx, a, e, secret.Value, Then{})
}

// checkSites also looks at the frames around the field, since any of them could take the focus just before the text arrives.
func checkSites(ctx context.Context, e action.Element, secret vault.Secret) error {
	for frame := e.Frame; frame != nil; frame = frame.Parent() {
		doc, err := frame.Read(ctx, probe.Narrowing{IDs: []dom.ID{0}})
		if err != nil {
			return err
		}
		madeByParent := !frame.IsTop() && strings.HasPrefix(doc.URL, "about:")
		if !madeByParent && !secret.Allows(doc.URL) {
			return wire.Errorf(wire.Denied, "The secret %s is only for %s, and the field lies within %s. Nothing was entered.",
				quote.String(secret.Name, 64), quote.Line(strings.Join(secret.Sites, ", ")), quote.URL(doc.URL))
		}
	}
	return nil
}
