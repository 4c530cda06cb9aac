package routine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/element/locator"
	"pi-browser/core/policy"
	"pi-browser/core/policy/vault"
	"pi-browser/core/routine/durable"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// composer makes the steps of a routine, in order.
type composer struct {
	parameters
	secrets *vault.Known
	tabs    []int // their ids, by the routine's numbers
	// linked holds the other texts of the rows that an input has picked. They will be others in another run, so nothing may go by them.
	linked []string
	fields []string // the same with those that other rows have too, such as a status
	picked bool     // an input has picked a row or a page, so any text of a later page may depend on it
	typed  []string // what the steps so far have entered
	err    error    // the first in the present step
}

// Compose makes a routine of a step log, from its step number from. Named maps the name of each input to the value that it had.
// Passwords, other secrets and the paths of files become inputs as well.
func Compose(kept steplog.Kept, named Values, from int, secrets *vault.Known) (*Routine, error) {
	entries, err := drafts(kept.Entries)
	if from > 1 && from <= len(entries) {
		entries, err = drafts(entries[from-1:])
	} else if from > 1 {
		err = cmp.Or(err, wire.Errorf(wire.InvalidArgument, "from is %d, but there are only %s to save.", from, wording.Count(len(entries), "step")))
	}
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, wire.Errorf(wire.NotFound, "This session has done nothing that could be saved. Do the errand first.")
	}
	c := &composer{parameters: parameters{used: map[string]bool{}, entered: map[string]bool{}}, secrets: secrets}
	if err := c.declareAll(kept.Inputs, named, entries); err != nil {
		return nil, err
	}
	r := &Routine{Version: Version}
	for i, e := range entries {
		r.Steps = append(r.Steps, c.step(e))
		if c.err != nil {
			return nil, wire.Errorf(wire.Unsupported, "Nothing was saved, since step %d (%s) %s.", i+1, e.Tool, c.err)
		}
	}
	r.Steps = slices.DeleteFunc(r.Steps, func(s Step) bool { return s.Tool == "" })
	if r.Inputs, err = c.declarations(named); err != nil {
		return nil, err
	}
	return Parse(r.File())
}

func (c *composer) declareAll(ofRun []steplog.Input, named Values, entries []steplog.Entry) error {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		input := steplog.Input{Name: name, Kind: wording.When(c.holdsSecret(named[name]), SecretInput), Value: named[name]}
		if err := c.declare(input); err != nil {
			return err
		}
	}
	// The steps that a routine has made hold its inputs already.
	for _, input := range ofRun {
		if i := slices.IndexFunc(c.inputs, func(other steplog.Input) bool { return other.Name == input.Name }); i >= 0 {
			c.inputs[i].Kind = input.Kind
		} else {
			c.inputs = append(c.inputs, input)
		}
	}
	prompt := ""
	for _, e := range entries {
		secret := cmp.Or(secretOf(e), wording.When(e.Tool == "dialog", steplog.SecretOf(policy.Field{Label: prompt})))
		prompt = cmp.Or(e.Outcome.Dialog, prompt)
		if e.Step != nil {
			continue
		}
		tool, _ := call.ByName(e.Tool) // drafts has found it
		tool.Schema().Rewrite(e.Args, func(t schema.Text) string {
			c.declareUnwritable(t, e.Tool, secret)
			return t.Value
		})
	}
	return nil
}

// declareUnwritable makes an input of a text that a routine must not hold.
func (c *composer) declareUnwritable(t schema.Text, tool, secret string) {
	c.entered[t.Value] = c.entered[t.Value] || isEntered(t)
	switch {
	case t.Value == "":
	case t.Meaning == schema.Source, t.Meaning == schema.Path && (tool == "state" || c.withValue(t.Value) != nil):
		c.require(FileInput, "file", t.Value)
	case isEntered(t) && secret != "":
		c.require(SecretInput, secret, t.Value)
	case (isEntered(t) || t.Meaning == schema.Address) && c.holdsSecret(t.Value):
		c.require(SecretInput, wording.Either(isEntered(t), "secret", "address"), t.Value)
	}
}

