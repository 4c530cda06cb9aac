// Package durable writes the locators that a careful tester would: by role, label and row, and never by an id or a class.
// It works on a read of the page, and asks the browser nothing.
package durable

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/locator"
	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
)

// Description holds the ways to name one element. Which is best depends on the routine's inputs, and those are known only when it is saved.
type Description struct {
	Choices []Choice // the best first; each found the element and no other
	// Record holds the texts that tell its row from the others. They change when an input picks another row.
	Record []string
	// Fields holds the first texts of its row, also those that other rows share.
	Fields []string
	// Rows holds the ways to name its row, and Texts all that this shows.
	Rows  []Row
	Texts []string
}

// Row is a locator for a row, and the texts that it goes by.
type Row struct {
	Locator    string
	Keys       []string
	Narrowings []Narrowing
}

// Choice is one way to name an element.
type Choice struct {
	Locator string
	// Checks must hold as well, where the locator counts its way to the element.
	Checks []Check
	// Narrowings apply to the locator, and to those of the checks.
	Narrowings []Narrowing
}

// Check says what a locator found.
type Check struct {
	Locator string
	Count   int
	Looks   string // how replies describe the one match, if that matters
}

// Purpose says what is done with an element.
type Purpose bool

// What is read may be another text next time, so it is not found by its own.
const (
	ToAct  Purpose = false
	ToRead Purpose = true
)

const maxChoices = 24

// describer works out the locators for one element.
type describer struct {
	element *dom.Node
	purpose Purpose
	page    *locator.Offline
	found   map[string][]*dom.Node     // by locator
	paths   map[[2]*dom.Node]fieldPath // by root and holder
}

// Describe names an element of a read of its whole frame, which must hold the frames around it as Document.Owner.
func Describe(n *dom.Node, purpose Purpose) Description {
	d := &describer{element: n, purpose: purpose, page: locator.NewOffline(n.Doc), found: map[string][]*dom.Node{}, paths: map[[2]*dom.Node]fieldPath{}}
	description := d.describe()
	if n.Doc.Owner == nil {
		return description
	}
	frame := Describe(n.Doc.Owner, ToAct).Choices[0]
	inFrame := func(inner string) string { return frame.Locator + ".contentFrame()." + inner }
	for i, choice := range description.Choices {
		for j, check := range choice.Checks {
			choice.Checks[j].Locator = inFrame(check.Locator)
		}
		for _, n := range choice.Narrowings {
			for j, check := range n.Checks {
				n.Checks[j] = inFrame(check)
			}
		}
		description.Choices[i] = Choice{inFrame(choice.Locator), slices.Concat(frame.Checks, choice.Checks), slices.Concat(choice.Narrowings, frame.Narrowings)}
	}
	for i, r := range description.Rows {
		description.Rows[i].Locator = inFrame(r.Locator)
	}
	return description
}

func (d *describer) describe() Description {
	parts, kind := d.namedParts(), d.kindOf(d.element)
	row := d.row()
	var choices []Choice
	if !row.binds {
		for _, s := range append(d.home(), scope{}) {
			choices = append(choices, d.unique(s, parts)...)
		}
		if choices == nil && parts != nil && leadToOnePage(parts[0].matches) {
			choices = append(choices, d.within(scope{}, parts, kind))
		}
	}
	if choices != nil && row.isPartOfForm { // its other texts may hold an input, and say nothing of this element
		row = noRow
	}
	scopes := row.scopes
	if choices == nil && scopes == nil {
		scopes = d.nearestScopes(d.element)
	}
	for _, s := range scopes {
		choices = append(choices, d.inRecord(s, parts, kind))
	}
	// A cell's name, or a row's title, is another when an input picks another row. Any other name says what the element does.
	if isCell(d.element) || row.title != "" && row.title == d.element.SeenText() {
		for _, s := range row.scopes {
			choices = append(choices, d.inRecord(s, nil, kind))
		}
	}
	choices = choices[:min(len(choices), maxChoices)]
	d.narrowToOwnField(choices, row)
	d.narrowToOwnGroup(choices)
	description := Description{Choices: choices, Record: row.record}
	for _, k := range row.keys {
		description.Fields = append(description.Fields, k.text)
	}
	for _, s := range row.scopes {
		r := Row{Locator: s.code, Narrowings: d.narrowingsOf(s)}
		for _, f := range s.fields {
			if f.root == row.root {
				r.Keys = append(r.Keys, f.text)
			}
		}
		description.Rows = append(description.Rows, r)
	}
	if row.root != nil {
		description.Texts = refs.TextsOf(row.root)
	}
	return description
}

