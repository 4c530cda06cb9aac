package sourcemap

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/testharness/rig/seeded"
)

func init() { seeded.Checks(1000) }

func TestLibraryFramesAreFoldedButForTheOneThatThrew(t *testing.T) {
	const stack = "Error: at x:1:2\n    at a (http://h/node_modules/l.js:1:2)\n    at b (http://h/node_modules/l.js:3:4)\n    at Array.map (<anonymous>)\n" +
		"    at async http://h/(shop)/app.js?t=1:5:6\n    at c (http://h/node_modules/l.js:7:8)\n    at d (http://h/node_modules/l.js:9:1)"
	const want = "Error: at x:1:2\n    at a (http://h/node_modules/l.js:1:2)\n    … 1 library frame\n    at Array.map (<anonymous>)\n" +
		"    at async app.ts:13:1\n    … 2 library frames"
	positions := Frames(stack)
	if positions[2] != (Position{URL: "http://h/(shop)/app.js?t=1", Line: 5, Column: 6}) {
		t.Fatalf("the frames are %v", positions)
	}
	positions[2] = Position{URL: "app.ts", Line: 13, Column: 1}
	if got := rewrite(stack, positions); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTextWithoutMapsStaysAsItIs(t *testing.T) {
	piece := rapid.SampledFrom([]string{"\n", "\n    at ", " ", "(", ")", "f", "http://h/a.js", ":1", ":07", ":1:2", ":99999999999999999999", "é"})
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.Map(rapid.SliceOf(piece), func(parts []string) string { return strings.Join(parts, "") }), 2, 2).Draw(t, "texts")
		if got := rewrite(texts[0], Frames(texts[0])); got != texts[0] {
			t.Fatalf("it became %q", got)
		}
		if !slices.Equal(Frames(strings.Join(texts, "\n")), append(Frames(texts[0]), Frames(texts[1])...)) {
			t.Fatal("the frames of two stacks are not those of each")
		}
	})
}
