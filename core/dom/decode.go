package dom

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Nesting is bounded here, once, so that everything else may recurse: the
// stack under WebAssembly is small. Past deepLevel, an element with more than
// keptHeight levels below it is followed by its children instead of holding them.
const (
	deepLevel  = 224
	keptHeight = 32
)

// Decode builds a document from the probe's payload. That has one record a line, with tabs between fields:
//
//	token url baseURL title width height canvas(x y w h) changes gaps reading   the first line
//	<id tag flags scope x y w h name value name value …                 an element starts
//	"text                                                               a text node
//	>                                                                   an element ends
//
// Within a field, tab, newline and backslash are written \t, \n and \\.
func Decode(payload string) (*Document, error) {
	header, records, _ := strings.Cut(payload, "\n")
	d, err := decodeHeader(header)
	if err != nil {
		return nil, err
	}
	if err := d.decodeNodes(records); err != nil {
		return nil, err
	}
	if len(d.Nodes) > 0 {
		d.Root = d.Nodes[0]
		d.link()
		d.markSeen()
	}
	return d, nil
}

func decodeHeader(line string) (*Document, error) {
	f := fields{rest: line}
	d := &Document{Token: f.text(), URL: f.text(), BaseURL: f.text(), Title: f.text()}
	d.Viewport = Rect{W: f.number(), H: f.number()}
	d.Canvas = f.rect()
	d.Changes = int(f.number())
	gaps := f.number()
	d.Cut, d.Near, d.ChangedFar = gaps&1 != 0, gaps&2 != 0, gaps&4 != 0
	d.Reading = int(f.number())
	return d, f.err
}

func (d *Document) decodeNodes(records string) error {
	// One allocation each for nodes and attributes: a large page has a hundred thousand of both.
	nodes := make([]Node, 0, strings.Count(records, "\n<")+strings.Count(records, "\n\"")+1)
	var attrs []Attr
	var open *Node
	for line := range strings.Lines(records) {
		kind, f := line[0], fields{rest: strings.TrimSuffix(line[1:], "\n")}
		if open == nil && (kind != '<' || len(nodes) > 0) {
			return errors.New("the page's payload has a record outside its root")
		}
		if kind == '>' {
			open = open.Parent
			continue
		}
		nodes = append(nodes, Node{Doc: d, Parent: open, Order: len(nodes)})
		n := &nodes[len(nodes)-1]
		switch kind {
		case '"':
			n.Text, n.Flags = f.text(), open.Flags&(Unrendered|Invisible)
			if open.Is(Folded) {
				n.Flags |= Unrendered
			}
		case '<':
			n.ID, n.Tag, n.Flags, n.Scope, n.Box = ID(f.number()), f.text(), Flags(uint32(f.number())), ID(f.number()), f.rect()
			first := len(attrs)
			for f.rest != "" {
				attrs = append(attrs, Attr{f.text(), f.text()})
			}
			n.Attrs = attrs[first:len(attrs):len(attrs)]
			open = n
		default:
			return fmt.Errorf("the page's payload has a record of the unknown kind %q", kind)
		}
		if f.err != nil {
			return f.err
		}
	}
	d.Nodes = make([]*Node, len(nodes))
	for i := range nodes {
		d.Nodes[i] = &nodes[i]
	}
	return nil
}

// link fills in Children, flattening what is nested too deeply.
func (d *Document) link() {
	height := make([]int32, len(d.Nodes))
	for i := len(d.Nodes) - 1; i > 0; i-- {
		parent := d.Nodes[i].Parent.Order
		height[parent] = max(height[parent], height[i]+1)
	}
	depth := make([]int32, len(d.Nodes))
	count := make([]int32, len(d.Nodes))
	for i, n := range d.Nodes[1:] {
		if p := n.Parent.Order; depth[p] >= deepLevel && height[p] > keptHeight {
			n.Parent = n.Parent.Parent
		}
		depth[i+1] = depth[n.Parent.Order] + 1
		count[n.Parent.Order]++
	}
	children := make([]*Node, len(d.Nodes))
	for i, n := range d.Nodes {
		n.Children, children = children[:0:count[i]], children[count[i]:]
		if n.Parent != nil {
			n.Parent.Children = append(n.Parent.Children, n)
		}
	}
}

// fields reads a record from left to right and keeps the first error.
type fields struct {
	rest string
	err  error
}

var unescape = strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\\`, `\`)

func (f *fields) text() string {
	field, rest, _ := strings.Cut(f.rest, "\t")
	f.rest = rest
	if strings.IndexByte(field, '\\') >= 0 {
		return unescape.Replace(field)
	}
	return field
}

func (f *fields) number() int32 {
	value, err := strconv.Atoi(f.text())
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("the page's payload has a bad number: %w", err)
	}
	return int32(value)
}

func (f *fields) rect() Rect {
	return Rect{f.number(), f.number(), f.number(), f.number()}
}
