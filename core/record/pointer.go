package record

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/routine/durable"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/wording"
)

// controls holds the elements of a read that a person can operate.
type controls map[*dom.Node]bool

func controlsOf(doc *dom.Document) controls {
	all := controls{}
	for n := range snapshot.Operable(snapshot.BuildToSearch(doc.Root)) {
		all[n] = true
	}
	return all
}

var controlRoles = []string{
	"link", "button", "checkbox", "radio", "switch", "combobox", "slider", "option", "menuitem", "menuitemcheckbox", "menuitemradio", "tab", "treeitem",
}

// around returns the control that a click on n means, or nil.
func (all controls) around(n *dom.Node) *dom.Node {
	for a := n; a != nil; a = a.Parent {
		switch {
		case a.Tag == "option":
		case a.Tag == "label" && a.Control() != nil:
			return cmp.Or(isShown(a.Control()), a)
		case action.IsTextField(a), a.Tag == "select", slices.Contains(controlRoles, aria.Role(a)):
			return a
		case all[a] && !all.within(a):
			return a
		}
	}
	return nil
}

// within reports whether n holds another control, which a click in its middle might hit.
func (all controls) within(n *dom.Node) bool {
	return slices.ContainsFunc(n.Subtree()[1:], func(inner *dom.Node) bool { return all[inner] })
}

func isShown(n *dom.Node) *dom.Node {
	if n.Is(dom.Unrendered | dom.Invisible) {
		return nil
	}
	return n
}

// outsideDrawing returns the svg element that n is a stroke of, or else n.
func outsideDrawing(n *dom.Node) *dom.Node {
	const largestIcon = 64
	if svg := n.Ancestor(func(a *dom.Node) bool { return a.Tag == "svg" }); svg != nil && max(svg.Box.W, svg.Box.H) <= largestIcon {
		return svg
	}
	return n
}

func (r *Recorder) onPress(h heard) {
	hit := h.element()
	if hit == nil {
		r.addGap(h.tab, Missed)
		return
	}
	all := controlsOf(h.doc)
	control := all.around(hit)
	n := cmp.Or(control, outsideDrawing(hit))
	if !r.addApproach(h, all, n) {
		r.takeAsOutcome(h)
	}
	args := Args{Target: ownTarget, Button: []string{"", "middle", "right"}[h.Button], Modifiers: h.Modifiers}
	tool, state := "click", aria.Checked(n)
	if isToggle := slices.Contains([]string{"checkbox", "radio", "switch"}, aria.Role(n)); isToggle && h.Button == 0 && len(h.Modifiers) == 0 &&
		(state == aria.False || state == aria.True) {
		tool, args.Action = "locator", wording.Either(state == aria.True && aria.Role(n) != "radio", "uncheck", "check")
	}
	s := r.add(h.tab, tool, args, n)
	s.pressed, s.held, s.Picked = hit, true, pickedBy(n)
	switch {
	case hit.Tag == "canvas":
		s.doubtful, s.ifItDid = true, AtPoint
		s.Outcome.To = steplog.Page{} // what it draws leaves no trace in the page
	case control == nil && (all.within(n) || isPage(n)):
		s.doubtful, s.ifItDid = true, AtPoint
	case control == nil:
		s.doubtful = true
	}
}

func pickedBy(n *dom.Node) string {
	if slices.Contains([]string{"option", "radio", "menuitemradio", "treeitem"}, aria.Role(n)) {
		return strings.Clone(aria.Name(n))
	}
	return ""
}

// takeAsOutcome lets the read from before a step tell what came of the one before, if the user was too quick for a read of its own.
func (r *Recorder) takeAsOutcome(h heard) {
	if s := r.lastIn(h.tab); s != nil && s.after.top == nil && h.doc.Owner == nil {
		s.after = wholeRead{h.doc, h.tab.shown.Document}
	}
}

// heldIn returns the press that is under way in a tab, or nil.
func (r *Recorder) heldIn(t *tab) *step {
	if s := r.lastIn(t); s != nil && s.held {
		return s
	}
	return nil
}

func (r *Recorder) onRelease(h heard) {
	if s := r.heldIn(h.tab); s != nil {
		s.held = false
		r.settle(h.tab)
	}
}

func (r *Recorder) onUndo(h heard) {
	if s := r.heldIn(h.tab); s != nil {
		r.remove(s)
	}
}

func (r *Recorder) onBrowserMenu(h heard) {
	if s := r.lastIn(h.tab); s != nil && s.Args.Button == "right" {
		r.remove(s)
		r.addGapOnce(h.tab, BrowserMenu)
	}
}

