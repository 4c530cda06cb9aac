package schema

import (
	"bytes"
	"fmt"
	"slices"

	"pi-browser/core/wire"
)

// Meaning is what a text argument, or each text of a list, stands for. Its field gives it in the tag `is`.
type Meaning string

// The meanings.
const (
	Address Meaning = "address" // to load or fetch; the rules judge its site before the tool runs
	TabURL  Meaning = "tabURL"  // of an open tab, as it was listed; the rules judge its site too
	Pattern Meaning = "pattern" // only compared with addresses
	Target  Meaning = "target"  // a ref or a locator; an approval holds only while its element stays the same
	Path    Meaning = "path"    // of a local file to read or write
	Source  Meaning = "source"  // of a local file that is only read; a person who is asked to approve is shown it
	Secret  Meaning = "secret"  // what is entered in a page; it is never logged or shown
	Code    Meaning = "code"    // a script or a raw command; a person who is asked to approve is shown it
)

// Has reports whether an argument has that name.
func (s *Schema) Has(name string) bool {
	return slices.ContainsFunc(s.Properties, func(p Property) bool { return p.Name == name })
}

// Meaning returns the meaning of the argument that s describes, or "".
func (s *Schema) Meaning() Meaning { return s.meaning }

// Texts returns the texts of checked arguments by their meanings, in the order of declaration. Empty ones are left out.
func (s *Schema) Texts(args wire.RawJSON) map[Meaning][]string {
	texts := map[Meaning][]string{}
	s.Rewrite(args, func(t Text) string {
		if t.Value != "" {
			texts[t.Meaning] = append(texts[t.Meaning], t.Value)
		}
		return t.Value
	})
	return texts
}

// Text is a text among a call's arguments.
type Text struct {
	Name    string // of the argument, or of the list that it is in
	Meaning Meaning
	Value   string
}

// Rewrite returns checked arguments in the order of declaration, with each text replaced. An object of no fixed members stays as it is.
func (s *Schema) Rewrite(args wire.RawJSON, replace func(Text) string) wire.RawJSON {
	return s.rewrite(args, Text{Meaning: s.meaning}, replace)
}

// The values have been checked, so parsing them cannot fail.
func (s *Schema) rewrite(value wire.RawJSON, at Text, replace func(Text) string) wire.RawJSON {
	var parts [][]byte
	switch {
	case s.Type == "object" && !s.Open:
		var members map[string]wire.RawJSON
		_ = wire.ParseJSON(value, &members)
		for _, p := range s.Properties {
			if member := members[p.Name]; member != nil {
				member = p.Schema.rewrite(member, Text{Name: p.Name, Meaning: p.Schema.meaning}, replace)
				parts = append(parts, slices.Concat(wire.JSON(p.Name), wire.RawJSON(":"), member))
			}
		}
		return fmt.Appendf(nil, "{%s}", bytes.Join(parts, []byte(",")))
	case s.Type == "array":
		var items []wire.RawJSON
		_ = wire.ParseJSON(value, &items)
		for _, item := range items {
			parts = append(parts, s.Items.rewrite(item, at, replace))
		}
		return fmt.Appendf(nil, "[%s]", bytes.Join(parts, []byte(",")))
	case s.Type == "string":
		_ = wire.ParseJSON(value, &at.Value)
		if replaced := replace(at); replaced != at.Value {
			return wire.JSON(replaced)
		}
	}
	return value
}
