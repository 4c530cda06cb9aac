package dom

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const header = "token|http://a.test/|http://a.test/base/|A^ftitle|800|600|0|0|800|900|4|0|1|3`"

func element(id int) string { return fmt.Sprintf("<%d|div|%d|0|0|0|10|10`", id, Block) }

func TestDecodeReadsEveryField(t *testing.T) {
	d, err := Decode(header+element(1)+"<2|a|0|1|3|-4|5|6|href|/x^^r|hidden|`'one^rtwo`>`>`", nil)
	if err != nil {
		t.Fatal(err)
	}
	if d.Token != "token" || d.BaseURL != "http://a.test/base/" || d.Title != "A|title" || d.Canvas.H != 900 || d.Changes != 4 || d.Cut {
		t.Errorf("%+v", d)
	}
	link := d.Element(2)
	if link.Parent != d.Root || link.Scope != 1 || link.Box != (Rect{3, -4, 5, 6}) || link.Children[0].Text != "one`two" ||
		!slices.Equal(link.Attrs, []Attr{{"href", "/x^r"}, {"hidden", ""}}) {
		t.Errorf("%+v", link)
	}
}

func TestDecodeRefusesMalformedPayloads(t *testing.T) {
	for _, payload := range []string{
		"", header + ">`", header + "'text`", header + element(1) + ">`" + element(2), header + element(1) + "?`", header + "<x|div`",
	} {
		if _, err := Decode(payload, nil); err == nil {
			t.Errorf("%q passed", payload)
		}
	}
}

func TestDecodeNeverPanics(t *testing.T) {
	piece := rapid.SampledFrom([]string{element(1), element(2), element(3), ">`", "'text`", "`", "|", "<", "'", "^", "-1", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		if d, err := Decode(header+element(1)+strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""), nil); err == nil {
			checkTree(t, d)
		}
	})
}

func TestNestingIsBoundedAndOrderKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var payload strings.Builder
		payload.WriteString(header + element(1))
		elements, depth := 1, 0
		for _, step := range rapid.SliceOfN(rapid.SampledFrom([]int{1, 33, 200, 600, -1, -30, -300}), 1, 12).Draw(t, "steps") {
			step = max(step, -depth)
			for range step {
				elements++
				payload.WriteString(element(elements))
			}
			payload.WriteString(strings.Repeat(">`", max(0, -step)) + "'text`")
			depth += step
		}
		d, err := Decode(payload.String(), nil)
		if err != nil {
			t.Fatal(err)
		}
		checkTree(t, d)
		next := ID(1)
		for _, n := range d.Nodes {
			if n.ID == next {
				next++
			}
		}
		if int(next) != elements+1 {
			t.Fatalf("element %d of %d is missing or out of order", next, elements)
		}
	})
}

// checkTree checks that walking the children visits Nodes in order, and never goes too deep.
func checkTree(t *rapid.T, d *Document) {
	visited := 0
	var walk func(n *Node, depth int)
	walk = func(n *Node, depth int) {
		if n != d.Nodes[visited] || n.Order != visited || depth > deepLevel+keptHeight {
			t.Fatalf("node %d came as number %d, at depth %d", n.Order, visited, depth)
		}
		visited++
		for _, child := range n.Children {
			if child.Parent != n {
				t.Fatalf("node %d has another parent", child.Order)
			}
			walk(child, depth+1)
		}
	}
	walk(d.Root, 0)
	if visited != len(d.Nodes) {
		t.Fatalf("%d of %d nodes are in the tree", visited, len(d.Nodes))
	}
}
