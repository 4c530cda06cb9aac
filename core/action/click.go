package action

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pi-browser/core/action/keyboard"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// Some pages keep even these events to themselves, so after a few tries the hit tests have to do.
var hoverEvents = []string{"pointermove", "mousemove", "pointerover"}

const (
	maxHovers = 4
	hoverWait = 100 * time.Millisecond
)

// click is one click, over as many attempts as it takes.
type click struct {
	preparation
	press  Press
	last   bool // nothing else of the action follows
	hovers int
}

// Click presses the target's element, and nothing else. It is the whole of an action.
func (a *Actor) Click(ctx context.Context, t Target, press Press) (Element, error) {
	return (&click{preparation: a.clickable(t, nil), press: press, last: true}).run(ctx)
}

// ClickStep is a plain click as one step of an action. check, if set, can refuse the element.
func (a *Actor) ClickStep(ctx context.Context, t Target, check func(*Element) error) (Element, error) {
	return (&click{preparation: a.clickable(t, check)}).run(ctx)
}

// ClickPart clicks a part of a control, which find gives anew at each attempt. It raises no doubts about the press: the caller reads the control afterwards.
func (a *Actor) ClickPart(ctx context.Context, control Element, find func(context.Context) (Element, error)) error {
	defer func(before action) {
		a.action.notes, a.action.unheard, a.action.unconfirmed = before.notes, before.unheard, before.unconfirmed
	}(*a.action)
	_, err := a.ClickStep(ctx, Target{text: control.String(), part: find}, nil)
	return err
}

func (a *Actor) clickable(t Target, check func(*Element) error) preparation {
	return preparation{Actor: a, Actionability: Actionability{Enabled: true, Stable: true, Accept: check}, target: t}
}

// run goes through the three stages. It starts again after an obstacle, which there is only if the page got none of the press.
func (c *click) run(ctx context.Context) (e Element, err error) {
	err = c.Retry(ctx, func() error {
		defer c.disarm()
		var link *probe.Link
		if e, link, err = c.prepare(ctx); err != nil {
			return err
		}
		if sent, err := c.input(ctx, e, *link); !sent {
			return err
		}
		return c.finish(ctx, e)
	})
	return e, err
}

// hoversFirst reports whether to aim again after whatever hovering brings up. The page cannot hold back a press that goes to another frame.
func (c *click) hoversFirst() bool { return c.Page.HasFrames() || c.Gate != nil }

// prepare finds the element, aims at it, and has the page intercept a press that would land elsewhere.
func (c *click) prepare(ctx context.Context) (e Element, link *probe.Link, err error) {
	extent := aimAndArm
	if c.Gate != nil || c.Began() {
		extent = aimOnly
	} else if c.hoversFirst() {
		extent = aimAndHover
	}
	if e, err = c.attempt(ctx, extent); err != nil {
		return e, nil, err
	}
	if err := c.PermitPressAt(ctx, c.point); err != nil {
		return e, nil, err
	}
	link, err = c.intercept(ctx, e)
	return e, link, err
}

func (c *click) intercept(ctx context.Context, e Element) (link *probe.Link, err error) {
	pressed := e.With(surface(e.Node))
	var armed arming
	if c.armed != nil && c.armed.start != nil && c.armed.element == pressed.ID {
		armed = *c.armed
	}
	switch hovers := c.hoversFirst(); {
	case !hovers && armed.link != nil:
		return armed.link, c.Begin(ctx, e.Frame)
	case !hovers:
		err = c.Begin(ctx, e.Frame, probe.InterceptingPress(&link, pressed.ID))
		return link, err
	case armed.hovers:
		err = c.Begin(ctx, e.Frame)
	default:
		err = c.Begin(ctx, e.Frame, probe.ListeningFor(hoverEvents...))
	}
	if err != nil {
		return nil, err
	}
	if link, err = c.hover(ctx, e, pressed); err != nil {
		e.Probe.EndInterception(e.Frame.Session().Post)
		return nil, err
	}
	return link, c.PermitPressAt(ctx, c.point)
}

