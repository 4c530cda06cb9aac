package durable

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/locator"
	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
)

var (
	// An element of these roles shows one record, and is known by a text in it.
	recordRoles = []string{"row", "listitem", "article"}
	// One of these is known by its name, or as the only one.
	containerRoles = strings.Fields(`dialog alertdialog form region group radiogroup table grid treegrid listbox menu tree tabpanel toolbar
		search navigation main banner contentinfo complementary`)
)

const (
	maxKeys     = 8   // of a row's texts, that an input can be
	largestItem = 100 // in nodes
)

// scope is a locator that finds one element around the target. The zero value is the page.
type scope struct {
	code   string
	root   *dom.Node
	fields []field // the texts that it goes by
}

// field is a text by which a scope finds its root.
type field struct {
	key
	root *dom.Node
}

func (s scope) then(code string) string {
	if s.root == nil {
		return code
	}
	return s.code + "." + code
}

func (s scope) holds(n *dom.Node) bool { return s.root == nil || n != s.root && s.root.Contains(n) }

// row is the record that the element belongs to.
type row struct {
	root   *dom.Node
	scopes []scope
	keys   []key
	record []string
	title  string // its first text, if no other row has that
	// binds says that the element must be found through its row, even if it has no twin now: another row may have one next time.
	binds bool
	// isPartOfForm says that it is a block that merely repeats, with a labelled field.
	isPartOfForm bool
}

var noRow row

func (d *describer) row() row {
	root, declared := d.rowElement()
	if root == nil {
		return row{}
	}
	scopes, record := d.keyed(root, scope{})
	if scopes == nil && root.Parent != nil { // the same record may be in two lists
		for _, outer := range d.nearestScopes(root.Parent) {
			if inner, _ := d.keyed(root, outer); inner != nil {
				scopes = append(scopes, inner[0])
			}
		}
	}
	r := row{root: root, scopes: scopes, keys: d.keysOf(root), record: record}
	if record != nil && r.keys[0].text == record[0] {
		r.title = record[0]
	}
	// Blocks that merely repeat may be the parts of a form or the columns of a layout.
	isRecord := declared || r.title != "" && !slices.ContainsFunc(root.Subtree(), isEntryField)
	if !declared && isLabelled(d.element) && len(record) == 1 { // a line of a form, whose text is only a label
		r.keys, r.record, isRecord = nil, nil, false
	}
	r.isPartOfForm = !declared && slices.ContainsFunc(root.Subtree(), func(n *dom.Node) bool { return isLabelled(n) || n == d.element && len(n.Labels()) > 0 })
	namesRow := r.title != "" && strings.Contains(aria.Name(d.element), r.title) || root == d.element && !slices.Contains(recordRoles, aria.Role(root))
	r.binds = scopes != nil && isRecord && !namesRow && (declared || !slices.Contains(record, d.element.SeenText()) || aria.Role(d.element) == "button")
	return r
}

func isLabelled(n *dom.Node) bool {
	return (isEntryField(n) || n.Tag == "select") && n.InputType() != "checkbox" && n.InputType() != "radio" && len(n.Labels()) > 0
}

func isEntryField(n *dom.Node) bool {
	return (n.Tag == "input" && !strings.HasSuffix(aria.Role(n), "button") || n.Tag == "textarea" || n.Is(dom.Editable)) && n.Is(dom.Seen)
}

// rowElement also takes the only item of a list for a row: a small block that begins with a link, and goes on to a button.
func (d *describer) rowElement() (root *dom.Node, declared bool) {
	if root := refs.RowOf(d.element); root != nil && !refs.IsDialog(root) {
		return root, root.Tag == "tr" || !slices.Contains(proseRoles, locator.RoleOf(root))
	}
	for around := range d.element.Ancestors() {
		if aria.Role(d.element) != "button" || len(around.Subtree()) > largestItem || around.Tag == "form" && around != d.element.Parent {
			break
		}
		first := slices.IndexFunc(around.Subtree(), func(n *dom.Node) bool { return n.IsText() && n.Is(dom.Seen) && strings.TrimSpace(n.Text) != "" })
		if first < 0 || around.Subtree()[first].Order > d.element.Order {
			continue
		}
		if around.Subtree()[first].Ancestor(func(n *dom.Node) bool { return n.Tag == "a" }) != nil {
			return around, false
		}
	}
	return nil, false
}

// home returns the dialog or the named part of a form that the element is in, if any.
func (d *describer) home() []scope {
	for around := range d.element.Ancestors() {
		named := slices.Contains([]string{"form", "region", "group", "radiogroup"}, aria.Role(around)) && aria.Name(around) != ""
		if named || refs.IsDialog(around) {
			return d.container(around)
		}
	}
	return nil
}

