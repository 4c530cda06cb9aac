package durable

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
)

// Narrowing makes a locator look for a text only in the field where it was. Else the subject "4" would find the row with that number.
// It is needed only where an input stands for the text.
type Narrowing struct {
	Text, From, To string
	// Checks must each find one element. One sees that a column is still where it was. Another counts its way to a field that is no cell,
	// which the locator must not: of two like elements, a place would pick one.
	Checks []string
}

// Narrow returns a locator with the narrowings for those texts that hold an input.
func Narrow(locator string, narrowings []Narrowing, holdsInput func(text string) bool) string {
	for _, n := range narrowings {
		if holdsInput(n.Text) {
			locator = strings.Replace(locator, n.From, n.To, 1)
		}
	}
	return locator
}

func (d *describer) narrowingsOf(s scope) (narrowings []Narrowing) {
	for _, f := range s.fields {
		path, filter := d.pathOf(f.root, f.holder), ".filter({ has: "+f.code+" })"
		switch {
		case path.selector == "":
		case strings.Contains(s.code, filter):
			narrowings = append(narrowings, narrowing(f.text, s.code, filter, path, func(path string) string {
				return fmt.Sprintf(".filter({ has: locator(':scope > %s').%s })", path, f.code)
			}))
		case isPlainTag(f.root):
			narrowings = append(narrowings, narrowing(f.text, s.code, f.code+".locator('..", path, func(path string) string {
				return f.code + inField(f.root, path) + ".locator('.."
			}))
		}
	}
	return narrowings
}

// narrowing replaces a part of a locator with what write makes of a field's path.
func narrowing(text, locator, part string, path fieldPath, write func(path string) string) Narrowing {
	steps := strings.Split(path.selector, " > ")
	for i, step := range steps {
		if tag, _, _ := strings.Cut(step, ":nth-"); tag != "td" {
			steps[i] = tag
		}
	}
	loose := strings.Join(steps, " > ")
	n := Narrowing{Text: text, From: part, To: write(loose)}
	if loose != path.selector {
		n.Checks = append(n.Checks, strings.Replace(locator, part, write(path.selector), 1))
	}
	if path.header != "" {
		n.Checks = append(n.Checks, path.header)
	}
	return n
}

func inField(root *dom.Node, path string) string {
	return fmt.Sprintf(".and(locator('%s > %s, %[1]s > %[2]s *'))", root.Tag, path)
}

// narrowToOwnField does the same for an element that is found by its own text.
func (d *describer) narrowToOwnField(choices []Choice, r row) {
	own := slices.IndexFunc(r.keys, func(k key) bool { return d.element.Contains(k.holder) })
	if own < 0 || len(r.keys) == 1 || !isPlainTag(r.root) {
		return
	}
	text, path := r.keys[own].text, d.pathOf(r.root, d.element)
	for i, choice := range choices {
		if path.selector != "" && !slices.ContainsFunc(choice.Narrowings, func(n Narrowing) bool { return n.Text == text }) {
			n := narrowing(text, choice.Locator, choice.Locator, path, func(path string) string { return choice.Locator + inField(r.root, path) })
			choices[i].Narrowings = slices.Insert(slices.Clip(choice.Narrowings), 0, n) // first, while the locator is still as it was
		}
	}
}

// narrowToOwnGroup keeps an input that names a checkbox or a radio button among those that send the same field.
func (d *describer) narrowToOwnGroup(choices []Choice) {
	name := d.element.Attr("name")
	if kind := d.element.InputType(); kind != "checkbox" && kind != "radio" || !plainName.MatchString(name) || strings.ContainsAny(name, "0123456789") {
		return
	}
	if !slices.ContainsFunc(d.element.Doc.Nodes, func(n *dom.Node) bool { return n != d.element && n.Tag == "input" && n.Attr("name") == name }) {
		return
	}
	for i, choice := range choices {
		if choice.Narrowings == nil && choice.Checks == nil {
			inGroup := fmt.Sprintf(`%s.and(locator('[name="%s"]'))`, choice.Locator, name)
			choices[i].Narrowings = []Narrowing{{Text: aria.Name(d.element), From: choice.Locator, To: inGroup}}
		}
	}
}

// fieldPath leads from a record to one of its fields.
type fieldPath struct {
	selector string
	header   string // see headerCheck
}

func (d *describer) pathOf(root, holder *dom.Node) fieldPath {
	path, known := d.paths[[2]*dom.Node{root, holder}]
	if known {
		return path
	}
	steps := stepsTo(root, holder)
	path.selector = selectorOf(root, steps, d.element.Contains(holder))
	if at := slices.IndexFunc(steps, isCell); at >= 0 && !isOneOfMany(steps[at]) {
		cell := steps[at]
		path.header = d.headerCheck(cell)
		// Without a heading, only the number of columns tells that they are as before.
		if path.header == "" {
			cells := childrenLike(cell.Parent, cell)
			place := fmt.Sprintf("td:nth-of-type(%d)", slices.Index(cells, cell)+1)
			path.selector = strings.Replace(path.selector, place, fmt.Sprintf("%s:nth-last-of-type(%d)", place, len(cells)-slices.Index(cells, cell)), 1)
		}
	}
	d.paths[[2]*dom.Node{root, holder}] = path
	return path
}

// Records differ in these, as an unread one is bold.
var emphasis = []string{"b", "strong", "i", "em", "mark", "s", "del", "u"}

