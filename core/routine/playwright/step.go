package playwright

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// step is a step of the routine, with its code.
type step struct {
	routine.Step
	number int
	args   arguments
	// before holds the constants for what it causes, such as the promise of a popup. A later step may be the one to use them.
	before     []string
	statements []string
	dialogs    []*dialog // that it causes
}

// arguments are those of all tools that can be exported.
type arguments struct {
	field
	Action     string   `json:"action"`
	URL        string   `json:"url"`
	URLs       []string `json:"urls"`
	WaitUntil  string   `json:"waitUntil"`
	Button     string   `json:"button"`
	Modifiers  []string `json:"modifiers"`
	Fields     []field  `json:"fields"`
	Key        string   `json:"key"`
	Values     []string `json:"values"`
	To         string   `json:"to"`
	HoldMs     int      `json:"holdMs"`
	Name       string   `json:"name"`
	State      string   `json:"state"`
	Path       string   `json:"path"`
	Files      []string `json:"files"`
	DeltaX     float64  `json:"deltaX"`
	DeltaY     float64  `json:"deltaY"`
	Until      string   `json:"until"`
	TextGone   string   `json:"textGone"`
	LoadState  string   `json:"loadState"`
	Event      string   `json:"event"`
	Expression string   `json:"expression"`
	Format     string   `json:"format"`
	TimeoutMs  int      `json:"timeoutMs"`
}

type field struct {
	Target     string  `json:"target"`
	Text       *string `json:"text"`
	FromSecret string  `json:"fromSecret"`
}

func (s *step) name() string { return strings.TrimSpace(s.Name() + " " + s.args.Action) }

var textInTarget = regexp.MustCompile(`(?:name: |getBy(?:Text|Label|Placeholder|Title)\()'((?:[^'\\]|\\.)*)'`)

// title names a step by the last text that its target goes by, if any.
func (s *step) title() string {
	title := fmt.Sprintf("%d. %s", s.number, s.name())
	if texts := textInTarget.FindAllStringSubmatch(s.args.Target, -1); texts != nil {
		title += ": " + quote.Cut(texts[len(texts)-1][1], 60)
	}
	return title
}

// follows reports whether the step only reads, waits for or answers what an earlier one has caused.
func (s *step) follows() bool {
	switch s.Name() {
	case "wait", "dialog", "extract":
		return true
	case "download":
		return s.args.Action == "wait"
	case "upload":
		return s.args.Target == ""
	}
	return s.Name() == "locator" && (s.args.Action == "waitFor" || slices.Contains(reads, s.args.Action))
}

func pageOf(tab int) string {
	if tab == 0 {
		return "page"
	}
	return fmt.Sprint("page", tab)
}

func (w *writer) page() string { return pageOf(w.now.Tab) }

func (w *writer) do(statement string) { w.now.statements = append(w.now.statements, statement+";") }

func (w *writer) await(expression string) { w.do("await " + expression) }

func (w *writer) add(given routine.Step) {
	s := &step{Step: given, number: len(w.steps) + 1}
	w.steps, w.now = append(w.steps, s), s
	request, _ := call.Parse(s.Tool, s.Args) // routine.Parse has done that
	s.Tool, s.args.Action = request.Tool.Name, request.Action
	write := tools[s.Name()]
	switch {
	case write == nil:
		w.fail(noCounterpart)
		return
	case s.number == 1 && !s.Opens() && s.Name() != "navigate":
		w.fail("works on a page that no step opens. Begin the routine with new_tab")
		return
	}
	if err := wire.ParseJSON(request.Args, &s.args); err != nil {
		w.fail("has arguments that cannot be read: %v", err)
		return
	}
	w.needs(s.Needs)
	write(w, s.args)
	w.tabs[s.Tab] = true
	w.outcome(s.Expect)
}

const noCounterpart = "has no counterpart in an exported test. Take it out of a copy of the routine, and add it to the test by hand"

// cause returns the step that has caused what the present one meets.
func (w *writer) cause() *step {
	for _, s := range slices.Backward(w.steps) {
		if !s.follows() {
			return s
		}
	}
	return w.steps[0]
}

// beforeCause declares a constant before the cause of the present step, and returns its name.
func (w *writer) beforeCause(name, value string) string {
	cause := w.cause()
	name += fmt.Sprint(cause.number)
	start := "const " + name + " = "
	if !slices.ContainsFunc(cause.before, func(line string) bool { return strings.HasPrefix(line, start) }) {
		cause.before = append(cause.before, start+value+";")
	}
	return name
}

// event returns the constant with the promise of an event in the tab.
func (w *writer) event(name, event string) string {
	waiting := "." + invoke("waitForEvent", quoted(event))
	switch cause := w.cause(); {
	case cause.Opens() && cause.number > 1: // the tab is not there yet
		return w.beforeCause(name, `context.waitForEvent("page").then((tab) => tab`+waiting+")")
	case event == "popup": // a page does not know of the tabs that its links open without an opener
		return w.beforeCause(name, `context.waitForEvent("page")`)
	case cause.Tab != w.now.Tab && cause.Expect.Popup == w.now.Tab && w.now.Tab != 0:
		return w.beforeCause(name, w.beforeCause("popup", "")+".then((tab) => tab"+waiting+")")
	}
	return w.beforeCause(name, w.page()+waiting)
}
