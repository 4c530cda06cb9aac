package tools

import (
	"context"

	"pi-browser/core/port"
	"pi-browser/core/quote"
	"pi-browser/core/wire"
)

// files reaches the local files that the call's arguments name.
func (c *call) files() port.Files { return c.keeper.Port.Files(c.frame.ID) }

// saveFile has content written at path or, without one, in the output folder, and returns where.
func (c *call) saveFile(ctx context.Context, path, name string, content []byte) (string, error) {
	saved, err := c.files().Write(ctx, port.Destination{Path: path, Name: name, Replace: true}, content)
	if err == nil {
		c.deliver(saved)
	}
	return saved.Path, err
}

// deliver lists a file that was written or moved in the reply, and never lets it replace another unsaid.
func (c *call) deliver(file wire.FileInfo) {
	if c.reply.Files = append(c.reply.Files, file.Path); file.Exists {
		c.say("[Replaced the file that was there]")
	}
}

// Saving is in the arguments of every tool that brings a file from the web.
type Saving struct {
	Path      string `json:"path" help:"The file to save it as"`
	Overwrite bool   `json:"overwrite"`
}

func (s Saving) destination(name string) port.Destination {
	return port.Destination{Path: s.Path, Name: name, Replace: s.Overwrite}
}

// checkFree fails before anything is fetched if the file could not be put at the path.
func (c *call) checkFree(ctx context.Context, to Saving) error {
	if to.Path == "" {
		return nil
	}
	present, err := c.files().Stat(ctx, to.Path)
	if err == nil && present.Exists && !to.Overwrite {
		return wire.Errorf(wire.InvalidArgument, "%s exists, so nothing was done. Give another path, or \"overwrite\": true.", quote.Line(present.Path))
	}
	return err
}
