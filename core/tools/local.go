package tools

import (
	"context"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// localMethods holds the methods that only the extension's own pages may call.
var localMethods = map[string]func(context.Context, *call) error{}

// declareLocal adds such a method, whose arguments are an A. It answers through c.value.
func declareLocal[A any](method string, run func(context.Context, *call, A) error) {
	localMethods[method] = func(ctx context.Context, c *call) error {
		if !c.frame.Local {
			return wire.Errorf(wire.Denied, "%s is for a person, in the extension's side panel or options.", method)
		}
		args, err := schema.Decode[A](c.frame.Body)
		if err != nil {
			return err
		}
		return run(ctx, c, args)
	}
}

// However busy the agents are, the pages are told to read again no more often than this.
const changePace = 150 * time.Millisecond

// FollowChanges tells the host whenever what the extension shows may have changed, until ctx ends.
func FollowChanges(ctx context.Context, keeper *session.Browser) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-keeper.Changes():
		}
		keeper.Port.Tell(port.OpChanged, keeper.Tally())
		time.Sleep(changePace)
	}
}
