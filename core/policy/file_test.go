package policy

import (
	_ "embed"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pi-browser/core/wire"
)

const sample = "{\n \"deny\": [\"eval\"],\n \"sites\": {\"deny\": [\"Bücher.test\"], \"ask\": []}\n}\n"

func TestAFileAsEditorsSaveIt(t *testing.T) {
	want := File{Deny: []Category{Eval}, Sites: Sites{Deny: Domains{"xn--bcher-kva.test"}, Ask: []Category{}}}
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), "\n\n" + sample + " \n\n",
		little, big, string(wire.JSON(want))} {
		if got, err := ParseFile([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestTheSampleOfVersion1IsReadWhole(t *testing.T) {
	want := File{Deny: []Category{Eval, Clipboard}, Confirm: []Category{Upload}, Sites: Sites{
		Allow: Domains{"wiki.example.com"}, Deny: Domains{"admin.example.com"}, Confirm: Domains{"mail.example.com"},
		SensitiveSites: new(true), FirstVisit: []Category{Input}, Ask: []Category{PaymentInput, Purchase},
	}}
	if got, err := ParseFile(version1); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

//go:embed testdata/policy-1.json
var version1 []byte

func TestABadFileNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":2,"denials":[]}`:              "version 2, which needs a newer pi-browser",
		`{"version":"1"}`:                         "version must be a number",
		`{"denny":[]}`:                            "denny is not a known key. Did you mean deny?",
		`{"sites":{"block":[]}}`:                  "sites.block is not a known key",
		`{"Deny":["eval"]}`:                       "Deny is not a known key",
		`{"deny":["evaluate"]}`:                   `deny has "evaluate", which is not one of read,`,
		`{"deny":[" eval"]}`:                      `deny has " eval"`,
		`{"sites":{"ask":["eval"]}}`:              `sites.ask has "eval"`,
		`{"sites":{"firstVisit":["purchase"]}}`:   `sites.firstVisit has "purchase"`,
		`{"sites":{"deny":["a.test/x"]}}`:         "sites.deny[0]",
		`{"deny":"eval"}`:                         "deny must be an array",
		`{"deny":[null]}`:                         "deny[0] must be a string",
		`{"sites":{"sensitiveSites":"no"}}`:       "must be a boolean",
		`{"deny":["eval"],"deny":[]}`:             "duplicate",
		`{"deny":["eval"],}`:                      "not valid JSON",
		`{}{"deny":["eval"]}`:                     "not valid JSON",
		`["eval"]`:                                "it must be an object",
		"":                                        "it is empty",
		"null":                                    "it is empty",
		"{\"sites\":{\"deny\":[\"b\xfc.test\"]}}": "not UTF-8",
		"{\x00}\x00":                              "not UTF-8",
		strings.Repeat("[", 1000):                 "levels deep",
		strings.Repeat(" ", wire.MaxPolicy+1):     "the limit",
	} {
		if _, err := ParseFile([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", text, err, want)
		}
	}
	for text, want := range map[string]string{
		`{"disabledAgents":["cursor"]}`: "disabledAgents", `{"blockedDomains":["*"]}`: "blockedDomains[0]",
		`{"actionPolicy":{"deny":["x"]}}`: "actionPolicy.deny",
	} {
		if _, err := ParseManaged([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

// A slip of one key must not leave a file that passes and has lost a rule.
func TestASlipNeverDropsARule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at, cut := rapid.IntRange(0, len(sample)-1).Draw(t, "at"), rapid.IntRange(0, 1).Draw(t, "cut")
		text := sample[:at] + rapid.StringMatching(`[ -~]?`).Draw(t, "typed") + sample[at+cut:]
		if file, err := ParseFile([]byte(text)); err == nil && (len(file.Deny) != 1 || len(file.Sites.Deny) != 1) {
			t.Fatalf("%s gave %+v", text, file)
		}
	})
}
