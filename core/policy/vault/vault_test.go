package vault

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/core/text/mask"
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
	known.Add([]Secret{{Value: "correct horse"}})
	const text = "That is correct. A tiny horse."
	if got := known.Hide(text); got != text {
		t.Error(got)
	}
}

// In the examples, «» is around what is masked.
func TestAShortValueIsHiddenWhereItStandsAlone(t *testing.T) {
	for value, example := range map[string]string{
		"4711":     `«4711» PIN: «4711». "«4711»" ?pin=«4711»&n=1 %3D«4711»%26 a\n«4711» 7,«4711»,9 密码是«4711»。 [e4711] 47110 94711 0.4711 4711.5 12-4711 a4711f`,
		"tiny":     `«TINY», "«tiny»", destiny, tinyé`,
		"a b!":     `«a b!»c «a+b%21» ba b!`,
		"7":        `"«7»" ?digit=«7»&n=1 Step 7 of 7, [e7] [level=7] "77" "7 days"`,
		"a\nbcdef": `«a\nbcdef»`,
	} {
		var known Known
		known.Add([]Secret{{Value: value}})
		given, want := strings.NewReplacer("«", "", "»", "").Replace(example), regexp.MustCompile("«.*?»").ReplaceAllString(example, "***")
		if got := known.Hide(given); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHidingLeavesJSONWhole(t *testing.T) {
	var known Known
	known.Add([]Secret{{Value: "4711"}, {Value: "text"}, {Value: "made-up-9f3"}})
	got := known.HideInJSON(`{"text":"a \"text\":","n":[4711,47110,1.4711],"made-up-9f3":"4711"}`)
	if want := `{"text":"a \"***\":","n":["***",47110,1.4711],"***":"***"}`; got != want {
		t.Error(got)
	}
}

func TestAJobsPINsDoNotComeToMaskEveryNumber(t *testing.T) {
	var known Known
	known.Add([]Secret{{Value: "1000"}, {Name: "card", Value: "1000"}, {Value: "long input"}})
	for pin := 2000; pin < 3000; pin++ {
		known.Add([]Secret{{Value: "1001"}, {Value: fmt.Sprint(pin)}})
	}
	if got := known.Hide("1000 1001 long input 2000 2999"); got != "*** *** *** 2000 ***" {
		t.Error(got)
	}
}

func TestASecretInPartsNeverSurvivesTheMarkupBetweenThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var known Known
		secret := rapid.StringMatching(`[QZ7]{6,20}`).Draw(t, "secret")
		known.Add([]Secret{{Name: "shop", Value: secret}})
		var parts []string
		for rest := "it was " + secret + " today"; rest != ""; {
			size := rapid.IntRange(1, len(rest)).Draw(t, "size")
			parts, rest = append(parts, rest[:size]), rest[size:]
		}
		for i, hidden := range mask.HideAcross(parts, known.Finder()) {
			parts[i] = hidden
		}
		if got := strings.ReplaceAll(known.Hide(strings.Join(parts, "|")), "|", ""); got != "it was *** today" {
			t.Fatalf("%q became %q", parts, got)
		}
	})
}
