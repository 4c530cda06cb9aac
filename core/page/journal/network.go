package journal

import (
	"slices"
	"sync"
	"sync/atomic"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	keptNetworkBytes = 4 << 20
	// An event past this size, as one with a data URL in it, is stored without what is not used of it.
	largeEvent   = 32 << 10
	maxURLLength = 4000

	// resumed is no event of the browser's: it marks where recording began again.
	resumed = "resumed"
)

// Network holds the latest requests. Every page load passes through it and few are asked about,
// so it keeps events as they came, and decodes them only when it is read.
type Network struct {
	// Wanted is set once it has been read, and so is worth making complete.
	Wanted atomic.Bool

	messages messageLog

	mu      sync.Mutex
	events  []storedEvent
	bytes   int
	begun   int
	dropped int
	gap     bool
}

type storedEvent struct {
	method, child string
	body          []byte
	serial        int      // of the request that it begins, or 0
	about         *subject // decoded only by makeRoom
}

type subject struct {
	ID string `json:"requestId"`
}

func (n *Network) note(f wire.Frame) {
	if _, used := steps[f.Method]; !used {
		return
	}
	stored := storedEvent{method: f.Method, child: f.Child, body: f.Body}
	if len(f.Body) > largeEvent {
		var e event
		_ = wire.ParseJSON(f.Body, &e) // what could be read of it is kept
		for _, url := range []*string{&e.URL, &e.Request.URL, &e.Response.URL} {
			*url = quote.Cut(*url, maxURLLength)
		}
		stored.body = wire.JSON(e)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if f.Method == requestBegun || f.Method == socketBegun {
		n.begun++
		stored.serial = n.begun
	}
	n.events, n.bytes = append(n.events, stored), n.bytes+stored.size()
	if n.bytes > keptNetworkBytes {
		n.makeRoom()
	}
}

// makeRoom keeps the latest requests that fill three quarters of the room. They go or stay whole:
// in a burst, the beginnings of all come before the ends of any.
func (n *Network) makeRoom() {
	sizes := map[string]int{}
	for i := range n.events {
		e := &n.events[i]
		if e.about == nil {
			e.about = &subject{}
			_ = wire.ParseJSON(e.body, e.about) // one that is about no request leaves it empty
		}
		sizes[e.about.ID] += e.size()
	}
	staying, room := map[string]bool{}, keptNetworkBytes*3/4
	first := len(n.events)
	for i, e := range slices.Backward(n.events) {
		if e.about.ID == "" {
			room -= e.size()
		} else if e.serial != 0 && !staying[e.about.ID] {
			room -= sizes[e.about.ID]
		}
		if room < 0 {
			break
		}
		first = i
		if e.serial != 0 {
			staying[e.about.ID] = true
		}
	}
	events := n.events
	n.events, n.bytes = nil, 0
	for i, e := range events {
		if staying[e.about.ID] || e.about.ID == "" && i >= first {
			n.events, n.bytes = append(n.events, e), n.bytes+e.size()
		} else if e.serial != 0 {
			n.dropped++
		}
	}
}

func (e storedEvent) size() int {
	const overhead = 100
	return len(e.body) + overhead
}

func (n *Network) take(andClear bool) (events []storedEvent, dropped int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	events, dropped = append(events, n.events...), n.dropped
	if andClear {
		n.events, n.bytes, n.dropped, n.gap = nil, 0, 0, false
	}
	return events, dropped
}

// CountDropped adds requests that the host has left out.
func (n *Network) CountDropped(count int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.dropped += count
}

// MarkGap says that requests may have been missed here without being counted.
func (n *Network) MarkGap() {
	n.note(wire.Frame{Method: resumed})
	n.mu.Lock()
	defer n.mu.Unlock()
	n.gap = true
}

// Incomplete reports whether MarkGap was called since the last clearing. The count that Read gives is then a lower bound.
func (n *Network) Incomplete() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.gap
}

// Read returns the requests, oldest first, and how many were lost for lack of room. Each hop of a redirect is one.
func (n *Network) Read(andClear bool) (requests []*Request, dropped int) {
	events, dropped := n.take(andClear)
	return addMessages(assemble(events), n.messages.take(andClear)), dropped
}
