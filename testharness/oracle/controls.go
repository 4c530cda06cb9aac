package oracle

import (
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var widgetRoles = strings.Fields(`button link checkbox radio switch textbox searchbox combobox spinbutton slider tab option treeitem
	menuitem menuitemcheckbox menuitemradio DisclosureTriangle ColorWell Date DateTime InputTime`)

// isWidget goes by the tag too, since aria-hidden takes a control out of the accessibility tree but not off the screen.
func isWidget(n *node) bool {
	return slices.Contains(widgetRoles, n.role) && n.tag != "option" || n.tag == "a" && n.has("href") ||
		slices.Contains([]string{"button", "input", "select", "textarea"}, n.tag)
}

func isControl(n *node) bool {
	return isWidget(n) || n.focusable && n.attrs["tabindex"] != "-1" && (n.has("tabindex") || n.has("contenteditable"))
}

// invitesClick reports whether the pointer turns into a hand on entering an element that is not a label.
func invitesClick(n *node) bool {
	if n.style("cursor") != "pointer" || !n.isElement() || n.tag == "label" || !n.shown() {
		return false
	}
	return n.parent.closest(func(e *node) bool { return e.styles != nil }).style("cursor") != "pointer"
}

// takesActions reports whether a ref is one to act on, as opposed to one that scopes a read.
func (e element) takesActions() bool {
	return e.role == "clickable" || e.role == "draggable" || slices.Contains(widgetRoles, e.role)
}

// locate returns the element of each ref. Asking the product is slow, so refs are paired in order wherever the page has equally many
// elements: of one role and name, or between the two ends of a series that is printed alike.
func (tab *Tab) locate(page *account, elements []element) map[*node]element {
	key := func(role, name string) string { return role + " " + strings.Join(wordsOf(name), "") }
	nodes, entries := map[string][]*node{}, map[string][]element{}
	page.root.walk(func(n *node) {
		if n.name != "" && isWidget(n) && n.shown() {
			nodes[key(n.role, n.name)] = append(nodes[key(n.role, n.name)], n)
		}
	})
	for _, e := range elements {
		entries[key(e.role, e.name)] = append(entries[key(e.role, e.name)], e)
	}
	located := map[*node]element{}
	var rest []element
	for name, alike := range entries {
		if !pairInOrder(nodes[name], alike, located) {
			rest = append(rest, alike...)
		}
	}
	series := map[string][]element{}
	for _, e := range rest {
		series[e.own] = append(series[e.own], e)
	}
	var ends, between []element
	for _, alike := range series {
		ends = append(ends, slices.Compact([]element{alike[0], alike[len(alike)-1]})...)
	}
	found := tab.askProduct(page, ends)
	for _, alike := range series {
		if len(alike) > 2 && !pairInOrder(builtAlike(page, found[alike[0]], found[alike[len(alike)-1]]), alike, located) {
			between = append(between, alike[1:len(alike)-1]...)
		}
	}
	maps.Copy(found, tab.askProduct(page, between))
	for e, n := range found {
		located[n] = e
	}
	return located
}

// pairInOrder pairs nodes and entries if there are equally many.
func pairInOrder(nodes []*node, entries []element, located map[*node]element) bool {
	if len(nodes) != len(entries) {
		return false
	}
	for i, n := range nodes {
		located[n] = entries[i]
	}
	return true
}

// builtAlike returns the rendered elements from first to last that have the tag and classes of the first.
func builtAlike(page *account, first, last *node) (series []*node) {
	inside := false
	page.root.walk(func(n *node) {
		if inside = inside || n == first; inside && n.tag == first.tag && n.attrs["class"] == first.attrs["class"] && n.name == first.name && isRendered(n) {
			series = append(series, n)
		}
		inside = inside && n != last
	})
	return series
}

// withoutRef finds the controls that a person can reach and an agent cannot. It also counts those that are owed a ref.
func (tab *Tab) withoutRef(page *account, located map[*node]element, snapshot *comparison) (found []Difference, count int) {
	page.root.walk(func(n *node) {
		if !isControl(n) && !invitesClick(n) || n.disabled || n.has("disabled") || n.behind || n.skipped || n.style("visibility") != "visible" {
			return
		}
		surfaces := surfacesOf(n)
		if hasRef(n, located) || slices.ContainsFunc(surfaces, func(s *node) bool { return located[s].ref != "" || s.tag == "label" && hasRef(s, located) }) {
			count++
			return
		}
		if snapshot.noted(snapshot.start[n]) || !slices.ContainsFunc(surfaces, tab.hitTest) {
			return
		}
		count++
		kind := "hand cursor without a ref"
		if isWidget(n) {
			kind = "control without a ref"
		} else if isControl(n) {
			kind = "focusable element without a ref"
		}
		found = append(found, Difference{Controls, kind, fmt.Sprintf("%s %.60q", n.role, n.name), n.path(), n})
	})
	return found, count
}

// surfacesOf returns what a person could click to use a control: itself, its labels, or the box around an editor's unseen input.
func surfacesOf(n *node) []*node {
	surfaces := []*node{n}
	for _, label := range n.labels {
		if label.tag == "label" {
			surfaces = append(surfaces, label)
		}
	}
	takesKeys := (n.role == "textbox" || n.role == "combobox") && n.attrs["tabindex"] != "-1"
	if takesKeys && (n.box.tiny() || n.transparent) {
		if around := n.parent.closest((*node).shown); around != nil && around.tag != "body" {
			surfaces = append(surfaces, around)
		}
	}
	return slices.DeleteFunc(surfaces, func(s *node) bool { return s.box.intersect(s.clip).tiny() })
}

// hasRef reports whether an element has a ref, or one inside or around it does that stands for the same control.
func hasRef(n *node, located map[*node]element) bool {
	if _, ok := located[n]; ok {
		return true
	}
	inside := false
	n.walk(func(e *node) {
		inside = inside || located[e].takesActions() && (!isWidget(n) || !isWidget(e) || textOf(e) == textOf(n))
	})
	around := n.closest(func(e *node) bool { return located[e].takesActions() })
	switch {
	case inside || around == nil:
		return inside
	case textOf(around) == textOf(n):
		return true
	case isWidget(n):
		return !isWidget(around) && countWidgets(around) == 1
	}
	// An icon with a hand cursor of its own, such as a tree's arrow, does something else than its row.
	return textOf(n) != "" || around.style("cursor") == "pointer"
}

// textOf returns the text that is painted in an element, without white space.
func textOf(n *node) string {
	var parts []string
	n.walk(func(e *node) {
		for _, text := range e.texts {
			if e.shown() && !strings.ContainsFunc(text.text, isGlyph) {
				parts = append(parts, strings.Fields(text.text)...)
			}
		}
	})
	return strings.Join(parts, "")
}

func countWidgets(n *node) (count int) {
	n.walk(func(e *node) {
		if isWidget(e) && e.styles != nil {
			count++
		}
	})
	return count
}

// lookAlikes finds controls that do different things and are printed alike, with no line between them that marks a new row.
func lookAlikes(page *account, snapshot *reply, located map[*node]element) (found []Difference) {
	occurrences, rows := map[string]int{}, make([]int, len(snapshot.lines))
	for _, line := range snapshot.lines {
		occurrences[line]++
	}
	for i, line := range snapshot.lines {
		if rows[i] = i; occurrences[line] > 1 && i > 0 {
			rows[i] = rows[i-1]
		}
	}
	type look struct {
		own, line  string
		row, place int
	}
	first := map[look]*node{}
	page.root.walk(func(n *node) {
		e := located[n]
		if !e.takesActions() || n.disabled || n.behind {
			return
		}
		key := look{e.own, snapshot.lines[e.line], rows[e.line], e.place}
		twin := first[key]
		switch {
		case twin == nil:
			first[key] = n
		case n.attrs["href"] != "" && n.attrs["href"] != "#" && n.attrs["href"] == twin.attrs["href"]:
		case !n.box.intersect(twin.box).tiny(): // one is inside or on top of the other
		case n.parent == twin.parent && textOf(n) != "" && textOf(n) == textOf(twin) && !n.has("href"): // alike to a person too
		default:
			what := fmt.Sprintf("%s and %s are both %.60s in %.100q", located[twin].ref, e.ref, e.own, strings.TrimSpace(key.line))
			found = append(found, Difference{Controls, "controls that cannot be told apart", what, n.path(), n})
		}
	})
	return found
}

// hiddenControls finds refs of elements that are not rendered. A file input may be one, since pages hide it behind a button.
func hiddenControls(page *account, located map[*node]element) (found []Difference) {
	page.root.walk(func(n *node) {
		if e := located[n]; e.takesActions() && !isRendered(n) && !n.lazy && n.attrs["type"] != "file" && !slices.ContainsFunc(n.labels, isRendered) {
			found = append(found, Difference{Phantom, "snapshot: hidden control", e.own, n.path(), n})
		}
	})
	return found
}

var colourPattern = regexp.MustCompile(`\[#([0-9a-f]{6})\]`)

// wrongColours finds controls that are printed with a colour which does not fill them.
func wrongColours(page *account, located map[*node]element) (found []Difference) {
	page.root.walk(func(n *node) {
		printed := colourPattern.FindStringSubmatch(located[n].states)
		if printed == nil {
			return
		}
		rgb, _ := hex.DecodeString(printed[1])
		painted := n.style("background-color")
		if n.closest(isPicture) != nil {
			painted = n.style("fill")
		}
		if painted != fmt.Sprintf("rgb(%d, %d, %d)", rgb[0], rgb[1], rgb[2]) {
			found = append(found, Difference{Phantom, "snapshot: wrong colour", located[n].own + " is " + painted, n.path(), n})
		}
	})
	return found
}

func isRendered(n *node) bool {
	return n.style("visibility") == "visible" && !n.skipped || slices.ContainsFunc(n.children, isRendered)
}
