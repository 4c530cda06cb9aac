package tools

import (
	"slices"

	"pi-browser/core/wire/schema"
)

// ReadOnly reports whether a client may run the tool without asking. One that can write a file, load an address or do more than one thing may not.
func (t Tool) ReadOnly() bool {
	return t.Category == Observing && !slices.ContainsFunc(t.Schema().Properties, func(p schema.Property) bool {
		return p.Name == "path" || p.Name == "urls" || p.Name == "action"
	})
}
