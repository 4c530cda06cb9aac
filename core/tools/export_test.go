package tools

import "context"

// DeclarePanicking adds two tools that fail as a fault of ours would, and returns how to remove them.
func DeclarePanicking() (remove func()) {
	declare("panic", Extra, Observing, "", func(context.Context, *call, Anywhere) error { panic("boom") })
	declare("unencodable", Extra, Observing, "", func(_ context.Context, c *call, _ Anywhere) error {
		c.reply.Data = []byte("{")
		return nil
	})
	return func() {
		delete(catalog, prefix+"panic")
		delete(catalog, prefix+"unencodable")
	}
}
