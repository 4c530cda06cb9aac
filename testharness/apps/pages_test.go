//go:build apps

package apps

import (
	"flag"
	"path/filepath"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

var screenshots = flag.String("screenshots", "", "a folder to save a picture of each page in")

const (
	// loadedAs tells the page that was asked for from an error page, or a redirect to a sign-in form.
	loadedAs = `(([load]) => [load.responseStatus, load.redirectCount])(performance.getEntriesByType("navigation"))`
	// otherOrigins lists what the page has tried to load from elsewhere.
	otherOrigins = `performance.getEntriesByType("resource").map((entry) => entry.name)
		.filter((url) => url.startsWith("http") && new URL(url).origin !== location.origin)`
)

func TestEveryPageOpens(t *testing.T) {
	g, r := signedIn(t)
	for _, page := range g.Pages() {
		t.Run(page.Name, func(t *testing.T) {
			a := openPage(t, r, page)
			a.Sees(loadedAs, "[200,0]")
			for i, step := range page.Steps {
				if i == len(page.Steps)-1 {
					a.Behind("window.markupBefore = document.body.innerHTML")
				}
				a.Do(step.Tool, step.Args)
			}
			if len(page.Steps) > 0 {
				awaitTrue(t, r, a, "document.body.innerHTML !== markupBefore")
			}
			a.Sees(otherOrigins, "[]")
			if *screenshots != "" {
				a.Dir = *screenshots
				a.Do("screenshot", rig.Args{"path": filepath.Join(*screenshots, page.Name+".png"), "overwrite": true})
			}
			a.Do(wire.TurnEnd, nil)
		})
	}
}
