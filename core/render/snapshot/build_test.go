package snapshot

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/dom/domtest"
	"pi-browser/core/text/mask"
)

var el, text = domtest.El, domtest.Text

func block(description string, children ...string) string {
	return el(description, dom.Block, children...)
}

func paragraph(words string) string { return block("p", text(words)) }
func button(name string) string     { return block("button", text(name)) }
func link(name string) string       { return el("a href=/", 0, text(name)) }

func linesOf(t testing.TB, content ...string) []Line {
	t.Helper()
	return Build(domtest.Page(t, content...).Root)
}

// counting gives refs from e1 on, in the order that they are printed.
func counting() Giver {
	last := 0
	return func(*dom.Node) int {
		last++
		return last
	}
}

func pagerOf(lines []Line, budget int) *Pager {
	return &Pager{Lines: lines, Budget: budget, Give: counting(), Tool: "browser_snapshot"}
}

func printed(lines []Line) string { return pagerOf(lines, 1_000_000).FromView() }

func expect(t *testing.T, got string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, strings.Split(got, "\n")); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestBuild(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"an empty page", "", "[Nothing to see]"},
		{"a heading and text", block("h1", text("Orders")) + paragraph(" Two\n  are open "), "heading \"Orders\"\n> Two are open"},
		{"a link stays in its sentence", block("p", text("See "), link("help"), text(" first")), `> See link "help" [e1] first`},
		{"a line break", block("p box=0,0,800,200", text("one"), el("br", 0), text("two")), "> one\n> two"},
		{"hidden text", paragraph("shown") + el("p", dom.Unrendered, text("a")) + el("p", dom.Block|dom.Transparent, text("b")), "> shown"},
		{"text cannot pass for a control", paragraph(`button "Pay" [e7]`), `> button "Pay" [e7\]`},
		{"text cannot pass for a state", block("p", link("Pay"), text("[disabled]")), `link "Pay" [e1] \[disabled]`},
		{"a label is printed once", block("label for=n", text("Name")) + el("input id=n type=text .value=Kim", 0), `textbox "Name" [e1]: "Kim"`},
		{"states", el("input type=checkbox aria-label=Gift", dom.Checked|dom.Disabled), `checkbox "Gift" [e1] [checked] [disabled]`},
		{"a label on a part", el("a href=/", 0, el("span aria-label=Friday", 0, text("now"))), `link "Friday" [e1]: "now"`},
		{"a password", el("input type=password aria-label=Key .value=hunter2", dom.Secret|dom.Filled), `textbox "Key" [e1] [filled]`},
		{"a nameless control", block("button id=close"), `button [e1] [id "close"]`},
		{"an element with a hand cursor", el("div", dom.Block|dom.Pointer, text("More")), `clickable "More" [e1]`},
		{"a landmark", block("nav aria-label=Site", link("Home")), "navigation \"Site\" [e1]\n  link \"Home\" [e2]"},
		{"struck text", block("p", el("s", 0, text("$9")), text(" $7")), "> ~~$9~~ $7"},
		{"an exponent", block("p", text("10"), el("sup", 0, text("2"))), "> 10^2"},
		{"a numbered list", block("ol", block("li .marker=1.", text("Mix")), block("li .marker=2.", text("Bake"))), "> 1. Mix\n> 2. Bake"},
		{"indented code", el("pre", dom.Block|dom.Preformatted|dom.KeepsSpaces, text("if a:\n  b\n\nc")), "> if a:\n>   b\n>\n> c"},
		{"a frame that was not read", block("iframe title=Map"), `iframe "Map" [e1] [not loaded]`},
		{
			"a select", el("select aria-label=Size", 0, el("option", 0, text("S")), el("option", dom.Selected, text("M"))),
			`combobox "Size" [e1]: "M" (options: S; M)`,
		},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, printed(linesOf(t, c.page)), strings.Split(c.want, "\n")...) })
	}
}

func TestCardCodeIsMasked(t *testing.T) {
	lines := linesOf(t, el("input type=text autocomplete=cc-csc aria-label=Code .value=123", 0))
	expect(t, mask.Prose(printed(lines)), `textbox "Code" [e1]: "***"`)
}

func TestLongParagraphIsBrokenAndKeepsItsWords(t *testing.T) {
	words := strings.TrimSpace(strings.Repeat("seven words make up this short sentence ", 100))
	var parts []string
	for _, l := range linesOf(t, paragraph(words)) {
		parts = append(parts, l.Text)
	}
	if len(parts) < len(words)/maxLine || strings.Join(parts, " ") != words {
		t.Errorf("got %q", parts)
	}
}

