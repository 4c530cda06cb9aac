// Package dom holds the facts that the probe read from a page, as a tree.
package dom

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

// ID names an element for as long as its document lives. Text nodes have none.
type ID int32

// Node is an element or a text node of the flat tree: a shadow host's children
// are those of its shadow root, and a slot's are the nodes assigned to it.
// Children of a host that no slot takes come last, Unrendered.
type Node struct {
	ID    ID
	Tag   string // the local name; empty for text
	Text  string // a text node's data, white space untouched
	Attrs []Attr
	Flags Flags
	Box   Rect // in the viewport of the node's own frame
	Paint Paint
	Scope ID  // the host of the shadow root that the element belongs to; 0 in the document
	Order int // position in Document.Nodes

	Doc      *Document
	Parent   *Node
	Children []*Node
	Content  *Document // what a frame element shows, once that has been read
}

// Attr is an attribute, or one of the facts below.
type Attr struct{ Name, Value string }

// Facts that are kept among the attributes, under names that no attribute has.
const (
	Value  = ".value"  // a control's current value; never a password's
	Before = ".before" // the computed content of ::before, in CSS syntax
	After  = ".after"

	BeforeApart   = ".before-apart" // ::before is not inline
	AfterApart    = ".after-apart"
	TextTransform = ".text-transform" // known only for text that can become part of a name
	Labelable     = ".labelable"      // a form-associated custom element
	LabelledBy    = ".labelledby"     // the IDs of the elements that a script set as ariaLabelledByElements
	Owned         = ".owned"          // an element that is not within it lists it in aria-owns
	SVGTitle      = ".title"          // the text of an SVG element's title child
	Suggests      = ".suggests"       // an input's list attribute leads to a datalist
	Backdrop      = ".veil"           // it is fixed over the dimmed view and takes its clicks; the ID of a part of what lies in front, or its own
	Summary       = ".summary"        // the summary that opens its details
	EditContext   = ".editcontext"    // a script takes its text input
	MixedRow      = ".mixed"          // a row with both a th and a td that is not empty

	Extent      = ".extent"       // the longer side of all that a pane can scroll to, in pixels
	LineThrough = ".struck"       // its own style draws a line through its text
	Marker      = ".marker"       // what stands before a list's item, unless that is a bullet
	Color       = ".color"        // that which fills an empty element
	Ligature    = ".ligature"     // an icon font draws its one word as a picture
	Picture     = ".picture"      // the name of the file that CSS draws in it, or what a nameless image shows
	Shape       = ".shape"        // a checksum of the lines of an SVG icon, or of the pixels of a nameless one
	Lead        = ".lead"         // the name of the file that CSS draws before its text, or # and a checksum
	Replaced    = ".replaced"     // a picture shows in the place of its words
	WordsEnd    = ".words-end"    // in a box that starts left of the view, how far in its words end
	Painting    = ".painting"     // a checksum of the colours that a script may set on it
	FloatsRight = ".floats-right" // it is low, and floats to the end of its line
	Reversed    = ".reversed"     // its style draws its children from the last to the first
	Indent      = ".indent"       // by how many pixels its style moves the content of a cell in
	Data        = ".data"         // the value of a data attribute that may say what the element is for
	State       = ".state"        // the states that its attributes name, as data-active and data-state="on" do
	DrawnRow    = ".row"          // its style makes it a table's row
)

// Rect is a box in CSS pixels.
type Rect struct{ X, Y, W, H int32 }

// Empty reports whether the box has no area.
func (r Rect) Empty() bool { return r.W <= 0 || r.H <= 0 }

// Area returns the number of pixels in the box.
func (r Rect) Area() int64 { return int64(r.W) * int64(r.H) }

// Intersect returns the part that both boxes cover.
func (r Rect) Intersect(o Rect) Rect {
	x, y := max(r.X, o.X), max(r.Y, o.Y)
	return Rect{x, y, min(r.X+r.W, o.X+o.W) - x, min(r.Y+r.H, o.Y+o.H) - y}
}

// IsText reports whether n is a text node.
func (n *Node) IsText() bool { return n.Tag == "" }

// SourceText returns a text node's data, unless CSS has generated it.
func (n *Node) SourceText() string {
	if n.Is(Generated) {
		return ""
	}
	if n.Is(HoldsSecret) {
		return mask.Unmark(n.Text)
	}
	return n.Text
}

// Tooltip returns an element's title. A script that draws the tooltip itself empties that, and keeps the text in a data attribute.
func (n *Node) Tooltip() string {
	title, has := n.Lookup("title")
	if has && title == "" {
		return n.Attr(Data)
	}
	return title
}

// Is reports whether n has any of the flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags != 0 }

// Lookup returns an attribute and whether it is present.
func (n *Node) Lookup(name string) (string, bool) {
	for _, a := range n.Attrs {
		if a.Name == name {
			return a.Value, true
		}
	}
	return "", false
}

// Attr returns an attribute, or "" if it is absent.
func (n *Node) Attr(name string) string {
	value, _ := n.Lookup(name)
	return value
}

// Has reports whether the attribute is present.
func (n *Node) Has(name string) bool {
	_, ok := n.Lookup(name)
	return ok
}

