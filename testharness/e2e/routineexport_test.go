package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/pwtest"
)

func TestExportedRoutines(t *testing.T) {
	t.Parallel()
	playwrightScenarios.runIn(t, rig.Natively(t, chromium.Options{})) // the file is the same in every host
}

// exporting returns the arguments that export errand.json into a project.
func exporting(p pwtest.Project, name string, inputs args) args {
	return args{"action": "export", "path": "errand.json", "to": p.Path(name + ".spec.ts"), "inputs": inputs}
}

func (s scene) writeRoutine(inputs []args, steps ...args) {
	rig.Check(s.T, os.WriteFile(filepath.Join(s.Dir, "errand.json"), wire.JSON(args{"version": 1, "inputs": append([]args{}, inputs...), "steps": steps}), 0o600))
}

func opening(url string) args { return args{"tool": "new_tab", "args": args{"url": url}} }

func (s scene) passed(result pwtest.Result) {
	s.Helper()
	if result.Status != "passed" {
		s.Fatalf("the test has %s: %s", result.Status, result.Errors)
	}
}

func (s scene) failed(result pwtest.Result, text string) {
	s.Helper()
	if result.Status != "failed" || !strings.Contains(fmt.Sprint(result.Errors), text) {
		s.Errorf("the test should fail with %q, but has %s: %s", text, result.Status, result.Errors)
	}
}

// hostile would end each kind of string, comment and selector, and then end the test's process.
const hostile = "O'Neil \"') >> nth=0 \\ ` */ ${process.exit(3)} \u2028\"); process.exit(3); // \\"