// container returns the scopes that know an element by its role and name, or by its role alone.
func (d *describer) container(root *dom.Node) (scopes []scope) {
	role := locator.RoleOf(root)
	if !slices.Contains(containerRoles, role) {
		return nil
	}
	codes := []string{"getByRole('" + role + "')"}
	name := aria.NameAsWritten(root)
	if literal, ok := locator.Literal(name, longestText); ok {
		codes = append(codes, fmt.Sprintf("getByRole('%s', { name: %s, exact: true })", role, literal))
		if !strings.ContainsFunc(name, unicode.IsDigit) { // a number in it may be a count
			slices.Reverse(codes)
		}
	}
	for _, code := range codes {
		if slices.Equal(d.find(code), []*dom.Node{root}) {
			scopes = append(scopes, scope{code: code, root: root})
		}
	}
	return scopes
}

// nearestScopes returns those of the nearest element, from n outwards, that can be told from all others.
func (d *describer) nearestScopes(n *dom.Node) []scope {
	for around := n; around.Parent != nil; around = around.Parent {
		if scopes := d.container(around); scopes != nil {
			return scopes
		}
		// What a field holds is no mark of it, nor is the text that is to be read.
		if around == d.element && (d.purpose == ToRead || around.Is(dom.Editable) || locator.RoleOf(around) != "") {
			continue
		}
		if scopes, _ := d.keyed(around, scope{}); scopes != nil {
			return scopes
		}
		if scopes := d.byField(around); scopes != nil {
			return scopes
		}
	}
	return []scope{{}}
}

// byField returns the scope that knows a part of a form by another control in it, if there is one.
func (d *describer) byField(root *dom.Node) []scope {
	for _, n := range root.Subtree()[:min(len(root.Subtree()), largestItem)] {
		if !n.HasBox() || n == d.element {
			continue
		}
		if field := d.byFormName(n); field.code != "" {
			return d.byKeys(root, scope{}, key{code: field.code, holder: n, all: field.matches})
		}
	}
	return nil
}

// key is a text that shows in a row.
type key struct {
	text   string
	code   string      // the locator for the elements that have just this text
	holder *dom.Node   // the one in the row
	all    []*dom.Node // those in the page
}

func (k key) isWord() bool { return strings.ContainsFunc(k.text, unicode.IsLetter) }

// keysOf returns the first texts in root. They leave out a row's number, which changes with its place, and for a part of the page its counts and tables.
func (d *describer) keysOf(root *dom.Node) (keys []key) {
	texts, isRow := refs.TextsOf(root), slices.Contains(recordRoles, aria.Role(root))
	for _, n := range root.Subtree() {
		if len(keys) == maxKeys {
			break
		}
		text := dom.Squash(n.SourceText())
		isOwn := d.element != root && d.element.Contains(n) && d.purpose == ToRead
		if isOwn || !n.Is(dom.Seen) || !slices.Contains(texts, text) || !hasLetterOrDigit(text) || isNumberOf(root, text) {
			continue
		}
		inTable := n.Ancestor(func(around *dom.Node) bool {
			return around == root || around.Tag == "tr" || around.Attr("role") == "row"
		}) != root
		if !isRow && (inTable || count.MatchString(text)) {
			continue
		}
		if k, ok := d.keyFor(n, root); ok && !slices.ContainsFunc(keys, func(other key) bool { return other.text == k.text }) {
			keys = append(keys, k)
		}
	}
	return keys
}

// The title of a part of the page, as in "Watchers (2)".
var countedTitle = regexp.MustCompile(`^(\pL[\pL ]*?) ?\(\d+\)$`)

var count = regexp.MustCompile(`^\d[\d,.]*\s*\pL`)

// keyFor returns the key for a text node. In a line of many small runs, as of highlighted code, that is the whole line.
func (d *describer) keyFor(n, root *dom.Node) (key, bool) {
	const manyRuns = 4
	holder, text := n.Parent, dom.Squash(n.SourceText())
	line := holder
	for line.Parent != root && line != root && !slices.ContainsFunc(line.Parent.Subtree()[1:], endsLine) {
		line = line.Parent
	}
	if whole := dom.Squash(sourceText(line)); line != root && len(refs.TextsOf(line)) >= manyRuns && len(whole) <= longestText {
		holder, text = n.Ancestor(func(around *dom.Node) bool { return dom.Squash(sourceText(around)) == whole }), whole
	}
	literal, ok := locator.Literal(text, longestText)
	code := "getByText(" + literal + ", { exact: true })"
	if title := countedTitle.FindStringSubmatch(text); title != nil && !slices.Contains(recordRoles, aria.Role(root)) {
		code = "getByText(/^" + regexSource(title[1]) + `\s*(\(\d+\))?$/)`
	}
	if ok && !slices.Contains(d.find(code), holder) { // its element holds other text too
		code = `locator('text="` + text + `"')`
	}
	return key{strings.Clone(text), code, holder, d.find(code)}, ok && slices.Contains(d.find(code), holder)
}

