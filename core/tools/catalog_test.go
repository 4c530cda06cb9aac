package tools

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/call"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

func TestArgumentsThatDoNotGoTogetherAreRefusedWithoutABrowser(t *testing.T) {
	for _, c := range [][3]string{
		{"cdp", `{}`, "method is required"},
		{"clipboard", `{"action": "read", "text": ""}`, "only with the action write"},
		{"cua", `{"action": "type", "x": 1, "y": 1}`, "text is required"},
		{"cua", `{"action": "drag", "x": 1, "y": 1}`, "path is required"},
		{"cua", `{"action": "click", "x": 1}`, "x, with y, is required"},
		{"dom_cua", `{"action": "keypress"}`, "key is required"},
		{"download", `{"action": "start"}`, "url is required"},
		{"extract", `{"urls": ["a.test"], "tabId": 1}`, "does not go with tabId"},
		{"fill", `{"target": "e1"}`, "text is required"},
		{"locator", `{"target": "e1", "action": "dragTo"}`, "to is required"},
		{"network", `{"path": "body.json"}`, "needs a requestId"},
		{"screenshot", `{"path": "notes.txt"}`, "must end in"},
		{"session", `{"action": "adopt"}`, "targetId is required"},
		{"snapshot", `{"diff": true, "find": "x"}`, "does not go with"},
		{"state", `{"action": "load", "path": "a.json", "all": true}`, "all goes with save"},
		{"screenshot", `{"compare": "a.png", "annotate": true}`, "plain PNG"},
		{"storage", `{"action": "set", "name": "a", "value": "b"}`, "area is required"},
		{"storage", `{"action": "set", "area": "local", "name": "a", "value": "***"}`, "is the mask"},
		{"storage", `{"action": "set", "area": "cookies", "name": "a", "value": "b; Domain=test"}`, "semicolon"},
		{"storage", `{"action": "clear", "value": "b"}`, "only with the action set"},
		{"type", `{"text": ""}`, "text is empty"},
		{"upload", `{"files": ["a", ""]}`, "empty path"},
		{"wait", `{"text": "a", "url": "b"}`, "exactly one"},
		{"webmcp", `{"action": "call"}`, "name is required"},
	} {
		if _, _, err := Check(c[0], wire.RawJSON(c[1])); !wire.HasCode(err, wire.InvalidArgument) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s: %v", c[0], c[1], err)
		}
	}
}

func TestTheLimitOnTypingCountsCharacters(t *testing.T) {
	text := strings.Repeat("字", maxTyped)
	for tool, rest := range map[string]string{"type": "", "locator": `, "target": "e1", "action": "type"`, "cua": `, "action": "type"`, "dom_cua": `, "action": "type"`} {
		_, _, within := Check(tool, wire.RawJSON(`{"text": "`+text+`"`+rest+"}"))
		_, _, past := Check(tool, wire.RawJSON(`{"text": "a`+text+`"`+rest+"}"))
		if within != nil || !wire.HasCode(past, wire.TooLarge) {
			t.Error(tool, within, past)
		}
	}
}

// The rules go by these tags, so an argument without one would escape them.
func TestEachArgumentThatNamesSomethingSaysWhat(t *testing.T) {
	naming := regexp.MustCompile(`(?i)url|href|address|path|file|image|^target$|selector|nodeId|expression|script`)
	var check func(tool string, s *schema.Schema)
	check = func(tool string, s *schema.Schema) {
		for _, p := range s.Properties {
			leaf := cmp.Or(p.Schema.Items, p.Schema)
			if leaf.Type == "string" && naming.MatchString(p.Name) && p.Schema.Meaning() == "" {
				t.Errorf("%s of %s needs the tag `is`", p.Name, tool)
			}
			check(tool, leaf)
		}
	}
	for _, tool := range Catalog() {
		check(tool.Name, tool.Schema())
	}
}