func TestPageBehindAModalIsLeftOut(t *testing.T) {
	lines := linesOf(t, button("Delete"), el("dialog aria-label=Sure?", dom.Block|dom.Modal, button("Yes")))
	expect(t, printed(InFront(lines)),
		`dialog "Sure?" [e1]`, `  button "Yes" [e2]`, `[The page behind the dialog is left out; "find" and browser_extract read it]`)
	var operable []string
	for n := range Operable(lines) {
		operable = append(operable, n.SeenText())
	}
	expect(t, strings.Join(operable, "\n"), "Yes")
}

func TestInteractiveKeepsControlsAndHeadings(t *testing.T) {
	lines := linesOf(t, block("h2", text("Cart")), paragraph("Two items"), button("Pay"))
	expect(t, printed(Interactive(lines)), `heading "Cart"`, `button "Pay" [e1]`)
}

func TestTables(t *testing.T) {
	td := func(attributes, words string) string { return block("td "+attributes, text(words)) }
	tr := func(cells ...string) string { return block("tr", cells...) }
	a, b, c := td("", "a"), td("", "b"), td("", "c")
	for _, table := range []struct{ name, rows, want string }{
		{"a line for each row", tr(a, b) + tr(c, block("td", link("Edit"))), "> a | b\n  > c | link \"Edit\" [e2]"},
		{"an empty cell keeps its column", tr(a, td("", ""), c), "> a |  | c"},
		{"a cell that spans columns", tr(td("colspan=2", "a"), c), "> a | ← | c"},
		{"a cell that spans rows is repeated", tr(td("rowspan=2", "a"), b) + tr(c) + tr(b, c), "> a | b\n  > a | c\n  > b | c"},
		{"a bar in a cell starts no column", tr(td("", "a|b"), c), `> a\|b | c`},
	} {
		t.Run(table.name, func(t *testing.T) {
			lines := linesOf(t, block("table box=0,0,800,200", table.rows))
			expect(t, printed(lines), strings.Split("table [e1]\n  "+table.want, "\n")...)
		})
	}
}

func TestLineNumbersAreFolded(t *testing.T) {
	var numbers string
	for i := 1; i <= 6; i++ {
		numbers += paragraph(fmt.Sprint(i))
	}
	root := domtest.Page(t, numbers).Root
	expect(t, printed(Build(root)), `[The numbers 1 to 6, folded; "find" lists them]`)
	expect(t, printed(BuildToSearch(root)), "> 1", "> 2", "> 3", "> 4", "> 5", "> 6")
}

func TestNamelessControlsAreFolded(t *testing.T) {
	root := domtest.Page(t, paragraph("Seats"), block("div box=0,0,800,200", strings.Repeat(block("button"), 50))).Root
	expect(t, printed(Build(root)), "> Seats", "group [e1] [50 nameless controls, folded; a snapshot of this target lists them]")
	if lines := Build(root.Children[1]); len(lines) != 50 {
		t.Errorf("a snapshot of the group has %d lines", len(lines))
	}
}

func TestRepeatedNavigationIsFolded(t *testing.T) {
	menu := func(last string) string {
		return block("nav", strings.Repeat(button("A section of the site"), 8), button(last))
	}
	before := baselineOf(t, menu("Help"), paragraph("First"))
	expect(t, printed(before.FoldRepeated(linesOf(t, menu("Help"), paragraph("Second")))),
		"navigation [e1] [as on the last page; a snapshot of this target lists it]", "> Second")
	changed := linesOf(t, menu("Sign out"), paragraph("Second"))
	expect(t, printed(before.FoldRepeated(changed)), strings.Split(printed(changed), "\n")...)
}

// BenchmarkSnapshot times each step from the probe's payload to the text of a reply, on pages of about 5,000 elements.
func BenchmarkSnapshot(b *testing.B) {
	card := block("li class=card box=0,0,800,200", text("\n  "), block("div class=body box=0,0,800,200",
		block("h3 class=title", text("A headline of some length")), text("\n  "),
		block("p class=lead box=0,0,800,90", text("\n  Some words come before "), link("a link"), text(", and "), el("b", 0, text("more")), text(" after.\n")),
		block("div class=actions", el("span class=date", 0, text("4 March")), el("button type=button class=save", dom.InlineBox, el("svg", 0), text("Save")))))
	for name, content := range map[string]string{"table": domtest.LargeTable(500), "cards": block("main", block("ul", strings.Repeat(card, 500)))} {
		payload, root := domtest.Payload(content), domtest.Page(b, content).Root
		lines := Build(root)
		for step, run := range map[string]func(){
			"decode": func() { _, _ = dom.Decode(payload, nil) },
			"build":  func() { Build(root) },
			"view":   func() { pagerOf(lines, DefaultBudget).FromView() },
			"whole":  func() { printed(lines) },
		} {
			b.Run(name+"/"+step, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					run()
				}
			})
		}
	}
}
