package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// TestAria shows each line of testdata/aria/*.txt as a page, and checks every element on it.
// Where we differ from Chrome on purpose, the element gives the right value in
// want-role or want-name, and the comment above the line gives the reason.
func TestAria(t *testing.T) {
	tab := openTab(t, site.New(t).Page(""))
	p := tab.Probe(t)
	files, err := filepath.Glob("testdata/aria/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, file := range files {
		cases, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, markup := range strings.Split(string(cases), "\n") {
			if markup == "" || markup[0] == '#' {
				continue
			}
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(file), i+1), func(t *testing.T) {
				testbrowser.Must(t, tab, page.SetDocumentContent, page.SetDocumentContentParams{
					FrameID: cdp.FrameID(tab.TargetID), HTML: "<!doctype html><body>" + markup,
				})
				shown := ariaPage{t, tab, p}
				whole := shown.read(probe.Narrowing{})
				shown.compareWithChrome(whole)
				shown.compareWithNarrowedReads(whole)
				if t.Failed() {
					t.Log(markup)
				}
			})
		}
	}
}

type ariaPage struct {
	*testing.T
	tab   testbrowser.Target
	probe *probe.Probe
}

func (a ariaPage) read(narrowing probe.Narrowing) *dom.Document {
	doc, err := a.probe.Read(testbrowser.Context(a), narrowing)
	if err != nil {
		a.Fatal(err)
	}
	return doc
}

func (a ariaPage) compareWithChrome(doc *dom.Document) {
	exposed := map[cdp.BackendNodeID]*accessibility.Node{}
	for _, node := range testbrowser.Must(a, a.tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if !node.Ignored {
			exposed[node.BackendDOMNodeID] = node
		}
	}
	root := testbrowser.Must(a, a.tab, cdpdom.GetDocument, cdpdom.GetDocumentParams{Depth: new(int64(-1)), Pierce: new(true)}).Root
	for _, element := range authoredElements(root) {
		ids, err := a.probe.Adopt(testbrowser.Context(a), []cdp.BackendNodeID{element.BackendNodeID})
		if err != nil {
			a.Fatal(err)
		}
		n := doc.Element(ids[0])
		if n == nil && exposed[element.BackendNodeID] != nil {
			a.Fatalf("the probe left out a %s that Chrome exposes", element.LocalName)
		} else if n == nil {
			continue // the fallback content of a slot that is filled
		}
		var role, name, wantRole, wantName string
		if !aria.Hidden(n) {
			role, name = aria.Role(n), aria.Name(n)
		}
		if node := exposed[element.BackendNodeID]; node != nil {
			wantRole, wantName = roleOfChrome(a.text(node.Role)), dom.Squash(a.text(node.Name))
		}
		// To save work, Chrome drops a plain tbody and names rows only in grids.
		if n.Tag == "tbody" && wantRole == "" {
			wantRole = role
		}
		if wantRole == "row" && wantName == "" {
			wantName = name
		}
		for attribute := range slices.Chunk(element.Attributes, 2) {
			switch attribute[0] {
			case "want-role":
				role, wantRole = aria.Role(n), attribute[1]
			case "want-name":
				name, wantName = aria.Name(n), attribute[1]
			}
		}
		if role != wantRole || name != wantName {
			a.Errorf("<%s> is %s %q, want %s %q", n.Tag, role, name, wantRole, wantName)
		}
	}
}

func (a ariaPage) text(value *accessibility.Value) (text string) {
	if value != nil && len(value.Value) > 0 {
		if err := wire.ParseJSON(value.Value, &text); err != nil {
			a.Fatal(err)
		}
	}
	return text
}

// authoredElements leaves out those that Chrome supplies or presents as something else.
func authoredElements(n *cdp.Node) (elements []*cdp.Node) {
	if n.ShadowRootType == cdp.ShadowRootTypeUserAgent {
		return nil
	}
	if !slices.Contains([]string{"", "html", "body", "br", "wbr"}, n.LocalName) {
		elements = append(elements, n)
	}
	for _, child := range slices.Concat(n.ShadowRoots, n.Children) {
		elements = append(elements, authoredElements(child)...)
	}
	return elements
}

// roleOfChrome translates to Playwright's vocabulary. Chrome's roles in capitals are its own, not ARIA's.
func roleOfChrome(role string) string {
	switch role {
	case "image", "SvgRoot":
		return "img"
	case "ColorWell", "Date", "DateTime", "InputTime":
		return "textbox"
	case "MathMLMath":
		return "math"
	case "LayoutTable":
		return "table"
	case "LayoutTableRow":
		return "row"
	case "LayoutTableCell":
		return "cell"
	}
	if role == "generic" || role == "none" || !aria.IsRole(role) {
		return ""
	}
	return role
}

func (a ariaPage) compareWithNarrowedReads(whole *dom.Document) {
	for _, n := range whole.Nodes {
		if n.IsText() || n.Parent == nil || n.Parent == whole.Root {
			continue
		}
		narrowed := a.read(probe.Narrowing{IDs: []dom.ID{n.ID}}).Element(n.ID)
		if got, want := ariaSummary(narrowed), ariaSummary(n); got != want {
			a.Errorf("<%s> read alone is %s, but in the whole page %s", n.Tag, got, want)
		}
		if role := aria.Role(n); role != "" {
			if found := a.read(probe.Narrowing{CSS: aria.CandidateCSS(role)}).Element(n.ID); found == nil || found.Is(dom.Partial) {
				a.Errorf("<%s> is not among the candidates for %s", n.Tag, role)
			}
		}
	}
}

func ariaSummary(n *dom.Node) string {
	var around []string
	for ancestor := range n.Ancestors() {
		around = append(around, aria.Role(ancestor))
	}
	return fmt.Sprintf("%s %q labelled %q within %q %v", aria.Role(n), aria.Name(n), aria.LabelTexts(n), around, []any{
		aria.Hidden(n), aria.Checked(n), aria.Pressed(n), aria.Expanded(n), aria.Selected(n),
		aria.Disabled(n), aria.ReadOnly(n), aria.Level(n),
	})
}
