package probe

import (
	"context"

	"pi-browser/core/page/dom"
)

// TabLinkBinding is the binding whose calls bring a TabLink.
const TabLinkBinding = "piBrowserTabLink"

// TabLink is a link that was clicked, and whose new tab the browser has been kept from opening.
type TabLink struct {
	URL      string   `json:"url"`
	From     string   `json:"from"`     // the address of its document
	Policies []string `json:"policies"` // for the referrer; the last that is valid counts
}

// HoldBackTab has the intercepted press, if it comes to following the element's link, call TabLinkBinding instead.
func (p *Probe) HoldBackTab(ctx context.Context, id dom.ID) error {
	if err := p.Bind(ctx, TabLinkBinding); err != nil {
		return err
	}
	return p.Ask(ctx, request(nil, "holdBackTab", id, TabLinkBinding))
}

// FollowLink starts loading a link. The probe's page must be an empty one of the link's origin.
func (p *Probe) FollowLink(ctx context.Context, link TabLink) error {
	return p.Ask(ctx, request(nil, "followLink", link))
}
