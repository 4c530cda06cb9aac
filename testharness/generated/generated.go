// Package generated renders what derives from the Go source: Pi's tool list, the tool reference and the TypeScript types.
package generated

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// Files returns each generated file by its path from the repository's root.
func Files() (map[string][]byte, error) {
	type entry struct {
		call.Tool
		ReadOnly   bool           `json:"readOnly"`
		Parameters *schema.Schema `json:"parameters"`
	}
	var entries []entry
	for _, tool := range tools.Catalog() {
		entries = append(entries, entry{tool, tool.ReadOnly(), tool.Schema()})
	}
	var catalog bytes.Buffer
	err := json.Indent(&catalog, wire.JSON(struct {
		Version string  `json:"version"`
		Tools   []entry `json:"tools"`
	}{wire.Version, entries}), "", "  ")
	return map[string][]byte{
		"pi/catalog.json":           append(catalog.Bytes(), '\n'),
		"docs/tools.md":             reference(),
		"relay/ts/wire.gen.ts":      wireTypes.source(),
		"extension/src/core.gen.ts": coreTypes.source(),
	}, err
}

const introduction = `# Tool reference

Generated from the catalog in core/tools by ` + "`go run ./testharness/cmd/generate`" + `.
See also [targets](reference/targets.md), and [replies and error codes](reference/replies.md).

Every tool takes ` + "`browser`" + `: a browser's id, profile label or family. These are left out below:

| Argument | Meaning |
|---|---|
| ` + "`tabId`" + ` | The tab to work in. Without it, the session's current tab |
| ` + "`force`" + ` | With a tab that is not the session's, claims it unseen, with a warning |
| ` + "`timeoutMs`" + ` | How long to wait: 5 s for elements and 30 s for navigation and scripts unless given, 10 minutes at most |

In Pi, *entry* tools are there from the start, *everyday* ones once an entry tool has been used,
and *extra* ones when ` + "`browser_capabilities`" + ` enables them or a reply names them.
`

func reference() []byte {
	var page bytes.Buffer
	page.WriteString(introduction)
	for _, tool := range tools.Catalog() {
		fmt.Fprintf(&page, "\n## %s\n\n*%s.* %s\n", tool.Name, tool.Tier, tool.Description)
		heading := "\n| Argument | Type | Notes |\n|---|---|---|\n"
		for _, p := range tool.Schema().Properties {
			required := slices.Contains(tool.Schema().Required, p.Name)
			if slices.Contains([]string{"browser", "tabId", "force", "timeoutMs"}, p.Name) && !required {
				continue
			}
			notes := []string{p.Schema.Description}
			if required {
				notes = append(notes, "required")
			}
			fmt.Fprintf(&page, "%s| `%s` | %s | %s |\n", heading, p.Name, typeOf(p.Schema), strings.Trim(strings.Join(notes, "; "), "; "))
			heading = ""
		}
	}
	return page.Bytes()
}

func typeOf(s *schema.Schema) string {
	switch {
	case len(s.Enum) > 0:
		return "`" + strings.Join(s.Enum, "`, `") + "`"
	case s.Items != nil:
		return "list of " + typeOf(s.Items)
	case len(s.Properties) > 0:
		var names []string
		for _, p := range s.Properties {
			names = append(names, p.Name)
		}
		return "`{" + strings.Join(names, ", ") + "}`"
	}
	return s.Type
}
