package schema

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-browser/core/quote"
	"pi-browser/core/spelling"
	"pi-browser/core/wire"
)

// MaxNesting is how deeply arguments may nest. Decoding recurses, and the stack under WebAssembly is small.
const MaxNesting = 64

// Check fails, naming the argument, unless args fit the schema. Null stands for an argument that was left out.
func (s *Schema) Check(args wire.RawJSON) error {
	if !utf8.Valid(args) {
		return wire.Errorf(wire.InvalidArgument, "The arguments are not valid UTF-8.")
	}
	if nesting(args) > MaxNesting {
		return wire.Errorf(wire.TooLarge, "The arguments nest more than %d levels deep.", MaxNesting)
	}
	var whole wire.RawJSON
	if err := wire.ParseJSON(args, &whole); err != nil {
		_, reason, _ := strings.Cut(err.Error(), ": ")
		return wire.Errorf(wire.InvalidArgument, "The arguments are not valid JSON: %s.", quote.Line(quote.Cut(reason, 200)))
	}
	if whole == nil || string(whole) == "null" {
		whole = wire.RawJSON("{}")
	}
	return s.check("", whole)
}

func nesting(text []byte) (deepest int) {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return deepest
}

var openers = map[string]string{"string": `"`, "boolean": "tf", "integer": "-0123456789", "number": "-0123456789", "array": "[", "object": "{"}

func invalid(path, format string, args ...any) error {
	if path == "" {
		path = "The arguments"
	}
	return wire.Errorf(wire.InvalidArgument, "%s %s", path, fmt.Sprintf(format, args...))
}

func (s *Schema) check(path string, value wire.RawJSON) error {
	article := map[bool]string{true: "an", false: "a"}[strings.IndexByte("aio", s.Type[0]) >= 0]
	mistyped := func() error {
		return invalid(path, "must be %s %s, not %s.", article, s.Type, quote.Line(quote.Cut(string(value), 60)))
	}
	if strings.IndexByte(openers[s.Type], value[0]) < 0 {
		return mistyped()
	}
	switch s.Type {
	case "integer", "number":
		number, err := strconv.ParseFloat(string(value), 64)
		if _, intErr := strconv.Atoi(string(value)); err != nil || math.IsInf(number, 0) || s.Type == "integer" && intErr != nil {
			return mistyped()
		}
		if s.bounded && (number < s.low || number > s.high) {
			return invalid(path, "must be from %.0f to %.0f, not %s.", s.low, s.high, quote.Cut(string(value), 60))
		}
	case "string":
		return s.checkString(path, value)
	case "array":
		var items []wire.RawJSON
		_ = wire.ParseJSON(value, &items) // Check has parsed the whole
		if err := s.checkLength(path, len(items), "entries"); err != nil {
			return err
		}
		for i, item := range items {
			if err := s.Items.check(fmt.Sprintf("%s[%d]", path, i), item); err != nil {
				return err
			}
		}
	case "object":
		return s.checkObject(path, value)
	}
	return nil
}

func (s *Schema) checkLength(path string, length int, unit string) error {
	switch {
	case s.bounded && float64(length) > s.high:
		return wire.Errorf(wire.TooLarge, "%s has %d %s; the limit is %.0f.", path, length, unit, s.high)
	case s.bounded && length == 0 && s.low > 0:
		return invalid(path, "must not be empty.")
	case s.bounded && float64(length) < s.low:
		return invalid(path, "needs at least %.0f %s.", s.low, unit)
	}
	return nil
}

func (s *Schema) checkString(path string, value wire.RawJSON) error {
	if len(s.Enum) == 0 && !s.bounded {
		return nil
	}
	var text string
	_ = wire.ParseJSON(value, &text) // Check has parsed the whole
	if len(s.Enum) > 0 && !slices.Contains(s.Enum, text) {
		return invalid(path, "must be one of %s, not %s.", strings.Join(s.Enum, ", "), quote.String(text, 60))
	}
	return s.checkLength(path, utf8.RuneCountInString(text), "characters")
}

func (s *Schema) checkObject(path string, value wire.RawJSON) error {
	if s.Properties == nil {
		return nil
	}
	var members map[string]wire.RawJSON
	_ = wire.ParseJSON(value, &members) // Check has parsed the whole
	maps.DeleteFunc(members, func(_ string, member wire.RawJSON) bool { return string(member) == "null" })
	if path != "" {
		path += "."
	}
	names := make([]string, len(s.Properties))
	for i, p := range s.Properties {
		names[i] = p.Name
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if i := slices.Index(names, name); i >= 0 {
			if err := s.Properties[i].Schema.check(path+name, members[name]); err != nil {
				return err
			}
		} else if near, ok := spelling.Closest(name, names); ok {
			return invalid(path+quote.Line(quote.Cut(name, 60)), "is not an argument. Did you mean %s?", near)
		} else {
			return invalid(path+quote.Line(quote.Cut(name, 60)), "is not an argument. There are: %s.", strings.Join(names, ", "))
		}
	}
	for _, name := range s.Required {
		if members[name] == nil {
			return invalid(path+name, "is required.")
		}
	}
	return nil
}
