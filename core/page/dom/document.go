package dom

import (
	"iter"
	"slices"
)

// Document is one read of one frame. It is not safe for concurrent use: its indexes are built on demand.
type Document struct {
	Frame         string // CDP's id of the frame
	Token         string // differs for every document a frame shows, and so says what an ID belongs to
	URL           string
	BaseURL       string
	Title         string
	Viewport      Rect // at 0, 0
	Canvas        Rect // all that scrolling can bring into the viewport
	Changes       int  // how many changes the probe had seen when it read
	MarkupChanges int  // how many of those changed the markup
	Cut           bool // the page has more nodes than one read takes
	Near          bool // the page is vast, and only what lies around the view was read
	// ChangedFar says that the latest action changed something in what was left out.
	ChangedFar bool
	Revised    bool // some node is Struck or Inserted
	Reading    int  // numbers the reads that are not narrowed to some elements

	Root  *Node   // nil if the document has no element
	Nodes []*Node // in document order
	Owner *Node   // the frame element that shows this document, if that has been read

	elements map[ID]*Node
	anchors  map[anchor][]*Node
	labels   map[*Node][]*Node
	options  map[*Node]map[optionName]bool // by select
	focused  *int                          // the Order of the text field with the focus, or -1
}

type anchor struct {
	scope ID
	id    string
}

// Element returns the element with that ID, or nil if this read does not hold it.
func (d *Document) Element(id ID) *Node {
	if d.elements == nil {
		d.elements = make(map[ID]*Node, len(d.Nodes)/2)
		for _, n := range d.Nodes {
			if !n.IsText() {
				d.elements[n.ID] = n
			}
		}
	}
	return d.elements[id]
}

// Referenced returns the element that an id reference on n means: ids do not cross shadow roots.
// Where a page repeats an element with the ids in it, each means its own, though the browser takes the first.
func (n *Node) Referenced(id string) *Node {
	all := n.allWithID(id)
	if len(all) == 0 {
		return nil
	}
	next, _ := slices.BinarySearchFunc(all, n.Order+1, func(other *Node, order int) int { return other.Order - order })
	if next < len(all) && n.Contains(all[next]) {
		return all[next]
	}
	return all[0]
}

func (n *Node) allWithID(id string) []*Node {
	d := n.Doc
	if d.anchors == nil {
		d.anchors = map[anchor][]*Node{}
		for _, candidate := range d.Nodes {
			if key := (anchor{candidate.Scope, candidate.Attr("id")}); key.id != "" {
				d.anchors[key] = append(d.anchors[key], candidate)
			}
		}
	}
	return d.anchors[anchor{n.Scope, id}]
}

// Labels returns the label elements of a control, in document order.
func (n *Node) Labels() []*Node {
	d := n.Doc
	if d.labels == nil {
		d.labels = map[*Node][]*Node{}
		for _, label := range d.Nodes {
			if control := label.Control(); control != nil {
				d.labels[control] = append(d.labels[control], label)
			}
		}
	}
	return d.labels[n]
}

// NamingLabels is Labels as a person reads them. Where a page repeats a control and its label with one id,
// each control gets its own label, though the browser gives all of them to the first.
func (n *Node) NamingLabels() []*Node {
	twins := n.allWithID(n.Attr("id"))
	if len(twins) < 2 || twins[0].Tag != twins[1].Tag || len(twins[0].Labels()) != len(twins) {
		return n.withoutStrays(n.Labels())
	}
	i := slices.Index(twins, n)
	return twins[0].Labels()[i : i+1]
}

// withoutStrays leaves out the further labels that stand apart from their control, with a field that has none. They were copied with the wrong "for".
func (n *Node) withoutStrays(labels []*Node) []*Node {
	const mostNodes = 40
	if len(labels) < 2 {
		return labels
	}
	isBare := func(other *Node) bool {
		return other.labelable() && other.Tag != "button" && other.Is(Seen) && len(other.Labels()) == 0
	}
	own := slices.DeleteFunc(slices.Clone(labels), func(label *Node) bool {
		around := label.Parent.Subtree()
		return !label.Parent.Contains(n) && len(around) <= mostNodes && slices.ContainsFunc(around, isBare)
	})
	if len(own) == 0 {
		return labels
	}
	return own
}

// Control returns the control that n labels, or nil if n is no label or labels nothing.
func (n *Node) Control() *Node {
	if n.Tag != "label" {
		return nil
	}
	if id, explicit := n.Lookup("for"); explicit {
		if control := n.Referenced(id); control != nil && control.labelable() {
			return control
		}
		return nil
	}
	for _, inner := range n.Subtree() {
		if inner.Scope == n.Scope && inner.labelable() {
			return inner
		}
	}
	return nil
}

func (n *Node) labelable() bool {
	switch n.Tag {
	case "button", "meter", "output", "progress", "select", "textarea":
		return true
	case "input":
		return n.InputType() != "hidden"
	}
	return n.Has(Labelable)
}

// WithFrames yields the document and then those of its frames that have been read, at any depth.
func (d *Document) WithFrames() iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		for queue := []*Document{d}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, n := range queue[0].Nodes {
				if n.Content != nil {
					queue = append(queue, n.Content)
				}
			}
		}
	}
}
