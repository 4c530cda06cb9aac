package aria

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/page/dom"
)

func TestSpellingsOfAName(t *testing.T) {
	button := subject(t, el("button "+dom.TextTransform+"=uppercase", 0, text(" Save\u00a0all ")))
	got := []string{Name(button), NameAsWritten(button), ExactName(button)}
	if want := []string{"SAVE ALL", "Save all", "SAVE\u00a0ALL"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLabelTexts(t *testing.T) {
	labels := el("label for=it", 0, text("Home "), el("b aria-hidden=true", 0, text("*"))) +
		el("label for=it", dom.Unrendered, text("Town")) +
		el("p id=note", 0, text(" A  note "))
	for control, want := range map[string][]string{
		"input id=it":                  {"Home *", "Town"},
		"input id=it aria-label=Place": {"Place"},
		"input id=it aria-label=Place aria-labelledby=note":    {"A note"},
		"input id=it aria-label=Place aria-labelledby=missing": {"Place"},
		"div id=it title=Tip":                                  nil,
	} {
		if got := LabelTexts(subject(t, labels, el(control, 0))); !slices.Equal(got, want) {
			t.Errorf("%s is labelled %q, want %q", control, got, want)
		}
	}
}

func TestOwnershipCycleEnds(t *testing.T) {
	button := subject(t, el("button aria-owns=a", 0),
		el("p id=a aria-owns=b "+dom.Owned, 0, text("A")), el("p id=b aria-owns=a "+dom.Owned, 0, text("B")))
	if got := Name(button); got != "A B" {
		t.Errorf("got %q", got)
	}
}

func TestChainOfOwnersIsFollowedOnlySoFar(t *testing.T) {
	chain := []string{el("button aria-owns=0", 0)}
	for i := range 2 * maxDepth {
		chain = append(chain, el(fmt.Sprintf("p id=%d aria-owns=%d %s", i, i+1, dom.Owned), 0, text("x")))
	}
	if got := strings.Count(Name(subject(t, chain...)), "x"); got != maxDepth {
		t.Errorf("followed %d links", got)
	}
}

func TestNameReadsABoundedPartOfThePage(t *testing.T) {
	for kind, padding := range map[string]string{
		"text":     text(strings.Repeat("word ", nameBudget)),
		"elements": strings.Repeat(el("span", 0), nameBudget),
		"options":  el("select", 0, strings.Repeat(el("option", 0), nameBudget)),
	} {
		button := subject(t, el("button aria-labelledby=long", 0), el("div id=long", 0, text("start "), padding, text(" end")))
		if got := Name(button); !strings.HasPrefix(got, "start") || strings.HasSuffix(got, "end") {
			t.Errorf("a label with much %s was not cut short: its name has %d bytes", kind, len(got))
		}
	}
}

func TestGeneratedTextSurvivesBeingCutShort(t *testing.T) {
	for content, want := range map[string]string{`"abc`: "abc", `"a" url("data:`: "a", `"a\"`: `a"`, `"`: ""} {
		if got, _ := generatedText(content); got != want {
			t.Errorf("%s gave %q, want %q", content, got, want)
		}
	}
}

func BenchmarkNamesOf30000Controls(b *testing.B) {
	controls := slices.DeleteFunc(slices.Clone(largeTable(b, 10000).Nodes), func(n *dom.Node) bool {
		return !slices.Contains([]string{"link", "checkbox", "button"}, Role(n))
	})
	for b.Loop() {
		for _, n := range controls {
			Name(n)
		}
	}
}
