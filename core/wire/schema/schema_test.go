package schema

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/core/wire"
)

type Common struct {
	Browser string `json:"browser" arg:"unlisted"`
}

type sample struct {
	Target string   `json:"target" arg:"required" range:"1 5" help:"What"`
	Count  int      `json:"count" range:"0 9"`
	X      *float64 `json:"x" range:"1 9"`
	On     bool     `json:"on"`
	Keys   []string `json:"keys" enum:"a b" range:"0 2"`
	Rows   []struct {
		Text string `json:"text" arg:"required"`
	} `json:"rows"`
	Params wire.RawJSON `json:"params"`
	Common
}

var sampleSchema = For(reflect.TypeFor[sample]())

func TestSchemaListsPropertiesInOrder(t *testing.T) {
	const want = `{"type":"object","properties":{"target":{"type":"string","description":"What"},"count":{"type":"integer"},` +
		`"x":{"type":"number"},"on":{"type":"boolean"},"keys":{"type":"array","items":{"type":"string","enum":["a","b"]}},` +
		`"rows":{"type":"array","items":{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}},` +
		`"params":{"type":"object","properties":{},"additionalProperties":true}},"required":["target"]}`
	if got := string(wire.JSON(sampleSchema)); got != want {
		t.Fatal(got)
	}
}

func TestGoodArgumentsPass(t *testing.T) {
	for _, args := range []string{
		" {\"target\" : \"ééééé\" , \"count\" : 9 }\r\n", `{"target":"\ud800"}`, `{"target":"a","count":null,"unknown":null}`,
		`{"target":"a","browser":"edge","x":1.5,"on":false,"keys":["b"],"rows":[{"text":""}],"params":{"any":[[]]}}`,
		`{"target":"a","browser":"\"` + strings.Repeat("[", 100) + `"}`,
	} {
		if _, err := sampleSchema.Check(wire.RawJSON(args)); err != nil {
			t.Errorf("%s: %v", args, err)
		}
	}
}

// Many clients have only one kind of number.
func TestAnIntegerMayBeWrittenAsAnyNumber(t *testing.T) {
	const params = `{"z": 1.0, "a": 12345678901234567890}`
	for _, five := range []string{"5", "5.0", "5e0", "0.50E+1"} {
		got, err := Decode[sample](wire.RawJSON(`{"target":"a","x":1.5,"params":` + params + `,"count":` + five + `}`))
		if err != nil || got.Count != 5 || *got.X != 1.5 || string(got.Params) != params {
			t.Errorf("%s gave %+v, %v", five, got, err)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	const invalid, large = "INVALID_ARGUMENT: ", "TOO_LARGE: "
	for args, want := range map[string]string{
		``:                             invalid + "target is required.",
		` null `:                       invalid + "target is required.",
		`{"target":null}`:              invalid + "target is required.",
		`[]`:                           invalid + "The arguments must be an object, not [].",
		` `:                            invalid + "The arguments are not valid JSON",
		`{"target":"a"`:                invalid + "The arguments are not valid JSON",
		`{"target":"a"} {}`:            invalid + "The arguments are not valid JSON",
		"\u00a0{\"target\":\"a\"}":     invalid + "The arguments are not valid JSON",
		`{"target":"a","target":"b"}`:  invalid + `The arguments are not valid JSON: duplicate object member name "target"`,
		"{\"target\":\"caf\xe9\"}":     invalid + "The arguments are not valid UTF-8.",
		`{"target":1}`:                 invalid + "target must be a string, not 1.",
		`{"target":""}`:                invalid + "target must not be empty.",
		`{"target":"abcdef"}`:          large + "target has 6 characters; the limit is 5.",
		`{"Target":"a"}`:               invalid + "Target is not an argument. Did you mean target?",
		`{"zzz":1}`:                    invalid + "zzz is not an argument. There are: target, count,",
		`{"count":1.5}`:                invalid + "count must be an integer, not 1.5.",
		`{"count":1e30}`:               invalid + "count must be an integer",
		`{"count":10}`:                 invalid + "count must be from 0 to 9, not 10.",
		`{"x":1e999}`:                  invalid + "x must be a number",
		`{"on":"true"}`:                invalid + "on must be a boolean",
		`{"keys":["c"]}`:               invalid + `keys[0] must be one of a, b, not "c".`,
		`{"keys":[null]}`:              invalid + "keys[0] must be a string",
		`{"keys":["a","a","a"]}`:       large + "keys has 3 entries",
		`{"rows":[{"text":"a"},{}]}`:   invalid + "rows[1].text is required.",
		`{"params":[]}`:                invalid + "params must be an object",
		strings.Repeat("[", 1_000_000): large + "The arguments nest more than 64 levels deep.",
		`{"x":0.` + strings.Repeat("0", 9999) + `1}`: invalid + "x must be from 1 to 9",
		`{"` + strings.Repeat("k", 9999) + `":1}`:    invalid + "kkk",
	} {
		_, err := sampleSchema.Check(wire.RawJSON(args))
		if err == nil {
			t.Errorf("%.60s passed", args)
		} else if got := wire.Failure(err).Text; !strings.HasPrefix(got, want) || len(got) > 400 {
			t.Errorf("%.60s: got %.500s, want %s", args, got, want)
		}
	}
}

func TestWhatPassesCanBeDecoded(t *testing.T) {
	name := rapid.SampledFrom([]string{"count", "x", "on", "keys", "rows", "params", "browser", "target", "other"})
	value := rapid.SampledFrom([]string{
		"null", "true", "1", "-0", "1.0", "1e0", "99999999999999999999", `"a"`, `"\udc00"`, "\"\xff\"", "[]", `["a"]`, "[null]", "{}",
		`[{"text":"a"}]`, `{"\ud800":1,"\ud801":2}`, "", "}", `"`,
	})
	space := rapid.SampledFrom([]string{"", "", "", " ", "\n", "\v", "\u00a0"})
	rapid.Check(t, func(t *rapid.T) {
		args := space.Draw(t, "space") + `{"target":"a"`
		for range rapid.IntRange(0, 2).Draw(t, "members") {
			args += `,"` + name.Draw(t, "name") + `":` + value.Draw(t, "value")
		}
		args += "}" + space.Draw(t, "space")
		if checked, err := sampleSchema.Check(wire.RawJSON(args)); wire.HasCode(err, wire.Internal) {
			t.Fatalf("%s: %v", args, err)
		} else if unreadable := wire.ParseJSON(checked, new(sample)); err == nil && unreadable != nil {
			t.Fatalf("%s passed, but: %v", args, unreadable)
		}
	})
}
