// Package cdphost is a host for a core that reaches its browser over CDP, with no extension.
package cdphost

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/files"
	"pi-browser/relay/host/devtools"
	"pi-browser/relay/link"
)

// How long a host that is told to stop takes to end its sessions.
const shutdownTimeout = 15 * time.Second

// ErrHomeGone stops the host when Options.Pairing returns it: nothing could end its sessions any more.
var ErrHomeGone = errors.New("the home has been deleted")

// Core runs a core over the two ends of its stream until in ends.
type Core func(ctx context.Context, in io.Reader, out io.Writer) error

// Options describe a host.
type Options struct {
	Conn      *devtools.Conn
	Core      Core
	Pairing   func() (link.Pairing, error)
	BrowserID string
	// Downloads is our output folder. Without it, downloads go where the browser puts them.
	Downloads string
	// Output is the home's output folder, for a video of a session that the host itself ends.
	Output string

	// With Session set, the host stops when it has no session left. The browser is that one's alone, unless it is Attached.
	Session  string
	Client   string // the kind of that session's client
	Attached bool
	Headed   bool // it was launched with a window
	// Grace is how long a session outlives a client that has vanished.
	Grace time.Duration
	// Login is the file that the session's login is restored from and saved to.
	Login string
}

type host struct {
	Options
	life     context.Context
	stop     func()
	browser  *browser
	toCore   *outbox
	members  *members
	idleSave *time.Timer // saves the login once calls have paused

	// ownCalls is held while the host makes calls of its own, so that the relay's wait for them.
	ownCalls sync.Mutex

	mu      sync.Mutex
	relay   *link.Conn
	open    map[uint64]*openCall
	lastOwn uint64 // the relay's ids are far above the host's
}

// openCall is one that the core has not answered yet.
type openCall struct {
	wire.Frame
	answered chan wire.Reply             // for a call of the host's own
	files    func(wire.Frame) wire.Frame // the same
	warning  string                      // for its reply
}

// Run serves the core, and keeps it linked to the relay, until ctx ends or the browser or core does.
func Run(ctx context.Context, options Options) error {
	h := &host{Options: options, toCore: &outbox{filled: make(chan struct{}, 1)}, open: map[uint64]*openCall{}}
	h.life, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	defer h.stop()
	h.idleSave = time.AfterFunc(savePause, h.saveIfIdle)
	h.idleSave.Stop() // the first reply starts it
	coreIn, toCore := io.Pipe()
	fromCore, coreOut := io.Pipe()
	stream := wire.NewStream(fromCore, toCore)
	h.browser = newBrowser(options, h.toCore.put)
	stopWatching, err := h.browser.watch(ctx)
	if err != nil {
		return err
	}
	defer stopWatching()
	h.members = newMembers(options, h.end)
	defer h.members.close()

	var workers sync.WaitGroup
	var restoreErr error
	work := func(job func()) { workers.Go(func() { job(); h.stop() }) }
	work(func() { err = options.Core(h.life, coreIn, coreOut); coreIn.Close(); coreOut.Close() })
	work(func() { h.toCore.drain(h.life, stream) })
	work(func() { h.serveCore(stream) })
	work(func() {
		restoreErr = h.restoreLogin()
		if restoreErr == nil {
			h.stayLinked()
		}
	})
	select {
	case <-ctx.Done():
		defer time.AfterFunc(shutdownTimeout, h.stop).Stop()
		for _, session := range h.members.list() {
			h.end(session)
		}
	case <-h.life.Done():
	case <-options.Conn.Closed():
	}
	h.stop()
	toCore.Close()
	workers.Wait()
	return errors.Join(err, restoreErr)
}

func (h *host) serveCore(stream *wire.Stream) {
	for {
		f, err := stream.Read()
		switch {
		case errors.Is(err, wire.ErrBadFrame):
		case err != nil:
			return
		case f.Kind == wire.KindCDP:
			h.browser.command(f)
		case f.Kind == wire.KindHost:
			go func() {
				result, err := h.browser.operate(h.life, f)
				h.toCore.put(wire.Result(f.ID, result, err))
			}()
		default:
			h.fromCore(f)
		}
	}
}

