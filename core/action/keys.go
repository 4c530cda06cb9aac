package action

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/input"

	"pi-browser/core/action/keyboard"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// inputSession gives each piece of input its own time limit, so that a long text is not taken for a stuck page.
type inputSession struct{ *Actor }

func (s inputSession) Call(ctx context.Context, method string, params, _ any) error {
	return s.SendInput(ctx, method, params)
}

func (s inputSession) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	return s.Page.Session().Subscribe(method)
}

// SendInput sends a command of the Input domain, and waits until the page has taken it in.
func (a *Actor) SendInput(ctx context.Context, method string, params any) error {
	trace.Step(ctx, "sending the input")
	switch method {
	case input.CommandInsertText:
		a.sentText = true
	case input.CommandDispatchKeyEvent:
		a.sentKeys = true
	default:
		a.sentMouse = true
	}
	ctx, cancel := a.inputContext(ctx)
	defer cancel()
	return a.Page.Session().Call(ctx, method, params, nil)
}

// Keyboard returns one that types into the page.
func (a *Actor) Keyboard() keyboard.Keyboard {
	return keyboard.Keyboard{Session: inputSession{a}, Mac: a.Mac}
}

// PressChord presses a key such as "Shift+Enter", wherever the focus is.
func (a *Actor) PressChord(ctx context.Context, key string) error {
	chord, err := keyboard.ParseChord(key, a.Mac)
	if err != nil {
		return err
	}
	return a.Keyboard().Press(ctx, chord)
}

// Focused returns the element that takes key presses, through frames. Its Node is nil if that is a page's body.
func (a *Actor) Focused(ctx context.Context) (e Element, err error) {
	err = a.Retry(ctx, func() error {
		e, err = a.focusedNow(ctx)
		return err
	})
	return e, err
}

func (a *Actor) focusedNow(ctx context.Context) (Element, error) {
	return a.descend(ctx, func(_ *page.Frame, p *probe.Probe) (dom.ID, error) { return p.Focused(ctx) })
}

// descend picks an element of the top frame and, while that is a frame element, one of its frame.
func (a *Actor) descend(ctx context.Context, pick func(*page.Frame, *probe.Probe) (dom.ID, error)) (Element, error) {
	for frame := a.Page.Main(); ; {
		p, err := frame.Probe(ctx)
		if err != nil {
			return Element{}, err
		}
		if _, err := a.enter(ctx, frame); err != nil {
			return Element{}, err
		}
		id, err := pick(frame, p)
		if err != nil || id == 0 {
			return Element{Frame: frame, Probe: p}, err
		}
		children, err := frame.Children(ctx)
		if err != nil {
			return Element{}, err
		}
		if children[id] == nil {
			return ElementOf(ctx, frame, id)
		}
		frame = children[id]
	}
}

// keyRecipient returns the target's element or, with a nil target, the one that has the focus.
func (a *Actor) keyRecipient(ctx context.Context, t *Target, typing bool) (Element, error) {
	if t == nil {
		e, err := a.Focused(ctx)
		if err == nil {
			a.tellFound(ctx, "", &e)
		}
		return e, err
	}
	if typing {
		return a.PrepareField(ctx, *t, func(*Element) error { return nil })
	}
	e, _, err := a.Prepare(ctx, *t, Actionability{Enabled: true, Passable: decoration, Accept: func(e *Element) error {
		e.Node = cmp.Or(e.Control(), e.Node)
		return nil
	}})
	return e, err
}

// keyTarget begins an action of keys. It focuses the target's element or, with a nil target, returns the one that has the focus.
func (a *Actor) keyTarget(ctx context.Context, t *Target, typing bool, use Use) (Element, error) {
	e, err := a.keyRecipient(ctx, t, typing)
	if err != nil {
		return e, err
	}
	if err := a.Permit(ctx, e, use); err != nil {
		return e, ExplainDetached(e, err)
	}
	if err := a.Page.Main().Painted(ctx); err != nil {
		return e, err
	}
	if err := a.Begin(ctx, e.Frame); err != nil || t == nil {
		return e, err
	}
	if err := a.FocusField(ctx, e, probe.CaretEnd); err != nil {
		return e, ExplainDetached(e, err)
	}
	return e, a.PermitKeys(ctx, use) // the page may have passed the focus on
}

