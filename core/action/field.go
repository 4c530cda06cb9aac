package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// IsTextField reports whether n takes typed text.
func IsTextField(n *dom.Node) bool {
	switch n.InputType() {
	case "hidden", "checkbox", "radio", "file", "submit", "button", "reset", "image":
		return false
	}
	return n.Tag == "input" || n.Tag == "textarea" || n.IsEditor() || n.Has(dom.EditContext)
}

// FieldOf returns the field that n is, labels or wraps, or nil.
func FieldOf(n *dom.Node) *dom.Node {
	if n.Is(dom.Editable) {
		return n
	}
	// Widgets keep helpers beside their field, which they hide from screen readers.
	return Related(n, func(field *dom.Node) bool {
		isHelper := field.Attr("aria-hidden") == "true" || field.IsOrnament()
		return (IsTextField(field) || field.Tag == "select") && (field == n || !n.Contains(field) || !isHelper)
	})
}

// controlOf returns the field, or else the control that the page draws, that n is, labels or wraps, or nil.
func controlOf(n *dom.Node) *dom.Node {
	field := FieldOf(n)
	if field != nil && !inList(field, n) {
		return field
	}
	return cmp.Or(Related(n, IsDrawnSelect), field, Related(n, IsSlider), firstBox(n))
}

// inList reports whether a field is only the filter in the list of an element around it.
func inList(field, outer *dom.Node) bool {
	for n := field; n != nil && n != outer; n = n.Parent {
		if n.Attr("role") == "listbox" {
			return outer.Contains(field)
		}
	}
	return false
}

// decoration holds for what pages lay over a field without blocking it: a placeholder, an icon, an editor's drawn text.
func decoration(field, cover Element) bool {
	const slack = 64
	return field.Box.W <= 4 || field.Box.H <= 4 || cover.Box.H <= field.Box.H+slack && cover.Is(dom.Pinned) == field.Is(dom.Pinned)
}

// PrepareField waits until the target's field can be typed in.
func (a *Actor) PrepareField(ctx context.Context, t Target, check func(*Element) error) (Element, error) {
	tried := false
	toField := func(e *Element) error {
		e.Node = cmp.Or(controlOf(e.Node), e.Node)
		if err := check(e); err != nil {
			return err
		}
		if !aria.ReadOnly(e.Node) || e.Tag == "input" && IsDrawnSelect(e.Node) { // that only means that it has no filter
			return nil
		}
		// Sign-in forms keep autofill away with fields that are read-only until they have the focus.
		locked := Unusable(*e, "read-only. If it opens a picker, click it.")
		if tried {
			return locked
		}
		tried = true
		return cmp.Or(e.Probe.Ask(ctx, probe.Focusing(new(bool), e.ID, probe.KeepCaret)), error(locked.Urgent()))
	}
	e, _, err := a.Prepare(ctx, t, Actionability{Enabled: true, Passable: decoration, Accept: toField})
	return e, err
}

// FocusField begins the action, makes any requests that must come before the focus moves, and moves it.
func (a *Actor) FocusField(ctx context.Context, e Element, selection probe.Selection, before ...probe.Request) error {
	var focused bool
	switch err := a.Begin(ctx, e.Frame, append(before, probe.Focusing(&focused, e.ID, selection))...); {
	case err != nil:
		return err
	case !focused:
		return wire.Errorf(wire.NotActionable, "%s does not take the keyboard focus, so keys would go elsewhere. A dialog may be holding it.", e)
	case !e.Frame.IsTop() || e.Is(dom.Editable):
		// The browser learns a moment later which frame has the focus, and an editor where its selection is.
		return e.Probe.Painted(ctx)
	}
	return nil
}

// IsDrawnSelect reports whether n is a select that the page draws, or the input of one.
func IsDrawnSelect(n *dom.Node) bool {
	if n.Tag == "select" || n.Tag == "textarea" || n.Is(dom.Editable) {
		return false
	}
	if n.Tag == "input" && n.Attr("aria-haspopup") == "dialog" {
		return false // a field with a calendar
	}
	if role := n.Attr("role"); role == "combobox" || role == "listbox" || n.Attr("aria-haspopup") == "listbox" {
		return true
	}
	if n.Tag != "input" || !IsTextField(n) {
		return false
	}
	// In ARIA 1.1 the role is on an element around the input.
	around := n.Ancestor(func(a *dom.Node) bool { return a.Attr("role") == "combobox" || a.Attr("role") == "listbox" })
	return around != nil && around.Attr("role") == "combobox"
}

// IsSlider reports whether n is a slider or a spin button that takes only the arrow keys.
func IsSlider(n *dom.Node) bool {
	role := n.Attr("role")
	return (role == "slider" || role == "spinbutton") && !IsTextField(n) && !n.Is(dom.Editable)
}

// IsBox reports whether n takes one character of a code.
func IsBox(n *dom.Node) bool { return n.Tag == "input" && IsTextField(n) && n.Attr("maxlength") == "1" }

// firstBox returns the first box of a code that n wraps with no other field, or nil.
func firstBox(n *dom.Node) *dom.Node {
	fields := slices.DeleteFunc(slices.Clone(n.Subtree()), func(inner *dom.Node) bool { return !IsTextField(inner) || !inner.HasBox() })
	if len(fields) == 0 || slices.ContainsFunc(fields, func(field *dom.Node) bool { return !IsBox(field) }) {
		return nil
	}
	return fields[0]
}

// DescribeValue says what a field holds, or only how long a secret is.
func DescribeValue(field probe.Field) string {
	switch {
	case field.Length == 0:
		return "nothing"
	case field.Secret:
		return fmt.Sprintf("%d hidden characters", field.Length)
	}
	return quote.Value(field.Value, 200)
}
