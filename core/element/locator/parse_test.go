package locator

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pi-browser/core/wire"
)

func mustParse(t interface{ Fatalf(string, ...any) }, target string) *Locator {
	l, err := Parse(target)
	if err != nil {
		t.Fatalf("%s: %v", target, err)
	}
	return l
}

func TestRef(t *testing.T) {
	for _, target := range []string{"e12", "@e12", "[e12]", "ref=e12", "[ref=e12]", " e12\n"} {
		if number, ok := Ref(target); number != 12 || !ok {
			t.Errorf("Ref(%q) = %d, %v", target, number, ok)
		}
	}
	for _, target := range []string{"", "e", "12", "em", "e+1", "e-1", "e1_0", "e12 a", "[e12", "#e12", "[]", "e99999999999"} {
		if _, ok := Ref(target); ok {
			t.Errorf("%q was taken for a ref", target)
		}
	}
}

// Each group is several ways of writing one locator, and no two groups mean the same.
var synonyms = [][]string{
	{
		`getByRole('button', { name: 'Save' })`, `await page.getByRole("button",{"name":"Save",},);`,
		"this.page\n  .getByRole(`Button`, { 'name': `\\x53\\u0061\\u{76}\\\ne`, exact: false })",
	},
	{
		`getByRole('button', { name: 'Save', exact: true })`, `getByRole('button', { exact: true, name: ' Save ' })`,
		`role=button[name="Save"]`, `role=button [ name = Save ]`,
	},
	{`getByRole('tab', { description: /a/, selected: true, level: 2 })`, `role=tab[description=/a/][selected][level="2"]`},
	{`getByText("'90s")`, `text='90s`},
	{`getByRole('img')`, `getByRole('image', {})`, `getByRole('img',)`, `getByRole('img').filter()`},
	{`getByText('😀')`, `getByText('\ud83d\ude00')`, `text=😀`},
	{`getByText(/a[/]b/i)`, `text=/a[/]b/i`},
	{`getByText('/docs/intro')`, `text=/docs/intro`},
	{`"Save"`, `text='Save'`},
	{`a > b`, `css=a>b`, `locator('a > b')`, `locator(page.locator('a >b'))`},
	{`page.wide`, `locator('page.wide')`},
	{`//a[.=">>"]`, `xpath=//a[.=">>"]`, `locator('//a[.=">>"]')`},
	{`a >> b >> nth=-1`, `locator('a').locator('b').last()`, `locator('a').locator('b').nth(-1)`, `a >>> b >> nth=-1`},
	{`a:has-text("x"):visible`, `locator('a', { hasText: 'x' }).filter({ visible: true })`, `a:has-text('\78 ') >> visible=true`},
	{`a:has(b:visible)`, `locator('a', { has: page.locator('b:visible') })`},
	{`frameLocator('f').first().locator('a')`, `locator('f').nth(0).contentFrame().locator('a')`},
	{`frameLocator('f').locator('a').or(locator('b'))`, `frameLocator('f').locator('a').or(page.frameLocator('f').locator('b'))`},
}

func TestSynonyms(t *testing.T) {
	for i, group := range synonyms {
		for _, target := range group {
			for j, other := range synonyms {
				if same := reflect.DeepEqual(mustParse(t, target), mustParse(t, other[0])); same != (i == j) {
					t.Errorf("%s and %s: same is %v", target, other[0], same)
				}
			}
		}
	}
}

