package mcp

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"pi-browser/core/wire"
)

func TestClientsAreKnownByName(t *testing.T) {
	for name, want := range map[string]string{"claude-code": "claude", "codex-mcp-client": "codex", "OpenCode": "opencode", "pi-mcp": "pi", "copilot": "", "": ""} {
		if got := strings.Join(AgentsOf(context.WithValue(t.Context(), clientName{}, name)), " "); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func TestNoResultMakesAClientHangUp(t *testing.T) {
	text := strings.Repeat("<", 4*maxText) // each takes six bytes
	for _, size := range []struct{ image, data, parts int }{{maxImage, maxData - 2, 2}, {4 * maxImage, 12 * maxData, 1}} {
		got := result(wire.Reply{OK: true, Text: text, Image: make([]byte, size.image), Data: wire.JSON(strings.Repeat("a", size.data))})
		if message, err := json.Marshal(got); err != nil || len(message) > 10<<20 || len(got.Content) != size.parts {
			t.Errorf("%+v: %d bytes in %d parts (%v)", size, len(message), len(got.Content), err)
		}
	}
}
