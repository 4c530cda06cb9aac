// Package schema derives a tool's JSON Schema from its argument struct, and checks arguments against it.
//
// Field tags: json names the argument; help describes it; enum lists its values;
// range bounds a number or a length; arg is "required", or "unlisted" for one that is accepted but costs no tokens;
// is gives its Meaning.
package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"pi-browser/core/wire"
)

// Schema is the flat subset of JSON Schema that every model provider takes.
type Schema struct {
	Type        string     `json:"type"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *Schema    `json:"items,omitzero"`
	Properties  Properties `json:"properties,omitzero"`
	Required    []string   `json:"required,omitempty"`
	// Open is set for an object with any members. Clients refuse one that lists no properties, or empty it unless it says this.
	Open bool `json:"additionalProperties,omitzero"`

	meaning   Meaning
	bounded   bool
	low, high float64
}

// Property is a named member of an object.
type Property struct {
	Name     string
	Schema   *Schema
	Unlisted bool
}

// Properties keep the order in which they were declared.
type Properties []Property

// MarshalJSON writes the listed properties as an object.
func (ps Properties) MarshalJSON() ([]byte, error) {
	var members []string
	for _, p := range ps {
		if !p.Unlisted {
			members = append(members, string(wire.JSON(p.Name))+":"+string(wire.JSON(p.Schema)))
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

var scalars = map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number"}

// For returns the schema of a type. A wire.RawJSON is any object.
func For(t reflect.Type) *Schema {
	if t == reflect.TypeFor[wire.RawJSON]() {
		return &Schema{Type: "object", Properties: Properties{}, Open: true}
	}
	switch kind := t.Kind(); {
	case scalars[kind] != "":
		return &Schema{Type: scalars[kind]}
	case kind == reflect.Pointer:
		return For(t.Elem())
	case kind == reflect.Slice:
		return &Schema{Type: "array", Items: For(t.Elem())}
	}
	object := &Schema{Type: "object", Properties: Properties{}}
	for _, field := range reflect.VisibleFields(t) {
		if !field.Anonymous {
			object.add(field)
		}
	}
	return object
}

func (s *Schema) add(field reflect.StructField) {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	member := For(field.Type)
	member.Description, member.meaning = field.Tag.Get("help"), Meaning(field.Tag.Get("is"))
	cmp.Or(member.Items, member).Enum = strings.Fields(field.Tag.Get("enum"))
	_, err := fmt.Sscan(field.Tag.Get("range"), &member.low, &member.high)
	member.bounded = err == nil
	if field.Tag.Get("arg") == "required" {
		s.Required = append(s.Required, name)
	}
	s.Properties = append(s.Properties, Property{name, member, field.Tag.Get("arg") == "unlisted"})
}