// Focus gives the target's element the keyboard focus.
func (a *Actor) Focus(ctx context.Context, t Target) (Element, error) {
	e, err := a.keyTarget(ctx, &t, false, 0)
	if err != nil {
		return e, err
	}
	a.action.restyled = true
	return e, nil
}

// PressKey presses a key or chord on the target's element, or on the focused one.
func (a *Actor) PressKey(ctx context.Context, t *Target, chord keyboard.Chord) (Element, error) {
	e, err := a.keyTarget(ctx, t, false, useOfChord(chord))
	if err != nil {
		return e, err
	}
	a.action.restyled = true
	defer a.doubtAcrossRejoin()()
	if err = a.Keyboard().Press(ctx, chord); a.ledOutOfReach(err) {
		return e, nil
	} else if err != nil || a.Page.Loading().Pending != "" {
		return e, UnlessInterrupted(err)
	}
	// Where the focus went shows in no snapshot.
	_ = a.WhileSameDocument(ctx, func(ctx context.Context) error {
		now, err := a.focusedNow(ctx)
		if err == nil && now.Node != nil && (e.Node == nil || now.ID != e.ID || now.Frame != e.Frame) {
			a.Note("The focus is now on " + now.String() + ".")
		}
		return err
	})
	return e, nil
}

// Type types text key by key into the target's element, or into the focused one.
func (a *Actor) Type(ctx context.Context, t *Target, text string) (Element, error) {
	e, err := a.keyTarget(ctx, t, true, UseOfText(stretch(text)))
	if err != nil {
		return e, err
	}
	if e.Node == nil || !IsTextField(e.Node) && !e.Is(dom.Editable) {
		a.Note("No text field had the focus.")
		defer a.doubtAcrossRejoin()()
		return e, a.typeAll(ctx, text)
	}
	before, err := e.Probe.Field(ctx, e.ID, "")
	if err != nil {
		return e, ExplainDetached(e, err)
	}
	if err := a.typeAll(ctx, text); err != nil || strings.ContainsAny(text, "\n\t") && e.Tag == "input" {
		return e, err
	}
	if e.Tag == "textarea" && snapshot.VisibleBox(e.Node) != nil || e.Has(dom.EditContext) {
		return e, nil // it only passes the keys on, to an editor or a terminal
	}
	return e, UnlessInterrupted(a.WhileSameDocument(ctx, func(ctx context.Context) error { return a.checkTyped(ctx, e, text, before) }))
}

func (a *Actor) typeAll(ctx context.Context, text string) error {
	// The rest of the text must not go to the page that Enter leads to.
	document := a.Page.Loading().Document
	replaced := func() bool { return a.Page.Loading().Document != document }
	err := a.racing(ctx, replaced, ErrNewDocument, func(ctx context.Context) error { return a.typeThroughGate(ctx, text) })
	if err != nil && UnlessInterrupted(err) == nil {
		a.Note("The page interrupted the typing, so the end of the text may not have been typed.")
		return nil
	}
	return err
}

func (a *Actor) checkTyped(ctx context.Context, e Element, text string, before probe.Field) error {
	activity, err := e.Probe.Reaction(ctx)
	if err != nil {
		return err
	}
	now, err := e.Probe.Field(ctx, e.ID, "")
	untouched := activity.Changes == a.action.watched[0].start.Changes
	switch {
	case err != nil:
		return err
	case text != "" && untouched && now.Focused && now.Value == before.Value && now.Length == before.Length:
		return wire.Errorf(wire.NotActionable, "%s did not take the text: it holds %s.", e, DescribeValue(now))
	case !now.Focused && now.Length > before.Length: // it took its share and passed the focus on
	case now.Secret && now.Length < len([]rune(text)), !now.Secret && !strings.Contains(dom.Squash(now.Value), dom.Squash(text)):
		a.Note(fmt.Sprintf("The page changed or cut the text: %s holds %s.", e, DescribeValue(now)))
	}
	return nil
}
