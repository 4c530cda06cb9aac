package probe

import (
	"context"
	"time"

	"pi-browser/core/page/dom"
)

// Media is what an element shows or links to. URL is empty if that is nothing, or if there is a Problem.
type Media struct {
	URL     string `json:"url"`
	Problem string `json:"problem"`
	// LinksAway says that it is a link to another origin.
	LinksAway bool `json:"linksAway"`
	TooLarge  bool `json:"tooLarge"`
}

// Media finds an element's media.
func (p *Probe) Media(ctx context.Context, id dom.ID) (Media, error) {
	return call[Media](ctx, p, "mediaOf", id)
}

// FetchOwn returns up to limit bytes from an address of the frame's origin, as a data URL.
func (p *Probe) FetchOwn(ctx context.Context, url string, limit int) (Media, error) {
	return call[Media](ctx, p, "fetchOwn", url, limit)
}

// ViewerText asks the viewer in a PDF's frame for all its text, and returns nil if that does not answer. The frame must have been read.
func (p *Probe) ViewerText(ctx context.Context, patience time.Duration) (*string, error) {
	return call[*string](ctx, p, "viewerText", patience.Milliseconds())
}
