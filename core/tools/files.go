package tools

import (
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// files reaches the local files that the call's arguments name.
func (c *call) files() port.Files { return c.keeper.Port.Files(c.frame.ID) }

// deliver lists a file that was written or moved in the reply, and never lets it replace another unsaid.
func (c *call) deliver(file wire.FileInfo) {
	if c.reply.Files = append(c.reply.Files, file.Path); file.Exists {
		c.say("[Replaced the file that was there]")
	}
}