// hover moves the pointer onto the element. Once the page has heard of that, it aims again and intercepts the press.
func (c *click) hover(ctx context.Context, e, pressed Element) (link *probe.Link, err error) {
	var heard []string
	var aim *probe.Aim
	hovered := c.point
	moved := c.startMouse(ctx, MoveTo(hovered, c.press.Modifiers))
	bounded, cancel := c.inputContext(ctx)
	defer cancel()
	err = e.Probe.Ask(bounded, probe.Hearing(&heard, hoverWait), probe.Aiming(&aim, pressed.ID, false), probe.InterceptingPress(&link, pressed.ID))
	if _, moveErr := moved(); err != nil || moveErr != nil {
		return nil, cmp.Or(moveErr, err)
	}
	if err := c.follow(ctx, e, pressed, *aim, false); err != nil {
		return nil, err
	}
	c.hovers++
	if c.hovers < maxHovers && (len(heard) == 0 || c.point != hovered) {
		return nil, Unusable(e, "not reached by the pointer.").Urgent()
	}
	return link, nil
}

// input sends the press, and reports whether the page is there to be asked what came of it.
func (c *click) input(ctx context.Context, e Element, link probe.Link) (askable bool, err error) {
	if savesFile(e.Node) {
		c.Page.ExpectDownload()
	}
	events := c.press.events(c.point)
	if c.hovers == 0 {
		events = slices.Insert(events, 0, MoveTo(c.point, c.press.Modifiers))
	}
	last := len(events) - 1
	if link.OpensTab && c.press.isPlain() {
		if events[last].Modifiers, err = c.prepareNewTab(ctx, e); err != nil {
			return false, err
		}
	}
	if link.InPopup {
		// A click often closes a popup, and that can overtake the answer that the button went down.
		if _, err := c.SendMouse(ctx, events[:last]...); err != nil || c.Page.Dialog() != nil {
			return false, afterInput(err)
		}
		events = events[last:]
	}
	taken, err := c.SendMouse(ctx, events...)
	if errors.Is(err, page.ErrDetached) && taken >= len(events)-1 || c.ledOutOfReach(err) {
		return false, nil // the button went down, and letting it up closed the tab or took it out of reach
	}
	return err == nil, afterInput(err)
}

// prepareNewTab keeps a link's new tab out of the user's way, and returns the modifiers to release the button with.
func (c *click) prepareNewTab(ctx context.Context, e Element) (modifiers int64, err error) {
	keys, holdBack := c.NewTabKeys()
	if holdBack {
		if err := c.Page.HoldBackTab(ctx, e.Probe, surface(e.Node).ID); err != nil {
			return 0, err
		}
	}
	return keyboard.Modifiers(keys, c.Mac)
}

// finish asks where the press landed.
func (c *click) finish(ctx context.Context, e Element) error {
	var outcome *probe.Press
	err := c.WhileSameDocument(ctx, func(ctx context.Context) error {
		if !c.last {
			return e.Probe.Ask(ctx, probe.AskingAboutPress(&outcome))
		}
		return c.AskLast(ctx, e.Probe, []probe.Request{probe.AskingAboutPress(&outcome), probe.IfPressLanded()})
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return afterInput(err)
	case outcome == nil:
		return nil // the press has taken the document away or blocked it; settling tells which
	case outcome.Stray != 0:
		return Obstacle{Explain: func(ctx context.Context) error { return c.covered(ctx, e, e.Frame, outcome.Stray) }}
	case !outcome.Arrived:
		c.action.unheard, c.action.unconfirmed = true, true
	case outcome.Released == 0 || c.press.Count > 1:
	case outcome.Moved:
		return wire.Errorf(wire.NotActionable, "%s moved away while the button was down, so it got no click. "+
			"See what changed, and click again if you still mean it.", e)
	case c.press.Button != "right": // its menu opens under the pointer while that is down
		if over, err := ElementOf(ctx, e.Frame, outcome.Released); err == nil {
			c.Doubt("The page changed under the pointer, so the button came up over " + over.String() + ".")
		}
	}
	return nil
}

// savesFile reports whether n is in a download link, whose request the page is not told of.
func savesFile(n *dom.Node) bool {
	return n != nil && (n.Tag == "a" && n.Has("download") || savesFile(n.Parent))
}

// afterInput keeps an error that came after input was sent from being taken for one worth another attempt.
func afterInput(err error) error {
	if IsTransient(err) {
		return nil
	}
	return err
}
