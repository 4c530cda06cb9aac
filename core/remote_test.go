package core_test

import (
	"io"
	"testing"

	"pi-browser/core"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

func TestARemoteRelayCannotSpeakForTheBrowser(t *testing.T) {
	coreIn, toCore := io.Pipe()
	fromCore, coreOut := io.Pipe()
	defer toCore.Close()
	go func() { coreOut.CloseWithError(core.Run(t.Context(), coreIn, coreOut)) }()
	stream := wire.NewStream(fromCore, toCore)

	for _, sent := range []wire.Frame{{Kind: wire.KindEvent, Remote: true}, {Kind: wire.KindNotice, Remote: true}, {Kind: wire.KindEvent}} {
		sent.Method = port.LinkUp // which a core answers with an announcement
		err := stream.Write(sent)
		var f wire.Frame
		for err == nil && f.Kind != wire.KindRefusal && f.Kind != wire.KindAnnounce {
			if f, err = stream.Read(); f.Kind == wire.KindHost {
				err = stream.Write(wire.Result(f.ID, nil, nil))
			}
		}
		if err != nil || (f.Kind == wire.KindRefusal) != sent.Remote {
			t.Fatalf("%+v got a %s (%v)", sent, f.Kind, err)
		}
	}
}