// InputType returns the type of an input as the browser understands it, and "" for any other node.
func (n *Node) InputType() string {
	if n.Tag != "input" {
		return ""
	}
	return n.Attr("type")
}

// IsFrame reports whether n embeds another document.
func (n *Node) IsFrame() bool {
	return n.Tag == "iframe" || n.Tag == "frame" || n.Content != nil && n.Content.Root != nil && n.Content.Root.Tag == "svg"
}

// FirstClass returns the class that mostly says what kind of thing n is; later ones say its state.
func (n *Node) FirstClass() string {
	class, _, _ := strings.Cut(n.Attr("class"), " ")
	return class
}

// IsCell reports whether the markup makes n a cell or a heading of a table or a grid.
func (n *Node) IsCell() bool {
	return n.Tag == "td" || n.Tag == "th" || slices.Contains([]string{"cell", "gridcell", "rowheader", "columnheader"}, n.Attr("role"))
}

// IsEditor reports whether n is the outermost element of editable content.
func (n *Node) IsEditor() bool { return n.Is(Editable) && (n.Parent == nil || !n.Parent.Is(Editable)) }

// ShowsBranch reports whether n is a tree's item whose children show. Pages forget to tell that in ARIA.
func (n *Node) ShowsBranch() bool {
	if n.Attr("role") != "treeitem" {
		return false
	}
	parts := n.Children
	if n.Parent.Tag == "li" {
		parts = n.Parent.Children
	}
	return slices.ContainsFunc(parts, func(part *Node) bool { return part.Attr("role") == "group" && part.Is(Seen) && part.SeenText() != "" })
}

// Ancestors yields n's parent, then its parent, up to the root of n's document.
func (n *Node) Ancestors() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for a := n.Parent; a != nil; a = a.Parent {
			if !yield(a) {
				return
			}
		}
	}
}

// Ancestor returns the nearest ancestor that matches, or nil.
func (n *Node) Ancestor(matches func(*Node) bool) *Node {
	a := n.Parent
	for a != nil && !matches(a) {
		a = a.Parent
	}
	return a
}

// WithSiblings returns n amid at most so many of the nodes before and after it in its parent.
func (n *Node) WithSiblings(before, after int) []*Node {
	siblings := n.Parent.Children
	at, _ := slices.BinarySearchFunc(siblings, n.Order, func(other *Node, order int) int { return other.Order - order })
	return siblings[max(0, at-before):min(len(siblings), at+after+1)]
}

// PreviousSibling returns the node before n in its parent, or nil.
func (n *Node) PreviousSibling() *Node {
	if n.Parent == nil || n.Order == n.Parent.Order+1 {
		return nil
	}
	previous := n.Doc.Nodes[n.Order-1]
	for previous.Parent != n.Parent {
		previous = previous.Parent
	}
	return previous
}

// Subtree returns n and its descendants in document order, without the content of frames.
func (n *Node) Subtree() []*Node {
	last := n
	for len(last.Children) > 0 {
		last = last.Children[len(last.Children)-1]
	}
	return n.Doc.Nodes[n.Order : last.Order+1]
}

// IconPlaces returns the start of a control's subtree, where its icon would lie.
func (n *Node) IconPlaces() []*Node {
	const reach = 12
	nodes := n.Subtree()
	return nodes[:min(len(nodes), reach)]
}

// Contains reports whether other is n or lies within it.
func (n *Node) Contains(other *Node) bool {
	return other.Doc == n.Doc && other.Order >= n.Order && other.Order < n.Order+len(n.Subtree())
}

// IconName returns what the markup calls an element that is an icon.
func (n *Node) IconName() string {
	if n.Has(Ligature) {
		return n.SeenText()
	}
	if n.Tag == "img" && (n.Has(Picture) || n.Has(Shape)) {
		return n.Attr(Picture)
	}
	if source := n.Attr("src"); n.Tag == "img" && source != "" && !strings.HasPrefix(source, "data:") && !strings.HasPrefix(source, "blob:") {
		file, _, _ := strings.Cut(source, "?")
		return strings.Trim(strings.TrimSuffix(path.Base(file), path.Ext(file)), "./")
	}
	symbol := ""
	if i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Tag == "use" }); i >= 0 {
		_, symbol, _ = strings.Cut(cmp.Or(n.Children[i].Attr("href"), n.Children[i].Attr("xlink:href")), "#")
	}
	wrapper := ""
	if n.Tag == "svg" && n.Parent != nil && strings.Contains(n.Parent.Tag, "-") { // a component for icons
		wrapper = n.Parent.Attr(Data)
	}
	onlyShape := ""
	if n.Tag == "svg" && len(n.Children) == 1 {
		onlyShape = n.Children[0].Attr("class")
	}
	return cmp.Or(n.Attr(Data), n.Attr("data-testid"), symbol, wrapper, withoutSizes(n.Attr("class")), onlyShape)
}

// Classes returns n's classes, and the states that its other attributes name.
func (n *Node) Classes() string {
	if state := n.Attr(State); state != "" {
		return n.Attr("class") + " " + state
	}
	return n.Attr("class")
}

// Squash trims text and turns each run of white space into one space.
func Squash(text string) string {
	if quote.IsPlain(text) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}
