package dom

import (
	"errors"
	"fmt"
	"strings"

	"pi-browser/core/text/mask"
)

// Nesting is bounded here, once, so that everything else may recurse: the
// stack under WebAssembly is small. Past deepLevel, an element with more than
// keptHeight levels below it is followed by its children instead of holding them.
const (
	deepLevel  = 224
	keptHeight = 32
)

// Decode builds a document from the probe's payload. That has a ` between records, and a | between their fields:
//
//	token url baseURL title width height canvas(x y w h) changes gaps reading markup   the first record
//	<id tag flags scope x y w h name value name value …                         an element starts
//	#ink fill traits                                                            its paint
//	'text                                                                       a text node
//	+text                                                                       generated text
//	~                                                                           elements were skipped
//	>                                                                           an element ends
//
// Within a field, |, ` and ^ are written ^f, ^r and ^^. The payload crosses JSON three times, which has to escape none of these.
//
// known, which may be nil, finds the secrets that no reply may show.
func Decode(payload string, known mask.Finder) (*Document, error) {
	header, records, _ := strings.Cut(payload, "`")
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
		page := clipArea{reach: d.Canvas, view: d.Viewport}
		d.Root.markSeen(page, page)
		d.joinDigits()
		d.joinChartLabels()
		d.markRevised()
		d.markSecrets(known)
	}
	return d, nil
}

func decodeHeader(line string) (*Document, error) {
	f := fields{record: line}
	d := &Document{Token: f.text(), URL: f.text(), BaseURL: f.text(), Title: f.text()}
	d.Viewport = Rect{W: f.number(), H: f.number()}
	d.Canvas = f.rect()
	d.Changes = int(f.number())
	gaps := f.number()
	d.Cut, d.Near, d.ChangedFar = gaps&1 != 0, gaps&2 != 0, gaps&4 != 0
	d.Reading, d.MarkupChanges = int(f.number()), int(f.number())
	return d, f.err
}

func (d *Document) decodeNodes(records string) error {
	// Nodes and attributes are allocated in bulk: a large page has a hundred thousand of both.
	const attrsBlock = 2048
	nodes := make([]Node, 0, countNodes(records))
	var attrs []Attr
	var open *Node
	for record := range strings.SplitSeq(records, "`") {
		if record == "" {
			continue
		}
		kind, f := record[0], fields{record: record, at: 1}
		if open == nil && (kind != '<' || len(nodes) > 0) {
			return errors.New("the page's payload has a record outside its root")
		}
		if kind == '>' {
			open = open.Parent
			continue
		}
		if kind == '#' {
			open.Paint = Paint{RGBA(f.number()), RGBA(f.number()), RGBA(f.number()), Traits(f.number())}
			if f.err != nil {
				return f.err
			}
			continue
		}
		nodes = nodes[:len(nodes)+1]
		n := &nodes[len(nodes)-1]
		n.Doc, n.Parent, n.Order = d, open, len(nodes)-1
		switch kind {
		case '\'':
			n.Text, n.Flags = f.text(), open.Flags&(Unrendered|Invisible)
			if open.Is(Folded) {
				n.Flags |= Unrendered
			}
		case '+':
			n.Text, n.Flags = f.text(), Generated
		case '~':
			n.Flags = Skipped
		case '<':
			n.ID, n.Tag, n.Flags, n.Scope, n.Box = ID(f.number()), f.text(), Flags(uint32(f.number())), ID(f.number()), f.rect()
			// Growing a full block would copy it, and the nodes so far would keep the old one alive.
			if wanted := (strings.Count(record[min(f.at, len(record)):], "|") + 1) / 2; cap(attrs)-len(attrs) < wanted {
				attrs = make([]Attr, 0, max(wanted, min(cap(nodes), attrsBlock)))
			}
			first := len(attrs)
			for f.at < len(record) {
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

// countNodes returns at least the number of records that start a node. Under WebAssembly, strings.Count is slow for more than one byte.
func countNodes(records string) int {
	count := 1
	for i := 1; i < len(records); i++ {
		if records[i-1] == '`' && records[i] != '>' && records[i] != '#' {
			count++
		}
	}
	return count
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

// fields reads a record from left to right. Fields are
// a few bytes long, and under WebAssembly a plain loop reads those faster than any call.
type fields struct {
	record string
	at     int
	err    error
}

var unescape = strings.NewReplacer("^f", "|", "^r", "`", "^^", "^")

func (f *fields) text() string {
	record, start := f.record, min(f.at, len(f.record))
	end, escaped := start, false
	for ; end < len(record) && record[end] != '|'; end++ {
		escaped = escaped || record[end] == '^'
	}
	f.at = end + 1
	if escaped {
		return unescape.Replace(record[start:end])
	}
	return record[start:end]
}

func (f *fields) number() int32 {
	record, at := f.record, f.at
	var value, sign int32 = 0, 1
	if at < len(record) && record[at] == '-' {
		sign, at = -1, at+1
	}
	digits := at
	for ; at < len(record) && record[at]-'0' <= 9; at++ {
		value = value*10 + int32(record[at]-'0')
	}
	if at == digits || at < len(record) && record[at] != '|' {
		f.err = errBadNumber
	}
	f.at = at + 1
	return sign * value
}

var errBadNumber = errors.New("the page's payload has a bad number")

func (f *fields) rect() Rect {
	return Rect{f.number(), f.number(), f.number(), f.number()}
}
