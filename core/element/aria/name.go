package aria

import (
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
)

// One name may read this many bytes of the page, with each node counting as
// nodeCost. Without a bound, many controls that are labelled by one large
// element would take quadratic time. A name that long is cut short.
const (
	nameBudget = 16 << 10
	nodeCost   = 16
)

// maxDepth keeps the stack small. dom.Decode bounds nesting, but not chains of aria-owns or labels.
const maxDepth = 300

// Name returns an element's accessible name on one line. An element that is
// itself hidden gets the name that it would have if it were shown.
func Name(n *dom.Node) string { return nameOf(n, nameWriter{}) }

// NameAsWritten is Name without CSS text-transform, which Playwright ignores.
// A locator written from a page's source says "Save" where the page shows "SAVE".
func NameAsWritten(n *dom.Node) string { return nameOf(n, nameWriter{asWritten: true}) }

// ExactName is Name as accname defines it: only ASCII white space is squashed, so no-break spaces are kept.
func ExactName(n *dom.Node) string { return nameOf(n, nameWriter{exact: true}) }

// Description returns an element's accessible description on one line. As in Playwright, a title counts even if it is the name too.
func Description(n *dom.Node) string {
	w := nameWriter{root: n, budget: nameBudget}
	if ids, declared := n.Lookup("aria-describedby"); declared {
		for id := range strings.FieldsSeq(ids) {
			if target := n.Referenced(id); target != nil {
				w.label(target, path{referenced: true, ignored: n.Flags & (dom.Unrendered | dom.Invisible)})
			}
		}
	} else if description, declared := n.Lookup("aria-description"); declared {
		w.write(description)
	} else {
		w.write(n.Attr("title"))
	}
	return string(w.text)
}

// nameWriter computes one name. A method that returns true has written the node's part of it, so no further source is tried.
type nameWriter struct {
	root      *dom.Node
	role      string // the root's
	asWritten bool
	exact     bool
	budget    int
	text      []byte
	apart     bool        // a space is due before more text
	used      []*dom.Node // reached by a reference, and so not to be repeated as content
}

// path says how the computation came to a node.
type path struct {
	referenced bool      // through aria-labelledby, which is followed only once
	showAll    bool      // through a hidden label, all of which counts
	ignored    dom.Flags // ways of being hidden that the root shares
	depth      int
}

// spend takes a cost off the budget, and reports whether any is left.
func (w *nameWriter) spend(cost int) bool {
	w.budget -= cost
	return w.budget > 0
}

// nameOf computes n's name with a writer that has only its options set.
func nameOf(n *dom.Node, w nameWriter) string {
	if n.IsText() {
		return dom.Squash(n.Text)
	}
	p := path{ignored: n.Flags & (dom.Unrendered | dom.Invisible)}
	w.root, w.role, w.budget = n, computedRole(n), nameBudget
	switch {
	case w.role == "none", n.Tag == "slot":
	case w.references(n, p):
	case w.write(n.Attr("aria-label")):
	case w.native(n, p):
	case (has(w.role, fromContent) || isSummary(n)) && w.content(n, p):
	case w.write(n.Attr("title")):
	default:
		w.placeholder(n, w.role)
	}
	return string(w.text)
}

// node writes what a part of some content adds to the name.
func (w *nameWriter) node(n *dom.Node, p path) {
	switch {
	case !w.spend(nodeCost) || p.excludes(n):
	case n.IsText():
		w.textNode(n)
	default:
		if n.Tag == "label" {
			w.used = append(w.used, n)
		}
		w.element(n, p, false)
	}
}

// element writes what n adds to the name: as a label, or else as a part of some content.
func (w *nameWriter) element(n *dom.Node, p path, isLabel bool) {
	p.depth++
	if p.depth > maxDepth {
		return
	}
	role := computedRole(n)
	if standsApart(n) || has(role, control) {
		w.space()
		defer w.space()
	}
	// A submenu or a branch of a tree is no part of the name of the item that opens it.
	branch := !isLabel && (role == "menu" || role == "group" && w.role == "treeitem")
	switch {
	case n.Is(dom.Invisible&^p.ignored) && !p.showAll:
		w.content(n, p) // a child may be visible again
	case w.textAlternative(n, role, p):
	case !branch && w.content(n, p):
	case role != "none" && !w.writeApart(n.Attr("title")):
		w.placeholder(n, role)
	}
}

