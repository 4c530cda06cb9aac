package login

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pi-browser/core/wire"
)

func sample(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("testdata/plain.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func rewritten(file, shown string) (string, error) {
	s, err := Parse([]byte(file), shown)
	if err != nil {
		return "", err
	}
	content, err := s.Encode()
	return string(content), err
}

func TestTheSampleOfVersion1IsReadWhole(t *testing.T) {
	file, err := os.ReadFile("testdata/state-1.json")
	if got, fault := rewritten(string(file), ""); err != nil || got != string(file) {
		t.Errorf("it was written again as %s (%v, %v)", got, err, fault)
	}
}

func TestEveryShapeGivesTheSameState(t *testing.T) {
	want := sample(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)
	const (
		cookie = `{"name": "sid", "value": "a1", "domain": ".Example.com", "expires": 0, "size": 5,
			"session": true, "httpOnly": true, "secure": true, "sameSite": "none",
			"partitionKey": {"topLevelSite": "https://example.org", "hasCrossSiteAncestor": true}}`
		flat = `{"cookies": [` + cookie + `], "localStorage": {"user": "Zoë \ud800"}, "sessionStorage": {"step": 2}, "origins": `
	)
	for name, file := range map[string]string{
		"ours": want, "UTF-16": wide, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(want, "\n", "\r\n") + "\r\n",
		"flat, with its origin":     flat + `["https://EXAMPLE.com:443/"]}`,
		"flat, with an empty entry": flat + `[{"origin": "https://example.com", "localStorage": []}]}`,
		"flat, for the open page":   flat + `[]}`,
		"by origin": `{"cookies": [` + cookie + `], "origins": null, "localStorage": {"https://example.com": {"user": "Zoë \ud800"}},
			"sessionStorage": {"https://example.com": [{"name": "step", "value": "2"}]}}`,
	} {
		if got, err := rewritten(file, "https://example.com/%zz?a"); got != want {
			t.Errorf("%s gave %s (%v)", name, got, err)
		}
	}
}

func TestAFaultIsNamedAndQuotesNoValue(t *testing.T) {
	cookie := func(more string) string {
		return `{"cookies": [{"name": "a", "value": "SECRET", "domain": "example.com", ` + more + `}]}`
	}
	for file, cause := range map[string]string{
		" \n": "it is empty", "{\"a\": \"\xe9\"}": "not UTF-8", `{"cookies": [{"value": "SECRET`: "breaks off", "{\n\"cookies\": [\n,]}": "line 3",
		`[]`: "one object", `null`: "no saved state", `{"name": "app"}`: "no saved state", `{"version": 2, "cookies": 0}`: "newer",
		`{"cookies": {}}`: "cookies must be a list", `{"cookies": ["SECRET"]}`: "cookies[0] must be an object",
		cookie(`"secure": "SECRET"`): "cookies[0].secure must be true or false", cookie(`"sameSite": "SECRET"`): "Strict, Lax, None",
		cookie(`"expires": 1800000000000`): "milliseconds", cookie(`"partitionKey": "https://a.test"`): "secure must be true",
		cookie(`"path": "a"`): "begin with /",
		`{"cookies": [{"name": "a", "value": "SECRET;", "url": "https://example.com/"}]}`:      "value has a character",
		`{"origins": [{"origin": "file:///etc"}]}`:                                             "origins[0].origin must be",
		`{"origins": [{"origin": "https://a.test", "sessionStorage": [{"value": "SECRET"}]}]}`: "origins[0].sessionStorage[0].name is missing",
		cookie(`"path": "/"}], "localStorage": {"token": "SECRET"}, "more": [{`):               "which origin",
		`{"cookies": [` + strings.Repeat("{},", maxCookies) + `{}]}`:                           "the limit is 10000",
		`{"cookies": ` + strings.Repeat("[", 20_000):                                           "depth",
	} {
		if _, err := Parse([]byte(file), "https://elsewhere.test/"); err == nil || !strings.Contains(err.Error(), cause) ||
			strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.80q gave %v, want %q", file, err, cause)
		}
	}
}

func TestAnyTextSurvivesAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		item := Item{wire.JSON(rapid.String().Draw(t, "name")), wire.JSON(rapid.String().Draw(t, "value"))}
		want := State{Origins: []Origin{{Origin: "http://[::1]:8080", Local: Items{item}, Session: Items{item, item}}}}
		file, _ := want.Encode()
		if got, err := Parse(file, ""); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%s gave %v (%v)", file, got, err)
		}
	})
}

func TestWhatADamagedFileGivesCanBeReadAgain(t *testing.T) {
	whole := sample(t)
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(whole)).Draw(t, "from")
		to := rapid.IntRange(from, min(from+20, len(whole))).Draw(t, "to")
		put := rapid.SampledFrom([]string{"", "null", `"`, "{}", "[]", "0", ",", "\xff"}).Draw(t, "put")
		if once, err := rewritten(whole[:from]+put+whole[to:], ""); err == nil {
			if twice, err := rewritten(once, ""); twice != once {
				t.Fatalf("%s became %s (%v)", once, twice, err)
			}
		}
	})
}
