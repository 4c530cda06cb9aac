package act

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/input"

	"pi-browser/core/aria"
	"pi-browser/core/dom"
	"pi-browser/core/probe"
	"pi-browser/core/quote"
	"pi-browser/core/wire"
)

// Masks that take only key presses get the text key by key, up to this length.
const maxRetyped = 200

// The inputs whose picker is the browser's own, and an example of what each takes.
var pickerFormats = map[string]string{
	"date": "2031-03-04", "time": "18:45", "datetime-local": "2031-03-04T18:45", "month": "2031-03", "week": "2031-W10",
	"color": "#3366cc", "range": "a number",
}

// Filled is a field that has been given a value.
type Filled struct {
	Element
	wanted string
	// state describes a select or checkbox. Text is read back later, once the page has had its say.
	state func(now Element) (holds string, asWanted bool)
}

func isTextField(n *dom.Node) bool {
	switch n.InputType() {
	case "hidden", "checkbox", "radio", "file", "submit", "button", "reset", "image":
		return false
	}
	return n.Tag == "input" || n.Tag == "textarea" || n.IsEditor()
}

// fieldOf returns the field that n is, labels or wraps, or nil.
func fieldOf(n *dom.Node) *dom.Node {
	if n.Is(dom.Editable) {
		return n
	}
	return related(n, func(n *dom.Node) bool { return isTextField(n) || n.Tag == "select" })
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
		if field := fieldOf(e.Node); field != nil {
			*e = e.with(field)
		}
		if err := check(e); err != nil {
			return err
		}
		if !aria.ReadOnly(e.Node) {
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

// Fill gives a field a value: text, the label or value of an option, or true or false for a checkbox.
// If another field is to be filled straight after it, naming that as next saves a round trip.
func (a *Actor) Fill(ctx context.Context, t Target, text string, next Target) (Filled, error) {
	e, err := a.editable(ctx, t, func(e *Element) error {
		switch {
		case isTextField(e.Node) || e.Is(dom.Editable):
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
	if text, err = acceptable(ctx, e, strings.ReplaceAll(text, "\r\n", "\n")); err != nil {
		return Filled{}, err
	}
	if err = a.permit(ctx, e, Entering); err != nil {
		return Filled{}, lost(e, err)
	}
	if pickerFormats[e.InputType()] == "" {
		err = a.replaceText(ctx, e, text, next)
	} else if err = a.focus(ctx, e, probe.KeepCaret); err == nil {
		err = unlessInterrupted(e.Probe.SetValue(ctx, e.ID, text))
	}
	return Filled{Element: e, wanted: text}, lost(e, err)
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

// selectAll focuses a field with all of its text selected.
func (a *Actor) selectAll(ctx context.Context, e Element, before ...probe.Request) error {
	if err := a.focus(ctx, e, probe.SelectAll, before...); err != nil || !e.IsEditor() {
		return err
	}
	// An editor may draw only part of its document, and knows best what all of it is.
	if err := a.chord(ctx, "ControlOrMeta+a"); err != nil {
		return err
	}
	return e.Probe.NextFrame(ctx)
}

// replaceText enters text as one edit, as pasting would, so that a line break never acts as Enter.
func (a *Actor) replaceText(ctx context.Context, e Element, text string, next Target) error {
	var before *probe.Field
	err := a.selectAll(ctx, e, probe.Checking(&before, e.ID, text))
	if err != nil || text == "" && before.Length == 0 {
		return err
	}
	if text == "" {
		err = a.chord(ctx, "Backspace")
	} else {
		err = a.input(ctx, input.CommandInsertText, input.InsertTextParams{Text: text})
	}
	if err != nil {
		return unlessInterrupted(err)
	}
	return unlessInterrupted(a.whileSameDocument(ctx, func(ctx context.Context) error {
		var now *probe.Field
		ahead, looking := a.lookAhead(e, next)
		err := e.Probe.Ask(ctx, append([]probe.Request{probe.Checking(&now, e.ID, text)}, looking...)...)
		switch {
		case err == nil && !now.Matches:
			err = a.insist(ctx, e, text, *before)
		case err == nil && !e.IsEditor():
			a.ahead = ahead
		}
		if err == nil && e.IsEditor() && strings.Contains(text, "\n") {
			// An editor that splits the text into paragraphs can lose track of the caret.
			err = a.chord(ctx, map[bool]string{false: "Control+End", true: "Meta+ArrowDown"}[a.Mac])
		}
		return err
	}))
}

// insist types the text key by key if the field ignored it as one edit, and fails if it ignores that too.
func (a *Actor) insist(ctx context.Context, e Element, text string, before probe.Field) error {
	ignored := func() (bool, error) {
		if err := e.Probe.Painted(ctx); err != nil { // the page may apply input a little later
			return false, err
		}
		now, err := e.Probe.Field(ctx, e.ID, text)
		return err == nil && refused(before, now, text), err
	}
	if was, err := ignored(); !was {
		return err
	}
	if len(text) <= maxRetyped && !strings.ContainsAny(text, "\n\t") {
		if err := a.selectAll(ctx, e); err != nil {
			return err
		}
		if err := a.keyboard().Type(ctx, text); err != nil {
			return err
		}
	}
	if was, err := ignored(); !was {
		return err
	}
	return wire.Errorf(wire.NotActionable, "%s did not take the text: it holds %s.", e, holding(before))
}

// refused reports whether a field is as it was, or blank, in place of holding text in some form.
func refused(before, now probe.Field, text string) bool {
	if now.Matches || !now.Secret && essence(now.Value) == essence(text) && (essence(text) != "" || now.Value != before.Value) {
		return false
	}
	if !now.Focused && now.Length > 0 {
		return false // it took its share and passed the focus on, as the boxes of a one-time code do
	}
	return now.Value == before.Value && now.Length == before.Length && (!now.Secret || now.Length == 0) || now.Length == 0
}

// essence is text without the case, spaces and punctuation that masks and editors add.
func essence(text string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text))
}
