package playwright

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/call"
	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// variable is an input of the test: one of the routine's, or a stored secret that it names.
type variable struct {
	routine.Input
	env      string
	fallback *string  // nil if it must come from the environment
	rules    []string // the helpers that check its value
}

func (w *writer) declareInputs() error {
	for _, name := range slices.Sorted(maps.Keys(w.Values)) {
		input := w.routine.Input(name)
		if input == nil {
			return w.routine.CheckNames([]string{name})
		}
		if input.Kind != "" {
			return wire.Errorf(wire.InvalidArgument, "The input %s is a %s, which a test takes only from the environment. Leave it out.", name, input.Kind)
		}
	}
	for _, input := range w.routine.Inputs {
		v := w.declare(input)
		// A long example has been cut short.
		if value, given := w.Values[input.Name]; given {
			v.fallback = &value
		} else if input.Kind == "" && input.Example != "" && (len(input.Example) < 100 || !strings.HasSuffix(input.Example, "…")) {
			v.fallback = &input.Example
		}
	}
	return nil
}

func (w *writer) declare(input routine.Input) *variable {
	env := "ROUTINE_" + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, input.Name)
	v := &variable{Input: input, env: env}
	for n := 2; slices.ContainsFunc(w.variables, func(other *variable) bool { return other.env == v.env }); n++ {
		v.env = fmt.Sprint(env, "_", n)
	}
	if input.Kind == routine.SecretInput {
		v.rules = []string{"notBlank"}
	}
	w.variables = append(w.variables, v)
	return v
}

func (w *writer) variable(name string) *variable {
	if i := slices.IndexFunc(w.variables, func(v *variable) bool { return v.Name == name }); i >= 0 {
		return w.variables[i]
	}
	return nil
}

var identifier = regexp.MustCompile(`^[a-zA-Z]\w*$`)

func (w *writer) declaration(v *variable) string {
	key, args := v.Name, []string{quoted(v.env)}
	if !identifier.MatchString(key) {
		key = quoted(key)
	}
	if v.fallback != nil {
		args = append(args, quoted(*v.fallback))
	} else if v.rules != nil {
		args = append(args, "undefined")
	}
	for _, rule := range v.rules {
		args = append(args, w.use(rule))
	}
	return member(key, w.call("input", args...)) + ","
}

func (w *writer) required() (names []string) {
	for _, v := range w.variables {
		if v.fallback == nil {
			names = append(names, v.env)
		}
	}
	return names
}

// input returns the expression for an input, whose value must then obey the rules.
func (w *writer) input(name string, rules ...string) string {
	v := w.variable(name)
	if v == nil {
		w.fail("has %s, which is not among the inputs", quote.String(name, 60))
		return ""
	}
	for _, rule := range rules {
		if !slices.Contains(v.rules, rule) {
			v.rules = append(v.rules, rule)
		}
	}
	if identifier.MatchString(name) {
		return "inputs." + name
	}
	return "inputs[" + quoted(name) + "]"
}

// storedSecret returns the expression for what fromSecret names.
func (w *writer) storedSecret(template string) string {
	name := "secret " + routine.Split(template)[0].Text // no input has a space in its name
	if w.variable(name) == nil {
		w.declare(routine.Input{Name: name, Kind: routine.SecretInput})
	}
	return w.input(name)
}

func (w *writer) checked(template string, rules ...string) string {
	return joined(routine.Split(template), func(name string) string { return w.input(name, rules...) })
}

func (w *writer) text(template string) string    { return w.checked(template) }
func (w *writer) source(template string) string  { return w.checked(template, "existingFile") }
func (w *writer) newFile(template string) string { return w.checked(template, "newFile") }

// typed lets an input press keys only if the saved value may have.
func (w *writer) typed(template string) string {
	return joined(routine.Split(template), func(name string) string {
		if v := w.variable(name); v != nil && (v.Kind == routine.SecretInput || strings.ContainsAny(v.Example, "\r\n\t")) {
			return w.input(name)
		}
		return w.input(name, "noKeys")
	})
}

func (w *writer) script(template string) string {
	return joined(routine.Split(template), func(name string) string { return w.call("asString", w.input(name)) })
}

// address lets an input be the start of an address. Anywhere else it cannot end its part of the address.
func (w *writer) address(template string) string {
	parts, at := routine.Split(template), -1
	return joined(parts, func(name string) string {
		at += 2 // texts and slots take turns
		if at == 1 && parts[0].Text == "" {
			return w.input(name, "webAddress")
		}
		if slices.ContainsFunc(parts[:at], func(part routine.Part) bool { return strings.ContainsAny(part.Text, "?#") }) {
			return invoke("encodeURIComponent", w.input(name))
		}
		return invoke("encodeURIComponent", w.input(name, "noDots"))
	})
}

// destination is address for a page to load, which may lack its scheme.
func (w *writer) destination(template string) string {
	if parts := routine.Split(template); parts[0].Text == "" && len(parts) > 1 {
		return w.address(template)
	}
	address, err := call.CompleteAddress(template)
	if err != nil {
		w.fail("has an address that cannot be loaded: %s", strings.TrimSuffix(err.Error(), "."))
	}
	return w.address(address)
}

func (w *writer) pattern(template string) string {
	return w.use("like") + backquoted(routine.Split(template), func(name string) string {
		switch name {
		case routine.AnyText:
			return w.use("ANY_TEXT")
		case routine.AnyNumber:
			return w.use("ANY_NUMBER")
		}
		return w.input(name)
	})
}
