package action

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The inputs whose picker is the browser's own, and an example of what each takes.
var pickerFormats = map[string]string{
	"date": "2031-03-04", "time": "18:45", "datetime-local": "2031-03-04T18:45", "month": "2031-03", "week": "2031-W10",
	"color": "#3366cc", "range": "a number",
}

// Filled is a field that has been given a value.
type Filled struct {
	Element
	// Consumed says that the page made use of the text at once, and left the field empty.
	Consumed bool
	// Unreadable says that it belongs to a code editor which does not give its text.
	Unreadable bool

	wanted string
	copied *probe.Field // what a code editor gave when it was read back
	// state describes a select or checkbox. Text is read back later, once the page has had its say.
	state func(now Element) (holds string, asWanted bool)
	// reread reads a control that the page draws, and fails if the page has changed it.
	reread func(context.Context) (Reading, error)
}

func isTextField(n *dom.Node) bool {
	switch n.InputType() {
	case "hidden", "checkbox", "radio", "file", "submit", "button", "reset", "image":
		return false
	}
	return n.Tag == "input" || n.Tag == "textarea" || n.IsEditor() || n.Has(dom.EditContext)
}

// fieldOf returns the field that n is, labels or wraps, or nil.
func fieldOf(n *dom.Node) *dom.Node {
	if n.Is(dom.Editable) {
		return n
	}
	// Widgets keep helpers beside their field, which they hide from screen readers.
	return related(n, func(field *dom.Node) bool {
		return (isTextField(field) || field.Tag == "select") && (field == n || !n.Contains(field) || field.Attr("aria-hidden") != "true")
	})
}

// controlOf returns the field, or else the control that the page draws, that n is, labels or wraps, or nil.
func controlOf(n *dom.Node) *dom.Node {
	field := fieldOf(n)
	if field != nil && !inList(field, n) {
		return field
	}
	return cmp.Or(related(n, isDrawnSelect), field, related(n, isSlider), firstBox(n))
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

var errOtherKind = errors.New("the field takes no text")

// editable waits until the target's field can be typed in.
func (a *Actor) editable(ctx context.Context, t Target, check func(*Element) error) (Element, error) {
	r := &reacher{Actor: a, needsEnabled: true, passable: decoration}
	tried := false
	return r.find(ctx, t, func(e *Element) error {
		if field := controlOf(e.Node); field != nil {
			*e = e.with(field)
		}
		if err := check(e); err != nil {
			return err
		}
		if !aria.ReadOnly(e.Node) || e.Tag == "input" && isDrawnSelect(e.Node) { // that only means that it has no filter
			return nil
		}
		// Sign-in forms keep autofill away with fields that are read-only until they have the focus.
		locked := unusable(*e, "read-only. If it opens a picker, click it.")
		if locked.pressing = !tried; !tried {
			tried = true
			if err := e.Probe.Ask(ctx, probe.Focusing(new(bool), e.ID, probe.KeepCaret)); err != nil {
				return err
			}
		}
		return locked
	})
}

// Fill gives a control a value: text, the label or value of an option, a number, a date, or true or false for a checkbox.
// If another field is to be filled straight after it, naming that as next saves a round trip.
func (a *Actor) Fill(ctx context.Context, t Target, text string, next Target) (Filled, error) {
	e, err := a.editable(ctx, t, func(e *Element) error {
		switch {
		case isTextField(e.Node) || e.Is(dom.Editable) || isDrawnSelect(e.Node) || isSlider(e.Node) || sectionsOf(e.Node) != nil:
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
		a.ahead = e.glimpse
		return a.Select(ctx, t, []string{text})
	case errors.Is(err, errOtherKind):
		return a.fillCheckbox(ctx, t, e, text)
	case err != nil:
		return Filled{}, err
	}
	filled, err := a.fillControl(ctx, e, text, next)
	return filled, lost(e, err)
}

func (a *Actor) fillControl(ctx context.Context, e Element, text string, next Target) (Filled, error) {
	if e.Tag == "input" && e.Attr("aria-hidden") == "true" {
		// Such an input may only carry a date in sections, for its form and its label.
		if around, err := elementOf(ctx, e.Frame, e.Parent.ID); err == nil && sectionsOf(around.Node) != nil {
			e = around
		}
	}
	switch {
	case isDrawnSelect(e.Node):
		return a.fillDrawnSelect(ctx, e, text)
	case isSlider(e.Node):
		return a.fillSlider(ctx, e, text)
	case isBox(e.Node) && utf8.RuneCountInString(text) > 1:
		return a.fillBoxes(ctx, e, text)
	case !isTextField(e.Node) && !e.Is(dom.Editable):
		return a.fillDate(ctx, e, text)
	case e.Tag == "input" && e.Attr("role") == "spinbutton":
		// It would hold the text, and keep its old value.
		if err := inRange(e, text); err != nil {
			return Filled{}, err
		}
	}
	return a.fillText(ctx, e, text, next)
}

func (a *Actor) fillText(ctx context.Context, e Element, text string, next Target) (_ Filled, err error) {
	if text, err = acceptable(ctx, e, strings.ReplaceAll(text, "\r\n", "\n")); err != nil {
		return Filled{}, err
	}
	if err = a.permit(ctx, e, Entering); err != nil {
		return Filled{}, lost(e, err)
	}
	filled := Filled{Element: e, wanted: text}
	if pickerFormats[e.InputType()] == "" {
		err = a.replaceText(ctx, &filled, next)
	} else if err = a.focus(ctx, e, probe.KeepCaret); err == nil {
		err = unlessCarriedOut(e.Probe.SetValue(ctx, e.ID, text))
	}
	return filled, lost(e, err)
}

// lost explains an element that went between being found and being used.
func lost(e Element, err error) error {
	if passing(err) {
		return wire.Errorf(wire.NotActionable, "%s left the page as it was being used. Look at the page, and try again.", e)
	}
	return err
}

// acceptable returns text as the field will hold it, and fails if the field would discard it.
func acceptable(ctx context.Context, e Element, text string) (string, error) {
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
		return "", lost(e, err)
	case kind == "range" && parseErr == nil && got != wanted:
		return "", wire.Errorf(wire.InvalidArgument, "text %s is not a position of %s; the nearest is %s.", quote.String(text, 40), e, quote.Line(held))
	case kind == "range" && parseErr != nil, kind == "color" && !strings.EqualFold(held, text), held == "" && text != "":
		return "", wire.Errorf(wire.InvalidArgument, "text %s would be discarded by %s, a %s field. Give it as %s.", quote.String(text, 40), e, kind, format)
	}
	return held, nil
}

// focus begins the action, makes any requests that must come before the focus moves, and moves it.
func (a *Actor) focus(ctx context.Context, e Element, selection probe.Selection, before ...probe.Request) error {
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
