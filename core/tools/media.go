package tools

import (
	"context"

	"pi-browser/core/act"
	"pi-browser/core/media"
)

// saveMedia saves the picture, video, sound or linked file that an element shows.
func (p *pageCall) saveMedia(ctx context.Context, e act.Element, path string) error {
	file, err := media.Fetch(ctx, e.Frame, e.ID)
	if err != nil {
		return err
	}
	saved, err := p.saveFile(ctx, path, file.Name, file.Content)
	if err == nil {
		p.say("Saved %s to %s", count(len(file.Content), "byte"), saved)
	}
	return err
}
