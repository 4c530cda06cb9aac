package tools

import (
	"context"

	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// files reaches the local files that the call's arguments name.
func (c *call) files() port.Files { return c.keeper.Port.Files(c.frame.ID) }

// saveFile has content written at the path or, without one, in the output folder under a name like the given one. It returns where.
func (c *call) saveFile(ctx context.Context, to Saving, name string, content []byte) (string, error) {
	saved, err := c.files().Write(ctx, to.destination(name), content)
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
	return c.checkDestination(ctx, to.destination(""))
}

func (c *call) checkDestination(ctx context.Context, to port.Destination) error {
	if to.Path == "" {
		return nil
	}
	present, err := c.files().Occupant(ctx, to)
	if err != nil || !present.Exists || present.Ours || to.Replace {
		return err
	}
	return wire.Errorf(wire.InvalidArgument, "%s exists, and pi-browser did not write it or it has changed, so nothing was done. "+
		"Give another path, or %s to replace it.", quote.Line(present.Path), c.spelled("overwrite", "--overwrite"))
}

// spelled says how to turn an argument on. The command line has flags as well.
func (c *call) spelled(argument, flag string) string {
	return `"` + argument + `": true` + when(c.frame.Client == wire.ClientCLI && !c.frame.Local, " ("+flag+")")
}
