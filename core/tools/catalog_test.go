package tools

import (
	"strings"
	"testing"

	"pi-browser/core/wire"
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
