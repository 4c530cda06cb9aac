// Package port is the core's one way to the browser: requests that its host carries out, and the events that come back.
package port

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// HostError is the reason that the host or the browser gave for a failed request.
type HostError string

// Error returns the reason.
func (e HostError) Error() string { return string(e) }

// Code is that of a refusal which nothing has explained further.
func (HostError) Code() wire.Code { return wire.CDPError }

// Port is safe for concurrent use.
type Port struct {
	send func(wire.Frame)

	mu      sync.Mutex
	lastID  uint64
	pending map[uint64]pending
}

type pending struct {
	answered chan answer
	remote   bool // the request went to a relay on another machine
}

type answer struct {
	wire.Frame
	at time.Time
}

// New returns a port that sends its requests through send. Their results must be passed to Deliver.
func New(send func(wire.Frame)) *Port {
	return &Port{send: send, pending: map[uint64]pending{}}
}

// Deliver hands a result to the request that waits for it, if it still does. A remote relay can answer only what it was asked.
func (p *Port) Deliver(result wire.Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if waiting, found := p.pending[result.ID]; found && waiting.remote == result.Remote {
		delete(p.pending, result.ID)
		waiting.answered <- answer{result, time.Now()}
	}
}

// Post sends a request whose result does not matter. It has no id, so Deliver drops that.
func (p *Port) Post(request wire.Frame) { p.send(request) }

// Await waits for the result of a request that has been sent, and decodes it into result unless that is nil.
type Await func(ctx context.Context, result any) error

// Start sends a request. Requests are carried out in the order they were started.
func (p *Port) Start(request wire.Frame) Await {
	answered := make(chan answer, 1)
	p.mu.Lock()
	p.lastID++
	request.ID = p.lastID
	p.pending[request.ID] = pending{answered, request.Remote}
	p.mu.Unlock()
	p.send(request)

	id, method, sent := request.ID, request.Method, time.Now()
	return func(ctx context.Context, result any) (err error) {
		var got answer
		defer func() { trace.Request(ctx, method, sent, cmp.Or(got.at, time.Now()), err) }()
		select {
		case got = <-answered:
			return decode(got.Frame, result)
		case <-ctx.Done():
		}
		if len(answered) > 0 {
			got = <-answered
			return decode(got.Frame, result)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.pending, id)
		return context.Cause(ctx)
	}
}

// blob is a result that travels beside the JSON body.
type blob []byte

func decode(answer wire.Frame, result any) error {
	content, binary := result.(*blob)
	switch raw, undecoded := result.(*wire.RawJSON); {
	case answer.Error == wire.ResultTooLarge:
		return wire.Errorf(wire.TooLarge, "The browser's answer is over %d MB. Ask for less.", wire.MaxFrame>>20)
	case answer.Error != "":
		return HostError(answer.Error)
	case binary:
		*content = answer.Blob
	case undecoded:
		*raw = answer.Body
	case result != nil:
		return wire.ParseJSON(answer.Body, result)
	}
	return nil
}

func (p *Port) request(ctx context.Context, request wire.Frame, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return p.Start(request)(ctx, result)
}

// Refused reports whether err is a refusal by the host or the browser, as against a wait that was given up.
func Refused(err error) bool {
	_, refused := errors.AsType[HostError](err)
	return refused
}

// NoticesDropped is the one notice that is no CDP event. A host sends it while a tab has more events of one kind
// than the core could take in. Its body is a Dropped.
const NoticesDropped = "notices.dropped"

// Dropped tells of the events that a host has left out since it last said so. A request is dropped whole, and a document's never.
type Dropped struct {
	Counts map[string]int `json:"counts"` // by method
	// Unanswered is how many of all the session's dropped requests still wait for their answer.
	Unanswered int `json:"unanswered"`
}

// CanRenew is the capability of a host that takes OpRenew.
const CanRenew = "renewal"

// OpRenew has the host replace the core, and give the new one the frame in Blob, if there is one.
// It does nothing unless it has sent the core exactly Call frames.
const OpRenew = "core.renew"
