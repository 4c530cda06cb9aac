package pi

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
)

// model speaks OpenAI's chat completions on loopback. It hands each request to the test, which answers it.
type model struct {
	url      string
	requests chan *request
}

type request struct {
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

func newModel(t *testing.T) *model {
	m := &model{requests: make(chan *request)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := &request{answer: make(chan string, 1)}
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
	m.url = server.URL
	return m
}

func (r *request) respond(delta, finishReason string) {
	r.answer <- fmt.Sprintf("data: {\"choices\":[{\"index\":0,\"delta\":%s}]}\n\n"+
		"data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":%q}]}\n\ndata: [DONE]\n\n", delta, finishReason)
}

func (r *request) say(text string) { r.respond(fmt.Sprintf(`{"content":%s}`, wire.JSON(text)), "stop") }

func (r *request) callTool(name string, args any) {
	r.respond(fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"call%d","type":"function","function":{"name":%q,"arguments":%s}}]}`,
		len(r.Messages), name, wire.JSON(string(wire.JSON(args)))), "tool_calls")
}

// browserTools lists those of our tools that the model is offered, in order of name.
func (r *request) browserTools() (names []string) {
	for _, tool := range r.Tools {
		if strings.HasPrefix(tool.Function.Name, "browser_") {
			names = append(names, tool.Function.Name)
		}
	}
	slices.Sort(names)
	return names
}

// result is the text of the latest tool result.
func (r *request) result() (text string) {
	for _, message := range r.Messages {
		if message.Role == "tool" {
			_ = wire.ParseJSON(message.Content, &text) // anything but a string fails the test's own check
		}
	}
	return text
}

// images lists the data URLs of the images that the model is shown.
func (r *request) images() (urls []string) {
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
