package router

import (
	"fmt"

	"pi-browser/core/wire"
	"pi-browser/relay"
	"pi-browser/relay/link"
)

// ErrMispaired refuses a browser that does not know it is on another machine.
var ErrMispaired = wire.Errorf(wire.Unsupported, "pi-browser is set up for a browser on another machine, but this browser was paired as one on the same. "+
	"The user must pair it again, with the code from `pi-browser pair`. If it is on this machine, `pi-browser setup --local` says so.")

// isMispaired holds for an extension that would take the relay's paths for its own machine's. Launched and attached browsers have none.
func (r *Router) isMispaired(b *relay.Browser, identity wire.Identity) bool {
	return r.pairing.Remote && !b.Peer.Remote && identity.Session == "" && !identity.Attached
}

// ForwardCommand is the command, for the browser's machine, that forwards the relay's port.
// Without LogLevel, ssh prints a line each time the extension finds no relay.
func ForwardCommand(pairing link.Pairing) string {
	return fmt.Sprintf("ssh -N -o ExitOnForwardFailure=yes -o ServerAliveInterval=5 -o LogLevel=ERROR -L %[1]s:%[1]s HOST", pairing.Address())
}

// HowToForward says what the user must do so that a browser on another machine connects.
func HowToForward(pairing link.Pairing) string {
	return fmt.Sprintf("forward port %d from the browser's machine to this one, as with `%s`", pairing.Port, ForwardCommand(pairing))
}
