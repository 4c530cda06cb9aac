package refs

import (
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

// Identity is what makes an element the one that the agent saw. Lists reuse their
// nodes for other records, so the node alone, even with the same name, is not enough.
type Identity struct {
	Role, Name           string
	Row                  dom.ID // the element that holds its record, or 0
	Heading              dom.ID // with no row, the heading that it stands under, or 0
	headingText, address string // that heading's text, and the page's address
	link                 string
	// operated says that the agent has acted on it since the latest reply, which may be why its name has changed.
	operated bool
	record   record
}

// record is a row's content.
type record struct {
	id     string   // what the page itself calls it, if anything
	pieces []string // its runs of text
	key    []string // those that tell it from the rows beside it
}

func nameOf(n *dom.Node, role string) string {
	if name := aria.Name(n); name != "" || role != "" || n.Is(dom.Editable|dom.ScrollsX|dom.ScrollsY) || len(n.Subtree()) > maxRowNodes {
		return mask.Unmark(name) // a narrowed read may lack the words that give a secret away
	}
	return quote.Cut(strings.Join(piecesOf(n), " "), 200)
}

func identify(n *dom.Node, rows rowCache) Identity {
	id := Identity{Role: aria.Role(n), link: n.Attr("href")}
	id.Name = nameOf(n, id.Role)
	if row := rows.rowOf(n); row != nil {
		id.Row, id.record = row.ID, record{recordID(row), rows.pieces(row), rows.key(row)}
	} else if heading := headingAbove(n); heading != nil {
		id.Heading, id.headingText, id.address = heading.ID, headingTextOf(heading), strings.Clone(n.Doc.URL)
	}
	return id
}

// Change says how n no longer is what the ref stood for, or returns "" if it still is. The read must hold the ref's Row and Heading.
// In the middle of a call, a heading may follow what the call itself has entered.
func (id Identity) Change(n *dom.Node, midCall bool) string {
	if midCall && n.Doc.URL == id.address {
		id.Heading = 0
	}
	// No reply has shown the new name, so only a count may differ.
	if name := nameOf(n, id.Role); id.operated && withoutDigits(name) == withoutDigits(id.Name) {
		id.Name = name
	}
	return id.change(n, newRowCache())
}

var digits = regexp.MustCompile(`\d+`)

func withoutDigits(name string) string { return digits.ReplaceAllString(name, "") }

func (id Identity) change(n *dom.Node, rows rowCache) string {
	if n.Is(dom.Unrendered) {
		return "" // it shows nothing now, and cannot be acted on until it does
	}
	if role := aria.Role(n); role != id.Role || !sameName(id, nameOf(n, role), n) || n.Attr("href") != id.link {
		return "it has changed"
	}
	if id.Row == 0 {
		return id.headingChange(n)
	}
	row := n
	for row != nil && row.ID != id.Row {
		row = row.Parent
	}
	if row == nil || !id.record.shownBy(row, rows) {
		return "its row now shows another record"
	}
	return ""
}

func headingAbove(n *dom.Node) *dom.Node {
	const reach = 300
	for _, earlier := range slices.Backward(n.Doc.Nodes[max(0, n.Order-reach):n.Order]) {
		if len(earlier.Tag) == 2 && earlier.Tag[0] == 'h' && earlier.Tag != "hr" && earlier.Is(dom.Seen) && !earlier.Is(dom.Partial) {
			return earlier
		}
	}
	return nil
}

// TitleAbove returns the text of the heading that an element stands under, if any.
func TitleAbove(n *dom.Node) string {
	const levels = 3
	heading := headingAbove(n)
	// One that is deep within an earlier part of the page is that part's own.
	for section, level := heading, 0; section != nil && level <= levels; section, level = section.Parent, level+1 {
		if section.Contains(n) {
			return heading.SeenText()
		}
		if section.Tag == "article" || section.Tag == "section" || section.Tag == "details" {
			break
		}
	}
	return ""
}

// A heading such as "Inbox (3)" names the same thing whatever it counts.
var counter = regexp.MustCompile(`\(\d+\)`)

func headingTextOf(heading *dom.Node) string {
	if heading.Is(dom.Editable) {
		return "" // it is a field
	}
	return counter.ReplaceAllString(strings.Join(piecesOf(heading), " "), "")
}

// headingChange notices an app that has gone to another record, and kept its buttons under a new heading.
func (id Identity) headingChange(n *dom.Node) string {
	if id.Heading == 0 || id.leadsAway() && n.Doc.URL == id.address {
		return "" // a link says by itself where it leads
	}
	heading := n.Doc.Element(id.Heading)
	if heading == nil || heading.Is(dom.Unrendered) {
		heading = headingAbove(n) // it may have been drawn anew
	}
	if heading != nil && headingTextOf(heading) == id.headingText {
		return ""
	}
	return "the page now shows another record"
}

var age = regexp.MustCompile(`(?i)\b(just now|(a few|less than an?|about an?|an?|\d+) ?[a-z]{1,7}\.? ago)\b|^now$`)

// hasOnlyAged reports whether a link's name differs in nothing but a time such as "2 minutes ago", which may also have turned into a date.
func (id Identity) hasOnlyAged(name string) bool {
	if id.link == "" || id.link == "#" || strings.HasPrefix(id.link, "javascript:") || !age.MatchString(id.Name) {
		return false // only an address says which record it is
	}
	rest := age.ReplaceAllString(id.Name, "")
	return rest == age.ReplaceAllString(name, "") || rest == "" && digits.MatchString(name)
}

// sameName lets a field's name follow its own state: labels float, and placeholders give way to values.
func sameName(id Identity, name string, n *dom.Node) bool {
	if name == id.Name || id.hasOnlyAged(name) {
		return true
	}
	isField := n.Is(dom.Editable) || slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton", "slider"}, id.Role)
	return isField && (name == "" || id.Name == "" || strings.HasPrefix(name, id.Name+" ") || strings.HasPrefix(id.Name, name+" "))
}

// shownBy holds while the row keeps its key and at least half of its text. A status or a time may change.
func (r record) shownBy(row *dom.Node, rows rowCache) bool {
	now := rows.pieces(row)
	lost := 0
	for _, piece := range r.pieces {
		if slices.Contains(now, piece) {
			continue
		}
		if slices.Contains(r.key, piece) {
			return false
		}
		lost++
	}
	return recordID(row) == r.id && lost*2 <= len(r.pieces)
}

// SameRecord reports whether n, a different node, has the role, name and record that the ref stood for.
func (id Identity) SameRecord(n *dom.Node) bool {
	if n.IsText() || n.Is(dom.Unrendered) || aria.Role(n) != id.Role || nameOf(n, id.Role) != id.Name {
		return false
	}
	rows := newRowCache()
	row := rows.rowOf(n)
	return id.Row == 0 || row != nil && id.record.shownBy(row, rows)
}

// SameLink reports whether n has the name of the link that the ref stood for, leads where that did, and has some of the same text in its row.
func (id Identity) SameLink(n *dom.Node) bool {
	if !id.leadsAway() || n.Attr("href") != id.link || nameOf(n, id.Role) != id.Name {
		return false
	}
	rows := newRowCache()
	row := rows.rowOf(n)
	wasInRow := func(piece string) bool { return piece != id.Name && slices.Contains(id.record.pieces, piece) }
	return len(id.record.pieces) < 2 || row != nil && slices.ContainsFunc(rows.pieces(row), wasInRow)
}

// leadsAway reports whether the element is a link to another page.
func (id Identity) leadsAway() bool {
	return id.link != "" && !strings.HasPrefix(id.link, "#") && !strings.HasPrefix(id.link, "javascript:")
}
