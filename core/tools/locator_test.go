package tools

import (
	"strings"
	"testing"

	"pi-browser/core/wire"
)

func TestTheLimitOnTypingCountsCharacters(t *testing.T) {
	text := strings.Repeat("字", maxTyped)
	within, past := locatorArgs{Action: "type", Text: &text}.check(), locatorArgs{Action: "type", Text: new(text + "a")}.check()
	if within != nil || !wire.HasCode(past, wire.TooLarge) {
		t.Error(within, past)
	}
}