// Clients refuse an object without properties or a list without items, and empty an object that does not say that it takes any member.
func TestNoSchemaIsBare(t *testing.T) {
	type listed struct {
		Type       string             `json:"type"`
		Items      *listed            `json:"items"`
		Properties map[string]*listed `json:"properties"`
		Additional bool               `json:"additionalProperties"`
	}
	var check func(place string, s *listed)
	check = func(place string, s *listed) {
		switch isArgument := strings.Contains(place, "."); {
		case s == nil || s.Type == "":
			t.Errorf("%s has no type", place)
		case s.Type == "array":
			check(place+"[]", s.Items)
		case s.Type == "object" && (s.Properties == nil || isArgument && len(s.Properties) == 0 && !s.Additional):
			t.Errorf("%s is a bare object", place)
		default:
			for name, member := range s.Properties {
				check(place+"."+name, member)
			}
		}
	}
	for _, tool := range Catalog() {
		var s listed
		if err := wire.ParseJSON(wire.JSON(tool.Schema()), &s); err != nil {
			t.Fatal(err)
		}
		check(tool.Name, &s)
	}
}

func TestDeclaredActionsExist(t *testing.T) {
	for _, tool := range Catalog() {
		i := slices.IndexFunc(tool.Schema().Properties, func(p schema.Property) bool { return p.Name == "action" })
		for _, actions := range tool.Actions {
			for _, action := range strings.Fields(actions) {
				if i < 0 || !slices.Contains(tool.Schema().Properties[i].Schema.Enum, action) {
					t.Errorf("%s has no action %s", tool.Name, action)
				}
			}
		}
	}
}

func TestCategoriesFollowTheArguments(t *testing.T) {
	for _, c := range [][3]string{
		{"click", `{"target": "e1"}`, "[input]"},
		{"locator", `{"target": "e1", "action": "hover"}`, "[input]"},
		{"locator", `{"target": "e1", "action": "innerText"}`, "[read]"},
		{"locator", `{"target": "e1", "action": "downloadMedia"}`, "[download]"},
		{"dom_cua", `{"action": "get_visible_dom"}`, "[read]"},
		{"download", `{"action": "start", "url": "a.test"}`, "[download_url download]"},
		{"download", `{"action": "wait"}`, "[read]"},
		{"dialog", `{"action": "accept"}`, "[input]"},
		{"extract", `{}`, "[read]"},
		{"wait", `{"text": "a"}`, "[read]"},
		{"wait", `{"expression": "a"}`, "[eval read]"},
		{"storage", `{"action": "clear"}`, "[state input]"},
		{"extract", `{"urls": ["a.test"]}`, "[read navigation]"},
		{"cdp", `{"method": "DOM.getDocument"}`, "[eval]"},
		{"cdp", `{"method": "Page.navigate"}`, "[eval navigation]"},
		{"cdp", `{"method": "Input.insertText"}`, "[eval input]"},
	} {
		request, err := call.Parse(c[0], wire.RawJSON(c[1]))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(request.Categories()); got != c[2] {
			t.Errorf("%s %s is %s, not %s", c[0], c[1], got, c[2])
		}
	}
}

func TestACallIsDescribedWithoutWhatItEnters(t *testing.T) {
	request, err := call.Parse("fill", wire.RawJSON(`{"fields": [{"target": "e1", "text": "hunter2"}, {"target": "#pin", "text": "1234"}]}`))
	if got := request.String(); err != nil || got != "fill e1 #pin *** ***" {
		t.Error(got, err)
	}
}

// The relay does not know the catalog, and lets the core use only the files that these arguments name.
func TestTheRelayFindsEachArgumentThatNamesAFile(t *testing.T) {
	found := 0
	for _, tool := range Catalog() {
		for _, p := range tool.Schema().Properties {
			if meaning := p.Schema.Meaning(); meaning != schema.Path && meaning != schema.Source {
				continue
			}
			found++
			var value any = "needle"
			if p.Schema.Items != nil {
				value = []any{value}
			}
			named := wire.Frame{Body: wire.JSON(map[string]any{p.Name: value})}.FileArguments()
			if !strings.Contains(fmt.Sprint(named), "needle") {
				t.Errorf("%s of %s names a file, so it must be called as a field of wire.FileArguments is", p.Name, tool.Name)
			}
		}
	}
	if found == 0 {
		t.Error("no tool takes a file")
	}
}
