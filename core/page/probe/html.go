package probe

import (
	"context"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

const maxMarkupMegabytes = 16

// HTML returns an element's outer HTML, with shadow roots as declarative templates.
// It leaves out comments, the bodies of scripts and styles, and the values of secret fields.
func (p *Probe) HTML(ctx context.Context, id dom.ID) (string, error) {
	if _, err := p.FindClosedRoots(ctx); err != nil {
		return "", err
	}
	markup, err := call[string](ctx, p, "outerMarkup", id, maxMarkupMegabytes<<20)
	if err == nil && markup == "" {
		return "", wire.Errorf(wire.TooLarge, "The HTML is over %d MB. Give a target within it.", maxMarkupMegabytes)
	}
	return markup, err
}