// stepsTo returns the elements from below root down to the field that a text's holder is in, as CSS goes.
func stepsTo(root, holder *dom.Node) (steps []*dom.Node) {
	for n := holder; n != root; n = n.Ancestor(func(around *dom.Node) bool { return around.Scope == n.Scope || around.ID == n.Scope }) {
		if n == nil {
			return nil
		}
		if !isPlainTag(n) || isCell(n) && len(refs.TextsOf(n)) == 1 && !isOneOfMany(n) {
			steps = nil
		}
		if isPlainTag(n) && (steps != nil || !slices.Contains(emphasis, n.Tag)) {
			steps = append(steps, n)
		}
	}
	slices.Reverse(steps)
	return steps
}

var plainTag = regexp.MustCompile(`^[a-z][a-z\d-]*$`)

func isPlainTag(n *dom.Node) bool { return plainTag.MatchString(n.Tag) }

// selectorOf writes the steps by their tags. It counts only where this record or one near it has another field that the tags would lead to.
// What is pressed may be one of a list of its like, such as a menu's item or a label, which has no place of its own.
func selectorOf(root *dom.Node, steps []*dom.Node, isPressed bool) string {
	var compounds []string
	parents := append(refs.Neighbours(root), root)
	for i, n := range steps {
		var groups [][]*dom.Node
		for _, parent := range parents {
			groups = append(groups, childrenLike(parent, n))
		}
		if isPressed && hasTwin(steps[i:]) {
			compounds = append(compounds, n.Tag)
		} else {
			compounds = append(compounds, compoundOf(n, groups, steps[i+1:]))
		}
		parents = slices.Concat(groups...)
	}
	return strings.Join(compounds, " > ")
}

// hasTwin reports whether a sibling of the first step has its class, and elements of the same classes below it. Cells are never twins.
func hasTwin(steps []*dom.Node) bool {
	var isLike func(other *dom.Node, steps []*dom.Node) bool
	isLike = func(other *dom.Node, steps []*dom.Node) bool {
		return other.Tag == steps[0].Tag && other.FirstClass() == steps[0].FirstClass() &&
			(len(steps) == 1 || slices.ContainsFunc(other.Children, func(child *dom.Node) bool { return isLike(child, steps[1:]) }))
	}
	n := steps[0]
	return !isCell(n) && (n.FirstClass() != "" || n.Tag == "li") &&
		slices.ContainsFunc(n.Parent.Children, func(other *dom.Node) bool { return other != n && isLike(other, steps) })
}

// compoundOf names a step. Groups holds the elements of its tag in each parent of its kind.
func compoundOf(n *dom.Node, groups [][]*dom.Node, below []*dom.Node) string {
	if index, err := strconv.Atoi(n.Attr("aria-colindex")); err == nil && !isOneOfMany(n) {
		return fmt.Sprintf(`[aria-colindex="%d"]`, index)
	}
	if slot := n.Parent; slot.Tag == "slot" && slot.Scope != n.Scope { // its host may have it in another order
		if name := slot.Attr("name"); plainName.MatchString(name) {
			return fmt.Sprintf(`[slot="%s"]`, name)
		}
		return n.Tag
	}
	hasRivals := slices.ContainsFunc(groups, func(group []*dom.Node) bool {
		return len(slices.DeleteFunc(slices.Clone(group), func(other *dom.Node) bool { return !leadsOn(other, below) })) > 1
	})
	if !hasRivals && !isCell(n) || isOneOfMany(n) {
		return n.Tag
	}
	return n.Tag + placeOf(n, groups)
}

// placeOf counts from the end where the records near it show that a field before it is optional.
func placeOf(n *dom.Node, groups [][]*dom.Node) string {
	own := childrenLike(n.Parent, n)
	before := slices.Index(own, n)
	after, lead := len(own)-1-before, 0
	for _, group := range groups {
		if before < len(group) && group[before].Attr("class") == n.Attr("class") {
			lead++
		}
		if after < len(group) && group[len(group)-1-after].Attr("class") == n.Attr("class") {
			lead--
		}
	}
	if lead < 0 {
		return fmt.Sprintf(":nth-last-of-type(%d)", after+1)
	}
	return fmt.Sprintf(":nth-of-type(%d)", before+1)
}

func childrenLike(parent, n *dom.Node) []*dom.Node {
	return slices.DeleteFunc(slices.Clone(parent.Children), func(child *dom.Node) bool { return child.Tag != n.Tag })
}

// leadsOn reports whether n has elements below it with the tags of these steps.
func leadsOn(n *dom.Node, steps []*dom.Node) bool {
	return len(steps) == 0 || slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return child.Tag == steps[0].Tag && leadsOn(child, steps[1:]) })
}

var hasWord = regexp.MustCompile(`\pL{3}`)

// isOneOfMany reports whether n stands in a run of short captions that can each be pressed, as days and seats do. Its place then says nothing.
func isOneOfMany(n *dom.Node) bool {
	const many, longest = 4, 4
	like := 0
	for _, other := range childrenLike(n.Parent, n) {
		if len(other.Subtree()) > largestItem || hasWord.MatchString(other.SeenText()) || len(other.SeenText()) > longest {
			return false
		}
		if slices.ContainsFunc(other.Subtree(), isPressable) || other.SeenText() == "" {
			like++
		}
	}
	return like >= many
}

func isPressable(n *dom.Node) bool {
	return n.Tag == "a" || n.Tag == "button" || n.Has("tabindex") || n.Attr("role") == "gridcell" || n.Is(dom.Pointer)
}
