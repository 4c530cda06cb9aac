package rig

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/testharness/rig/testbrowser"
)

// Args are a tool's arguments.
type Args map[string]any

// Agent is a session with a connection of its own. It ends with its test.
type Agent struct {
	wire.Envelope
	// Last is the latest reply, and Tab the latest tab that a reply was about.
	Last wire.Reply
	Tab  wire.Tab

	t      testing.TB
	rig    *Rig
	client *client.Client
}

var agents atomic.Int64

// Agent starts a session.
func (r *Rig) Agent(t testing.TB) *Agent {
	t.Helper()
	a := &Agent{t: t, rig: r, Envelope: wire.Envelope{Session: fmt.Sprint("agent-", agents.Add(1)), Client: wire.ClientPi, Dir: t.TempDir(), UserHome: t.TempDir()}}
	a.Reconnect()
	t.Cleanup(func() {
		a.client.Call(testbrowser.Context(t), a.Envelope, wire.SessionEnd, nil)
		a.client.Close()
	})
	return a
}

// Reconnect gives the agent a new connection, and starts the relay if need be.
func (a *Agent) Reconnect() {
	a.t.Helper()
	if a.client != nil {
		a.client.Close()
	}
	pairing, err := a.rig.Pairing()
	if err == nil {
		if a.client, err = client.Dial(testbrowser.Context(a.t), pairing); err != nil {
			JSON[struct{}](a.t, a.rig.Home, "daemon", "start")
			a.client, err = client.Dial(testbrowser.Context(a.t), pairing)
		}
	}
	if err != nil {
		a.t.Fatal(err)
	}
}

// Start makes a call in the background. It does not touch Last or Tab.
func (a *Agent) Start(ctx context.Context, tool string, args any) <-chan wire.Reply {
	replied, c := make(chan wire.Reply, 1), a.client
	go func() { replied <- c.Call(ctx, a.Envelope, tool, wire.JSON(args)) }()
	return replied
}

// Try makes a call that may fail.
func (a *Agent) Try(tool string, args any) wire.Reply {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), testbrowser.Patience)
	defer cancel()
	if a.Last = <-a.Start(ctx, tool, args); a.Last.Tab != nil {
		a.Tab = *a.Last.Tab
	}
	a.t.Logf("%s %.300s\n%.1500s", tool, wire.JSON(args), a.Last.Text)
	return a.Last
}

// Do makes a call that must succeed, with a reply that has each of the texts.
func (a *Agent) Do(tool string, args any, texts ...string) wire.Reply {
	a.t.Helper()
	if !a.Try(tool, args).OK {
		a.t.Fatalf("%s failed: %.1000s", tool, a.Last.Text)
	}
	return a.Has(texts...)
}

// Fails makes a call that must fail with that code, and a reply that has each of the texts.
func (a *Agent) Fails(code wire.Code, tool string, args any, texts ...string) wire.Reply {
	a.t.Helper()
	if a.Try(tool, args); a.Last.OK || a.Last.Error.Code != code {
		a.t.Fatalf("%s should have failed with %s: %.1000s", tool, code, a.Last.Text)
	}
	return a.Has(texts...)
}

// Has checks that the latest reply has each of the texts.
func (a *Agent) Has(texts ...string) wire.Reply {
	a.t.Helper()
	Has(a.t, a.Last.Text, texts...)
	return a.Last
}

// Lacks checks that none of the texts is anywhere in the latest reply.
func (a *Agent) Lacks(texts ...string) {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.Last.Text, text) || strings.Contains(string(a.Last.Data), text) {
			a.t.Fatalf("the reply has %q", text)
		}
	}
}

// Open serves markup, and opens it in a new tab.
func (a *Agent) Open(markup string, texts ...string) wire.Reply {
	a.t.Helper()
	return a.Do("new_tab", Args{"url": a.rig.Site.Page(markup)}, texts...)
}

// RefIn returns the first ref that follows text on the same line of a reply.
func RefIn(t testing.TB, reply wire.Reply, text string) string {
	t.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(text) + `.*?\[(e\d+)\]`).FindStringSubmatch(reply.Text)
	if found == nil {
		t.Fatalf("no ref follows %q in:\n%.2000s", text, reply.Text)
	}
	return found[1]
}

// Ref is RefIn for the latest reply.
func (a *Agent) Ref(text string) string {
	a.t.Helper()
	return RefIn(a.t, a.Last, text)
}

// Sees checks, behind the product's back, that an expression in the agent's tab has this value as JSON.
func (a *Agent) Sees(expression, want string) {
	a.t.Helper()
	if got := wire.JSON(Peek[any](a.t, a.rig.Browser, a.Tab.TargetID, expression)); string(got) != want {
		a.t.Fatalf("in the page, %s is %s, want %s", expression, got, want)
	}
}

// Behind runs statements in the agent's tab behind the product's back.
func (a *Agent) Behind(statements string) {
	a.t.Helper()
	Peek[any](a.t, a.rig.Browser, a.Tab.TargetID, "(async () => {"+statements+"})()")
}

// Value checks the latest reply's data.value, as JSON.
func (a *Agent) Value(want string) {
	a.t.Helper()
	var data struct {
		Value wire.RawJSON `json:"value"`
	}
	if err := wire.ParseJSON(a.Last.Data, &data); err != nil || string(data.Value) != want {
		a.t.Fatalf("data is %.500s, want the value %s", a.Last.Data, want)
	}
}
