package call

import (
	"context"

	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Files reaches the local files that the call's arguments name.
func (c *Call) Files() port.Files { return c.Browser.Port.Files(c.Frame) }

// SaveFile has content written at the path or, without one, in the output folder under a name like the given one. It returns where.
func (c *Call) SaveFile(ctx context.Context, to Saving, name string, content []byte) (string, error) {
	saved, err := c.Files().Write(ctx, to.Destination(name), content)
	if err != nil {
		return "", err
	}
	c.ListFile(saved)
	return saved.Path, nil
}

// ListFile lists a file that was written or moved in the reply, and never lets it replace another unsaid.
func (c *Call) ListFile(file wire.FileInfo) {
	c.Reply.Files = append(c.Reply.Files, file.Path)
	if file.Exists {
		c.Say("[Replaced the file that was there]")
	}
}

// CheckFree fails before anything is fetched if the file could not be put at the path.
func (c *Call) CheckFree(ctx context.Context, to Saving) error {
	return c.CheckDestination(ctx, to.Destination(""))
}

// CheckDestination fails, before any work is done, if the file could not be written there.
func (c *Call) CheckDestination(ctx context.Context, to port.Destination) error {
	if to.Path == "" {
		return nil
	}
	present, err := c.Files().Occupant(ctx, to)
	if err != nil || !present.Exists || present.Ours || to.Replace {
		return err
	}
	return wire.Errorf(wire.InvalidArgument, "%s exists, and pi-browser did not write it or it has changed, so nothing was done. "+
		"Give another path, or %s to replace it.", quote.Line(present.Path), c.ArgumentHint("overwrite", "--overwrite"))
}

// ArgumentHint says how to turn an argument on. The command line has flags as well.
func (c *Call) ArgumentHint(argument, flag string) string {
	return `"` + argument + `": true` + wording.When(c.Frame.Client == wire.ClientCLI && !c.Frame.Local, " ("+flag+")")
}
