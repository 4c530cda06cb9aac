// Package axtree prints the browser's own accessibility tree.
package axtree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/element/aria"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	// The browser takes seconds per ten thousand nodes, and the page stands still meanwhile.
	maxNodes = 40_000
	maxDepth = 200
	maxName  = 1000
)

// The tree's nodes are large, so only what is printed of them is decoded.
type node struct {
	ID         string            `json:"nodeId"`
	Ignored    bool              `json:"ignored"`
	Role       value             `json:"role"`
	Name       value             `json:"name"`
	Value      value             `json:"value"`
	Children   []string          `json:"childIds"`
	Element    cdp.BackendNodeID `json:"backendDOMNodeId"`
	Properties []struct {
		Name  string `json:"name"`
		Value value  `json:"value"`
	} `json:"properties"`
}

type value struct {
	Value any `json:"value"`
}

func (v value) String() string {
	if v.Value == nil {
		return ""
	}
	return fmt.Sprint(v.Value)
}

type printer struct {
	page  *page.Page
	lines []snapshot.Line
}

// Lines returns the tree under an element of a whole read, with that of each frame in it.
func Lines(ctx context.Context, p *page.Page, root *dom.Node) ([]snapshot.Line, error) {
	out := &printer{page: p}
	err := out.subtree(ctx, root, 0)
	snapshot.MarkKeys(out.lines)
	return out.lines, err
}

func (out *printer) subtree(ctx context.Context, root *dom.Node, depth int) error {
	if root == nil {
		return nil
	}
	if size := len(root.Subtree()); size > maxNodes {
		return wire.Errorf(wire.TooLarge, "That is %d nodes, and the accessibility tree is read for at most %d. "+
			"Give a smaller target, or use browser_snapshot.", size, maxNodes)
	}
	frame := out.page.Frame(root.Doc.Frame)
	if frame == nil {
		return nil
	}
	p, err := frame.Probe(ctx)
	if err != nil {
		return err
	}
	elements := map[cdp.BackendNodeID]*dom.Node{} // the root, the frames and the fields with secrets
	var top cdp.BackendNodeID
	for _, n := range root.Subtree() {
		held := n.Attr(dom.Value)
		if n != root && n.Content == nil && !n.Is(dom.Secret) && snapshot.MarkIfSecret(n, held) == held {
			continue
		}
		id, err := p.BackendID(ctx, n.ID)
		if err != nil {
			return err
		}
		elements[id] = n
		if n == root {
			top = id
		}
	}
	var tree struct {
		Nodes []*node `json:"nodes"`
	}
	if root.Parent == nil {
		err = frame.Session().Call(ctx, accessibility.CommandGetFullAXTree, accessibility.GetFullAXTreeParams{FrameID: frame.ID}, &tree)
	} else {
		err = frame.Session().Call(ctx, accessibility.CommandQueryAXTree, accessibility.QueryAXTreeParams{BackendNodeID: top}, &tree)
	}
	if err != nil {
		return err
	}
	if len(tree.Nodes) == 0 {
		return out.content(ctx, root, depth)
	}
	byID := make(map[string]*node, len(tree.Nodes))
	for _, n := range tree.Nodes {
		byID[n.ID] = n
		switch field := elements[n.Element]; {
		case field == nil:
		case field.Is(dom.Secret): // the browser masks only fields of the type password
			n.Value, n.Children = value{}, nil
		case snapshot.MarkIfSecret(field, n.Value.String()) != n.Value.String():
			n.Value, n.Children = value{snapshot.MarkIfSecret(field, n.Value.String())}, nil
		}
	}
	return out.walk(ctx, tree.Nodes[0], byID, elements, depth)
}

// content prints what is in an element that has no node in the tree, such as a plain span. The browser tells nothing of it.
func (out *printer) content(ctx context.Context, element *dom.Node, depth int) error {
	for _, child := range element.Children {
		switch text := dom.Squash(child.Text); {
		case aria.Hidden(child):
		case text != "":
			out.lines = append(out.lines, snapshot.Line{Depth: depth, Text: "StaticText " + quote.String(text, maxName)})
		case !child.IsText():
			if err := out.subtree(ctx, child, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

// walk keeps its own stack, since the tree may be thousands of levels deep.
func (out *printer) walk(ctx context.Context, root *node, byID map[string]*node, elements map[cdp.BackendNodeID]*dom.Node, depth int) error {
	type visit struct {
		*node
		depth      int
		parentName string
	}
	for stack := []visit{{root, depth, ""}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if v.node == nil {
			continue
		}
		if text := v.describe(v.parentName); text != "" {
			out.lines = append(out.lines, snapshot.Line{Depth: v.depth, Text: text})
			v.depth, v.parentName = min(v.depth+1, maxDepth), v.Name.String()+v.Value.String()
		}
		if element := elements[v.Element]; element != nil && element.Content != nil {
			if err := out.subtree(ctx, element.Content.Root, v.depth); err != nil {
				return err
			}
		}
		for _, child := range slices.Backward(v.Children) {
			stack = append(stack, visit{byID[child], v.depth, v.parentName})
		}
	}
	return nil
}

// describe returns the node's line, or "" if it adds nothing.
func (n *node) describe(parentName string) string {
	role, name := n.Role.String(), n.Name.String()
	switch {
	case n.Ignored, role == "InlineTextBox", role == "LineBreak", name == "" && (role == "generic" || role == "none"):
		return ""
	case role == "StaticText" && strings.Contains(parentName, strings.TrimSpace(name)):
		return ""
	}
	text := quote.Line(role)
	if name != "" {
		text += " " + quote.String(name, maxName)
	}
	for _, property := range n.Properties {
		state := property.Value.String()
		switch property.Name {
		case "checked", "pressed", "expanded", "level", "live":
			text += fmt.Sprintf(" [%s=%s]", property.Name, quote.Line(state))
		case "disabled", "focused", "modal", "readonly", "required", "selected", "invalid", "busy":
			if state != "false" {
				text += " [" + property.Name + "]"
			}
		}
	}
	if held := n.Value.String(); held != "" {
		text += ": " + quote.String(held, 500)
	}
	return text
}