// leadToOnePage reports whether all are links to the same page, as a bar of actions has above and below its content.
func leadToOnePage(links []*dom.Node) bool {
	return !slices.ContainsFunc(links, func(n *dom.Node) bool {
		address := n.Attr("href")
		isScripted := address == "" || strings.HasPrefix(address, "#") || strings.HasPrefix(strings.ToLower(address), "javascript:")
		return n.Tag != "a" || isScripted || address != links[0].Attr("href") || refs.RowOf(n) != nil && refs.RowOf(n).Tag == "tr"
	})
}

// unique returns the first of the parts that finds only the element in a scope, if any does.
func (d *describer) unique(s scope, parts []part) []Choice {
	for _, p := range parts {
		if code, found := d.search(s, p); len(found) == 1 && d.isElement(found[0]) {
			return []Choice{{Locator: code}}
		}
	}
	return nil
}

// inRecord names the element in a scope that may go by an input.
func (d *describer) inRecord(s scope, parts []part, kind part) Choice {
	choice := d.within(s, parts, kind)
	choice.Narrowings = d.narrowingsOf(s)
	return choice
}

// within names the element in a scope, and counts its way there if it has to.
func (d *describer) within(s scope, parts []part, kind part) Choice {
	if s.root == d.element {
		return Choice{Locator: s.code}
	}
	if byColumn := d.byColumn(s); byColumn != nil && parts == nil {
		return *byColumn
	}
	parts = append(slices.Clip(parts), kind)
	if named := d.unique(s, parts[:max(len(parts)-1, 1)]); named != nil {
		return named[0]
	}
	all, found := d.search(s, part{code: cmp.Or(parts[0].withHidden, parts[0].code), matches: parts[0].matches})
	choice := Choice{Locator: fmt.Sprintf("%s.nth(%d)", all, slices.IndexFunc(found, d.isElement)), Checks: []Check{{Locator: all, Count: len(found)}}}
	if header, at := d.columnHeader(d.element); header != nil {
		choice.Checks = append(choice.Checks, Check{Locator: fmt.Sprintf("%s.nth(%d)", headers, at), Count: 1, Looks: Looks(header)})
	} else if len(parts) == 1 && d.purpose == ToAct && !isCell(d.element) {
		choice.Checks = append(choice.Checks, Check{Locator: choice.Locator, Count: 1, Looks: Looks(d.element)})
	}
	return choice
}

// Looks describes an element as replies do. Without a name, the markup within it is all that tells it from the one beside it.
func Looks(n *dom.Node) string {
	const mostParts = 4
	looks := snapshot.Describe(n, nil)
	if aria.Name(n) != "" || n.SeenText() != "" || strings.Contains(looks, "[icon ") {
		return looks
	}
	for _, inner := range n.Subtree()[1:min(len(n.Subtree()), mostParts)] {
		if mark := cmp.Or(inner.Attr("class"), path.Base(inner.Attr("src"))); mark != "." {
			looks += " " + quote.String(mark, 40)
		}
	}
	return looks
}

// search returns the locator for a part in a scope, and what that finds. It leaves out hidden twins of an element that shows.
func (d *describer) search(s scope, p part) (code string, found []*dom.Node) {
	for _, n := range p.matches {
		if s.holds(n) {
			found = append(found, n)
		}
	}
	visible := slices.DeleteFunc(slices.Clone(found), func(n *dom.Node) bool { return !n.HasBox() })
	if len(visible) < len(found) && slices.ContainsFunc(visible, d.isElement) {
		return s.then(p.code) + ".filter({ visible: true })", visible
	}
	return s.then(p.code), found
}

// isElement also holds for the inner element that has all of its text, which is what getByText finds.
func (d *describer) isElement(n *dom.Node) bool {
	return n == d.element || locator.RoleOf(d.element) == "" && d.element.Contains(n) && n.SeenText() != "" && n.SeenText() == d.element.SeenText()
}

func (d *describer) find(code string) []*dom.Node {
	found, known := d.found[code]
	if !known {
		found = d.page.Find(code)
		d.found[code] = found
	}
	return found
}