// Each target has a ‸ where the error must point.
var mistakes = map[string]string{
	`‸`:                                                "expected a selector",
	`‸getByRol('button')`:                              "Did you mean getByRole?",
	`page.‸get_by_text('a')`:                           "Did you mean getByText?",
	`‸getByLabelText('a')`:                             "Did you mean getByLabel?",
	`‸document.querySelector('a')`:                     "Expected one of: getByRole",
	`getByText‸`:                                       `expected "("`,
	`getByRole(‸button)`:                               "expected a string",
	`getByRole(‸'buton')`:                              "Did you mean button?",
	`getByRole(‸'clickable')`:                          "ref",
	`getByRole('link', ‸'Home')`:                       "such as { name: … }",
	`getByRole('link', { ‸nam: 'a' })`:                 "Did you mean name?",
	`getByRole('link', { name‸='a' })`:                 `expected ":"`,
	`getByRole('link', { name: 'a' ‸exact: true})`:     `expected "," or "}"`,
	`getByRole('link', { exact: ‸'yes' })`:             "true or false",
	`getByRole('link', { name: 'é' }‸`:                 `expected ")"`,
	`getByText(‸'open)`:                                "no closing '",
	`getByText('It'‸s')`:                               `expected ")"`,
	"getByText(`a ‸${b}`)":                             "never evaluated",
	`getByText(‸new RegExp('a'))`:                      "never evaluated",
	`getByText('\u‸12')`:                               "hexadecimal",
	`getByText('a').‸click()`:                          "Leave out .click(…)",
	`getByText('a').‸`:                                 "expected a method",
	`getByText('a'); ‸alert(1)`:                        "or the end",
	`getByText('a').nth(‸1.5)`:                         "whole number",
	`getByText('a').filter({ has: ‸'b' })`:             "expected a locator",
	`page.‸first()`:                                    "needs a locator before it",
	`locator('a').‸owner()`:                            "needs a frame",
	`frameLocator('f')‸`:                               "within the frame",
	`frameLocator('f').‸filter({ visible: true })`:     "within the frame",
	`locator('a').or(‸frameLocator('f').locator('a'))`: "same frame",

	`getByText(‸/open)`:         "no closing /",
	`getByText(/a‸(?!b)/)`:      "hasNotText",
	`getByText(/‸(?<=b)a/)`:     "hasNotText",
	`getByText(/(a)‸\1/)`:       "backreferences",
	`getByText(/‸(?i)a/)`:       "Flags go at the end",
	`getByText(/a‸(b/)`:         "no closing )",
	`getByText(/a‸)b/)`:         "closes no group",
	`getByText(/‸*a/)`:          "not valid",
	`getByText(/a/i‸x)`:         "flags",
	`p:text-matches("a‸[b")`:    "no closing ]",
	`a‸[href="x"`:               "no closing ]",
	`locator('\x61[b=‸"x]')`:    `no closing "`,
	`locator('a > ‸')`:          "expected a CSS selector",
	`a, ‸, b`:                   "expected a CSS selector",
	`a‸)`:                       "end of the selector",
	`a >> ‸`:                    "expected a selector",
	`‸nth=0`:                    "needs a selector before it",
	`‸txet=a`:                   "Did you mean text?",
	`role=‸buton`:               "Did you mean button?",
	`role=button[‸nme="a"]`:     "Did you mean name?",
	`role=button[name‸]`:        "expected = with a value",
	`role=button[name‸*=/a/]`:   "with a string",
	`role=button[name="a"‸`:     `expected "]"`,
	`role=tab[selected=‸mixed]`: "true or false",
	`role=heading[level="2‸x"]`: "whole number",
	`‸"Save`:                    `no closing "`,
	`getByText(/a/‸uv)`:         "do not go together",
	`getByText(/[a--‸]/v)`:      "a character or a class",
	`getByText(/[a-‸]/v)`:       "last character",
	`getByText(/[‸\q{ab}]/v)`:   "not supported",
	`a >> ‸aria-ref=e1`:         "by itself",
	`a‸:contains("b")`:          ":has-text",
	`a‸:right-of(b)`:            "not supported",
	`a:has-text(‸b)`:            "expected a string",
	`a‸:not(b c:visible)`:       "combinator",
	`a > ‸:scope`:               "can only start",
}

func TestMistakesArePointedAt(t *testing.T) {
	for marked, want := range mistakes {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := Parse(before + after)
		if !wire.HasCode(err, wire.InvalidArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", marked, err, want)
		} else if got := columnOf(err); got != len([]rune(before))+1 {
			t.Errorf("%s points at column %d", marked, got)
		}
	}
}