func endsLine(n *dom.Node) bool {
	return n.Is(dom.Block) || n.Tag == "a" || n.Tag == "button" || n.Tag == "td"
}

func hasLetterOrDigit(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func isNumberOf(row *dom.Node, text string) bool {
	number, err := strconv.Atoi(strings.Trim(text, "#.)"))
	if err != nil || row.Parent == nil {
		return false
	}
	for _, sibling := range row.Parent.Children {
		if sibling.Tag == row.Tag && sibling.Order <= row.Order {
			number--
		}
	}
	return number == 0 || number == -1 // the first may be a heading
}

// keyed returns the scopes that know root by its texts, within an outer one, and the texts that no other element of its kind has.
// The first scope is the safest. The others go by one text where they can, for an input that is that text.
func (d *describer) keyed(root *dom.Node, outer scope) (scopes []scope, record []string) {
	keys := d.keysOf(root)
	var own []key
	for _, k := range keys {
		if d.byKeys(root, outer, k) != nil {
			own, record = append(own, k), append(record, k.text)
		}
	}
	// A status or an amount may be its own by chance, so its first words count as well.
	if own != nil {
		safest := []key{own[0]}
		for _, among := range [][]key{own, keys} {
			i := slices.IndexFunc(among, key.isWord)
			if i >= 0 && !slices.ContainsFunc(safest, func(k key) bool { return k.text == among[i].text }) {
				safest = append(safest, among[i])
			}
		}
		scopes = d.byKeys(root, outer, safest...)
	}
	for _, k := range keys {
		found := d.byKeys(root, outer, k)
		for i := 0; found == nil && i < len(keys); i++ {
			found = d.byKeys(root, outer, k, keys[i])
		}
		if found != nil && !slices.ContainsFunc(scopes, func(s scope) bool { return s.code == found[0].code }) {
			scopes = append(scopes, found[0])
		}
	}
	return scopes, record
}

// byKeys returns the scope that finds root, and nothing else, by these texts, if there is one.
func (d *describer) byKeys(root *dom.Node, outer scope, keys ...key) []scope {
	found := d.findByKeys(root, outer, keys)
	if found == nil {
		return nil
	}
	found[0].fields = slices.Clone(outer.fields)
	for _, k := range keys {
		if k.text != "" {
			found[0].fields = append(found[0].fields, field{k, root})
		}
	}
	return found
}

func (d *describer) findByKeys(root *dom.Node, outer scope, keys []key) []scope {
	if role := locator.RoleOf(root); slices.Contains(recordRoles, role) {
		code := "getByRole('" + role + "')"
		if found := filtered(scope{code: outer.then(code), root: root}, d.find(code), outer, keys); found != nil {
			return found
		}
	}
	// Without a role, or within its like, it is reached from its text.
	var steps []string
	candidates := slices.DeleteFunc(slices.Clone(keys[0].all), func(n *dom.Node) bool { return !outer.holds(n) })
	for n := keys[0].holder; n != root; n = n.Parent {
		if n.Scope != n.Parent.Scope || n.Parent.Tag == "slot" { // XPath does not leave a shadow root
			return nil
		}
		steps = append(steps, "..")
		for i, candidate := range candidates {
			candidates[i] = cmp.Or(candidate.Parent, candidate)
		}
	}
	code := keys[0].code
	if steps != nil {
		code += ".locator('" + strings.Join(steps, "/") + "')"
	}
	return filtered(scope{code: outer.then(code), root: root}, candidates, scope{}, keys[1:])
}

// filtered narrows a scope that finds the candidates to those that hold all the keys. It returns it if only its root is left.
func filtered(s scope, candidates []*dom.Node, outer scope, keys []key) []scope {
	for _, k := range keys {
		s.code += ".filter({ has: " + k.code + " })"
	}
	found := false
	for _, n := range candidates {
		lacksKey := slices.ContainsFunc(keys, func(k key) bool { return !holdsAny(n, k.all) })
		if !outer.holds(n) || lacksKey {
			continue
		}
		if n != s.root {
			return nil
		}
		found = true
	}
	if !found {
		return nil
	}
	return []scope{s}
}

// holdsAny reports whether one of the nodes, which are in document order, is n or lies in it.
func holdsAny(n *dom.Node, nodes []*dom.Node) bool {
	i, _ := slices.BinarySearchFunc(nodes, n.Order, func(other *dom.Node, order int) int { return other.Order - order })
	return i < len(nodes) && n.Contains(nodes[i])
}
