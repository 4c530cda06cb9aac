package tools

import (
	"context"

	"pi-browser/core/guard"
	"pi-browser/core/port"
)

// Each of these answers with a guard.View.
func init() {
	declareLocal("guard.get", func(ctx context.Context, c *call, _ struct{}) error { return c.showGuard(ctx, nil) })
	declareLocal("guard.set", func(ctx context.Context, c *call, change guard.Change) error {
		return c.showGuard(ctx, c.keeper.Guard.Change(change))
	})
	declareLocal("guard.answer", func(ctx context.Context, c *call, answer port.Answer) error {
		return c.showGuard(ctx, c.keeper.Guard.Answer(answer))
	})
}

func (c *call) showGuard(ctx context.Context, err error) error {
	if err == nil {
		err = c.keeper.Guard.AwaitManaged(ctx)
	}
	if err == nil {
		c.value(c.keeper.Guard.View())
	}
	return err
}