func (c *composer) holdsSecret(text string) bool { return c.secrets.Hide(mask.Prose(text)) != text }

func (c *composer) number(tab int) int {
	if tab != 0 && !slices.Contains(c.tabs, tab) {
		c.tabs = append(c.tabs, tab)
	}
	return max(slices.Index(c.tabs, tab), 0)
}

// step returns one without a tool for an entry that is left out after all.
func (c *composer) step(e steplog.Entry) (s Step) {
	request, _ := call.Parse(e.Tool, e.Args) // drafts has done that
	written := e.Step != nil
	if written {
		_ = wire.ParseJSON(e.Step, &s) // a run has encoded it
		request, _ = call.Parse(s.Tool, s.Args)
	} else {
		s = Step{Tool: e.Tool, MayBeRefused: e.Outcome.Refused}
	}
	members := membersOf(request.Args)
	if path := textArgument(e, "path"); !written && path != "" && c.withValue(path) == nil {
		delete(members, "path") // the file goes where it would without one
	}
	s.Args = request.Tool.Schema().Rewrite(wire.JSON(members), func(t schema.Text) string {
		if written {
			return c.argument(t)
		}
		if t.Meaning == schema.Target && t.Value != "" {
			return c.target(e, t.Value, &s.Needs)
		}
		t.Value = escape(t.Value)
		return c.argument(t)
	})
	if errors.Is(c.err, errUndescribed) && (e.Tool == "wait" || request.Action == "waitFor") {
		c.err = nil
		return Step{} // the next step waits for its own element
	}
	c.checkFreeObjects(members)
	c.typed = append(c.typed, e.Entered()...)
	if e.Recipient != nil && textArgument(e, "target") == "" {
		s.Needs.Focus = c.pattern(e.Recipient.Label)
	}
	s.Tab = c.number(e.Tab)
	if !written || e.Unmet && !e.Outcome.Refused { // what a failure shows is nothing to expect
		s.Expect = c.expect(e, request.Action)
	} else {
		s.Expect = c.withInputs(s.Expect)
	}
	s.Expect.Popup = c.number(e.Outcome.Popup)
	return s
}

// argument puts the inputs into a template.
func (c *composer) argument(t schema.Text) (template string) {
	defer func() { c.use(template) }()
	switch {
	case t.Meaning == schema.Target:
		return c.inTarget(t.Value)
	case t.Meaning == schema.Address, t.Meaning == schema.Pattern:
		template = c.apply(t.Value, c.inAddress)
		c.picked = c.picked || strings.LastIndex(template, "{{") > 0 // one at the start only names the site
		return template
	case isEntered(t), isLookedFor(t), isPath(t):
		return c.apply(t.Value, c.inText)
	case t.Meaning == schema.Code:
		template = c.apply(t.Value, c.inScript)
		c.refuseValueIn(template, "script")
		return template
	case t.Name == "html":
		c.refuseValueIn(t.Value, "HTML")
	}
	return t.Value
}

func (c *composer) use(template string) {
	for _, name := range namesIn(template) {
		c.used[name] = true
	}
}

// refuseValueIn fails if a text that no input can stand in holds the value of one, or a secret.
func (c *composer) refuseValueIn(template, place string) {
	if input := c.leftIn(template); input != nil {
		c.err = cmp.Or(c.err, fmt.Errorf("has the value of %s in its %s, where an input cannot stand. "+
			"Do that step with fill, click or extract", input.Name, place))
	} else if c.secrets.Hide(mask.Data(template)) != template {
		c.err = cmp.Or(c.err, fmt.Errorf("has a secret in its %s. Enter secrets with fill", place))
	}
}

// checkFreeObjects looks at the arguments that have no fixed members, such as the parameters of a raw command.
func (c *composer) checkFreeObjects(members map[string]wire.RawJSON) {
	for name, member := range members {
		if member[0] == '{' {
			c.refuseValueIn(string(member), name)
		}
	}
}

