package action

import (
	"context"
	"strings"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/sourcemap"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

// Sources returns what maps the page's positions to their originals. It fetches no map that the gate would not show.
func (a *Actor) Sources() sourcemap.Resolver {
	return sourcemap.Resolver{Page: a.Page, Allows: func(address string) bool {
		return a.Gate == nil || a.Gate.Shows(policy.SiteOf(address), false) == nil
	}}
}

// errorNotes words uncaught errors, each with the line of the source that it came from.
func (a *Actor) errorNotes(ctx context.Context, stacks []string) (notes []string) {
	if len(stacks) == 0 {
		return nil
	}
	// Nobody has asked for these maps, so they get little time.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	frames := []*page.Frame{a.Page.Main()}
	for _, w := range a.action.watched {
		if w.frame.Session() != a.Page.Session() {
			frames = append(frames, w.frame)
		}
	}
	for _, thrown := range a.Sources().Errors(ctx, frames, stacks) {
		if strings.Contains(thrown.Message, "ResizeObserver loop") { // the browser's notice that it puts off a layout, which nothing threw
			continue
		}
		note := "Page error: " + quote.String(mask.Data(thrown.Message), 300)
		if thrown.At != nil {
			note += " at " + quote.URL(mask.Data(thrown.At.String()))
		}
		notes = append(notes, note)
	}
	return notes
}
