package locator

import (
	"testing"
	"unicode"
)

func patternOf(t interface{ Fatalf(string, ...any) }, literal string) *pattern {
	return mustParse(t, "getByText("+literal+")").steps[0].(find).test.(smallestWithText).text
}

func TestRegexMeansWhatItDoesInJavaScript(t *testing.T) {
	for _, c := range []struct{ literal, matches, rejects string }{
		{`/^a.b$/`, "a-b", "a\rb"},
		{`/^a.b$/s`, "a\nb", "ab"},
		{`/^b$/m`, "a\nb\nc", "ab"},
		{`/b/y`, "ba", "ab"},
		{`/x|é/gi`, "É", "e"},
		{`/a\sb/`, "a\u00a0b", "a\u200bb"},
		{`/^[^\S\n]$/`, "\u3000", "\n"},
		{`/^[\s-x]+$/`, " -x", "a"},
		{`/^[\w-.]+$/`, "a-b.c", "a,b"},
		{`/^[a-c-]+$/`, "b-", "d"},
		{`/^[[:alpha:]]$/`, "a]", "b"},
		{`/a[^]b/`, "a\nb", "ab"},
		{`/a[]|b/`, "b", "a"},
		{`/[\b]\cJ\0/`, "\b\n\x00", "b"},
		{`/\bcat\B/`, "a cats", "a cat"},
		{`/^\x41\u0042\u{43}\ud83d\ude00$/u`, "ABC😀", "ABC"},
		{`/^\p{Lu}\P{L}\p{Script=Greek}$/u`, "É1λ", "É1l"},
		{`/^\p{L}\A\z\Q\/$/`, "p{L}AzQ/", "a"},
		{`/^(?<year>\d{4})(?:-\d{01,2}?){1,}$/`, "2024-1-02", "2024"},
		{`/^[\p{L}--[a-z]]+$/v`, "ÉA", "Éa"},
		{`/^[\w&&[^\d_]&&[a-c\d]]$/v`, "b", "1"},
		{`/^[[a-c]--b]+$/iv`, "Ac", "B"},
		{`/^[\w&&a][^]$/iv`, "A\n", "b\n"},
		{`/[a--a]|[]|b/v`, "b", "a"},
		{`/^a{,2}{b}$/`, "a{,2}{b}", "aa"},
	} {
		if regex := patternOf(t, c.literal).regex; !regex.MatchString(c.matches) || regex.MatchString(c.rejects) {
			t.Errorf("%s, as %s, must match %q and not %q", c.literal, regex, c.matches, c.rejects)
		}
	}
}

func TestSpaceIsTheSameEverywhere(t *testing.T) {
	space, other := patternOf(t, `/\s/`).regex, patternOf(t, `/\S/`).regex
	for r := range rune(0x10100) {
		if space.MatchString(string(r)) != isSpace(r) || other.MatchString(string(r)) == isSpace(r) {
			t.Errorf("they disagree on %U", r)
		}
	}
	if !other.MatchString(string(unicode.MaxRune)) {
		t.Error(`\S stops short`)
	}
}
