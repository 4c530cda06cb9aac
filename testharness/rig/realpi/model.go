package realpi

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig/testbrowser"
)

// Model speaks OpenAI's chat completions on loopback. It hands each request to the test, which answers it.
type Model struct {
	t        *testing.T
	requests chan *Request
}

// Request is what Pi asks of the model.
type Request struct {
	Tools []struct {
		Function struct {
			Name string `json:"name"`
		} `json:"function"`
	} `json:"tools"`
	Messages []struct {
		Role    string       `json:"role"`
		Content wire.RawJSON `json:"content"`
	} `json:"messages"`

	answer chan string
}

// NewModel starts a model, and makes it known as mock/m in Pi's folder.
func NewModel(t *testing.T, piDir string) *Model {
	t.Helper()
	m := &Model{t, make(chan *Request)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := &Request{answer: make(chan string, 1)}
		body, _ := io.ReadAll(r.Body)
		if err := wire.ParseJSON(body, asked); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		select {
		case m.requests <- asked:
		case <-r.Context().Done():
		}
		select {
		case events := <-asked.answer:
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, events)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	models := fmt.Appendf(nil, `{"providers": {"mock": {"baseUrl": "%s/v1", "api": "openai-completions", "apiKey": "x",
		"models": [{"id": "m", "input": ["text", "image"]}]}}}`, server.URL)
	if err := os.WriteFile(filepath.Join(piDir, "models.json"), models, 0o600); err != nil {
		t.Fatal(err)
	}
	return m
}

// Asked waits for Pi's next request.
func (m *Model) Asked() *Request {
	m.t.Helper()
	return testbrowser.Receive(m.t, m.requests)
}

func (r *Request) respond(delta, finishReason string) {
	r.answer <- fmt.Sprintf("data: {\"choices\":[{\"index\":0,\"delta\":%s}]}\n\n"+
		"data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":%q}]}\n\ndata: [DONE]\n\n", delta, finishReason)
}

// Say ends the turn.
func (r *Request) Say(text string) { r.respond(fmt.Sprintf(`{"content":%s}`, wire.JSON(text)), "stop") }

// CallTool answers with a call.
func (r *Request) CallTool(name string, args any) {
	r.respond(fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"call%d","type":"function","function":{"name":%q,"arguments":%s}}]}`,
		len(r.Messages), name, wire.JSON(string(wire.JSON(args)))), "tool_calls")
}

// BrowserTools lists those of our tools that the model is offered, in order of name.
func (r *Request) BrowserTools() (names []string) {
	for _, tool := range r.Tools {
		if strings.HasPrefix(tool.Function.Name, "browser_") {
			names = append(names, tool.Function.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Result is the text of the latest tool result.
func (r *Request) Result() (text string) {
	for _, message := range r.Messages {
		if message.Role == "tool" {
			_ = wire.ParseJSON(message.Content, &text) // anything but a string fails the test's own check
		}
	}
	return text
}

// Images lists the data URLs of the images that the model is shown.
func (r *Request) Images() (urls []string) {
	for _, message := range r.Messages {
		var parts []struct {
			Image struct {
				URL string `json:"url"`
			} `json:"image_url"`
		}
		_ = wire.ParseJSON(message.Content, &parts) // plain text has no parts
		for _, part := range parts {
			if part.Image.URL != "" {
				urls = append(urls, part.Image.URL)
			}
		}
	}
	return urls
}
