package pi

import (
	"os"
	"regexp"
	"testing"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestSkillLoadsAndNamesRealTools(t *testing.T) {
	t.Parallel()
	path := rig.Dist(t, "pi", "skills", "browser", "SKILL.md")
	p := install(t, rig.NewHome(t)).start(t)
	p.prompt()
	has(t, string(p.asked.Messages[0].Content), path, "in few calls and tokens")
	p.finish()

	skill, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`browser_[a-z_]+`).FindAllString(string(skill), -1) {
		has(t, string(wire.JSON(tools.Catalog())), `"name":"`+name+`"`)
	}
}
