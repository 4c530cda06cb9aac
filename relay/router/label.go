package router

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/relay"
	"pi-browser/relay/home"
)

// distinctLabel returns a browser's profile label. An extension cannot learn its profile's name, so all start with the same.
// One that meets another of its family under that label gets a number, which it is told to keep. The lock must be held.
func (r *Router) distinctLabel(b *relay.Browser, identity wire.Identity) string {
	isTwin := func(id string) bool {
		other := r.record.Browsers[id]
		return id != identity.BrowserID && other.Family == identity.Family && other.Profile == identity.Profile
	}
	if identity.Profile != wire.DefaultProfile || !b.Peer.Compatible() || !slices.ContainsFunc(slices.Collect(maps.Keys(r.connected)), isTwin) {
		return identity.Profile
	}
	label := r.unusedLabel()
	configure := ownCall(wire.Envelope{Session: "relay", Client: wire.ClientCLI}, wire.Configure)
	configure.Body = wire.JSON(map[string]string{"profile": label})
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), statusTimeout)
		defer cancel()
		b.Forward(ctx, configure)() // if that fails, the label lasts as long as the connection
	}()
	return label
}

func (r *Router) unusedLabel() string {
	known := slices.Collect(maps.Values(r.record.Browsers))
	for n := 2; ; n++ {
		label := fmt.Sprint(wire.DefaultProfile, " ", n)
		if !slices.ContainsFunc(known, func(b *home.KnownBrowser) bool { return strings.EqualFold(b.Profile, label) }) {
			return label
		}
	}
}
