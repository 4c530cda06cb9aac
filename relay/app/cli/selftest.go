package cli

import (
	"context"
	"fmt"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/selftest"
	"pi-browser/relay/link"
	"pi-browser/relay/router"
)

const selfTestFlag = "self-test"

// selfTest notes how each step of the self-test goes in the envelope's session, which must be a temporary one.
func (d *diagnosis) selfTest(relay *client.Client, envelope wire.Envelope, throughExtension bool) {
	progress := startProgress()
	defer progress.stop()
	progress.show("Running the self-test in " + envelope.Browser)
	port, reach := 0, "the browser must be on this computer"
	if pairing, _ := d.home.Pairing(); pairing.Remote && throughExtension { // it has been read once
		pages := link.Pairing{Port: pairing.Port + 1} // one that the user can forward beforehand
		port, reach = pages.Port, "the test's pages need a second port, so "+router.HowToForward(pages)
	}
	results, err := selftest.Run(d.ctx, port, func(ctx context.Context, method string, args wire.RawJSON) wire.Reply {
		return relay.Call(ctx, envelope, method, args)
	})
	if err != nil {
		d.note(selfTestFlag, "", err, "")
	}
	for _, result := range results {
		fix := when(len(results) == 1, reach+". The browser's rules must let an agent use 127.0.0.1 and localhost without asking")
		d.note(result.Name, fmt.Sprintf("%s (%d ms)", result.Detail, result.Took.Milliseconds()), result.Err, fix)
	}
}
