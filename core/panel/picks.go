package panel

import (
	"context"

	"pi-browser/core/call"
	"pi-browser/core/pick"
)

func init() {
	declare("pick.start", func(ctx context.Context, c *call.Call, args oneTab) error {
		c.Browser.KeepForUser(args.TabID)
		_, err := c.Browser.StartPicking(ctx, args.TabID, "")
		return err
	})
	declare("pick.discard", func(_ context.Context, c *call.Call, _ struct{}) error {
		c.Browser.Picks.Remove(func(*pick.Pick) bool { return true })
		return nil
	})
}
