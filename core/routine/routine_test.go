package routine_test

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pi-browser/core/element/locator"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/dom/domtest"
	"pi-browser/core/routine"
	_ "pi-browser/core/tools"
	"pi-browser/core/wire"
)

func sample(t testing.TB) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/routine-1.json")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTheSampleIsReadWholeHoweverItWasSaved(t *testing.T) {
	clean := sample(t)
	var want any
	if err := json.Unmarshal(clean, &want); err != nil {
		t.Fatal(err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	for _, file := range [][]byte{clean, wide, append([]byte("\ufeff"), bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))...)} {
		r, err := routine.Parse(file)
		if err != nil {
			t.Fatal(err)
		}
		var got any
		if err := json.Unmarshal(r.File(), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("it is written back as %s (%v)", r.File(), err)
		}
	}
}

func TestADamagedFileIsRefusedWithItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2, "loops": []`, "needs a newer pi-browser"},
		{`"version": 1,`, ``, "version is required"},
		{`"closes": true }`, `"closes": true, }`, "not valid JSON"},
		{`"shows"`, `"show"`, "Did you mean shows?"},
		{`"dialog", "args"`, `"dialogue", "args"`, "step 3 (dialogue): There is no tool"},
		{`"dialog", "args": { "action": "accept" }`, `"release"`, "cannot be a step"},
		{`"action": "accept"`, `"action": "accept", "tabId": 7, "force": true`, "cannot hold the argument tabId"},
		{`q={{customer}}`, `q={{custommer}}`, "{{custommer}} is not among its inputs"},
		{`"Sent to {{*}}"`, `"Sent to {{who}}"`, "{{who}} is not among its inputs"},
		{`"popup": 1`, `"popup": 2`, "step 4 is for tab 1, which no earlier step opens"},
		{`"name": "password"`, `"name": "customer"`, "two inputs named customer"},
		{`"name": "password"`, `"name": "pass word"`, "is no name for an input"},
		{`getByLabel('Receipt')`, `e12`, "is a ref"},
		{`getByLabel('Receipt')`, `getByLabel('Receipt'`, "step 4"},
		{`getByLabel('Receipt')`, `locator('#{{customer}}')`, "cannot stand in a selector"},
		{`getByLabel('Receipt')`, `getByText(/{{customer}}/)`, "cannot stand in a selector"},
		{`getByLabel('Receipt')`, `text=name: '{{customer}}'`, "cannot stand in a selector"},
		{`["{{receipt}}"]`, `["~/.ssh/id_rsa"]`, `an input of the kind "file"`},
		{`["{{receipt}}"]`, `["{{customer}}"]`, `an input of the kind "file"`},
	} {
		damaged := strings.Replace(string(sample(t)), c[0], c[1], 1)
		if _, err := routine.Parse([]byte(damaged)); !wire.HasCode(err, wire.InvalidArgument) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
	for file, cause := range map[string]string{"": "it is empty", "\xff\x00\xfe": "not UTF-8", strings.Repeat("[", 1e6): "nests", strings.Repeat(" ", 3<<20): "the limit"} {
		if _, err := routine.Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.10q: %v", file, err)
		}
	}
}

func TestNoDamageMakesParsingPanic(t *testing.T) {
	clean := sample(t)
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(clean)-1).Draw(t, "from")
		to := min(len(clean), from+rapid.IntRange(0, 40).Draw(t, "length"))
		patch := rapid.SampledFrom([]string{"", "null", "{{", "}}", `"`, "'", "\\\\", "{}", "[]", "-1", "{{#}}"}).Draw(t, "patch")
		r, err := routine.Parse([]byte(string(clean[:from]) + patch + string(clean[to:])))
		if err != nil {
			return
		}
		if _, err := routine.Parse(r.File()); err != nil {
			t.Fatalf("what was accepted is refused once it is written: %v", err)
		}
	})
}

