package oracle

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/cdproto/target"

	"pi-browser/testharness/rig/testbrowser"
)

var styleNames = []string{
	"display", "visibility", "opacity", "position", "overflow-x", "overflow-y", "clip", "clip-path", "transform", "content-visibility",
	"text-overflow", "-webkit-line-clamp", "white-space-collapse", "font-size", "-webkit-text-fill-color",
	"background-color", "background-image", "background-clip", "pointer-events", "cursor", "overlay", "fill",
}

// node is a document, element, pseudo-element or text in the flat tree. A frame's document is a child of its element.
type node struct {
	id
	session  testbrowser.Target
	parent   *node
	children []*node
	tag      string // lower case; also #text, #document, ::before …
	attrs    map[string]string
	value    string // of a text node or a field
	checked  bool   // or selected

	styles     []string // by styleNames; nil without a layout box
	box        rect
	scrollSize [2]float64
	paintOrder int64
	texts      []layoutText

	painting
	accessible
}

// id names a node across captures.
type id struct {
	target  target.ID
	backend cdp.BackendNodeID
}

// layoutText is text as it was laid out, with one box for each line.
type layoutText struct {
	text  string
	boxes []textBox
}

type textBox struct {
	rect
	start, length int // in UTF-16 units
}

func (n *node) style(name string) string {
	if len(n.styles) == 0 {
		return ""
	}
	return n.styles[slices.Index(styleNames, name)]
}

func (n *node) isElement() bool { return n.tag[0] != '#' && n.tag[0] != ':' }

func (n *node) has(attribute string) bool {
	_, ok := n.attrs[attribute]
	return ok
}

// walk visits a node and all below it, in the order in which they are laid out.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// closest returns the node or its nearest ancestor that matches, or nil.
func (n *node) closest(matches func(*node) bool) *node {
	for n != nil && !matches(n) {
		n = n.parent
	}
	return n
}

// path returns the last steps of a CSS path.
func (n *node) path() string {
	var steps []string
	for ; n != nil && len(steps) < 4; n = n.parent {
		if strings.HasPrefix(n.tag, "#") {
			continue
		}
		step, classes := n.tag, strings.Fields(n.attrs["class"])
		if n.attrs["id"] != "" {
			step += "#" + n.attrs["id"]
		}
		steps = slices.Insert(steps, 0, strings.Join(append([]string{step}, classes[:min(2, len(classes))]...), "."))
	}
	return strings.ReplaceAll(strings.Join(steps, " > "), " > ::", "::")
}

// account is what the browser says of a tab at one moment.
type account struct {
	root      *node
	documents []*node
	nodes     map[id]*node
}

func (tab *Tab) capture() *account {
	page := &account{nodes: map[id]*node{}}
	page.root = tab.captureTarget(page, tab.target)
	page.root.paint(painting{})
	return page
}

// captureTarget returns the document of a tab or of a frame that has its own process.
func (tab *Tab) captureTarget(page *account, targetID target.ID) *node {
	session := tab.attach(targetID)
	snapshot := testbrowser.Must(tab.t, session, domsnapshot.CaptureSnapshot,
		domsnapshot.CaptureSnapshotParams{ComputedStyles: styleNames, IncludePaintOrder: new(true), IncludeDOMRects: new(true)})
	var documents [][]*node
	for _, document := range snapshot.Documents {
		nodes := readNodes(document.Nodes, snapshot.Strings, session)
		readLayout(document, snapshot.Strings, nodes)
		documents, page.documents = append(documents, nodes), append(page.documents, nodes[0])
	}
	for d, nodes := range documents {
		frames := snapshot.Documents[d].Nodes.ContentDocumentIndex
		for i, owner := range frames.Index {
			nodes[owner].adopt(documents[frames.Value[i]][0])
		}
		for _, n := range nodes {
			page.nodes[n.id] = n
			if n.tag != "iframe" || n.styles == nil || slices.ContainsFunc(n.children, isDocument) {
				continue
			}
			frame := testbrowser.Must(tab.t, session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: n.backend}).Node.FrameID
			n.adopt(tab.captureTarget(page, target.ID(frame)))
		}
	}
	return documents[0][0]
}

func isDocument(n *node) bool { return n.tag == "#document" }

// adopt adds a child. The browser lists ::after before an element's children, so it is kept last.
func (n *node) adopt(child *node) {
	at := len(n.children)
	if at > 0 && n.children[at-1].tag == "::after" {
		at--
	}
	child.parent, n.children = n, slices.Insert(n.children, at, child)
}

// lookUp returns an entry of a snapshot's string table, where -1 stands for no string.
func lookUp[Index ~int64](table []string, index Index) string {
	if index < 0 {
		return ""
	}
	return table[index]
}

