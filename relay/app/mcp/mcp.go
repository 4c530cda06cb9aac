// Package mcp offers the catalog's tools to a client of the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
)

// The core finishes tidying even if nobody waits.
const tidyTimeout = 10 * time.Second

// Call runs a tool, or one of the methods that mark a session's life. It is called concurrently.
type Call func(ctx context.Context, method string, args wire.RawJSON) wire.Reply

type clientName struct{}

// AgentsOf returns those of wire.Agents that the client of a call names itself after, as in claude-code.
func AgentsOf(ctx context.Context) []string {
	name, _ := ctx.Value(clientName{}).(string)
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.DeleteFunc(slices.Clone(wire.Agents), func(agent string) bool { return !slices.Contains(words, agent) })
}

type server struct {
	life context.Context
	call Call
	used atomic.Bool
}

// Serve answers one client on standard input and output until it goes or ctx ends, and then ends the session.
func Serve(ctx context.Context, call Call) error {
	s := &server{life: ctx, call: call}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "pi-browser", Version: wire.Version}, &sdk.ServerOptions{
		Instructions: Instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	for _, tool := range Tools() {
		protocol.AddTool(tool, s.handler(wording.Either(tool.Name == EndTurn, wire.TurnEnd, tool.Name)))
	}

	err := protocol.Run(ctx, &sdk.StdioTransport{})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		err = nil
	} else if err != nil {
		err = fmt.Errorf("the connection to the MCP client failed: %w", err)
	}
	if s.used.Load() {
		ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
		defer cancel()
		if reply := call(ending, wire.SessionEnd, nil); !reply.OK {
			err = errors.Join(err, reply.Error)
		}
	}
	return err
}

func (s *server) handler(method string) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()
		if token := request.Params.GetProgressToken(); token != nil {
			call := ctx
			reporter := startProgress(func(count float64, text string) {
				// A client that has gone ends the call too.
				_ = request.Session.NotifyProgress(call, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: text})
			})
			defer reporter.stop()
			ctx = client.WithProgress(ctx, reporter.report)
		}
		if info := request.ClientInfo(); info != nil {
			ctx = context.WithValue(ctx, clientName{}, info.Name)
		}
		s.used.Store(true)
		return result(s.call(ctx, method, wire.RawJSON(request.Params.Arguments))), nil
	}
}

// ReplyKey is where a result's _meta has what programs read. As structured content, clients would show that to the model in place of the text.
const ReplyKey = "pi-browser/reply"

// Clients hang up on a message of over 10 MiB, which ends the session. With these limits none gets that large.
const (
	maxImage = 3_750_000 // 5 MB in base64, which is also the most that some models take
	maxData  = 1 << 20
	maxText  = 3_000_000 // bytes of JSON, in which a character takes up to six
)

func result(reply wire.Reply) *sdk.CallToolResult {
	text := &sdk.TextContent{Text: reply.Text}
	if written, _ := json.Marshal(reply.Text); len(written) > maxText {
		text.Text = quote.Cut(reply.Text, maxText/6) + "\n[Cut, since MCP clients take no more at once. Ask for less.]"
	}
	content := []sdk.Content{text}
	if len(reply.Image) > maxImage {
		text.Text += "\n[The picture is too large to show here. Take it again with format jpeg, or of a smaller part.]"
	} else if len(reply.Image) > 0 {
		content = append(content, &sdk.ImageContent{Data: reply.Image, MIMEType: reply.ImageType})
	}
	reply.Text = ""
	if data, _ := json.Marshal(json.RawMessage(reply.Data)); len(data) > maxData { // as the library will write it
		reply.Data = nil
		text.Text += "\n[The data for programs is too large, and is left out of _meta.]"
	}
	return &sdk.CallToolResult{Content: content, IsError: !reply.OK, Meta: sdk.Meta{ReplyKey: json.RawMessage(wire.JSON(reply))}}
}

// Many clients give up on a call that has been silent for a minute.
const remindEvery = 20 * time.Second

// progress numbers what a call tells of itself, and repeats the latest through a silence. It is safe for concurrent use.
type progress struct {
	mu       sync.Mutex
	notify   func(count float64, text string) // nil once stopped
	count    float64
	reminder *time.Timer
}

func startProgress(notify func(count float64, text string)) *progress {
	p := &progress{notify: notify}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.remind("Waiting for the browser")
	return p
}

func (p *progress) report(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notify != nil {
		p.count++
		p.notify(p.count, text)
		p.reminder.Stop()
		p.remind(text)
	}
}

// remind must be called with the lock held.
func (p *progress) remind(text string) {
	p.reminder = time.AfterFunc(remindEvery, func() { p.report(text) })
}

// stop must precede the result, after which the protocol allows no progress.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notify = nil
	p.reminder.Stop()
}
