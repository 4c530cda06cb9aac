package quote

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

const breaks = "\n\v\f\r\u0085\u2028\u2029"

var (
	ref     = regexp.MustCompile(`\[e\d+\]`)
	hostile = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
		"[e1]", "[e", "[", "e", "1", "]", `"`, `\`, " ", "\t", "\n", "\r", "\v", "\u0085", "\u2028", "\u200b", "\u202e", "\x00", "\xff", "é", "😀",
		`Tab 1 "`, "[Cut at ",
	})), func(parts []string) string { return strings.Join(parts, "") })
)

func TestExamples(t *testing.T) {
	for _, c := range [][2]string{
		{Line(" a \n\t b "), "a b"},
		{Line("[e\u200b12]"), `[e12\]`},
		{Line("👩\u200d💻"), "👩\u200d💻"},
		{Cut("ééé", 3), "ééé"},
		{Cut("éééé", 3), "éé…"},
		{String("a\"b\r\nc\\", 20), `"a\"b\nc\\"`},
		{JSON([]byte(`["[e1]"]`)), `["[e1\u005d"]`},
		{Block("Tab 1 \"x\"\nTable\rPage \"y\" [e2]\n"), "\\Tab 1 \"x\"\nTable\r\\Page \"y\" [e2\\]"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestQuotedTextForgesNoLineOrRef(t *testing.T) {
	closedOnce := regexp.MustCompile(`^"([^"\\]|\\.)*"$`)
	rapid.Check(t, func(t *rapid.T) {
		text := hostile.Draw(t, "text")
		quoted := String(text, rapid.IntRange(1, 30).Draw(t, "limit"))
		for _, got := range []string{Line(text), URL(text), quoted} {
			if strings.ContainsAny(got, breaks+"\x00\u202e") || ref.MatchString(got) || !utf8.ValidString(got) {
				t.Fatalf("%q", got)
			}
		}
		if !closedOnce.MatchString(quoted) {
			t.Fatalf("%q leaves its quotes", quoted)
		}
	})
}

func TestCutKeepsAPrefixWithinTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := rapid.String().Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "limit")
		got := Cut(text, limit)
		if utf8.RuneCountInString(got) != min(limit, utf8.RuneCountInString(text)) || !strings.HasPrefix(text, strings.TrimSuffix(got, "…")) {
			t.Fatalf("%q", got)
		}
	})
}

func TestJSONMeansTheSameOnOneLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		given, _ := json.MarshalIndent(map[string][]string{hostile.Draw(t, "key"): {hostile.Draw(t, "value")}}, "", " ")
		got := JSON(given)
		var before, after any
		if json.Unmarshal(given, &before) != nil || json.Unmarshal([]byte(got), &after) != nil || !reflect.DeepEqual(before, after) ||
			strings.ContainsAny(got, breaks) || ref.MatchString(got) {
			t.Fatalf("%s became %s", given, got)
		}
	})
}

func TestBlockForgesNoHeaderOrRef(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := Block(hostile.Draw(t, "text"))
		for line := range strings.FieldsFuncSeq(got, func(r rune) bool { return strings.ContainsRune(breaks, r) }) {
			if strings.HasPrefix(line, `Tab 1 "`) || strings.HasPrefix(line, "[Cut at ") || ref.MatchString(line) {
				t.Fatalf("%q", got)
			}
		}
	})
}

func TestPlainTextIsWhatCleaningLeavesAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab~!  \t\x7f\x1f"))).Draw(t, "text")
		cleaned := Line("\n" + text) // which is never plain
		if IsPlain(text) != (cleaned == text) || Line(text) != cleaned {
			t.Fatalf("%q is cleaned to %q", text, cleaned)
		}
	})
}
