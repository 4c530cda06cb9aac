// Package devtools speaks the Chrome DevTools Protocol to a browser over its own debugging channel.
package devtools

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"pi-browser/core/wire"
)

// ErrClosed means that the browser has gone.
var ErrClosed = errors.New("the browser's debugging connection is closed")

// ErrNoSession answers a command for a session that has been detached.
var ErrNoSession = errors.New("Session with given id not found") //nolint:staticcheck // Chrome's own words for it

// Transport carries whole CDP messages. One goroutine reads while one writes.
type Transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// Event is something the browser reported. Session is empty for the browser's own events.
type Event struct {
	Session string
	Method  string
	Params  wire.RawJSON
}

type message struct {
	ID      int64        `json:"id,omitzero"`
	Session string       `json:"sessionId,omitempty"`
	Method  string       `json:"method,omitempty"`
	Params  wire.RawJSON `json:"params,omitzero"`
	Result  wire.RawJSON `json:"result,omitzero"`
	Error   *struct {
		Message string `json:"message"`
		Data    string `json:"data"`
	} `json:"error,omitzero"`
}

type command struct {
	session string
	done    func(wire.RawJSON, error)
}

// Conn is safe for concurrent use. Results and events are delivered from one
// goroutine in the order the browser sent them, so their callbacks must not wait for the browser.
type Conn struct {
	transport Transport
	closed    chan struct{}
	writing   sync.Mutex

	mu        sync.Mutex
	lastID    int64
	pending   map[int64]command // nil once closed
	listeners map[int64]func(Event)
}

// New starts reading from the transport.
func New(transport Transport) *Conn {
	c := &Conn{transport: transport, closed: make(chan struct{}), pending: map[int64]command{}, listeners: map[int64]func(Event){}}
	go c.read()
	return c
}

// Close ends the connection.
func (c *Conn) Close() error { return c.transport.Close() }

// Closed is closed once the connection has ended.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Listen calls listener for every event until stop is called.
func (c *Conn) Listen(listener func(Event)) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	id := c.lastID
	c.listeners[id] = listener
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.listeners, id)
	}
}

// Send sends a command and returns at once. It calls done exactly once.
func (c *Conn) Send(session, method string, params wire.RawJSON, done func(wire.RawJSON, error)) {
	c.mu.Lock()
	if c.pending == nil {
		c.mu.Unlock()
		done(nil, ErrClosed)
		return
	}
	c.lastID++
	id := c.lastID
	c.pending[id] = command{session, done}
	c.mu.Unlock()

	c.writing.Lock()
	defer c.writing.Unlock()
	if c.transport.Write(wire.JSON(message{ID: id, Session: session, Method: method, Params: params})) != nil {
		_ = c.Close() // the reader then fails every pending command
	}
}

func (c *Conn) read() {
	for {
		data, err := c.transport.Read()
		if err != nil {
			break
		}
		// A page can make a message unreadable, which must cost only that message. Its id comes first.
		var m message
		err = wire.ParseJSON(data, &m)
		if m.ID != 0 {
			c.answer(m, err)
		} else if err == nil {
			c.publish(m)
		}
	}
	c.mu.Lock()
	pending := c.pending
	c.pending = nil
	c.mu.Unlock()
	for _, cmd := range pending {
		cmd.done(nil, ErrClosed)
	}
	close(c.closed)
}

func (c *Conn) answer(m message, unreadable error) {
	c.mu.Lock()
	cmd, ok := c.pending[m.ID]
	delete(c.pending, m.ID)
	c.mu.Unlock()
	switch {
	case !ok:
	case unreadable != nil:
		cmd.done(nil, fmt.Errorf("the browser's answer cannot be read: %w", unreadable))
	case m.Error == nil:
		cmd.done(m.Result, nil)
	case m.Error.Data == "":
		cmd.done(nil, errors.New(m.Error.Message))
	default:
		cmd.done(nil, fmt.Errorf("%s: %s", m.Error.Message, m.Error.Data))
	}
}

func (c *Conn) publish(m message) {
	var detached target.EventDetachedFromTarget
	if m.Method == target.DetachedFromTarget.Method {
		_ = wire.ParseJSON(m.Params, &detached) // without a session there is nothing to fail
	}
	c.mu.Lock()
	listeners := slices.Collect(maps.Values(c.listeners))
	// Chrome never answers the commands of a session that it has detached.
	var orphans []command
	for id, cmd := range c.pending {
		if detached.SessionID != "" && cmd.session == string(detached.SessionID) {
			orphans = append(orphans, cmd)
			delete(c.pending, id)
		}
	}
	c.mu.Unlock()
	for _, listener := range listeners {
		listener(Event{m.Session, m.Method, m.Params})
	}
	for _, cmd := range orphans {
		cmd.done(nil, ErrNoSession)
	}
}

// Session is a cdp.Session for one attached target, or for the browser if ID is empty.
type Session struct {
	Conn *Conn
	ID   string
}

// Call implements cdp.Session.
func (s Session) Call(ctx context.Context, method string, params, result any) error {
	var body wire.RawJSON
	done := make(chan error, 1)
	s.Conn.Send(s.ID, method, wire.JSON(params), func(returned wire.RawJSON, err error) {
		body = returned
		done <- err
	})
	select {
	case err := <-done:
		if err != nil {
			return err
		}
		return wire.ParseJSON(body, result)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Subscribe implements cdp.Session. A subscriber that falls far behind loses events.
func (s Session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	events := make(chan jsonv2.Value, 1024)
	return events, s.Conn.Listen(func(e Event) {
		if e.Session == s.ID && e.Method == method {
			select {
			case events <- e.Params:
			default:
			}
		}
	})
}

type pipe struct {
	from     io.Closer
	messages *bufio.Reader
	to       io.WriteCloser
}

// Pipe is the transport of --remote-debugging-pipe, where a NUL ends each message.
func Pipe(from io.ReadCloser, to io.WriteCloser) Transport {
	return &pipe{from: from, messages: bufio.NewReaderSize(from, 256<<10), to: to}
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.messages.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Write(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }

type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
