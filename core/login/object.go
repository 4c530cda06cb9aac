package login

import (
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/wire"
)

// reader keeps the first fault of a file. A fault names its place, and never quotes a value, which may be a secret.
type reader struct{ fault error }

func (r *reader) failf(format string, args ...any) {
	if r.fault == nil {
		r.fault = fmt.Errorf(format, args...)
	}
}

// object is a JSON object at a place in the file.
type object struct {
	*reader
	place   string // ends in a dot, unless it is the top
	members map[string]wire.RawJSON
}

func (r *reader) object(place string, raw wire.RawJSON) object {
	o := object{reader: r, place: place + "."}
	if raw.Kind() != '{' || wire.ParseJSON(raw, &o.members) != nil {
		r.failf("%s must be an object", place)
	}
	return o
}

func (o object) has(name string) bool { return o.members[name] != nil && o.members[name].Kind() != 'n' }

// member returns the zero value for one that is missing or null.
func member[T any](o object, name, kind string) (value T) {
	if wire.ParseJSON(o.members[name], &value) != nil {
		o.failf("%s%s must be %s", o.place, name, kind)
	}
	return value
}

func (o object) text(name string) string { return member[string](o, name, "a string") }
func (o object) flag(name string) bool   { return member[bool](o, name, "true or false") }

func (o object) require(names ...string) {
	for _, name := range names {
		if !o.has(name) {
			o.failf("%s%s is missing", o.place, name)
		}
	}
}

// each visits the elements of a list until there is a fault.
func (o object) each(name string, limit int, visit func(place string, element wire.RawJSON)) {
	elements := member[[]wire.RawJSON](o, name, "a list")
	if len(elements) > limit && o.fault == nil {
		o.fault = wire.Errorf(wire.TooLarge, "%s%s has %d entries, and the limit is %d", o.place, name, len(elements), limit)
	}
	for i := 0; i < len(elements) && o.fault == nil; i++ {
		visit(fmt.Sprintf("%s%s[%d]", o.place, name, i), elements[i])
	}
}

// choice returns one of the values, in whatever case the file has it, or "" if it has none.
func (o object) choice(name string, values ...string) string {
	given := o.text(name)
	if at := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, given) }); at >= 0 {
		return values[at]
	} else if given != "" {
		o.failf("%s%s must be one of %s", o.place, name, strings.Join(values, ", "))
	}
	return ""
}
