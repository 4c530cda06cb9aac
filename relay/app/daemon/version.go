package daemon

import (
	"cmp"
	"fmt"

	"golang.org/x/mod/semver"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/link"
)

// compare orders a relay and this program by age. Only the newer replaces the other, so two installations never take turns.
func compare(relay link.Greeting) int {
	return cmp.Or(cmp.Compare(relay.Protocol, wire.Protocol), semver.Compare("v"+relay.Version, "v"+wire.Version))
}

func outdated(relay link.Greeting) bool { return compare(relay) < 0 }

// Mismatch says which to update, unless the relay is of this program's version.
func Mismatch(relay link.Greeting) error {
	theirs, ours := fmt.Sprintf("%s, protocol %d", relay.Version, relay.Protocol), fmt.Sprintf("%s, protocol %d", wire.Version, wire.Protocol)
	switch order := compare(relay); {
	case order < 0:
		return wire.Errorf(wire.Unsupported, "The running relay (%s) is older than this program (%s). Update the relay: run `pi-browser daemon restart`.", theirs, ours)
	case order > 0:
		return wire.Errorf(wire.Unsupported, "The running relay (%s) is newer than this program (%s). Update this pi-browser, or go back to it with `pi-browser daemon restart`.", theirs, ours)
	}
	return nil
}

// ifUnderstood refuses a relay whose frames this program could misread.
func ifUnderstood(c *client.Client) (*client.Client, error) {
	if c.Relay.Protocol == wire.Protocol {
		return c, nil
	}
	c.Close()
	return nil, Mismatch(c.Relay)
}
