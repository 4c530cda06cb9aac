package schema

import (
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
	s.collect(args, s.meaning, texts)
	return texts
}

// The values have been checked, so parsing them cannot fail.
func (s *Schema) collect(value wire.RawJSON, meaning Meaning, texts map[Meaning][]string) {
	switch s.Type {
	case "object":
		var members map[string]wire.RawJSON
		_ = wire.ParseJSON(value, &members)
		for _, p := range s.Properties {
			p.Schema.collect(members[p.Name], p.Schema.meaning, texts)
		}
	case "array":
		var items []wire.RawJSON
		_ = wire.ParseJSON(value, &items)
		for _, item := range items {
			s.Items.collect(item, meaning, texts)
		}
	case "string":
		var text string
		_ = wire.ParseJSON(value, &text)
		if text != "" {
			texts[meaning] = append(texts[meaning], text)
		}
	}
}
