package router

import (
	"fmt"

	"golang.org/x/mod/semver"

	"pi-browser/core/wire"
)

const (
	updateExtension = "Update the extension: run `pi-browser setup`, then reload it at chrome://extensions."
	updateRelay     = "Update pi-browser, then run `pi-browser daemon restart`."
)

// mismatch refuses a browser that would misread the relay's frames.
func mismatch(c *connection) error {
	switch peer := c.Peer; {
	case peer.Protocol < wire.Protocol:
		return wire.Errorf(wire.Unsupported, "The extension (%s) is too old for the relay (%s). %s", peer.Version, wire.Version, updateExtension)
	case peer.Protocol > wire.Protocol:
		return wire.Errorf(wire.Unsupported, "The relay (%s) is too old for the extension (%s). %s", wire.Version, peer.Version, updateRelay)
	}
	return nil
}

// versionAdvice says which side to update, if they differ. They still work together: a store updates the extension when it likes.
func versionAdvice(c *connection) string {
	switch order := semver.Compare("v"+c.Peer.Version, "v"+wire.Version); {
	case order < 0:
		return fmt.Sprintf("The extension (%s) is older than the relay (%s). %s", c.Peer.Version, wire.Version, updateExtension)
	case order > 0:
		return fmt.Sprintf("The relay (%s) is older than the extension (%s). %s", wire.Version, c.Peer.Version, updateRelay)
	}
	return ""
}

// noteVersions adds that advice to a session's first reply, and to any refusal of arguments that the relay's own catalog allows.
func (r *Router) noteVersions(c *connection, session string, f wire.Frame) wire.Frame {
	advice := versionAdvice(c)
	if advice == "" {
		return f
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	reply := f.Reply()
	if c.warned[session] && (reply.OK || reply.Error.Code != wire.InvalidArgument) {
		return f
	}
	c.warned[session] = true
	reply.Text += "\n[Tell the user: " + advice + "]"
	return reply.Frame(f.ID)
}
