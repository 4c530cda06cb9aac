//go:build apps

package errands

import (
	"errors"
	"os/exec"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pi-browser/core/wire"
	"pi-browser/relay/app/mcp"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

type args = map[string]any

// server is a tool's MCP server.
type server struct {
	*transcript
	t       testing.TB
	session *sdk.ClientSession
}

func connect(t testing.TB, cmd *exec.Cmd, r *transcript) server {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "errands", Version: "1"}, nil)
	session, err := client.Connect(testbrowser.Context(t), &sdk.CommandTransport{Command: cmd}, nil)
	rig.Check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return server{r, t, session}
}

// ask makes a call that is not counted.
func (s server) ask(name string, a args) (text string, err error) {
	result, err := s.session.CallTool(testbrowser.Context(s.t), &sdk.CallToolParams{Name: name, Arguments: a})
	if err != nil {
		return "", err
	}
	var meta map[string]wire.Reply
	if wire.ParseJSON(wire.JSON(result.Meta), &meta) == nil && meta[mcp.ReplyKey].Tab != nil {
		s.targetID = meta[mcp.ReplyKey].Tab.TargetID
	}
	for _, part := range result.Content {
		if part, ok := part.(*sdk.TextContent); ok {
			text += part.Text
		}
	}
	if result.IsError {
		return text, errors.New(text)
	}
	return text, nil
}

func (s server) call(name string, a args) error {
	return s.act(1, func() (string, error) { return s.ask(name, a) })
}

func (s server) look(calls int, name string, a args) look {
	return look{func() (string, error) { return s.ask(name, a) }, calls}
}

// callEach makes a call for each form and each other step.
func (s server) callEach(steps []step, callFor func(group []step) (string, args)) error {
	for _, group := range inForms(steps) {
		if err := s.call(callFor(group)); err != nil {
			return err
		}
	}
	return nil
}

// inForms splits steps into calls: those in a row that fit into a form go together.
func inForms(steps []step) (groups [][]step) {
	for i, s := range steps {
		if i > 0 && isField(s) && isField(steps[i-1]) {
			groups[len(groups)-1] = append(groups[len(groups)-1], s)
		} else {
			groups = append(groups, []step{s})
		}
	}
	return groups
}

func isField(s step) bool {
	return s.verb == fills || s.verb == selects || s.verb == ticks || s.verb == sets
}