// textAlternative writes what takes the place of n's content, as a word of its own.
func (w *nameWriter) textAlternative(n *dom.Node, role string, p path) bool {
	if n.Tag == "slot" {
		return false
	}
	wasApart := w.apart
	w.space()
	settled := w.references(n, p) || n != w.root && w.value(n, role, p) ||
		w.write(n.Attr("aria-label")) || role != "none" && w.native(n, p)
	w.apart = settled || wasApart
	return settled
}

func (p path) excludes(n *dom.Node) bool {
	switch n.Tag {
	case "script", "style", "noscript", "template", "desc", "metadata", "title":
		return true // these never show their text
	}
	switch {
	case p.showAll:
		return false
	case n.IsText():
		return n.Is((dom.Unrendered | dom.Invisible) &^ p.ignored)
	case n.Is(dom.Unrendered):
		// Within what is not displayed, only the markup tells what would stay hidden.
		if p.ignored&dom.Unrendered == 0 || n.Has("hidden") {
			return true
		}
	}
	return isTrue(n, "aria-hidden")
}

// references writes the elements that aria-labelledby points at.
func (w *nameWriter) references(n *dom.Node, p path) bool {
	if p.referenced {
		return false
	}
	start := len(w.text)
	for _, target := range labelledBy(n) {
		w.label(target, path{referenced: true, ignored: p.ignored, depth: p.depth})
	}
	return len(w.text) > start
}

// label writes an element that names another.
func (w *nameWriter) label(label *dom.Node, p path) {
	if !w.spend(nodeCost) {
		return
	}
	w.used = append(w.used, label)
	p.showAll = p.showAll || hiddenWithout(label, w.root)
	start, wasApart := len(w.text), w.apart
	w.space()
	w.element(label, p, true)
	w.apart = wasApart || len(w.text) > start
}

// hiddenWithout reports whether label would be hidden even if root were shown.
func hiddenWithout(label, root *dom.Node) bool {
	if label.Is((dom.Unrendered | dom.Invisible) &^ root.Flags) {
		return true
	}
	for n := label; n != nil; n = n.Parent {
		if isTrue(n, "aria-hidden") || n.Is(dom.Unrendered) && n.Has("hidden") {
			return !n.Contains(root)
		}
	}
	return false
}

// content writes n's children, with what CSS generates around them and what n owns.
func (w *nameWriter) content(n *dom.Node, p path) bool {
	start := len(w.text)
	shown := !n.Is(dom.Invisible &^ p.ignored)
	if shown {
		w.generated(n, dom.Before, dom.BeforeApart)
	}
	for _, child := range n.Children {
		if w.budget <= 0 {
			break
		}
		if w.repeats(child, p) || child.Has(dom.Owned) {
			w.budget -= nodeCost
			w.space()
		} else {
			w.node(child, p)
		}
	}
	if shown {
		w.generated(n, dom.After, dom.AfterApart)
	}
	for id := range strings.FieldsSeq(n.Attr("aria-owns")) {
		if owned := n.Referenced(id); owned != nil && owned.Has(dom.Owned) && w.budget > 0 && !w.repeats(owned, p) {
			w.used = append(w.used, owned)
			w.space()
			w.node(owned, p)
		}
	}
	return len(w.text) > start
}

func (w *nameWriter) repeats(n *dom.Node, p path) bool {
	return n == w.root && !p.referenced || !n.IsText() && slices.Contains(w.used, n)
}

// standsApart reports whether n's text is separate from that on either side.
func standsApart(n *dom.Node) bool {
	if !n.Is(dom.Unrendered) {
		return n.Is(dom.Block|dom.InlineBox) || n.Tag == "br"
	}
	// Its style is not known, so its tag has to do.
	switch n.Tag {
	case "a", "abbr", "b", "bdi", "bdo", "cite", "code", "del", "dfn", "em", "i", "ins", "kbd", "label", "mark", "q", "s",
		"samp", "slot", "small", "span", "strong", "sub", "sup", "time", "u", "var", "wbr":
		return false
	}
	return true
}

// labelledBy returns the elements that aria-labelledby, or a script's ariaLabelledByElements, points at.
func labelledBy(n *dom.Node) []*dom.Node {
	ids, declared := n.Lookup("aria-labelledby")
	if !declared {
		return nil
	}
	var targets []*dom.Node
	for id := range strings.FieldsSeq(ids) {
		targets = append(targets, n.Referenced(id))
	}
	for number := range strings.FieldsSeq(n.Attr(dom.LabelledBy)) {
		if id, err := strconv.Atoi(number); err == nil {
			targets = append(targets, n.Doc.Element(dom.ID(id)))
		}
	}
	return slices.DeleteFunc(targets, func(target *dom.Node) bool { return target == nil })
}
