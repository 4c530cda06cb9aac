package pi

import (
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestTildeIsPisHomeAndNotTheRelays(t *testing.T) {
	t.Parallel()
	r, userHome := rig.WithExtension(t, chromium.Options{}), t.TempDir()
	in := install(t, r.Home)
	in.env = append(in.env, "HOME="+userHome)
	p := in.start(t)
	p.prompt()
	p.open(r.Site.Page("Hello"))
	p.do("browser_screenshot", rig.Args{"path": "~/page.png"}, userHome)
	p.finish()
	rig.Has(t, rig.Read(t, userHome, "page.png"), "PNG")
}
