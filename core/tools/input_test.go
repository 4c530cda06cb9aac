package tools

import (
	"strings"
	"testing"

	"pi-browser/core/wire"
)

func TestTheLimitOnTypingCountsCharacters(t *testing.T) {
	text := strings.Repeat("字", maxTyped)
	within, past := checkTyped(text), checkTyped(text+"a")
	if within != nil || !wire.HasCode(past, wire.TooLarge) {
		t.Error(within, past)
	}
}