// fromCore passes a frame on to the relay, unless it is about a call of the host's own.
func (h *host) fromCore(f wire.Frame) {
	h.mu.Lock()
	relay, served := h.relay, h.open[f.Call]
	var call *openCall
	if f.Kind == wire.KindReply || f.Kind == wire.KindRefusal {
		call = h.open[f.ID]
		delete(h.open, f.ID)
	}
	h.mu.Unlock()
	if f.Kind == wire.KindFile && served != nil && served.answered != nil {
		h.toCore.put(served.files(f))
		return
	}
	if call != nil && call.answered != nil {
		call.answered <- f.Reply()
		return
	}
	if call != nil && call.warning != "" {
		reply := f.Reply()
		reply.Text += "\n" + call.warning
		f = reply.Frame(f.ID)
	}
	last := call != nil && call.Method == wire.SessionEnd && f.Reply().OK && h.members.leave(call.Session)
	if relay != nil {
		relay.Send(f)
	}
	if last {
		h.stop()
	} else if call != nil && h.Login != "" && isTool(call.Method) && call.Method != wire.ToolStatus {
		h.idleSave.Reset(savePause)
	}
}

// call makes a call of the host's own. The lock ownCalls must be held.
func (h *host) call(session, method string, args any) wire.Reply {
	call := &openCall{answered: make(chan wire.Reply, 1)}
	h.mu.Lock()
	h.lastOwn++
	call.Frame = wire.Frame{Kind: wire.KindCall, ID: h.lastOwn, Method: method, Body: wire.JSON(args)}
	call.Session, call.Client = session, h.Client
	call.files = files.Store{Output: h.Output}.For(context.Background(), call.Frame)
	h.open[call.ID] = call
	h.mu.Unlock()
	h.toCore.put(call.Frame)
	select {
	case reply := <-call.answered:
		return reply
	case <-h.life.Done():
		return wire.Failure(wire.LinkBroke("browser"))
	}
}

// end ends a session in place of its client.
func (h *host) end(session string) {
	h.ownCalls.Lock()
	defer h.ownCalls.Unlock()
	logWarning(h.saveLogin(wire.SessionEnd))
	var tidied wire.Tidied
	if wire.ParseJSON(h.call(session, wire.SessionEnd, struct{}{}).Data, &tidied) == nil {
		logWarning(strings.Join(tidied.Notes, "\n"))
	}
	if h.members.leave(session) {
		h.stop()
	}
}

const redialEvery = 100 * time.Millisecond

func (h *host) stayLinked() {
	for !errors.Is(h.serveRelay(), ErrHomeGone) {
		select {
		case <-h.life.Done():
			return
		case <-time.After(redialEvery):
		}
	}
}

// serveRelay connects to the relay, and passes its frames to the core until the link ends.
func (h *host) serveRelay() error {
	pairing, err := h.Pairing()
	if err != nil {
		return err
	}
	conn, _, err := link.Dial(h.life, pairing, link.RoleBrowser)
	if err != nil {
		return err
	}
	defer conn.Close()
	h.mu.Lock()
	h.relay = &conn
	h.mu.Unlock()
	h.toCore.put(wire.Frame{Kind: wire.KindEvent, Method: port.LinkUp})
	conn.Serve(h.life, h.fromRelay)
	h.members.unlinked()
	h.ownCalls.Lock() // the event would cancel the host's own calls too
	defer h.ownCalls.Unlock()
	h.toCore.put(wire.Frame{Kind: wire.KindEvent, Method: port.LinkDown})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.relay = nil
	return nil
}

func (h *host) fromRelay(f wire.Frame) error {
	var present []string
	switch {
	case f.Kind == wire.KindPresence && wire.ParseJSON(f.Body, &present) == nil:
		h.members.present(present)
	case f.Kind == wire.KindCall:
		h.ownCalls.Lock()
		defer h.ownCalls.Unlock()
		if !h.members.admit(f) {
			return errors.New("its host is stopping")
		}
		call := &openCall{Frame: wire.Frame{Method: f.Method, Envelope: f.Envelope}}
		if f.Session == h.Session && (f.Method == wire.TurnEnd || f.Method == wire.SessionEnd) {
			call.warning = h.saveLogin(f.Method)
		}
		h.mu.Lock()
		h.open[f.ID] = call
		h.mu.Unlock()
	}
	h.toCore.put(f)
	return nil
}

// outbox queues frames for the core. Putting never waits: the core may itself
// be waiting to write, and the browser's reader must not wait for either.
type outbox struct {
	mu     sync.Mutex
	frames []wire.Frame
	filled chan struct{}
}

func (o *outbox) put(f wire.Frame) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.frames = append(o.frames, f)
	select {
	case o.filled <- struct{}{}:
	default:
	}
}

func (o *outbox) drain(ctx context.Context, stream *wire.Stream) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.filled:
		}
		o.mu.Lock()
		frames := o.frames
		o.frames = nil
		o.mu.Unlock()
		for _, f := range frames {
			if stream.Write(f) != nil {
				return
			}
		}
	}
}
