package pi

import (
	"regexp"
	"testing"

	"pi-browser/core/call"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func skillFile(t *testing.T) string { return rig.Dist(t, "pi", "skills", "browser", "SKILL.md") }

// In Pi an extra tool answers "Tool not found" until a reply has named it.
func TestWhatTheModelReadsFirstNamesOnlyToolsThatItCanCall(t *testing.T) {
	t.Parallel()
	texts, callable := rig.Read(t, skillFile(t)), map[string]bool{}
	for _, tool := range tools.Catalog() {
		if callable[tool.Name] = tool.Tier != call.Extra; callable[tool.Name] {
			texts += tool.Description + string(wire.JSON(tool.Schema()))
		}
	}
	for _, name := range regexp.MustCompile(`browser_[a-z_]+`).FindAllString(texts, -1) {
		if !callable[name] {
			t.Errorf("%s is named, and cannot be called", name)
		}
	}
}
