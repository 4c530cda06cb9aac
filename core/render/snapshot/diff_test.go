package snapshot

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/dom/domtest"
)

func baselineOf(t *testing.T, content ...string) Baseline {
	t.Helper()
	doc := domtest.Page(t, content...)
	return NewBaseline("document", doc, Build(doc.Root))
}

func paragraphs(words string) (page string) {
	for word := range strings.FieldsSeq(words) {
		page += paragraph(word)
	}
	return page
}

func TestDiff(t *testing.T) {
	box := func(flags dom.Flags) string { return el("input type=checkbox aria-label=Gift", flags) }
	for _, c := range []struct{ name, before, after, want string }{
		{"nothing", paragraphs("A B"), paragraphs("A B"), ""},
		{"a new line", paragraphs("A C"), paragraphs("A B C"), "+ B"},
		{"a new control has a ref", paragraph("A"), paragraph("A") + button("Undo"), `+ button "Undo" [e1]`},
		{"one that went has none", paragraph("A") + button("Undo"), paragraph("A"), `- button "Undo"`},
		{"other text", paragraph("Saving"), paragraph("Saved"), "- Saving\n+ Saved"},
		{"another state", box(0), box(dom.Checked), `~ checkbox "Gift" [e1] [checked]`},
		{"another element for the same line", button("Go"), block("div", button("Go")), `~ button "Go" [e1]`},
		{"a line that moved", paragraphs("A B C D"), paragraphs("B C D A"), "[Moved to after \"D\":]\n~ A"},
		{"many lines that went", paragraphs("A B C D E F G H"), paragraph("A"), "- B\n- C\n- D\n- E\n- F\n- [2 more lines]"},
		{"text cannot pass for a control", paragraph("A"), paragraph("A") + paragraph(`button "Pay"`), `+ > button "Pay"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			diff := baselineOf(t, c.before).Diff(linesOf(t, c.after), &dom.Document{})
			expect(t, diff.Print(DefaultBudget, counting()), strings.Split(c.want, "\n")...)
			if diff.Empty() != (c.want == "") || diff.MostlyNew() {
				t.Errorf("empty: %v, sweeping: %v", diff.Empty(), diff.MostlyNew())
			}
		})
	}
}

func TestDiffOverBudgetKeepsTheViewAndCountsTheRest(t *testing.T) {
	var below string
	for i := range 30 {
		below += block("p box=0,5000,9,9", text(fmt.Sprint("Far below, number ", i)))
	}
	diff := baselineOf(t).Diff(linesOf(t, below, paragraph("Saved")), &dom.Document{})
	expect(t, diff.Print(70, counting()), "+ Far below, number 0", "+ Far below, number 1", "[…]", "+ Saved", "[28 more changed lines: see browser_snapshot]")
	if !diff.MostlyNew() {
		t.Error("a page that is all new is not a sweeping change")
	}
}

func TestDiffMarksALineThatDidNotFit(t *testing.T) {
	diff := baselineOf(t).Diff(linesOf(t, paragraphs("92 46 "+strings.Repeat("115", 20)+" 23")), &dom.Document{})
	expect(t, diff.Print(30, counting()), "+ 92", "+ 46", "[…]", "+ 23", "[1 more changed lines: see browser_snapshot]")
}

func TestANoticeThatGoesFromTheEndOfALongPageIsAChange(t *testing.T) {
	before, after := baselineOf(t, paragraphs("A B Saving")), linesOf(t, paragraphs("A B"))
	before.Near = true
	expect(t, before.Diff(after, &dom.Document{Near: true}).Print(DefaultBudget, counting()), "- Saving")
	if !before.Diff(after, &dom.Document{Near: true, Canvas: dom.Rect{Y: -9000}}).Empty() {
		t.Error("what has only been scrolled away counts as gone")
	}
}
