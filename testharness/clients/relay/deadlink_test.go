package relay

import (
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
)

// A forwarded port can stay open at the relay's end after the browser has given it up.
func TestACallGoesToTheBrowsersNewLinkAndNotItsDeadOne(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	startRelay(t, h)
	identity := wire.Identity{BrowserID: "chrome-desk"}
	joinAsBrowser(t, h, identity) // and never answers
	go joinAsBrowser(t, h, identity).failEveryCall(wire.Errorf(wire.NoTab, "from the new link"))
	client := join(t, h, link.RoleClient, wire.Protocol)
	client.send(callFrame(1, "s", "snapshot", "{}"))
	expectCode(t, client.next().Reply(), wire.NoTab, "from the new link")
}