var errUndescribed = errors.New("worked on an element that was too far from the view of a vast page to be described. Give it a locator")

// target chooses how a step names its element, and adds what must hold for that.
func (c *composer) target(e steplog.Entry, given string, needs *Needs) string {
	described := e.Targets[given]
	choices := described.Choices
	// The agent's own locator may say better what is to be read. For an action, it may go by an id or a place.
	if _, isRef := locator.Ref(given); !isRef && e.Reads {
		choices = append([]durable.Choice{{Locator: given}}, choices...)
	} else if !isRef && choices == nil {
		choices = []durable.Choice{{Locator: given}}
	}
	var best *durable.Choice
	bestScore := 0
	for i, choice := range choices {
		candidate := c.inTarget(escape(choice.Locator))
		if c.leftInSelector(candidate) || c.holdsSecret(candidate) {
			continue
		}
		if score := c.score(candidate); best == nil || score > bestScore {
			best, bestScore = &choices[i], score
		}
	}
	if best == nil && choices == nil {
		c.err = cmp.Or(c.err, errUndescribed)
	} else if best == nil {
		c.err = cmp.Or(c.err, fmt.Errorf("has an input or a secret in the selector of %s. Find the element by its text", quote.String(mask.Prose(given), 80)))
	}
	if best == nil {
		return given
	}
	for _, check := range best.Checks {
		looks := c.apply(escape(check.Looks), c.inText)
		needs.Elements = append(needs.Elements, Elements{Target: c.narrowed(check.Locator, best.Narrowings), Count: check.Count, Looks: looks})
	}
	for i, n := range best.Narrowings {
		if !c.holdsInput(n.Text) {
			continue
		}
		others := slices.Delete(slices.Clone(best.Narrowings), i, i+1)
		for _, check := range n.Checks {
			needs.Elements = append(needs.Elements, Elements{Target: c.narrowed(check, others), Count: 1})
		}
	}
	template := c.narrowed(best.Locator, best.Narrowings)
	c.use(template)
	if namesIn(template) != nil {
		c.picked, c.linked = true, append(c.linked, c.unnamed(described.Record)...)
		c.fields = append(c.fields, c.unnamed(described.Fields)...)
	}
	return template
}

// narrowed returns the template for a locator, in which each input is looked for in its own field.
func (c *composer) narrowed(locator string, narrowings []durable.Narrowing) string {
	return c.inTarget(escape(durable.Narrow(locator, narrowings, c.holdsInput)))
}

func (c *composer) holdsInput(text string) bool {
	return namesIn(c.apply(escape(text), c.inText)) != nil
}

// leftInSelector reports whether a locator has an input's value in a selector or a regular expression.
func (c *composer) leftInSelector(template string) bool {
	if !chainStart.MatchString(template) {
		return c.leftIn(template) != nil
	}
	return slices.ContainsFunc(Pieces(template), func(p Piece) bool {
		selectors := literal.FindAllString(roleArgument.ReplaceAllString(p.Source, ""), -1)
		return p.Holds == Syntax && c.leftIn(strings.Join(selectors, " ")) != nil
	})
}

var roleArgument = regexp.MustCompile(`getByRole\(\s*['"]\w+['"]`)

// score is higher for a locator that goes by more inputs, and then for one that goes by fewer of the texts that may change along with them.
func (c *composer) score(template string) int {
	inputs := len(namesIn(template))
	score := 100 * inputs
	for _, piece := range Pieces(template) {
		isLinked := slices.ContainsFunc(c.linked, func(text string) bool { return hasWords(piece.Source, text) })
		if piece.Holds != Syntax && (isLinked || inputs > 0 && namesIn(piece.Source) == nil) {
			score--
		}
	}
	return score
}

func hasWords(text, words string) bool {
	from, _ := findWords(text, words)
	return from >= 0
}

// unnamed returns the texts that hold no input.
func (c *composer) unnamed(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), c.holdsInput)
}
