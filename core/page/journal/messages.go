package journal

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	keptStreamMessages = 1000
	keptStreamBytes    = 2 << 20
	// Of a longer message only the start is kept. It is a multiple of 4, so that base64 can be cut there.
	longestMessage = 16_000

	frameSent     = "Network.webSocketFrameSent"
	frameReceived = "Network.webSocketFrameReceived"
	streamEvent   = "Network.eventSourceMessageReceived"

	textOpcode = 1
)

// MessageEvents are the CDP events that each carry a StreamMessage.
var MessageEvents = []string{frameSent, frameReceived, streamEvent}

// StreamMessage is a message of a WebSocket or an event stream.
type StreamMessage struct {
	Sent    bool   `json:"sent,omitzero"` // by the page
	AtMs    int    `json:"atMs,omitzero"` // since the request began, if that is known
	Event   string `json:"event,omitempty"`
	EventID string `json:"eventId,omitempty"`
	Binary  bool   `json:"binary,omitzero"`
	Data    string `json:"data"`  // in base64 if it is binary
	Bytes   int    `json:"bytes"` // of the whole message
	Cut     bool   `json:"cut,omitzero"`
}

// messageEvent has the members of any of MessageEvents.
type messageEvent struct {
	ID    string  `json:"requestId"`
	Time  float64 `json:"timestamp"`
	Frame struct {
		Opcode  int    `json:"opcode"`
		Payload string `json:"payloadData"`
	} `json:"response"`
	Event     string `json:"eventName"`
	EventID   string `json:"eventId"`
	Data      string `json:"data"`
	FullBytes int    `json:"fullBytes"` // set by us, if the message was cut
}

// messageLog has a room of its own, so that a busy socket does not push requests out. It too decodes only when it is read.
type messageLog struct {
	mu      sync.Mutex
	events  []storedEvent
	bytes   int
	dropped int
}

func (l *messageLog) note(f wire.Frame) {
	if !slices.Contains(MessageEvents, f.Method) {
		return
	}
	stored := storedEvent{method: f.Method, body: f.Body}
	if len(f.Body) > longestMessage {
		stored.body = shortenMessage(stored)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events, l.bytes = append(l.events, stored), l.bytes+stored.size()
	for len(l.events) > keptStreamMessages || l.bytes > keptStreamBytes {
		l.bytes -= l.events[0].size()
		l.events[0] = storedEvent{}
		l.events = l.events[1:]
		l.dropped++
	}
}

func shortenMessage(stored storedEvent) []byte {
	var e messageEvent
	_ = wire.ParseJSON(stored.body, &e) // what could be read of it is kept
	whole := e.message(stored.method)
	switch {
	case utf8.RuneCountInString(whole.Data) <= longestMessage:
	case whole.Binary:
		e.Frame.Payload, e.FullBytes = e.Frame.Payload[:longestMessage], whole.Bytes
	default:
		e.Frame.Payload, e.Data, e.FullBytes = quote.Cut(e.Frame.Payload, longestMessage), quote.Cut(e.Data, longestMessage), whole.Bytes
	}
	e.Event, e.EventID = quote.Cut(e.Event, maxURLLength), quote.Cut(e.EventID, maxURLLength)
	return wire.JSON(e)
}

func (e messageEvent) message(method string) StreamMessage {
	m := StreamMessage{Sent: method == frameSent, Event: e.Event, EventID: e.EventID, Data: e.Data + e.Frame.Payload, Cut: e.FullBytes > 0}
	m.Binary, m.Bytes = method != streamEvent && e.Frame.Opcode != textOpcode, len(m.Data)
	if m.Binary {
		m.Bytes = base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(m.Data, "=")))
	}
	m.Bytes = max(m.Bytes, e.FullBytes)
	return m
}

func (l *messageLog) take(andClear bool) []storedEvent {
	l.mu.Lock()
	defer l.mu.Unlock()
	events := slices.Clone(l.events)
	if andClear {
		l.events, l.bytes, l.dropped = nil, 0, 0
	}
	return events
}

// CountDroppedMessages adds messages that the host has left out.
func (n *Network) CountDroppedMessages(count int) {
	n.messages.mu.Lock()
	defer n.messages.mu.Unlock()
	n.messages.dropped += count
}

// DroppedMessages returns how many messages of all the tab's sockets and streams were lost since the last clearing.
func (n *Network) DroppedMessages() int {
	n.messages.mu.Lock()
	defer n.messages.mu.Unlock()
	return n.messages.dropped
}

// addMessages gives the requests their messages. A connection that is older than the log gets a request without a URL, ahead of the rest.
func addMessages(requests []*Request, events []storedEvent) []*Request {
	byID := map[string]*Request{}
	for _, r := range requests {
		byID[r.BrowserID] = r
	}
	var older []*Request
	for _, stored := range events {
		var e messageEvent
		if wire.ParseJSON(stored.body, &e) != nil {
			continue
		}
		r := byID[e.ID]
		if r == nil {
			r = &Request{ID: e.ID, Method: "GET", Type: "websocket", State: "unknown", Detail: Detail{BrowserID: e.ID}}
			if stored.method == streamEvent {
				r.Type = "eventsource"
			}
			byID[e.ID], older = r, append(older, r)
		}
		m := e.message(stored.method)
		if r.began > 0 {
			m.AtMs = max(1, int((e.Time-r.began)*1000))
		}
		r.Messages = append(r.Messages, m)
	}
	return append(older, requests...)
}
