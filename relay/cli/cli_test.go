package cli

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func reordered(args []string) []string {
	return globalsFirst(append([]string{"pi-browser"}, args...), globalFlags())[1:]
}

func TestGlobalsFirst(t *testing.T) {
	for given, want := range map[string]string{
		"call tabs --json":            "--json call tabs",
		"turn --session a end":        "--session a turn end",
		"call tabs - --session=a":     "--session=a call tabs -",
		"close --session --json":      "--session --json close",
		"open --launch -- --json":     "--launch open -- --json",
		"open url --session":          "--session",
		"open --unknown json --jsonx": "open --unknown json --jsonx",
	} {
		if got := strings.Join(reordered(strings.Fields(given)), " "); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}

func TestGlobalsMayStandAnywhere(t *testing.T) {
	global := rapid.SampledFrom([][]string{{"--json"}, {"--json=false"}, {"--launch"}, {"--session", "call"}, {"--session", "--"}, {"--browser", "--json"}, {"--browser="}})
	word := rapid.SampledFrom([]string{"call", "-", "", "json", "--help", `{"a":"--json=1"}`, "session=a"})
	rapid.Check(t, func(t *rapid.T) {
		var args, globals, words []string
		for _, isGlobal := range rapid.SliceOf(rapid.Bool()).Draw(t, "shape") {
			if isGlobal {
				flag := global.Draw(t, "flag")
				args, globals = append(args, flag...), append(globals, flag...)
			} else {
				other := word.Draw(t, "word")
				args, words = append(args, other), append(words, other)
			}
		}
		if got := reordered(args); !slices.Equal(got, append(globals, words...)) {
			t.Fatalf("%q became %q", args, got)
		}
	})
}
