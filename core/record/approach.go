package record

import (
	"cmp"
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/routine/durable"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/quote"
)

func isSeenIn(doc *dom.Document, n *dom.Node) bool {
	there := doc.Element(n.ID)
	return there != nil && there.Is(dom.Seen)
}

// addApproach adds the hovering or the scrolling without which an element would not be there, and reports whether there was any.
func (r *Recorder) addApproach(h heard, all controls, n *dom.Node) bool {
	const deepestMenu = 5
	earlier := frameIn(h.tab.resting, h.Frame)
	if earlier == nil || earlier.Token != h.Token {
		return false
	}
	if s := r.lastIn(h.tab); s != nil && s.after.top == nil && len(h.Trail) < 2 {
		return false // it is what the step before has brought
	}
	var triggers []*dom.Node
	for trigger := h.trigger(earlier, n); trigger != nil && len(triggers) < deepestMenu; trigger = h.trigger(earlier, trigger) {
		triggers = append(triggers, cmp.Or(all.around(trigger), outsideDrawing(trigger)))
	}
	for _, trigger := range slices.Backward(triggers) {
		r.add(h.tab, "locator", Args{Action: "hover", Target: ownTarget}, trigger)
	}
	return triggers != nil || r.addScrolling(h, earlier, n)
}

// trigger returns the element that the pointer must be over for n to show, or nil.
func (h heard) trigger(earlier *dom.Document, n *dom.Node) *dom.Node {
	var revealed *dom.Node // the innermost of those around n that the pointer has brought
	for a := n; a != nil && a.Parent != nil; a = a.Parent {
		onHover := h.tab.onHover[h.Token][a.ID]
		if cause := h.doc.Element(h.Causes[a.ID]); cause != nil && !isSeenIn(earlier, a) && !a.Contains(cause) && adjoin(cause, a, n) {
			return cause
		}
		if onHover {
			return cmp.Or(h.passedBeside(a), a.Parent)
		}
		if before := earlier.Element(a.ID); before != nil && before.Is(dom.Unrendered|dom.Invisible) {
			revealed = a
		}
	}
	// A script may show a menu by a class on what is around it.
	if revealed != nil && revealed.Is(dom.Absolute|dom.Fixed) {
		if beside := h.passedBeside(revealed); beside != nil && adjoin(beside, revealed, n) {
			return beside
		}
	}
	return nil
}

// passedBeside returns the latest element that the pointer was over in the parent of a menu and outside the menu, or nil.
func (h heard) passedBeside(menu *dom.Node) *dom.Node {
	var parent *dom.Node
	for _, id := range slices.Backward(h.Trail) {
		switch passed := h.doc.Element(id); {
		case passed == menu.Parent:
			parent = passed
		case passed != nil && menu.Parent.Contains(passed) && !menu.Contains(passed) && !h.tab.onHover[h.Token][id]:
			return passed
		}
	}
	return parent
}

// adjoin reports whether a trigger is small, and so near to what it brought that the pointer can pass from one to the other.
// What was brought may have no box itself, and so is measured by all from there down to the element.
func adjoin(trigger, brought, element *dom.Node) bool {
	const gap, tallestTrigger = 24, 160
	box := trigger.Box
	reach := dom.Rect{X: box.X - gap, Y: box.Y - gap, W: box.W + 2*gap, H: box.H + 2*gap}
	floats := false
	near := trigger.Contains(brought) || trigger.Parent == brought.Parent && trigger.Parent.Box.H <= tallestTrigger
	for n := element; n != brought.Parent; n = n.Parent {
		floats = floats || n.Is(dom.Absolute|dom.Fixed)
		near = near || floats && !reach.Intersect(n.Box).Empty() && n.Box.Area() < element.Doc.Viewport.Area()/2
	}
	return near && box.H <= tallestTrigger
}

// addScrolling looks for an element that a list draws or loads only when it is scrolled, and reports whether n is one.
func (r *Recorder) addScrolling(h heard, earlier *dom.Document, n *dom.Node) bool {
	scroller := h.doc.Element(h.Scroller)
	if scroller == nil || !scroller.Contains(n) || earlier.Element(scroller.ID) == nil {
		return false
	}
	texts := slices.Concat(durable.Describe(n, durable.ToAct).Record, []string{n.SeenText()})
	before := earlier.Element(n.ID)
	wasThere := !h.Drawn && before != nil && slices.Equal(durable.Describe(before, durable.ToAct).Record, texts[:len(texts)-1])
	if texts[0] == "" || wasThere {
		return false
	}
	s := r.add(h.tab, "scroll", Args{Until: quote.Cut(texts[0], 400)}, scroller)
	if scroller != h.doc.Root || h.doc.Owner != nil { // it is not found by its text, which scrolling changes
		s.Args.Target, s.Targets = ownTarget, map[string]steplog.Target{ownTarget: steplog.Describe(earlier.Element(scroller.ID), durable.ToRead)}
	}
	return true
}
