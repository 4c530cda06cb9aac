package routine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/element/locator"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// boundStep is a step with the values of one run in it.
type boundStep struct {
	Step
	call        call.Step
	finds       bool     // the run returns what it says
	sources     []string // the files that it reads
	elements    []neededElements
	after       []neededElements
	focus       *Pattern
	url, dialog *Pattern
	shows, gone []Pattern
}

type neededElements struct {
	target string
	count  int
	looks  *Pattern
}

// ParseValues reads the argument inputs. A number or a boolean counts as the text that it is written as.
func ParseValues(inputs wire.RawJSON) (Values, error) {
	values := Values{}
	for name, member := range membersOf(inputs) {
		text := string(member)
		if strings.ContainsAny(text[:1], "{[n") {
			return nil, wire.Errorf(wire.InvalidArgument, "The input %s must be a text, not %s.", quote.String(name, 60), quote.Line(quote.Cut(text, 40)))
		}
		_ = wire.ParseJSON(member, &text) // it fails for the two that stay as they are
		values[name] = text
	}
	return values, nil
}

// Check fails unless the routine can run with these values: all of its inputs, no others, and each fit for where it stands.
func (r *Routine) Check(values Values) error {
	_, err := r.bindAll(values)
	return err
}

// CheckNames fails unless these are the names of the routine's inputs.
func (r *Routine) CheckNames(given []string) error {
	var names, missing []string
	for _, input := range r.Inputs {
		names = append(names, input.Name)
		if !slices.Contains(given, input.Name) {
			missing = append(missing, input.String())
		}
	}
	for _, name := range given {
		if r.Input(name) != nil {
			continue
		}
		advice := "It has " + cmp.Or(strings.Join(names, ", "), "none") + "."
		if near, ok := spelling.Closest(name, names); ok {
			advice = "Did you mean " + near + "?"
		}
		return wire.Errorf(wire.InvalidArgument, "The routine has no input %s, so nothing was done. %s", quote.String(name, 60), advice)
	}
	if missing != nil {
		return wire.Errorf(wire.InvalidArgument, "Inputs are missing, so nothing was done: %s.", strings.Join(missing, ", "))
	}
	return nil
}

func (input Input) String() string {
	switch {
	case input.Kind != "":
		return fmt.Sprintf("%s (a %s)", input.Name, input.Kind)
	case input.Example != "":
		return fmt.Sprintf("%s (such as %s)", input.Name, quote.String(input.Example, 40))
	}
	return input.Name
}

func (r *Routine) bindAll(values Values) ([]boundStep, error) {
	if err := r.CheckNames(slices.Sorted(maps.Keys(values))); err != nil {
		return nil, err
	}
	steps := make([]boundStep, len(r.Steps))
	for i, s := range r.Steps {
		var err error
		if steps[i], err = r.bind(s, values); err != nil {
			return nil, wire.Errorf(wire.InvalidArgument, "Nothing was done, since step %d (%s) could not be: %s.",
				i+1, s.Name(), strings.TrimSuffix(err.Error(), "."))
		}
	}
	return steps, nil
}

// These say what the user wants now, or name a tab or a browser of one run. A file cannot speak for the user.
var momentary = []string{"tabId", "browser", "force", "secrets", "userRequested", "overwrite", "resubmit"}

func (r *Routine) bind(s Step, values Values) (b boundStep, err error) {
	request, err := call.Parse(s.Tool, s.Args)
	if err != nil {
		return b, err
	}
	if !request.Tool.Repeatable() {
		return b, errors.New("that tool cannot be a step of a routine")
	}
	for _, name := range momentary {
		if membersOf(s.Args)[name] != nil {
			return b, fmt.Errorf("a routine cannot hold the argument %s", name)
		}
	}
	binder := &binder{routine: r, values: values, types: s.Name() == "type" || request.Action == "type"}
	b = boundStep{
		Step: s, call: call.Step{Tool: s.Name(), Args: request.Tool.Schema().Rewrite(request.Args, binder.argument)},
		focus: binder.optional(s.Needs.Focus), url: binder.optional(s.Expect.URL), dialog: binder.optional(s.Expect.Dialog),
		shows: binder.patterns(s.Expect.Shows), gone: binder.patterns(s.Expect.Gone),
		elements: binder.elements(s.Needs.Elements), after: binder.elements(s.Expect.Elements),
	}
	if binder.err != nil {
		return b, binder.err
	}
	if request, err = call.Parse(b.call.Tool, b.call.Args); err != nil {
		return b, err
	}
	waits := s.Name() == "wait" || request.Action == "waitFor"
	b.finds, b.sources = (request.Finds() || request.Reads()) && !waits, request.Tool.Schema().Texts(request.Args)[schema.Source]
	return b, nil
}

