package pi

import (
	"os"
	"regexp"
	"testing"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func skillFile(t *testing.T) string { return rig.Dist(t, "pi", "skills", "browser", "SKILL.md") }

func TestSkillNamesRealTools(t *testing.T) {
	t.Parallel()
	skill, err := os.ReadFile(skillFile(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`browser_[a-z_]+`).FindAllString(string(skill), -1) {
		rig.Has(t, string(wire.JSON(tools.Catalog())), `"name":"`+name+`"`)
	}
}
