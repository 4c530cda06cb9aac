package aria

import (
	"cmp"

	"pi-browser/core/page/dom"
)

// native writes the name that HTML or SVG gives n.
func (w *nameWriter) native(n *dom.Node, p path) bool {
	switch n.Tag {
	case "input":
		return w.labels(n, p) || w.inputButton(n)
	case "button", "meter", "output", "progress", "select", "textarea":
		return w.labels(n, p)
	case "img", "area":
		return w.write(n.Attr("alt"))
	case "optgroup", "option":
		return w.write(n.Attr("label"))
	case "fieldset":
		return w.caption(n, "legend", p)
	case "figure":
		return w.caption(n, "figcaption", p)
	case "table":
		return w.caption(n, "caption", p) || w.write(n.Attr("summary"))
	}
	if n.Has(dom.Labelable) {
		return w.labels(n, p)
	}
	return w.write(n.Attr(dom.SVGTitle)) || n.Tag == "a" && w.write(n.Attr("xlink:title"))
}

func (w *nameWriter) labels(n *dom.Node, p path) bool {
	start := len(w.text)
	for _, label := range n.NamingLabels() {
		if n == w.root && !p.referenced || !w.repeats(label, p) {
			w.label(label, p)
		}
	}
	return len(w.text) > start
}

// caption writes the first child with the tag.
func (w *nameWriter) caption(n *dom.Node, tag string, p path) bool {
	start := len(w.text)
	for _, child := range n.Children {
		if child.Tag == tag {
			w.node(child, p)
			break
		}
		if !w.spend(1) {
			break
		}
	}
	return len(w.text) > start
}

// inputButton writes what an input that is a button shows. The defaults are those of an English browser.
func (w *nameWriter) inputButton(n *dom.Node) bool {
	value := n.Attr(dom.Value)
	switch n.InputType() {
	case "image":
		return w.write(n.Attr("alt")) || w.write(value) || w.write(n.Attr("title")) || w.write("Submit")
	case "file":
		return w.write(n.Attr("title")) || w.write("Choose File")
	case "button", "submit", "reset":
		return w.write(value) || w.write(DefaultCaption(n))
	}
	return false
}

// DefaultCaption returns what an English browser writes on a button that has no value, or "".
func DefaultCaption(n *dom.Node) string {
	switch kind := n.InputType(); {
	case n.Has(dom.Value):
	case kind == "submit":
		return "Submit"
	case kind == "reset":
		return "Reset"
	}
	return ""
}

func (w *nameWriter) placeholder(n *dom.Node, role string) {
	switch {
	case takesText(n) && w.write(n.Attr("placeholder")):
	case takesText(n), role == "textbox", role == "searchbox":
		w.write(n.Attr("aria-placeholder"))
	}
}

// value writes what a control holds, for a control within the name of something else.
func (w *nameWriter) value(n *dom.Node, role string, p path) bool {
	switch {
	case n.Is(dom.Secret):
		return false
	case has(role, ranged):
		return w.write(cmp.Or(n.Attr("aria-valuetext"), n.Attr("aria-valuenow"), n.Attr(dom.Value)))
	case takesText(n):
		return w.write(n.Attr(dom.Value))
	case n.Tag == "select", role == "listbox":
		w.selection(n, p)
		return true
	case role == "combobox":
		return w.selection(n, p) || w.content(n, p)
	case role == "textbox", role == "searchbox":
		return w.content(n, p)
	}
	return false
}

func (w *nameWriter) selection(list *dom.Node, p path) bool {
	start := len(w.text)
	for _, n := range list.Subtree() {
		if !w.spend(1) {
			break
		}
		if n.Is(dom.Selected) || isTrue(n, "aria-selected") && Role(n) == "option" {
			// A select shows its choice even when that option is hidden from its list.
			p.showAll = p.showAll || n.Is(dom.Selected)
			w.space()
			w.node(n, p)
		}
	}
	return len(w.text) > start
}

// LabelTexts returns what getByLabel matches: the text of each element that
// aria-labelledby points at, or else aria-label, or else the text of each label.
func LabelTexts(n *dom.Node) []string {
	labels := labelledBy(n)
	if len(labels) == 0 {
		if label := n.Attr("aria-label"); !blank(label) {
			return []string{dom.Squash(label)}
		}
		labels = n.NamingLabels()
	}
	var texts []string
	for _, label := range labels {
		w := nameWriter{budget: nameBudget}
		w.plainText(label)
		texts = append(texts, string(w.text))
	}
	return texts
}

// plainText writes all the text within n, shown or not.
func (w *nameWriter) plainText(n *dom.Node) {
	for _, inner := range n.Subtree() {
		if !w.spend(nodeCost) {
			return
		}
		if kind := inner.InputType(); kind == "submit" || kind == "button" {
			w.write(inner.Attr(dom.Value))
		}
		w.write(inner.SourceText())
	}
}