// binder expands the templates of one step, and keeps the first error.
type binder struct {
	routine *Routine
	values  Values
	types   bool // the step's text is pressed key by key
	err     error
}

func (b *binder) keep(text string, err error) string {
	b.err = cmp.Or(b.err, err)
	return text
}

func (b *binder) argument(t schema.Text) string {
	switch {
	case t.Meaning == schema.Target:
		return b.target(t.Value)
	case t.Meaning == schema.Address, t.Meaning == schema.Pattern:
		return b.keep(b.values.expand(t.Value, inAddress))
	case t.Meaning == schema.Code:
		return b.keep(b.values.expand(t.Value, inScript))
	case isPath(t):
		return b.keep(b.path(t.Value))
	case isEntered(t) && b.types:
		return b.keep(b.values.expand(t.Value, b.asKeys))
	case isEntered(t), isLookedFor(t):
		return b.keep(b.values.expand(t.Value, asText))
	}
	return b.keep(b.values.expand(t.Value, refusing(t.Name)))
}

func isPath(t schema.Text) bool { return t.Meaning == schema.Path || t.Meaning == schema.Source }
func isEntered(t schema.Text) bool {
	return t.Meaning == schema.Secret && t.Name != "key" && t.Name != "html"
}

func isLookedFor(t schema.Text) bool {
	return t.Meaning == "" && slices.Contains([]string{"text", "textGone", "until"}, t.Name)
}

func (b *binder) target(template string) string {
	if _, isRef := locator.Ref(template); isRef {
		return b.keep("", fmt.Errorf("%s is a ref, which means nothing in another run; write a locator", template))
	}
	target := b.keep(b.values.expandTarget(template))
	if target == "" {
		return "" // it is optional, or the error has been kept
	}
	_, err := locator.Parse(target)
	return b.keep(target, err)
}

// path keeps a routine that comes from someone else from choosing a file of the user's.
func (b *binder) path(template string) (string, error) {
	name := strings.TrimSuffix(strings.TrimPrefix(template, "{{"), "}}")
	if input := b.routine.Input(name); input == nil || input.Kind != FileInput || template != slot(name) {
		return "", fmt.Errorf(`a file must be given by an input of the kind "file", and %s is none`, quote.String(template, 80))
	}
	return b.values[name], nil
}

// asKeys keeps a value from submitting a form or moving the focus, where the saved one did not.
func (b *binder) asKeys(name, value, _ string) (string, error) {
	const keys = "\r\n\t"
	input := b.routine.Input(name)
	if strings.ContainsAny(value, keys) && input.Kind != SecretInput && !strings.ContainsAny(input.Example, keys) {
		return "", fmt.Errorf("the input %s has a line break or a tab, which typing would press as a key", name)
	}
	return value, nil
}

func (b *binder) elements(all []Elements) (bound []neededElements) {
	for _, e := range all {
		bound = append(bound, neededElements{b.target(e.Target), e.Count, b.optional(e.Looks)})
	}
	return bound
}

func (b *binder) optional(template string) *Pattern {
	if template == "" {
		return nil
	}
	return &b.patterns([]string{template})[0]
}

func (b *binder) patterns(templates []string) (all []Pattern) {
	for _, template := range templates {
		pattern, err := b.values.pattern(template)
		all, b.err = append(all, pattern), cmp.Or(b.err, err)
	}
	return all
}

// membersOf returns a call's arguments by name.
func membersOf(args wire.RawJSON) map[string]wire.RawJSON {
	members := map[string]wire.RawJSON{}
	if string(args) != "null" {
		_ = wire.ParseJSON(args, &members) // they have been checked
	}
	return members
}