func TestErrorShowsAnExcerpt(t *testing.T) {
	_, err := Parse("getByRole('row', { name: 'Zoë Åström' })\n.getByRole('buton', { name: 'Remove from this project team' })")
	want := `Bad target at column 53: unknown role "buton". Did you mean button?
  …ow', { name: 'Zoë Åström' }) .getByRole('buton', { name: 'Remove from this proje…
                                           ^`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestLimits(t *testing.T) {
	nested := func(open, inner, shut string) func(int) string {
		return func(n int) string { return strings.Repeat(open, n) + inner + strings.Repeat(shut, n) }
	}
	regex := func(body func(int) string) func(int) string {
		return func(n int) string { return "getByText(/" + body(n) + "/)" }
	}
	for name, c := range map[string]struct {
		limit  int
		target func(int) string
	}{
		"length":        {8000, nested("é", "", "")},
		"calls":         {199, nested("", "getByText('a')", ".first()")},
		"compounds":     {199, nested("a ", "", "")},
		"locators":      {16, nested("getByText('a').or(", "getByText('b')", ")")},
		"selectors":     {16, nested(":not(", "a", ")")},
		"groups":        {16, regex(nested("(", "a", ")"))},
		"regex length":  {1000, regex(nested("a", "", ""))},
		"regex repeats": {255, regex(func(n int) string { return "a{" + strconv.Itoa(n) + "}" })},
		"regex size":    {3, regex(nested("(a?){250}", "", ""))},
	} {
		if _, err := Parse(c.target(c.limit)); err != nil {
			t.Errorf("%s at the limit: %v", name, err)
		}
		if _, err := Parse(c.target(c.limit + 1)); !wire.HasCode(err, wire.TooLarge) {
			t.Errorf("%s past the limit: %v", name, err)
		}
	}
}

// columnOf returns the column that an error names, or 0.
func columnOf(err error) int {
	digits, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "Bad target at column "), ":")
	column, _ := strconv.Atoi(digits)
	return column
}

// checkParse holds for any input: it gives steps that can be run, or an error that points into it.
func checkParse(t interface{ Fatalf(string, ...any) }, target string) {
	l, err := Parse(target)
	length := len([]rune(target))
	switch {
	case err == nil:
		if !runnable(l.steps, false) {
			t.Fatalf("%q gave the steps %+v", target, l.steps)
		}
		if calls, err := Calls(target); err != nil || len(calls) == 0 {
			t.Fatalf("%q gave the calls %+v, %v", target, calls, err)
		}
	case length > maxLength:
	case !wire.HasCode(err, wire.InvalidArgument) && !wire.HasCode(err, wire.TooLarge):
		t.Fatalf("%q gave %v", target, err)
	case columnOf(err) < 1 || columnOf(err) > length+1 || strings.Count(err.Error(), "\n") != 2:
		t.Fatalf("%q is not pointed into by %v", target, err)
	}
}

// runnable checks what Resolve relies on: in each frame, the first step finds elements.
func runnable(steps []step, nested bool) bool {
	starting := true
	for _, s := range steps {
		ok := !starting
		switch s := s.(type) {
		case query, find:
			ok = true
		case enterFrame:
			ok = ok && !nested
		case has:
			ok = ok && runnable(s.steps, true)
		case fromEach:
			ok = ok && runnable(s.steps, true)
		case and:
			ok = ok && runnable(s.steps, true)
		case or:
			ok = ok && runnable(s.steps, true)
		}
		if !ok {
			return false
		}
		starting = is[enterFrame](s)
	}
	return !starting
}

func examples() []string {
	targets := slices.Concat(synonyms...)
	for marked := range mistakes {
		targets = append(targets, strings.Replace(marked, "‸", "", 1))
	}
	slices.Sort(targets)
	return targets
}

func FuzzParse(f *testing.F) {
	for _, target := range examples() {
		f.Add(target)
	}
	f.Fuzz(func(t *testing.T, target string) { checkParse(t, target) })
}