var playwrightScenarios = scenarios{
	"saved errands pass with other inputs, which stay data": func(s scene) {
		p, refunds := pwtest.NewProject(s.T), s.serveDesk(orders("Refund number", "Bob Bobson", "Kim", "Kimberly"))
		s.refundKim(refunds)
		refunds.set(orders("Refund number", "Kimberly", hostile, "Kim"))
		s.Do("routine", exporting(p, "refund", args{"customer": "Kimberly", "reason": hostile}), "Wrote 5 steps")
		rig.Has(s.T, rig.Read(s.T, p.Path("refund.spec.ts")), `page.locator(":scope > td:nth-of-type(2)").getByText(inputs.customer, { exact: true })`)

		notes := s.serveDesk(`<iframe title=Notes srcdoc="<button onclick=&quot;parent.tell(prompt('Your note?'))&quot;>Note</button>"></iframe>
			<button onclick="window.open('popup')">Connect</button><a href=file>Report</a>`)
		s.writeRoutine([]args{{"name": "note", "example": "Call Ann"}, {"name": "to", "kind": "file"}}, opening(notes.url),
			args{"tool": "click", "args": args{"target": "getByTitle('Notes').contentFrame().locator('body').filter({has: getByText('Note')}).getByRole('button')"},
				"expect": args{"dialog": "prompt: Your note?"}},
			args{"tool": "dialog", "args": args{"action": "accept", "text": "{{note}}"}},
			args{"tool": "click", "args": args{"target": "text=Connect"}, "expect": args{"popup": 1}},
			args{"tool": "click", "tab": 1, "args": args{"target": "text=Allow"}, "expect": args{"closes": true}},
			args{"tool": "click", "args": args{"target": "text=Connect"}, "expect": args{"popup": 2}},
			args{"tool": "click", "tab": 2, "args": args{"target": "text=Allow"}, "expect": args{"loads": true}},
			args{"tool": "click", "args": args{"target": "text=Report"}},
			args{"tool": "download", "args": args{"action": "wait", "path": "{{to}}"}})
		s.Do("routine", exporting(p, "notes", nil), "needs these environment variables: ROUTINE_TO.")

		// Every text of this file is hostile, and so is its input.
		texts := s.serveDesk(`<input aria-label=Field onchange="tell(value)"><p><span onclick="tell('own'); this.after('Taken')"></span><button onclick="tell(prompt(title))"></button>
			<script>text = new URL(location).searchParams.get("q"); for (const e of document.querySelectorAll("span,button")) e.textContent = e.title = text
			send = tell, sent = Promise.resolve(), tell = (text) => sent = sent.then(() => send(text)) // or two could arrive in either order</script>`)
		literal := string(wire.JSON(hostile))
		s.writeRoutine([]args{{"name": "a-b", "example": hostile}, {"name": "a_b", "example": "second"}},
			opening(texts.url+"?q={{a-b}}&r="+hostile),
			args{"tool": "fill", "args": args{"target": "await page.getByLabel(`Field`,);", "text": hostile + "{{a_b}}"}},
			args{"tool": "click", "args": args{"target": `locator('span').and(locator('text="{{a-b}}"'))`}, "expect": args{"shows": []string{hostile}}},
			args{"tool": "click", "args": args{"target": "getByRole('button', {name: " + literal + "}).filter({hasText: /[/]|\n|\\/\\/ /})"}, "expect": args{"dialog": "prompt: " + hostile}},
			args{"tool": "dialog", "args": args{"action": "accept", "text": hostile}},
			args{"tool": "evaluate", "args": args{"expression": "tell(`${typeof process}` + {{a-b}}).then(() => 1) // {{a-b}}"}})
		s.Do("routine", exporting(p, "texts", nil))

		p.CheckTypes(s.T)
		results := p.Run(s.T, "ROUTINE_CUSTOMER="+hostile, "ROUTINE_TO="+p.Path("saved.txt"))
		s.passed(results["refund"])
		s.hasDone(refunds, hostile+": "+hostile)
		s.passed(results["notes"])
		s.hasDone(notes, "Call Ann", "allowed", "allowed")
		rig.Has(s.T, rig.Read(s.T, p.Path("saved.txt")), "report")
		s.passed(results["texts"])
		s.hasDone(texts, hostile+"second", "own", hostile, "undefined"+hostile)
	},
	"each tool and each kind of control": func(s scene) {
		p, d := pwtest.NewProject(s.T), s.serveDesk(rig.Read(s.T, "testdata/export/controls.html"))
		a := exporting(p, "controls", args{"site": d.url})
		a["path"] = rig.Root("testharness/e2e/testdata/export/controls.json")
		s.Do("routine", a, "ROUTINE_FILE, ROUTINE_SECRET_SHOP")
		p.CheckTypes(s.T)
		result := p.Run(s.T, "ROUTINE_FILE="+p.Write(s.T, "a.txt", "x"), "ROUTINE_SECRET_SHOP=plum")["controls"]
		s.passed(result)
		// Requests that one step makes can arrive in any order.
		want := []string{"drop Bob", "edit", "twin", "icon", "gift true", "l", "cups 36", "471", "Green, Blue", "abCé", "plum",
			"input a.txt", "chooser a.txt", "chooser a.txt", "drop a.txt", "drop card", "sure false", "back", "Kim"}
		if got := d.take(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			s.Errorf("the app has done %q, want %q", got, want)
		}
		rig.Has(s.T, fmt.Sprintf("%s", result.Attachments), "{32. extract Allow}", "{36. locator count 2}")
		rig.Has(s.T, rig.Read(s.T, p.Path("test-results/controls-controls/report.txt")), "report")
	},
	"a missing outcome, need or input fails the test": func(s scene) {
		p, d := pwtest.NewProject(s.T), s.serveDesk(`<p>0 rows saved<p><b>Idle</b><input aria-label=Wipe autofocus oninput="value = ''"><i onclick="tell('acted')">Act</i>
			<mark onclick="fetch('/api?status=409', {method: 'POST'})">Refuse</mark><em onclick="this.after('Other')">Add</em>
			<u onclick="confirm('Delete all?') && tell('deleted')">Ask</u><ul><li><s onclick="tell('row')">Go</s><li>x<s hidden>Go</s></ul>`)
		click := func(target, key string, value args) args {
			return args{"tool": "click", "args": args{"target": target}, key: value}
		}
		cases := map[string][]args{ // by what the error says
			`should show "# rows saved"`:                       {click("b", "expect", args{"shows": []string{"{{#}} rows saved"}})},
			`should no longer show "Idle"`:                     {click("b", "expect", args{"gone": []string{"Idle"}})},
			"should read differently":                          {click("b", "expect", args{"changes": true})},
			"the page should read differently":                 {click("b", "expect", args{"shows": []string{"Idle"}})},
			`should show "Idle" more often`:                    {click("em", "expect", args{"shows": []string{"Idle"}, "changes": true})},
			"HTTP 409":                                         {click("mark", "needs", args{})},
			"should be at":                                     {click("b", "expect", args{"url": d.url + "done"})},
			"domcontentloaded":                                 {click("b", "expect", args{"loads": true})},
			"toHaveCount":                                      {click("i", "needs", args{"elements": []args{{"target": "i", "count": 2}}})},
			`its name should be "Search"`:                      {click("i", "needs", args{"focus": `textbox "Search"`})},
			`should have "pen"`:                                {click("i", "needs", args{"elements": []args{{"target": "input", "count": 1, "looks": `textbox "Wipe" [icon "pen"]`}}})},
			"the matches of":                                   {click("s", "needs", args{})},
			"should hold the text":                             {{"tool": "fill", "args": args{"target": "input", "text": "a"}}},
			"does not expect":                                  {click("u", "needs", args{})},
			"the dialog should be":                             {click("u", "expect", args{"dialog": "confirm: Delete one?"}), {"tool": "dialog", "args": args{"action": "accept"}}},
			"Set the environment variable ROUTINE_SECRET_SHOP": {click("i", "needs", args{}), {"tool": "fill", "args": args{"target": "input", "fromSecret": "shop"}}},
			"ROUTINE_WHO is empty":                             {click("getByText('{{who}}').first()", "needs", args{})},
		}
		errors := slices.Sorted(maps.Keys(cases))
		for i, text := range errors {
			s.writeRoutine([]args{{"name": "who", "example": " "}}, append([]args{opening(d.url)}, cases[text]...)...)
			s.Do("routine", exporting(p, fmt.Sprint(i), nil))
		}
		// The page stays as it is, so each check is made once. After a failure that it expects, Playwright keeps its browser.
		hurry := strings.NewReplacer("[50, 100, 250]", "[timeout]", "{ timeout: PATIENCE }", "{ timeout: 500 }", `("domcontentloaded")`, `("domcontentloaded", { timeout: 500 })`)
		for i := range errors {
			name := fmt.Sprint(i, ".spec.ts")
			p.Write(s.T, name, hurry.Replace(rig.Read(s.T, p.Path(name)))+"test.beforeEach(() => test.fail());")
		}
		results := p.Run(s.T)
		for i, text := range errors {
			s.failed(results[fmt.Sprint(i)], text)
		}
		s.hasDone(d)
	},
	"what cannot be exported is refused, and no file is replaced": func(s scene) {
		p, start := pwtest.NewProject(s.T), opening("http://app.test/")
		s.writeRoutine(nil, start, args{"tool": "emulate", "args": args{}})
		s.Fails(wire.Unsupported, "routine", exporting(p, "a", nil), "step 2 (emulate)")
		s.writeRoutine(nil, start, args{"tool": "locator", "args": args{"action": "elementInfo", "target": "p"}})
		s.Fails(wire.Unsupported, "routine", exporting(p, "a", nil), "step 2 (locator elementInfo)")
		s.writeRoutine(nil, opening("javascript:alert(1)"))
		s.Fails(wire.Unsupported, "routine", exporting(p, "a", nil), "step 1 (new_tab)", "a script, not a page")
		s.writeRoutine([]args{{"name": "word", "kind": "secret"}}, start)
		s.Fails(wire.InvalidArgument, "routine", exporting(p, "a", args{"word": "plum"}), "only from the environment")
		s.Fails(wire.InvalidArgument, "routine", exporting(p, "a", args{"ward": "plum"}), "Did you mean word?")
		if _, err := os.Stat(p.Path("a.spec.ts")); err == nil {
			s.Fatal("a file was written")
		}
		mine := p.Write(s.T, "a.spec.ts", "mine")
		s.Fails(wire.InvalidArgument, "routine", exporting(p, "a", nil), "exists")
		rig.Has(s.T, rig.Read(s.T, mine), "mine")
	},
}
