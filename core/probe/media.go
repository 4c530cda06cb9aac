package probe

import (
	"context"

	"pi-browser/core/dom"
)

// Media is what an element shows or links to. URL is empty if that is nothing, or if there is a Problem.
type Media struct {
	URL     string `json:"url"`
	Problem string `json:"problem"`
	// LinksAway says that it is a link to another origin.
	LinksAway bool `json:"linksAway"`
}

// Media finds an element's media. A blob of up to limit bytes comes as a data URL.
func (p *Probe) Media(ctx context.Context, id dom.ID, limit int) (Media, error) {
	return call[Media](ctx, p, "mediaOf", id, limit)
}