func (r *Recorder) onForeignDrop(h heard) {
	r.onUndo(h)
	r.addGap(h.tab, ForeignDrop)
}

// onDouble joins the two clicks, unless the first has put another element under the pointer.
func (r *Recorder) onDouble(h heard) {
	second := r.lastIn(h.tab)
	if second == nil || second.Tool != "click" {
		return
	}
	if at := slices.Index(r.open, second); at > 0 && r.open[at-1].Tool == "click" && isSame(r.open[at-1].element, second.element) {
		r.open[at-1].Outcome = second.Outcome
		r.remove(second)
	} else if !second.doubtful { // otherwise the first has done nothing, and is gone
		return
	}
	s := r.last()
	s.Tool, s.after = "double_click", wholeRead{}
	r.settle(h.tab)
}

func isSame(a, b *dom.Node) bool {
	return a != nil && b != nil && a.ID == b.ID && a.Doc.Token == b.Doc.Token
}

func (r *Recorder) onDrag(h heard) {
	s := r.heldIn(h.tab)
	if s == nil {
		return
	}
	s.held = false
	defer r.settle(h.tab)
	source := cmp.Or(action.Related(s.element, action.IsSlider), s.element)
	now, landed := h.doc.Element(source.ID), h.doc.Element(h.Under[0])
	if landed != nil {
		landed = cmp.Or(controlsOf(h.doc).around(landed), landed)
	}
	switch {
	case action.IsSlider(source) && now != nil:
		r.remove(s)
		r.add(h.tab, "fill", Args{Target: ownTarget, Text: new(now.Attr("aria-valuenow"))}, source)
	case action.IsTextField(source), source.Tag == "select", s.pressed.Tag == "canvas":
	case landed != nil && slices.Contains([]string{"option", "menuitem"}, aria.Role(landed)) && !isSeenIn(source.Doc, landed):
		// The press opened a list, and the release chose from it.
		r.add(h.tab, "click", Args{Target: ownTarget}, landed).Picked = pickedBy(landed)
	default:
		r.dragTo(h, s)
	}
}

// dragTo makes a drag of a press, unless the pointer has only slipped or selected text.
func (r *Recorder) dragTo(h heard, s *step) {
	source := s.element
	onto := destination(h, source)
	if onto == nil {
		if !holds(source, h) || h.Selects {
			s.doubtful, s.ifItDid = true, AtPoint
		}
		return
	}
	if h.Selects && source.Attr("draggable") != "true" && s.doubtful && len(h.doc.Nodes) == len(source.Doc.Nodes) && !hasMoved(source, h.doc) {
		r.remove(s)
		return
	}
	s.Tool, s.Args, s.Picked = "locator", Args{Action: "dragTo", Target: ownTarget, To: otherTarget}, ""
	s.Targets[otherTarget] = steplog.Describe(onto, durable.ToAct)
	s.doubtful, s.at = true, time.Now()
}

func hasMoved(n *dom.Node, later *dom.Document) bool {
	now := later.Element(n.ID)
	return now == nil || now.Order != n.Order || now.Box != n.Box
}

// holds reports whether a drag ended within an element's box.
func holds(n *dom.Node, h heard) bool {
	return !n.Box.Intersect(dom.Rect{X: int32(h.At.X), Y: int32(h.At.Y), W: 1, H: 1}).Empty()
}

// destination returns where a drag ended, in the read from before it, or nil. Lists make room under the pointer, so the place counts first.
func destination(h heard, source *dom.Node) *dom.Node {
	var found *dom.Node
	isOther := func(n *dom.Node) bool { return n != nil && !n.IsText() && !source.Contains(n) && !n.Contains(source) }
	if h.Scrolled {
		for _, id := range slices.Backward(h.Under) {
			if n := source.Doc.Element(id); isOther(n) {
				found = n
			}
		}
	} else if !holds(source, h) {
		for _, n := range source.Doc.Nodes {
			if isOther(n) && n.Is(dom.InView) && holds(n, h) && (found == nil || n.Box.Area() <= found.Box.Area()) {
				found = n
			}
		}
	}
	if found == nil {
		return nil
	}
	// An item of the same kind is meant whole.
	isAlike := func(n *dom.Node) bool {
		return isOther(n) && (n.Parent == source.Parent || n.Attr("draggable") == "true")
	}
	if isAlike(found) {
		return found
	}
	return cmp.Or(found.Ancestor(isAlike), outsideDrawing(found))
}
