package action

import (
	"cmp"
	"context"
	"strings"

	"pi-browser/core/action/keyboard"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
)

// Gate is asked before an actor uses anything. Its error stops the actor, and is passed on.
type Gate interface {
	// Enter is asked before an element of a site is read or given input.
	Enter(site string) error
	// Shows reports whether a page, or a frame in it, may be read.
	Shows(site string, top bool) error
	// Use is asked before input goes to elements that a rule may be about.
	Use(subjects []Subject) error
}

// siteOfFrame is empty for a frame whose content its parent has made.
func siteOfFrame(address string) string {
	if site := policy.SiteOf(address); site != policy.InlineData {
		return site
	}
	return ""
}

// enter asks the gate about a frame and those around it, and returns the site that it belongs to.
func (a *Actor) enter(ctx context.Context, frame *page.Frame) (own string, err error) {
	if a.Gate == nil {
		return "", nil
	}
	for ; frame != nil; frame = frame.Parent() {
		site := policy.SiteOf(a.Page.Loading().URL)
		if !frame.IsTop() {
			doc, err := frame.Read(ctx, probe.Narrowing{IDs: []dom.ID{0}})
			if err != nil {
				return "", err
			}
			site = siteOfFrame(doc.URL)
		}
		if err := a.Gate.Enter(site); err != nil {
			return "", err
		}
		own = cmp.Or(own, site)
	}
	return own, nil
}

// ReadAll reads the page, without the frames that the gate does not show. It lists the sites of those in Withheld.
func (a *Actor) ReadAll(ctx context.Context, extent page.Extent) (*dom.Document, string, error) {
	top, document, err := a.readPage(ctx, extent)
	if err != nil || a.Gate == nil {
		return top, document, err
	}
	// An error page has an address of its own, and the tab may have gone on since it was read.
	for _, address := range []string{top.URL, a.Page.Loading().URL} {
		if err := a.Gate.Shows(policy.SiteOf(address), true); err != nil {
			return nil, "", err
		}
	}
	a.Withheld = nil
	for doc := range top.WithFrames() {
		for _, n := range doc.Nodes {
			if n.Content != nil && a.Gate.Shows(siteOfFrame(n.Content.URL), false) != nil {
				a.Withheld, n.Content = append(a.Withheld, siteOfFrame(n.Content.URL)), nil
			}
		}
	}
	return top, document, nil
}

// Use is what input does to an element.
type Use int

// The uses.
const (
	Pressing   Use = 1 << iota // a click, or a key that acts as one
	Entering                   // text or a choice
	Submitting                 // Enter
)

// Permit asks the gate about input to an element.
func (a *Actor) Permit(ctx context.Context, e Element, use Use) error {
	if a.Gate == nil {
		return nil
	}
	subjects, err := a.subjects(ctx, e, use)
	if err != nil || len(subjects) == 0 {
		return err
	}
	return a.Gate.Use(subjects)
}

// PermitPressAt asks the gate about a press on whatever lies at a point of the viewport, which may be only a part of what was aimed at.
func (a *Actor) PermitPressAt(ctx context.Context, at probe.Point) error {
	if a.Gate == nil {
		return nil
	}
	e, _, err := a.At(ctx, at)
	if err != nil {
		return err
	}
	return a.Permit(ctx, e, Pressing)
}

// PermitKeys asks the gate about keys for the element that has the focus.
func (a *Actor) PermitKeys(ctx context.Context, use Use) error {
	if a.Gate == nil {
		return nil
	}
	e, err := a.Focused(ctx)
	if err != nil {
		return err
	}
	return a.Permit(ctx, e, use)
}

// PermitFilling asks the gate about those of some fields that are there now, so that a form is held before any of it is filled.
func (a *Actor) PermitFilling(ctx context.Context, targets []Target) error {
	if a.Gate == nil {
		return nil
	}
	var all []Subject
	for _, t := range targets {
		// Filling meets any other trouble again, in its turn.
		if found, _, err := a.resolve(ctx, t); err == nil && len(found) == 1 {
			field := found[0].With(cmp.Or(controlOf(found[0].Node), found[0].Node))
			subjects, err := a.subjects(ctx, field, Entering)
			if err != nil && !IsTransient(err) {
				return err
			}
			all = append(all, subjects...)
		}
	}
	return a.Gate.Use(all)
}

// UseOfKey returns what the key of that name does.
func UseOfKey(name string) Use {
	switch name {
	case "Tab", "Escape":
		return 0
	case "Enter", "NumpadEnter":
		return Pressing | Submitting
	case " ", "Space":
		return Pressing | Entering
	}
	return Entering
}

func useOfChord(chord keyboard.Chord) Use {
	spelled := chord.String()
	return UseOfKey(spelled[strings.LastIndexByte(spelled, '+')+1:])
}

// UseOfText returns what typing text does, as long as the focus stays where it is.
func UseOfText(text string) (use Use) {
	if strings.Trim(text, "\r\n\t") != "" {
		use |= Entering
	}
	if strings.ContainsAny(text, " \r\n") {
		use |= Pressing
	}
	if strings.ContainsAny(text, "\r\n") {
		use |= Submitting
	}
	return use
}

// stretch returns the start of text, up to and with the first key that may move the focus.
func stretch(text string) string {
	switch end := strings.IndexAny(text, "\t\r\n"); {
	case end < 0:
		return text
	case strings.HasPrefix(text[end:], "\r\n"):
		return text[:end+2]
	default:
		return text[:end+1]
	}
}

// Untyped is the gate's error about the rest of a text, whose start has been typed.
type Untyped struct {
	Rest string
	error
}

func (u Untyped) Unwrap() error { return u.error }

// typeThroughGate types a text whose first stretch has been permitted, and asks about each further one.
func (a *Actor) typeThroughGate(ctx context.Context, text string) error {
	if a.Gate == nil {
		return a.Keyboard().Type(ctx, text)
	}
	for {
		part := stretch(text)
		if err := a.Keyboard().Type(ctx, part); err != nil || part == text {
			return err
		}
		text = text[len(part):]
		if err := a.PermitKeys(ctx, UseOfText(stretch(text))); err != nil {
			return Untyped{text, err}
		}
	}
}
