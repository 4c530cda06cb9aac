package form

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/input"

	"pi-browser/core/action"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/mask"
	"pi-browser/core/wire"
)

// Masks that take only key presses get the text key by key, up to this length.
const maxRetyped = 200

// replacement is text on its way into a field.
type replacement struct {
	*action.Actor
	field action.Element
	text  string

	before   *probe.Field
	now      *probe.Field
	entry    probe.Entry
	requests int // how many the action had started when the text was sent
}

// replaceText enters text as one edit, as pasting would, so that a line break never acts as Enter.
func replaceText(ctx context.Context, a *action.Actor, filled *Filled, then Then) error {
	e, text := filled.Element, filled.wanted
	r := &replacement{Actor: a, field: e, text: text}
	if err := r.selectContent(ctx); err != nil {
		return err
	}
	if r.before.Proxy || r.before.Verbatim {
		if isCode, err := r.replaceCode(ctx, filled); isCode || err != nil {
			return err
		}
	}
	if err := r.keepsSecrets(); err != nil {
		return err
	}
	if text == "" && r.before.Length == 0 {
		return nil // Backspace in an empty field removes the block or the tag before it
	}
	if err := r.send(ctx); err != nil {
		return action.UnlessInterrupted(err)
	}
	return action.UnlessInterrupted(a.WhileSameDocument(ctx, func(ctx context.Context) (err error) {
		filled.Consumed, err = r.confirm(ctx, filled, then)
		return err
	}))
}

// keepsSecrets fails if the text looks like the field's own value as a reply has masked it.
func (r *replacement) keepsSecrets() error {
	held := r.before.Value
	stars := strings.Count(held, mask.Masked)
	if strings.Count(r.text, mask.Masked) <= stars || strings.Count(mask.Data(snapshot.MarkIfSecret(r.field.Node, held)), mask.Masked) <= stars {
		return nil
	}
	return wire.Errorf(wire.InvalidArgument, `The text has %s, which in a reply stands for a secret that %s holds, so nothing was entered. `+
		`Read the field with "secrets": true, and enter the real text. To enter the stars themselves, empty the field first.`, mask.Masked, r.field)
}

// selectContent focuses the field, and selects what it holds. It does not press the
// shortcut for that, which editors widen to the whole document and date fields to all their parts.
func (r *replacement) selectContent(ctx context.Context) error {
	err := r.FocusField(ctx, r.field, probe.SelectAll, probe.Checking(&r.before, r.field.ID, r.text), probe.InterceptingEntry(r.field.ID))
	r.requests = r.Page.Work().Started
	return err
}

func (r *replacement) send(ctx context.Context) error {
	if r.text == "" {
		return r.PressChord(ctx, "Backspace")
	}
	return r.SendInput(ctx, input.CommandInsertText, input.InsertTextParams{Text: r.text})
}

// read takes in what the field holds and what the page has done, with any further requests in the same round trip.
func (r *replacement) read(ctx context.Context, also ...probe.Request) error {
	return r.unlessStray(r.field.Probe.Ask(ctx, r.checks(also...)...))
}

func (r *replacement) checks(also ...probe.Request) []probe.Request {
	return append([]probe.Request{probe.AskingAboutEntry(&r.entry), probe.Checking(&r.now, r.field.ID, r.text)}, also...)
}

func (r *replacement) unlessStray(err error) error {
	if r.entry.Stray {
		return r.strayed()
	}
	return err
}

func (r *replacement) strayed() error {
	return wire.Errorf(wire.NotActionable, "The page moved the focus or the selection beyond %s, so the text was held back and nothing was changed. "+
		"Fill the field that has the focus now, or edit this one with browser_press_key and browser_type.", r.field)
}

