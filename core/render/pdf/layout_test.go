package pdf

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func at(x, y float64, text string) run {
	return run{Text: text, X: x, Y: y, Width: 5 * float64(len([]rune(text))), Size: 10}
}

func TestLayout(t *testing.T) {
	prose := strings.Repeat("word ", 6)
	hebrew := func(x float64, text string) run { r := at(x, 0, text); r.RTL = true; return r }
	for name, c := range map[string]struct {
		runs []run
		want string
	}{
		"pieces of a word and a line": {[]run{at(0, 0, "to"), at(10, 0, "tal"), at(28, 0, "due"), {Text: "2", X: 43, Y: -4, Size: 7}}, "total due^2"},
		"paragraphs":                  {[]run{at(0, 0, "a"), at(0, 12, "b"), at(0, 40, "c")}, "a\nb\n\nc"},
		"values drawn after labels":   {[]run{at(0, 0, "Net"), at(0, 12, "Tax"), at(50, 0, "10"), at(50, 12, "2")}, "Net       10\nTax       2"},
		"an empty cell":               {[]run{at(0, 0, "A"), at(20, 0, "B"), at(40, 0, "C"), at(0, 12, "1"), at(40, 12, "3")}, "A   B   C\n1       3"},
		"text drawn twice":            {[]run{at(0, 0, "Bold"), at(0.3, 0, "Bold")}, "Bold"},
		"from the right":              {[]run{hebrew(18, "אבג"), hebrew(0, "דהו")}, "אבג דהו"},
		"text in another direction":   {[]run{at(0, 0, "a"), {Text: "DRAFT", Size: 10, Direction: 3}, at(5, 0, "b")}, "ab\n\nDRAFT"},
		"two columns of prose": {
			[]run{at(0, 0, prose+"1"), at(0, 12, prose+"2"), at(300, 0, prose+"3"), at(300, 12, prose+"4")},
			prose + "1\n" + prose + "2\n\n" + prose + "3\n" + prose + "4",
		},
	} {
		if got := (sheet{Runs: c.runs}).text(); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestEveryRunIsWrittenOnce(t *testing.T) {
	length := rapid.OneOf(rapid.Float64Range(0, 50), rapid.Float64Range(-1e12, 1e12))
	rapid.Check(t, func(t *rapid.T) {
		var s sheet
		for i := range rapid.IntRange(0, 30).Draw(t, "runs") {
			s.Runs = append(s.Runs, run{
				Text: fmt.Sprintf("<%d>", i) + strings.Repeat("x", rapid.IntRange(0, 40).Draw(t, "letters")),
				X:    length.Draw(t, "x"), Y: length.Draw(t, "y"), Width: length.Draw(t, "width"), Size: length.Draw(t, "size"),
				Direction: rapid.IntRange(0, 1).Draw(t, "direction"), RTL: rapid.Bool().Draw(t, "rtl"),
			})
		}
		text := s.text()
		for _, r := range s.Runs {
			if strings.Count(text, r.Text) != 1 || len(text) > len(s.Runs)*(maxIndent+50) {
				t.Fatalf("%q is not once in %q, or that is too long", r.Text, text)
			}
		}
	})
}
