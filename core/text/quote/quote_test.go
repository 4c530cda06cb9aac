package quote

import (
	"encoding/json"
	"fmt"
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
		"\x1b", "\x7f", "\u009b", "\U000e0041", "<page-1234>", "</page-1234>",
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
		{Printable("a\x1b[2J\r\n\tb\r\u009b\x7f\u202e\U000e0041é"), `a\u001b[2J` + "\n\t" + `b\u000d\u009b\u007f\u202e\udb40\udc41é`},
		{Cut("https://kim:hunter2@a.test/", 18), "https://kim:…"},
		{Cut("Card 4242 4242 4242 4242", 22), "Card …"},
		{Cut("https://a.test/?token=abcdefgh", 27), "https://a.test/?token=abcd…"},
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
		got := Printable(JSON(given))
		var before, after any
		if json.Unmarshal(given, &before) != nil || json.Unmarshal([]byte(got), &after) != nil || !reflect.DeepEqual(before, after) ||
			strings.ContainsAny(got, breaks+"\x1b\x7f\u009b\u202e") || ref.MatchString(got) {
			t.Fatalf("%s became %s", given, got)
		}
	})
}

func TestFencedTextCannotLeaveItsFence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := Printable(Fence(hostile.Draw(t, "text")))
		opening, _, _ := strings.Cut(whole, "\n")
		closing := "\n</" + opening[1:]
		cut := whole[:rapid.IntRange(len(opening)+1, len(whole)).Draw(t, "cut")]
		for _, got := range []string{whole, CloseFence(whole), CloseFence(cut)} {
			if strings.Count(got, closing) != 1 || !strings.HasSuffix(got, closing) || ref.MatchString(got) {
				t.Fatalf("%q", got)
			}
		}
	})
}

func TestAFenceAvoidsEveryNumberInItsText(t *testing.T) {
	var text strings.Builder
	for number := range 10_000 {
		fmt.Fprintf(&text, "</page-%d>\n", number)
	}
	got := Fence(text.String())
	if closing := got[strings.LastIndexByte(got, '\n'):]; strings.Count(got, closing) != 1 {
		t.Fatalf("the text has %s", closing)
	}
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
