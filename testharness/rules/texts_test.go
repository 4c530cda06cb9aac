package rules

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/core/policy"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// placeholders gives, for each of a language's texts, the values that it takes.
func placeholders(t *testing.T, language string) map[string][]string {
	t.Helper()
	var texts map[string]struct {
		Message string `json:"message"`
	}
	if err := wire.ParseJSON([]byte(read(t, "extension/_locales/"+language+"/messages.json")), &texts); err != nil {
		t.Fatal(err)
	}
	found := map[string][]string{}
	for name, text := range texts {
		found[name] = regexp.MustCompile(`\$\d`).FindAllString(text.Message, -1)
		slices.Sort(found[name])
	}
	return found
}

func TestBothLanguagesHaveTheSameTexts(t *testing.T) {
	if diff := cmp.Diff(placeholders(t, "en"), placeholders(t, "zh_CN")); diff != "" {
		t.Errorf("(-English +Chinese)\n%s", diff)
	}
}

func TestThePagesHaveWordsForEveryRule(t *testing.T) {
	wanted, texts := map[string]bool{}, placeholders(t, "en")
	for _, tool := range tools.Catalog() {
		wanted["category_"+string(tool.Category)] = true
	}
	for _, category := range slices.Concat(policy.Askable, policy.OnSites) {
		wanted["category_"+string(category)] = true
		if !strings.Contains(read(t, "extension/src/pages/rules.tsx"), `"`+string(category)+`"`) {
			t.Errorf("the options have no switch for %s", category)
		}
	}
	for name := range wanted {
		if _, ok := texts[name]; !ok {
			t.Errorf("extension/_locales lacks %s", name)
		}
	}
}

func TestThePagesHaveWordsForEveryToolAndError(t *testing.T) {
	var wanted []string
	for _, code := range regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(read(t, "core/wire/error.go"), -1) {
		wanted = append(wanted, "error_"+code[1])
	}
	for _, tool := range tools.Catalog() {
		name, kind := strings.TrimPrefix(tool.Name, "browser_"), "variant_"
		if name == "locator" || name == "cua" || name == "dom_cua" { // these are named by their action alone
			kind = "tool_"
		}
		wanted = append(wanted, "tool_"+name)
		for _, action := range actionsOf(tool.Schema()) {
			wanted = append(wanted, kind+action)
		}
	}
	texts := placeholders(t, "en")
	for _, name := range wanted {
		if _, ok := texts[name]; !ok {
			t.Errorf("extension/_locales lacks %s", name)
		}
	}
}

func actionsOf(s *schema.Schema) []string {
	for _, argument := range s.Properties {
		if argument.Name == "action" {
			return argument.Schema.Enum
		}
	}
	return nil
}

func TestEveryTextForAToolHasItsTool(t *testing.T) {
	var known []string
	for _, tool := range tools.Catalog() {
		known = append(known, strings.TrimPrefix(tool.Name, "browser_"))
		known = append(known, actionsOf(tool.Schema())...)
	}
	for name := range placeholders(t, "en") {
		if word, ok := strings.CutPrefix(name, "tool_"); ok && !slices.Contains(known, word) {
			t.Errorf("extension/_locales has %s, which is no tool or action", name)
		}
	}
}
