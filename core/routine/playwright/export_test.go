package playwright_test

import (
	"reflect"
	"strings"
	"testing"

	"pi-browser/core/routine"
	"pi-browser/core/routine/playwright"
	_ "pi-browser/core/tools" // declares the tools
	"pi-browser/core/wire"
)

func export(t *testing.T, s routine.Step, inputs ...routine.Input) playwright.Test {
	t.Helper()
	r, err := routine.Parse(wire.JSON(routine.Routine{Version: 1, Inputs: inputs, Steps: []routine.Step{{Tool: "new_tab"}, s}}))
	if err != nil {
		t.Fatal(err)
	}
	test, err := playwright.Export(r, playwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return test
}

func clicking(target string) routine.Step {
	return routine.Step{Tool: "click", Args: wire.JSON(map[string]string{"target": target})}
}

// A need or an outcome that is added to the format must not be left out of tests unnoticed.
func TestEveryNeedAndOutcomeIsWritten(t *testing.T) {
	samples := []any{true, 1, "button", []string{"Saved"}, []routine.Elements{{Target: "p", Count: 1}}}
	plain := export(t, clicking("a")).Source
	for _, part := range []string{"Needs", "Expect"} {
		for _, f := range reflect.VisibleFields(reflect.ValueOf(routine.Step{}).FieldByName(part).Type()) {
			s := clicking("a")
			for _, sample := range samples {
				if reflect.TypeOf(sample) == f.Type {
					reflect.ValueOf(&s).Elem().FieldByName(part).FieldByName(f.Name).Set(reflect.ValueOf(sample))
				}
			}
			if export(t, s).Source == plain {
				t.Errorf("%s.%s changes nothing", part, f.Name)
			}
		}
	}
}

func TestLocatorsAreWrittenAsJavaScript(t *testing.T) {
	for target, want := range map[string]string{
		`form > a[title="x"]`: `page.locator("form > a[title=\"x\"]")`,
		"./p":                 `page.locator("xpath=./p")`,
		"await this.page.getByText('a\nb', {'exact': true,},);":        `page.getByText("a\nb", { exact: true })`,
		"getByRole('checkbox', {checked: mixed}).nth(010)":             `page.getByRole("checkbox", { checked: "mixed" }).nth(10)`,
		"locator(getByText(/a b/i), {hasNot: locator('b')})":           `page.getByText(/a b/i).filter({ hasNot: page.locator("b") })`,
		"getByText(/[/]/).or(getByText(//))":                           `page.getByText(new RegExp("[/]", "")).or(page.getByText(new RegExp("", "")))`,
		"frameLocator('iframe').getByTitle('${x} {{who}}, {{{{who}}')": "page.frameLocator(\"iframe\").getByTitle(`\\${x} ${inputs.who}, {{who}}`)",
	} {
		if source := export(t, clicking(target), routine.Input{Name: "who"}).Source; !strings.Contains(source, "await click("+want+");") {
			test, _, _ := strings.Cut(source, "// Helpers")
			t.Errorf("%s should be %s:\n%s", target, want, test)
		}
	}
}

func TestAnExampleThatWasCutIsNoValue(t *testing.T) {
	test := export(t, clicking("a"), routine.Input{Name: "long", Example: strings.Repeat("a", 199) + "…"}, routine.Input{Name: "short", Example: "Wait…"})
	if !reflect.DeepEqual(test.Required, []string{"ROUTINE_LONG"}) {
		t.Errorf("it needs %v", test.Required)
	}
}
