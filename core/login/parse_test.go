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
	for _, name := range []string{"state-1.json", "state-1-indexeddb.json"} {
		file, err := os.ReadFile("testdata/" + name)
		if got, fault := rewritten(string(file), ""); err != nil || got != string(file) {
			t.Errorf("%s was written again as %s (%v, %v)", name, got, err, fault)
		}
	}
}

func TestAListOfCookiesIsAState(t *testing.T) {
	want, _ := rewritten(`{"cookies": [
		{"name": "a", "value": "1", "domain": ".example.com", "expires": 1900000000, "secure": true, "httpOnly": true, "sameSite": "None"},
		{"name": "b", "value": "2", "domain": "www.example.com", "expires": -1}]}`, "")
	for name, members := range map[string][2]string{
		"Playwright": {`"domain": ".example.com", "expires": 1900000000, "sameSite": "None"`, `"domain": "www.example.com", "expires": -1`},
		"Selenium":   {`"domain": ".example.com", "expiry": 1900000000, "sameSite": "None"`, `"domain": "www.example.com"`},
		"an extension": {
			`"domain": ".example.com", "expirationDate": 1900000000, "hostOnly": false, "session": false, "sameSite": "no_restriction", "storeId": "0", "id": 1`,
			`"domain": "www.example.com", "hostOnly": true, "session": true, "sameSite": "unspecified"`,
		},
		"an extension that goes by hostOnly": {
			`"domain": "example.com", "expirationDate": 1900000000, "hostOnly": false, "sameSite": "no_restriction", "partitionKey": null`,
			`"domain": ".www.example.com", "hostOnly": true, "session": true, "expirationDate": 5, "sameSite": null, "storeId": null`,
		},
	} {
		file := "\ufeff\r\n" + `[{"name": "a", "value": "1", "secure": true, "httpOnly": true, ` + members[0] + `}, {"name": "b", "value": "2", ` + members[1] + "}]\r\n"
		if got, err := rewritten(file, ""); err != nil || got != want {
			t.Errorf("%s gave %s (%v)", name, got, err)
		}
	}
}

func TestTheLargestDatabasesMakeRoom(t *testing.T) {
	sized := func(name string, size int) Database { return Database{name, make(wire.RawJSON, size)} }
	s := State{Origins: []Origin{{Databases: []Database{sized("login", 100), sized("mail", MaxFile/2)}}, {Databases: []Database{sized("maps", MaxFile/2+1)}}}}
	var dropped []string
	s.Fit(func(_ string, db Database) { dropped = append(dropped, db.Name) })
	if _, err := s.Encode(); err != nil || fmt.Sprint(dropped) != "[maps]" {
		t.Error(dropped, err)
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
	database := func(more string) string {
		return `{"origins": [{"origin": "https://a.test", "indexedDB": [{"name": "a", ` + more + `}]}]}`
	}
	for file, cause := range map[string]string{
		" \n": "it is empty", "{\"a\": \"\xe9\"}": "not UTF-8", `{"cookies": [{"value": "SECRET`: "breaks off", "{\n\"cookies\": [\n,]}": "line 3",
		`[]`: "is empty", `7`: "one object", `["SECRET"]`: "cookies[0] must be", `[{"value": "SECRET`: "breaks off", "# Netscape HTTP Cookie File\n": "cookies.txt", `null`: "no saved state", `{"name": "app"}`: "no saved state", `{"version": 2, "cookies": 0}`: "newer",
		`{"cookies": {}}`: "cookies must be a list", `{"cookies": ["SECRET"]}`: "cookies[0] must be an object",
		cookie(`"secure": "SECRET"`): "cookies[0].secure must be true or false", cookie(`"sameSite": "SECRET"`): "Strict, Lax, None",
		cookie(`"expires": 1800000000000`): "milliseconds", cookie(`"partitionKey": "https://a.test"`): "secure must be true",
		cookie(`"path": "a"`): "begin with /",
		`{"cookies": [{"name": "a", "value": "SECRET;", "url": "https://example.com/"}]}`:      "value has a character",
		`{"origins": [{"origin": "file:///etc"}]}`:                                             "origins[0].origin must be",
		`{"origins": [{"origin": "https://a.test", "sessionStorage": [{"value": "SECRET"}]}]}`: "origins[0].sessionStorage[0].name is missing",
		cookie(`"path": "/"}], "localStorage": {"token": "SECRET"}, "more": [{`):               "which origin",
		`{"cookies": [` + strings.Repeat("{},", maxCookies) + `{}]}`:                           "the limit is 10000",
		database(`"version": 0, "stores": []`):                                                 "origins[0].indexedDB[0].version must be", database(`"version": 1`): "stores is missing",
		database(`"version": 1, "stores": [{"name": "a", "records": ["SECRET"]}]`):                          "stores[0].records[0] must be an object",
		database(`"version": 1, "stores": [{"name": "a", "indexes": [{"name": "b", "unique": "SECRET"}]}]`): "indexes[0].unique must be",
		`{"cookies": ` + strings.Repeat("[", 20_000):                                                        "depth",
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
