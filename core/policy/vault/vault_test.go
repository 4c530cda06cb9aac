package vault

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWhereASecretMayGo(t *testing.T) {
	for given, pages := range map[string]map[string]bool{
		"Shop.Example": {
			"https://shop.example/login?a=%": true, "https://id.shop.example:8443/": true, "http://shop.example/": false,
			"https://myshop.example/": false, "https://shop.example.evil.test/": false, "https://shop.example@evil.test/": false,
			"https://evil.test/#https://shop.example/": false, "blob:https://shop.example/1": false, "about:blank": false, "": false,
		},
		"https://www.shop.example/login": {"https://www.shop.example/": true, "https://shop.example/": false},
		"http://intranet.test":           {"http://intranet.test/": true, "https://intranet.test/": true},
		"localhost:3000":                 {"http://localhost:3000/": true, "http://localhost:4000/": false, "http://localhost/": false},
		"shop.example:443":               {"https://shop.example/": true},
		"bücher.example":                 {"https://xn--bcher-kva.example/": true},
		"[::1]":                          {"http://[::1]:8080/": true},
	} {
		site, err := ParseSite(" " + given + " ")
		if err != nil {
			t.Fatal(err)
		}
		for page, want := range pages {
			if (Secret{Sites: []string{site}}).Allows(page) != want {
				t.Errorf("bound to %q, %q is allowed: %t", given, page, !want)
			}
		}
	}
	for _, bad := range []string{"", "com", "*", "file:///etc", "shop example", "ftp://shop.example"} {
		if site, err := ParseSite(bad); err == nil {
			t.Errorf("%q was taken as %q", bad, site)
		}
	}
}

func TestAValueIsHiddenHoweverItIsWritten(t *testing.T) {
	asJSON := func(text string) string {
		encoded, _ := json.Marshal(text)
		return string(encoded[1 : len(encoded)-1])
	}
	forms := []func(string) string{
		strings.Clone, strings.ToUpper, url.QueryEscape, url.PathEscape, html.EscapeString, asJSON,
		func(text string) string { return asJSON(asJSON(text)) },
		func(text string) string { return string([]rune(text)[:min(len([]rune(text)), shortestPrefix)]) },
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-c1 "'<&%+\\é😀]{6,20}`).Draw(t, "value")
		var known Known
		known.Add([]Secret{{Value: value}})
		written := rapid.SampledFrom(forms).Draw(t, "form")(value)
		if got := known.Hide("x=" + written + "; y"); got != "x=***; y" {
			t.Fatalf("%q is left of %q", got, written)
		}
	})
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	var known Known
	known.Add([]Secret{{Value: "correct horse"}, {Value: "tiny"}})
	const text = "That is correct. A tiny horse."
	if got := known.Hide(text); got != text {
		t.Error(got)
	}
}