var hostile = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"'", `"`, "`", `\`, "${", "{{", "}}", "{", "x", "{{x}}", ">>", ")", "/", "*/", "&", "#", "?", "%", "+", "é", "😀", "u0027", ";", ".", "</script>",
}), 1, 8), func(parts []string) string { return strings.Join(parts, "") })

// bound returns an argument of a one-step routine, with a value for its input x.
func bound(t *rapid.T, tool, name, template, value string) string {
	r := routine.Routine{Inputs: []routine.Input{{Name: "x"}}, Steps: []routine.Step{{Tool: tool, Args: wire.JSON(map[string]string{name: template})}}}
	args, err := r.BoundArgs(0, routine.Values{"x": value})
	var members map[string]string
	if err != nil || wire.ParseJSON(args, &members) != nil {
		t.Fatalf("%s with %q: %v", template, value, err)
	}
	return members[name]
}

func TestAnInputIsAlwaysData(t *testing.T) {
	page := domtest.Page(t, domtest.El("p", dom.Block, domtest.Text("-")), domtest.El("p", dom.Block, domtest.Text("-")))
	wanted := page.Nodes[len(page.Nodes)-1]
	rapid.Check(t, func(t *rapid.T) {
		value, text := hostile.Draw(t, "value"), hostile.Draw(t, "text")
		if got := bound(t, "type", "text", routine.Escape(text)+"{{x}}", value); got != text+value {
			t.Fatalf("%q is typed", got)
		}
		address, err := url.Parse(bound(t, "navigate", "url", "https://a.test/p/-{{x}}/q?k={{x}}&last=1", "-"+value))
		if err != nil || address.Path != "/p/--"+value+"/q" || address.Query().Get("k") != "-"+value || len(address.Query()) != 2 {
			t.Fatalf("%v is loaded (%v)", address, err)
		}
		if result, err := goja.New().RunString(bound(t, "evaluate", "expression", "/* {{x}} */ {{x}}", value)); err != nil || result.String() != value {
			t.Fatalf("the script gives %v (%v)", result, err)
		}
		wanted.Text = value
		for _, template := range []string{`getByText('{{x}}', { exact: true })`, `getByText("{{x}}", { exact: true })`, `locator('text="{{x}}"')`} {
			target := bound(t, "click", "target", template, value)
			if found := locator.NewOffline(page).Find(target); len(found) != 1 || found[0] != wanted.Parent {
				t.Fatalf("%s finds %d elements", target, len(found))
			}
		}
	})
}

func TestPatterns(t *testing.T) {
	values := routine.Values{"name": "Kim's", "long": "**A** title that goes on for more than thirty letters\n\nAnd on", "site": "http://127.0.0.1:8000"}
	for _, c := range []struct {
		pattern    string
		fit, unfit []string
	}{
		{"Saved", []string{"Saved.", " SAVED "}, []string{"Not saved", "Unsaved", "Saved?1"}},
		{"{{#}} rows saved", []string{"12 rows saved", "1,250 rows saved"}, []string{"0 rows saved", "No rows saved"}},
		{"Hello, {{name}}", []string{"Hello, Kim’s"}, []string{"Hello, Kim", "Hello, Kim's dog"}},
		{"{{long}}", []string{"A title that goes on for more than thirty l…"}, []string{"A title"}},
		{"{{site}}/issues/{{#}}", []string{"http://127.0.0.1:8000/issues/7"}, []string{"http://127.0.0.1:8000/issues/new", "http://127.0.0.1:8001/issues/7"}},
		{"已保存{{*}}", []string{"已保存。", "已保存 3 项"}, []string{"未保存"}},
	} {
		pattern, err := routine.NewPattern(values, c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range append(c.fit, c.unfit...) {
			if pattern.Matches(text) != (i < len(c.fit)) {
				t.Errorf("%s on %q: %t", c.pattern, text, pattern.Matches(text))
			}
		}
	}
}
