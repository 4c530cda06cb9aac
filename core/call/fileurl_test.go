package call

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPaths(t *testing.T) {
	for url, want := range map[string][]string{
		"https://a.test/file:///x": nil, "data:,file:///x": nil, "": nil, "view-source:https://a.test/": nil, "files:///x": nil,

		"file:///a/b?c#d":               {"/a/b"},
		"  FILE://LocalHost/a#b?c\n  ":  {"/a"},
		"fi\tle:/a/\nb":                 {"/a/b"},
		"file:a/b":                      {"/a/b"},
		`file:\\\a\b`:                   {"/a/b"},
		"file:":                         {"/"},
		"file://":                       {"/"},
		"view-source:file:///a/":        {"/a"},
		"file:///a/%2e%2E/./b/../../.c": {"/.c"},
		"file:///a//../b":               {"/a/b"},
		"file:///100%/%e9%2541%3F":      {"/100%/\xe9%41?"},
		"file://server/share/a":         {"/share/a", "//server/share/a"},
		"file:///C|/../Users/a":         {"/Users/a", "C:/Users/a"},
		"file://c:/a":                   {"/a", "//c:/a", "c:/a"},
	} {
		if got := Paths(url); !slices.Equal(got, want) {
			t.Errorf("%q means %q, want %q", url, got, want)
		}
	}
}

func TestEverySpellingOfAPathMeansIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`\.?[a-z%?# é]{1,5}x`), 1, 4).Draw(t, "names")
		url := rapid.SampledFrom([]string{"file://", "File://localhost", "view-source:file://", "file://host"}).Draw(t, "start")
		for _, name := range names {
			url += rapid.SampledFrom([]string{"/", `\`, "/./", "/up/../", "/up/%2e./", "/\t"}).Draw(t, "separator")
			for _, b := range []byte(name) {
				if strings.ContainsRune("%?#", rune(b)) || rapid.Bool().Draw(t, "escaped") {
					url += fmt.Sprintf("%%%02x", b)
				} else {
					url += string([]byte{b})
				}
			}
		}
		url += rapid.SampledFrom([]string{"", "?a/../b", "#a/../b", "/", " "}).Draw(t, "end")
		if want := "/" + strings.Join(names, "/"); !slices.Contains(Paths(url), want) {
			t.Fatalf("%q means %q, want %q", url, Paths(url), want)
		}
		Paths("file:" + rapid.String().Draw(t, "anything"))
	})
}
