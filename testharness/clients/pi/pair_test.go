package pi

import (
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestPairingFromPiKeepsTheCodeFromTheModel(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	panel := rig.OpenOwnPage(t, rig.LaunchWith(t, chromium.Options{}, rig.Dist(t, "extension")), "panel.html")
	panel.Says("/chrome pair")
	p := install(t, home).start(t)
	panel.Fill("Pairing code", p.Chrome("pair"))
	panel.Press("Enter")
	panel.Says("Connected")
	home.AwaitBrowsers(t, 1)

	p.prompt()
	p.do("browser_tabs", nil)
	if sent := string(wire.JSON(p.asked.Messages)); strings.Contains(sent, "pibrowser_") {
		t.Errorf("the model got the code: %s", sent)
	}
	p.finish()
	p.Quit()
}
