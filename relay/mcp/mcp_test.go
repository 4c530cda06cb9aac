package mcp

import (
	"context"
	"strings"
	"testing"
)

func TestClientsAreKnownByName(t *testing.T) {
	for name, want := range map[string]string{"claude-code": "claude", "codex-mcp-client": "codex", "OpenCode": "opencode", "pi-mcp": "pi", "copilot": "", "": ""} {
		if got := strings.Join(AgentsOf(context.WithValue(t.Context(), clientName{}, name)), " "); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}
