package core_test

import (
	"context"
	"io"
	"testing"

	"pi-browser/core"
	"pi-browser/core/call"
	"pi-browser/core/wire"
)

func TestPanicFailsOnlyItsCall(t *testing.T) {
	call.Declare(call.Tool{Name: "panic"}, func(context.Context, *call.Call, call.Anywhere) error { panic("boom") })
	call.Declare(call.Tool{Name: "unencodable"}, func(_ context.Context, c *call.Call, _ call.Anywhere) error {
		c.Reply.Data = []byte("{")
		return nil
	})
	coreIn, toCore := io.Pipe()
	fromCore, coreOut := io.Pipe()
	defer toCore.Close()
	go func() { coreOut.CloseWithError(core.Run(t.Context(), coreIn, coreOut)) }()
	stream := wire.NewStream(fromCore, toCore)

	for i, method := range []string{"panic", "status", "unencodable", "status"} {
		err := stream.Write(wire.Frame{Kind: wire.KindCall, ID: uint64(i + 1), Envelope: wire.Envelope{Session: "s"}, Method: method})
		var f wire.Frame
		for err == nil && f.Kind != wire.KindReply {
			if f, err = stream.Read(); f.Kind == wire.KindHost || f.Kind == wire.KindFile {
				err = stream.Write(wire.Result(f.ID, nil, nil)) // a browser and a home with nothing in them
			}
		}
		if reply := f.Reply(); err != nil || reply.OK != (method == "status") || !reply.OK && reply.Error.Code != wire.Internal {
			t.Fatalf("%s: %s (%v)", method, reply.Text, err)
		}
	}
}
