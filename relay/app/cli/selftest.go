package cli

import (
	"context"
	"fmt"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/selftest"
)

const selfTestFlag = "self-test"

// selfTest notes how each step of the self-test goes in the envelope's session, which must be a temporary one.
func (d *diagnosis) selfTest(relay *client.Client, envelope wire.Envelope) {
	progress := startProgress()
	defer progress.stop()
	progress.show("Running the self-test in " + envelope.Browser)
	results, err := selftest.Run(d.ctx, func(ctx context.Context, method string, args wire.RawJSON) wire.Reply {
		return relay.Call(ctx, envelope, method, args)
	})
	if err != nil {
		d.note(selfTestFlag, "", err, "")
	}
	for _, result := range results {
		fix := when(len(results) == 1, "the browser must be on this computer, and its rules must let an agent use 127.0.0.1 and localhost without asking")
		d.note(result.Name, fmt.Sprintf("%s (%d ms)", result.Detail, result.Took.Milliseconds()), result.Err, fix)
	}
}
