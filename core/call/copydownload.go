package call

import (
	"context"

	"pi-browser/core/download"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// An action's reply waits for the copy of a download of up to this many bytes.
const smallDownload = 4 << 20

// CopyDownload sends an Uncopied download to the agent's machine: to a path or, without one, to the output folder.
// The browser's own file stays. After a failure the download is as it was, so it can be copied again.
func (c *Call) CopyDownload(ctx context.Context, e download.Entry, to Saving) (download.Entry, wire.FileInfo, error) {
	if Paths(e.FinalURL) != nil {
		return e, wire.FileInfo{}, errRemoteFile
	}
	if e.Received > wire.MaxWrite {
		return e, wire.FileInfo{}, wire.Errorf(wire.TooLarge, "Download %d takes %s, and at most %d MB can be copied from the browser's machine. "+
			"Ask the user to copy it from their download folder.", e.Number, wording.Size(e.Received), wire.MaxWrite>>20)
	}
	file, err := c.Files().WriteFrom(ctx, to.Destination(e.Name), e.Received, func(start, end int64) ([]byte, error) {
		if start > 0 {
			c.Progress("Copied %s of %s", wording.Size(start), wording.Size(e.Received))
		}
		return c.readDownload(ctx, e, start, end)
	})
	if err != nil {
		return e, file, err
	}
	return c.Downloads().Copied(e, file), file, nil
}

func (c *Call) readDownload(ctx context.Context, e download.Entry, start, end int64) ([]byte, error) {
	if start == end { // the browser takes no range of an empty file
		return nil, nil
	}
	chunk, err := c.Browser.Port.ReadDownload(ctx, e.ID, start)
	switch {
	case port.Refused(err):
		return nil, wire.Errorf(wire.Unsupported, "Download %d cannot be copied from the browser's machine: %s.", e.Number, quote.Line(err.Error()))
	case err == nil && int64(len(chunk)) != end-start:
		return nil, wire.Errorf(wire.NotFound, "Download %d has changed on the browser's machine, so it was not copied. Download it again.", e.Number)
	}
	return chunk, err
}

// copyIfDue copies an Uncopied download that is small, or that a routine waits for. If that fails, the reply offers a wait, which says why.
func (c *Call) copyIfDue(ctx context.Context, e download.Entry) download.Entry {
	if e.Uncopied && (e.Received <= smallDownload || c.checks != nil) {
		e, _, _ = c.CopyDownload(ctx, e, Saving{})
	}
	return e
}
