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

// A tool without a text is shown by its name.
func TestEveryTextForAToolHasItsTool(t *testing.T) {
	var known []string
	for _, tool := range tools.Catalog() {
		known = append(known, strings.TrimPrefix(tool.Name, "browser_"))
		for _, argument := range tool.Schema().Properties {
			if argument.Name == "action" {
				known = append(known, argument.Schema.Enum...)
			}
		}
	}
	for name := range placeholders(t, "en") {
		if word, ok := strings.CutPrefix(name, "tool_"); ok && !slices.Contains(known, word) {
			t.Errorf("extension/_locales has %s, which is no tool or action", name)
		}
	}
}