func readNodes(tree *domsnapshot.NodeTreeSnapshot, table []string, session testbrowser.Target) []*node {
	nodes := make([]*node, len(tree.ParentIndex))
	for i, parent := range tree.ParentIndex {
		n := &node{id: id{session.TargetID, tree.BackendNodeID[i]}, session: session, attrs: map[string]string{}}
		n.tag, n.value = strings.ToLower(lookUp(table, tree.NodeName[i])), lookUp(table, tree.NodeValue[i])
		for pair := range slices.Chunk(tree.Attributes[i], 2) {
			n.attrs[lookUp(table, pair[0])] = lookUp(table, pair[1])
		}
		if nodes[i] = n; parent >= 0 {
			nodes[parent].adopt(n)
		}
	}
	for _, values := range []*domsnapshot.RareStringData{tree.InputValue, tree.TextValue} {
		for i, index := range values.Index {
			nodes[index].value = lookUp(table, values.Value[i])
		}
	}
	for _, index := range slices.Concat(tree.InputChecked.Index, tree.OptionSelected.Index) {
		nodes[index].checked = true
	}
	return nodes
}

func readLayout(document *domsnapshot.DocumentSnapshot, table []string, nodes []*node) {
	layout, boxes := document.Layout, map[int][]textBox{}
	for i, owner := range document.TextBoxes.LayoutIndex {
		box := textBox{rectOf(document.TextBoxes.Bounds[i]), int(document.TextBoxes.Start[i]), int(document.TextBoxes.Length[i])}
		boxes[int(owner)] = append(boxes[int(owner)], box)
	}
	for i, index := range layout.NodeIndex {
		n := nodes[index]
		if text := lookUp(table, layout.Text[i]); text != "" {
			slices.SortStableFunc(boxes[i], func(a, b textBox) int { return a.start - b.start })
			n.texts = append(n.texts, layoutText{text, boxes[i]})
		}
		if n.styles != nil {
			continue // a pseudo-element's own box comes before those of its content
		}
		n.box, n.paintOrder, n.styles = rectOf(layout.Bounds[i]), layout.PaintOrders[i], []string{}
		for _, style := range layout.Styles[i] {
			n.styles = append(n.styles, lookUp(table, style))
		}
		if scroll := layout.ScrollRects[i]; len(scroll) == 4 {
			n.scrollSize = [2]float64{scroll[2], scroll[3]}
		}
	}
	root := nodes[0]
	root.box = rectOf([]float64{document.ScrollOffsetX, document.ScrollOffsetY, root.box.width(), root.box.height()})
	root.scrollSize = [2]float64{document.ContentWidth, document.ContentHeight}
	root.attrs["frame"] = lookUp(table, document.FrameID)
}

// accessible is a node's entry in the accessibility tree.
type accessible struct {
	role, name          string
	focusable, disabled bool
	labels              []*node
	isLabel             bool
}

// axNode has the few fields that are needed, since the tree of a long page is large.
type axNode struct {
	Ignored bool              `json:"ignored"`
	Backend cdp.BackendNodeID `json:"backendDOMNodeId"`
	Role    axValue           `json:"role"`
	Name    axValue           `json:"name"`
	Details []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
}

type axValue struct {
	Value   any `json:"value"`
	Related []struct {
		Backend cdp.BackendNodeID `json:"backendDOMNodeId"`
	} `json:"relatedNodes"`
}

func (page *account) readAccessibility(t testing.TB) {
	for _, document := range page.documents {
		tree := testbrowser.Must(t, document.session, cdp.Command[map[string]string, struct {
			Nodes []axNode `json:"nodes"`
		}]{Method: "Accessibility.getFullAXTree"}, map[string]string{"frameId": document.attrs["frame"]})
		for _, entry := range tree.Nodes {
			if n := page.nodes[id{document.target, entry.Backend}]; n != nil && !entry.Ignored && n.tag[0] != '#' {
				page.describe(n, entry)
			}
		}
	}
}

func (page *account) describe(n *node, entry axNode) {
	n.role = fmt.Sprint(entry.Role.Value)
	n.name, _ = entry.Name.Value.(string)
	for _, property := range entry.Details {
		switch isSet := property.Value.Value == true; property.Name {
		case "focusable":
			n.focusable = isSet
		case "disabled":
			n.disabled = isSet
		case "labelledby":
			for _, related := range property.Value.Related {
				if label := page.nodes[id{n.target, related.Backend}]; label != nil {
					label.isLabel, n.labels = true, append(n.labels, label)
				}
			}
		}
	}
}
