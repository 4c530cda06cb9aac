// Package playwright writes a routine as a test for Playwright's runner.
//
// Nothing of a routine becomes code of the test. Its texts are written as strings, and its scripts run only in the page.
package playwright

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-browser/core/routine"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Options say how to export a routine.
type Options struct {
	Title    string
	Values   routine.Values // in place of the examples
	Patience time.Duration
}

// Test is an exported routine.
type Test struct {
	Source   string
	Required []string // the environment variables without which it fails
}

const header = `// A routine of pi-browser, as a Playwright test. Run it with: npx playwright test
//
// Each input comes from the environment variable that it names, or else is the text after that.
// To run it signed in, save a login with "pi-browser state save login.json" and set STORAGE_STATE=login.json,
// or set storageState in playwright.config.ts. Keep that file out of version control.
`

// writer writes the test of one routine.
type writer struct {
	Options
	routine   *routine.Routine
	steps     []*step
	now       *step // the one that is being written
	variables []*variable
	helpers   map[string]bool // those that the steps call
	tabs      map[int]bool    // those that have been opened
	err       error           // the first in the present step
}

// Export returns the test for a routine that routine.Parse has accepted. It fails if any step cannot be written.
func Export(r *routine.Routine, options Options) (Test, error) {
	w := &writer{Options: options, routine: r, helpers: map[string]bool{}, tabs: map[int]bool{}}
	if err := w.declareInputs(); err != nil {
		return Test{}, err
	}
	for _, s := range r.Steps {
		w.add(s)
		if w.err != nil {
			return Test{}, wire.Errorf(wire.Unsupported, "Nothing was written, since step %d (%s) %s.", len(w.steps), w.now.name(), w.err)
		}
	}
	w.answerDialogs()
	test := w.test()
	imports, helpers := helpersFor(w.helpers)
	source := header + "\n" + imports + "\n" + test + "\n// Helpers\n\n" + helpers
	return Test{source, w.required()}, nil
}

func (w *writer) fail(format string, args ...any) {
	w.err = cmp.Or(w.err, fmt.Errorf(format, args...))
}

// use returns the name of a helper, and has the file include that.
func (w *writer) use(helper string) string {
	w.helpers[helper] = true
	return helper
}

// call returns a call of a helper.
func (w *writer) call(helper string, args ...string) string { return invoke(w.use(helper), args...) }

func (w *writer) test() string {
	var out strings.Builder
	line := func(depth int, text string) { out.WriteString(strings.Repeat("  ", depth) + text + "\n") }
	line(0, "/** How long to wait for each element and each outcome, in milliseconds. */")
	line(0, fmt.Sprintf("const PATIENCE = %d;\n", max(w.Patience.Milliseconds(), 4))) // to Playwright, 0 is no limit
	line(0, "test.use({ actionTimeout: PATIENCE, navigationTimeout: Math.max(PATIENCE, 30_000) });")
	line(0, "if (process.env.STORAGE_STATE) test.use({ storageState: process.env.STORAGE_STATE });\n")
	line(0, fmt.Sprintf("test(%s, async ({ context, page }) => {", quoted(cmp.Or(w.Title, "routine"))))
	if w.variables != nil {
		line(1, "const inputs = {")
		for _, v := range w.variables {
			line(2, w.declaration(v))
		}
		line(1, "};")
	}
	line(1, fmt.Sprintf("test.setTimeout(%d + %d * PATIENCE);", w.spareTime(), len(w.steps)))
	line(1, "const step = "+w.call("stepsIn", "context")+";")
	for _, tab := range slices.Sorted(maps.Keys(w.tabs)) {
		if tab != 0 {
			line(1, "let "+pageOf(tab)+"!: Page;")
		}
	}
	for _, s := range w.steps {
		line(0, "")
		for _, constant := range s.before {
			line(1, constant)
		}
		line(1, fmt.Sprintf("await step(%s, async () => {", quoted(s.title())))
		for _, statement := range s.statements {
			line(2, statement)
		}
		line(1, "}"+wording.When(s.MayBeRefused, ", { mayBeRefused: true }")+");")
	}
	line(0, "});")
	return out.String()
}

// spareTime is for the browser's start and for the waits that have a time of their own, in milliseconds.
func (w *writer) spareTime() int {
	spare := 30_000
	for _, s := range w.steps {
		spare += s.args.TimeoutMs
	}
	return spare
}
