package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pi-browser/core/wire"
)

func TestClientsAreKnownByName(t *testing.T) {
	for name, want := range map[string]string{
		"claude-code": "claude", "codex-mcp-client": "codex", "OpenCode": "opencode", "pi-mcp": "pi", "copilot": "", "": "",
	} {
		if got := strings.Join(AgentsOf(context.WithValue(t.Context(), clientName{}, name)), " "); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func TestNoResultMakesAClientHangUp(t *testing.T) {
	text := strings.Repeat("<", maxText) // each takes six bytes
	for _, size := range []struct{ image, data, parts int }{{maxImage, maxData - 2, 2}, {4 * maxImage, 12 * maxData, 1}} {
		got := result(wire.Reply{OK: true, Text: text, Image: make([]byte, size.image), Data: wire.JSON(strings.Repeat("a", size.data))})
		if message, err := json.Marshal(got); err != nil || len(message) > 10<<20 || len(got.Content) != size.parts {
			t.Errorf("%+v: %d bytes in %d parts (%v)", size, len(message), len(got.Content), err)
		}
	}
}

func TestTextThatFitsIsNotCut(t *testing.T) {
	text := strings.Repeat("button \"Edit\" [e1]\n", 100_000)
	if got := result(wire.Reply{OK: true, Text: text}).Content[0].(*sdk.TextContent).Text; got != text {
		t.Errorf("%d of %d bytes came through", len(got), len(text))
	}
}

func TestALongCallIsNeverSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard []string
		p := startProgress(func(count float64, text string) { heard = append(heard, fmt.Sprint(count, " ", text)) })
		time.Sleep(remindEvery * 3 / 2)
		p.report("Step 1")
		time.Sleep(remindEvery * 5 / 2)
		p.stop()
		p.report("Late")
		time.Sleep(remindEvery * 2)
		if want := []string{"1 Waiting for the browser", "2 Step 1", "3 Step 1", "4 Step 1"}; !slices.Equal(heard, want) {
			t.Fatalf("the client heard %q, want %q", heard, want)
		}
	})
}
