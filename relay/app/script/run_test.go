package script

import (
	"context"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"pi-browser/core/wire"
)

// outcomeOf runs a script whose calls return their own arguments.
func outcomeOf(t *testing.T, source string, limit time.Duration) string {
	value, err := Script{Name: "s.js", Source: source, Limit: limit, Log: func(string) {},
		Call: func(_ context.Context, tool string, args wire.RawJSON) wire.Reply {
			return wire.Reply{OK: true, Text: tool + " " + string(args)}
		}}.Run(t.Context())
	if err != nil {
		return wire.Failure(err).Text
	}
	return string(value)
}

func TestOutcomes(t *testing.T) {
	for source, want := range map[string]string{
		"return browser.new_tab('a').text":            `"browser_new_tab {\"url\":\"a\"}"`,
		"return browser.back().text // no line break": `"browser_back "`,
		"return browser.evaluate(async () => 1).text": `"browser_evaluate {\"expression\":\"async () => 1\"}"`,
		"return [new Set([1]), new Map([[1, /a/]])]":  `[[1],[[1,"/a/"]]]`,
		" \n":                     "INVALID_ARGUMENT: s.js is empty",
		"return args":             `[]`,
		"browser.fill('e1', 'a')": "SCRIPT_ERROR: s.js:1: TypeError: browser_fill takes one object",
		"\r\n\r\nnull.a":          "SCRIPT_ERROR: s.js:3: TypeError",
		"\nlet = = 1":             "SCRIPT_ERROR: s.js:2: SyntaxError",
		"if (1) {\n":              "SCRIPT_ERROR: s.js:2: SyntaxError: the script ends with something left open",
		"let a; let a":            "SCRIPT_ERROR: SyntaxError: Identifier 'a' has already been declared",
		"throw {a: 1}":            `SCRIPT_ERROR: s.js threw {"a":1}`,
		"async function f() {\nthrow Error('late') } f()": "SCRIPT_ERROR: s.js:2: Error: late",
		"await new Promise(() => {})":                     "SCRIPT_ERROR: s.js awaits a promise that nothing can settle",
		"const a = {}; a.a = a; return a":                 "SCRIPT_ERROR: What s.js returned or threw cannot be written out",
		"function f() { f() } f()":                        "SCRIPT_ERROR: s.js: calls nest more than",
		"return 1\n//# sourceMappingURL=missing.map":      "1",
	} {
		if got := outcomeOf(t, source, time.Minute); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngave %s\nwant %s", source, got, want)
		}
	}
}

func TestNoScriptOutlastsItsLimit(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent()) // Run also returns if the script goes on
	for _, source := range []string{"for (;;) try { for (;;); } catch {}", "sleep(Infinity)", "for (;;) await 1"} {
		if got := outcomeOf(t, source, 20*time.Millisecond); !strings.HasPrefix(got, "TIMEOUT") {
			t.Errorf("%s gave %s", source, got)
		}
	}
}
