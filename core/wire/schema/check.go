package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// MaxNesting is how deeply arguments may nest. Decoding recurses, and the stack under WebAssembly is small.
const MaxNesting = 64

// Decode checks args against the schema of a T, and returns them as one.
func Decode[T any](args wire.RawJSON) (value T, err error) {
	checked, err := For(reflect.TypeFor[T]()).Check(args)
	if err != nil {
		return value, err
	}
	err = wire.ParseJSON(checked, &value)
	return value, err
}

// Check fails, naming the argument, unless args fit the schema. Null stands for an argument that was left out.
// It returns them fit for decoding, which takes no integer written 5000.0 or 5e3, though JSON Schema does.
func (s *Schema) Check(args wire.RawJSON) (wire.RawJSON, error) {
	if !utf8.Valid(args) {
		return nil, wire.Errorf(wire.InvalidArgument, "The arguments are not valid UTF-8.")
	}
	if nesting(args) > MaxNesting {
		return nil, wire.Errorf(wire.TooLarge, "The arguments nest more than %d levels deep.", MaxNesting)
	}
	var whole wire.RawJSON
	if err := wire.ParseJSON(args, &whole); err != nil {
		_, reason, _ := strings.Cut(err.Error(), ": ")
		return nil, wire.Errorf(wire.InvalidArgument, "The arguments are not valid JSON: %s.", quote.Line(quote.Cut(reason, 200)))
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
	return wire.Errorf(wire.InvalidArgument, "%s %s", cmp.Or(path, "The arguments"), fmt.Sprintf(format, args...))
}

func (s *Schema) mistyped(path string, value wire.RawJSON) error {
	article := wording.Either(strings.IndexByte("aio", s.Type[0]) >= 0, "an", "a")
	return invalid(path, "must be %s %s, not %s.", article, s.Type, quote.Line(quote.Cut(string(value), 60)))
}

func (s *Schema) check(path string, value wire.RawJSON) (wire.RawJSON, error) {
	if strings.IndexByte(openers[s.Type], value[0]) < 0 {
		return nil, s.mistyped(path, value)
	}
	switch s.Type {
	case "integer", "number":
		return s.checkNumber(path, value)
	case "string":
		return value, s.checkString(path, value)
	case "array":
		return s.checkArray(path, value)
	case "object":
		return s.checkObject(path, value)
	}
	return value, nil
}

func (s *Schema) checkNumber(path string, value wire.RawJSON) (wire.RawJSON, error) {
	const largestExact = 1 << 53
	number, err := strconv.ParseFloat(string(value), 64)
	switch integer := s.Type == "integer"; {
	case err != nil, integer && (number != math.Trunc(number) || math.Abs(number) >= largestExact):
		return nil, s.mistyped(path, value)
	case s.bounded && (number < s.low || number > s.high):
		return nil, invalid(path, "must be from %.0f to %.0f, not %s.", s.low, s.high, quote.Cut(string(value), 60))
	case integer:
		return strconv.AppendInt(nil, int64(number), 10), nil
	}
	return value, nil
}

func (s *Schema) checkArray(path string, value wire.RawJSON) (wire.RawJSON, error) {
	var items []wire.RawJSON
	_ = wire.ParseJSON(value, &items) // Check has parsed the whole
	if err := s.checkLength(path, len(items), "entries"); err != nil {
		return nil, err
	}
	checked := make([][]byte, len(items))
	for i, item := range items {
		fit, err := s.Items.check(fmt.Sprintf("%s[%d]", path, i), item)
		if err != nil {
			return nil, err
		}
		checked[i] = fit
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(checked, []byte(","))), nil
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

func (s *Schema) checkObject(path string, value wire.RawJSON) (wire.RawJSON, error) {
	if s.Open {
		return value, nil
	}
	var members map[string]wire.RawJSON
	_ = wire.ParseJSON(value, &members) // Check has parsed the whole
	maps.DeleteFunc(members, func(_ string, member wire.RawJSON) bool { return string(member) == "null" })
	if path != "" {
		path += "."
	}
	var checked [][]byte
	for _, name := range slices.Sorted(maps.Keys(members)) {
		i := slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == name })
		if i < 0 {
			return nil, s.unknown(path, name)
		}
		member, err := s.Properties[i].Schema.check(path+name, members[name])
		if err != nil {
			return nil, err
		}
		checked = append(checked, slices.Concat(wire.JSON(name), wire.RawJSON(":"), member))
	}
	for _, name := range s.Required {
		if members[name] == nil {
			return nil, invalid(path+name, "is required.")
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(checked, []byte(","))), nil
}

func (s *Schema) unknown(path, name string) error {
	names := make([]string, len(s.Properties))
	for i, p := range s.Properties {
		names[i] = p.Name
	}
	path += quote.Line(quote.Cut(name, 60))
	if near, ok := spelling.Closest(name, names); ok {
		return invalid(path, "is not an argument. Did you mean %s?", near)
	}
	return invalid(path, "is not an argument. There are: %s.", strings.Join(names, ", "))
}