// confirm sees what came of the text.
func (r *replacement) confirm(ctx context.Context, filled *Filled, then Then) (consumed bool, err error) {
	id, release := r.field.ID, probe.ReleasingKey(r.field.ID, r.text)
	next, keepNext := r.FetchAhead(r.field, then.Field)
	if then.Finish && !r.field.IsEditor() {
		checks := r.checks(release, probe.IfFieldHolds(id, r.text))
		err = r.unlessStray(r.AskLast(ctx, r.field.Probe, checks, probe.Checking(&filled.early, id, r.text).IfThere()))
	} else {
		err = r.read(ctx, append([]probe.Request{release}, next...)...)
	}
	if err != nil {
		return false, err
	}
	if r.now.Matches && !r.field.IsEditor() {
		keepNext()
		return false, nil
	}
	if !r.now.Matches {
		if consumed, err = r.pursue(ctx); err != nil {
			return false, err
		}
	}
	if r.field.IsEditor() && strings.Contains(r.text, "\n") {
		return consumed, r.finishLines(ctx)
	}
	return consumed, nil
}

// pursue deals with a field that does not hold the very text. Only a page that has shown no reaction at all gets it again, key by key.
func (r *replacement) pursue(ctx context.Context) (consumed bool, err error) {
	if err := r.readWhenDrawn(ctx); err != nil || r.isHeld() {
		return false, err
	}
	ignored := !r.entry.Edited && !r.entry.Timer && !r.hasReacted() && r.now.Focused
	if ignored && r.text != "" && len(r.text) <= maxRetyped && !strings.ContainsAny(r.text, "\n\t") {
		if err := r.retype(ctx); err != nil || r.isHeld() {
			return false, err
		}
	}
	if r.now.Length > 0 || r.text == "" {
		return false, r.notTaken()
	}
	if err := r.awaitReaction(ctx); err != nil || r.isHeld() {
		return false, err
	}
	if !r.hasReacted() {
		return false, r.notTaken()
	}
	return true, nil
}

// readWhenDrawn is read for a page that applies input a little later.
func (r *replacement) readWhenDrawn(ctx context.Context) error {
	if err := r.field.Probe.Painted(ctx); err != nil {
		return err
	}
	return r.read(ctx)
}

func (r *replacement) retype(ctx context.Context) error {
	if err := r.selectContent(ctx); err != nil {
		return err
	}
	if err := r.Keyboard().Type(ctx, r.text); err != nil {
		return err
	}
	return r.readWhenDrawn(ctx)
}

func (r *replacement) hasReacted() bool { return r.entry.Reacted || r.Page.Work().Started > r.requests }

var errNoReaction = errors.New("the page has not reacted")

// awaitReaction gives a timer that the page has set a moment to show what it is for.
func (r *replacement) awaitReaction(ctx context.Context) error {
	err := r.RetryBriefly(ctx, func() error {
		if !r.entry.Timer || r.hasReacted() || r.isHeld() {
			return nil
		}
		if err := r.read(ctx); err != nil {
			return action.UnlessInterrupted(err)
		}
		return action.Obstacle{Explain: func(context.Context) error { return errNoReaction }}
	})
	if errors.Is(err, errNoReaction) {
		return nil
	}
	return err
}

func (r *replacement) notTaken() error {
	if r.entry.Edited || r.entry.Timer || r.hasReacted() {
		return wire.Errorf(wire.NotActionable, "The page got the text once, but %s holds %s. "+
			"It may have refused the text or made use of it, so look before you enter it again. "+
			"A field that takes only key presses needs browser_type.", r.field, action.DescribeValue(*r.now))
	}
	return wire.Errorf(wire.NotActionable, "%s did not take the text: it holds %s.", r.field, action.DescribeValue(*r.now))
}

// isHeld reports whether the field holds the text in some form, as against being blank or as it was.
func (r *replacement) isHeld() bool {
	before, now := r.before, r.now
	bare := unformatted(r.text)
	switch {
	case now.Matches, now.Spread > 0:
		return true
	case !now.Secret && unformatted(now.Value) == bare && (bare != "" || now.Value != before.Value):
		return true
	case now.Length == 0:
		return false
	case !now.Focused && r.entry.Edited:
		return true // it took its share and passed the focus on, as the boxes of a one-time code do
	}
	return now.Secret || now.Value != before.Value
}

// unformatted is text without the case, spaces and punctuation that masks and editors add.
func unformatted(text string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text))
}
