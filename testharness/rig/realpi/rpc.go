// Package realpi drives the Pi coding agent in tests, which play both its user and its model.
package realpi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// Program is Pi, and Offline the variables that keep it off the network.
var (
	Program = rig.Root("node_modules", ".bin", "pi")
	Offline = []string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1"}
)

// Event is a line of Pi's RPC output.
type Event struct {
	Type, Method, Error, StatusText string
	IsError                         bool
	Message, PartialResult, Result  any
	WidgetLines                     []string
}

// Process is Pi in RPC mode. It is killed after the test.
type Process struct {
	Patience time.Duration

	// As of the latest event awaited: the status line, all tool updates, and each text shown above the editor.
	Status, Progress string
	Widgets          []string

	t      *testing.T
	cmd    *exec.Cmd
	input  io.WriteCloser
	events chan Event
}

// Start runs a command of Pi in RPC mode.
func Start(t *testing.T, cmd *exec.Cmd) *Process {
	t.Helper()
	cmd.Args, cmd.Stderr = append(cmd.Args, "--mode", "rpc"), t.Output()
	output, outputErr := cmd.StdoutPipe()
	input, inputErr := cmd.StdinPipe()
	if err := errors.Join(outputErr, inputErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	p := &Process{Patience: testbrowser.Patience, t: t, cmd: cmd, input: input, events: make(chan Event, 4096)}
	t.Cleanup(p.Kill)
	go func() {
		defer close(p.events)
		for lines := json.NewDecoder(output); ; {
			var e Event
			if lines.Decode(&e) != nil {
				return
			}
			p.events <- e
		}
	}()
	return p
}

// Await takes in events until one matches.
func (p *Process) Await(what string, matches func(Event) bool) Event {
	p.t.Helper()
	for deadline := time.After(p.Patience); ; {
		select {
		case e, running := <-p.events:
			switch {
			case !running:
				p.t.Fatalf("Pi ended before %s", what)
			case e.Type == "extension_error" || e.Type == "response" && e.Error != "":
				p.t.Fatalf("Pi reports: %s", e.Error)
			case e.Method == "setStatus":
				p.Status = e.StatusText
			case e.Method == "setWidget":
				p.Widgets = append(p.Widgets, strings.Join(e.WidgetLines, "\n"))
			case e.Type == "tool_execution_update":
				p.Progress += fmt.Sprint(e.PartialResult)
			}
			if matches(e) {
				return e
			}
		case <-deadline:
			p.t.Fatalf("gave up on %s", what)
		}
	}
}

// AwaitType waits for the next event of a type.
func (p *Process) AwaitType(kind string) Event {
	p.t.Helper()
	return p.Await(kind, func(e Event) bool { return e.Type == kind })
}

// Send sends a command of the RPC protocol.
func (p *Process) Send(kind, message string) {
	p.t.Helper()
	if _, err := fmt.Fprintf(p.input, "{\"type\": %q, \"message\": %s}\n", kind, wire.JSON(message)); err != nil {
		p.t.Fatal(err)
	}
}

// Chrome runs a subcommand of /chrome, and returns what the user is told.
func (p *Process) Chrome(subcommand string) string {
	p.t.Helper()
	p.Send("prompt", "/chrome "+subcommand)
	told := p.Await("the output of /chrome "+subcommand, func(e Event) bool { return e.Method == "notify" })
	p.AwaitType("response")
	return fmt.Sprint(told.Message)
}

// Quit ends Pi in good order, and fails if something keeps it alive.
func (p *Process) Quit() {
	p.t.Helper()
	_ = p.input.Close()
	exited := make(chan error, 1)
	go func() { exited <- p.cmd.Wait() }()
	if err := testbrowser.Receive(p.t, exited); err != nil {
		p.t.Fatalf("Pi: %v", err)
	}
}

// Kill gives Pi no time to do anything more.
func (p *Process) Kill() {
	if p.cmd.Process.Kill() == nil {
		_ = p.cmd.Wait() // it was killed, which is no news
	}
}
