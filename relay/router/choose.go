package router

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-browser/core/wire"
)

// choose returns the browser for a call. A session's chosen browser is never swapped for another.
func (r *Router) choose(ctx context.Context, session, named string, bind bool) (*connection, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.await(ctx, func() []string { return r.expected(session, named) })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ready := r.onlyConnected(r.candidates(session, named))
	switch {
	case len(ready) == 0:
		return nil, r.noBrowser(session, named)
	case len(ready) > 1:
		return nil, wire.Errorf(wire.BrowserAmbiguous,
			"Several browsers are connected. If it is not clear which is meant, ask the user: pi-browser's side panel shows each profile's label. "+
				"Choose one with browser_status {\"browser\": ID}:\n%s", r.describeAll(ready))
	}
	if err := r.connected[ready[0]].checkProtocol(); err != nil {
		return nil, err
	}
	r.noteUse(session, ready[0], bind)
	return r.connected[ready[0]], nil
}

func (r *Router) onlyConnected(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return r.connected[id] == nil })
}

// visible lists the known browsers that are not another session's own, nor attached to by others only.
func (r *Router) visible(session string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.record.Browsers)), func(id string) bool {
		b := r.record.Browsers[id]
		return b.Session != "" && b.Session != session || b.Attached && !slices.Contains(r.session(session).Used, id)
	})
}

// candidates lists the browsers, connected or not, that a call may mean.
func (r *Router) candidates(session, named string) []string {
	chosen := r.session(session).Chosen
	if named == "" && chosen != "" {
		return []string{chosen}
	}
	ids := r.visible(session)
	if named == "" {
		return ids
	}
	if b := r.record.Browsers[named]; slices.Contains(ids, named) || b != nil && b.Attached {
		return []string{named}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		b := r.record.Browsers[id]
		return !strings.EqualFold(b.Profile, named) && !strings.EqualFold(b.Family, named)
	})
	if slices.Contains(ids, chosen) {
		return []string{chosen}
	}
	return ids
}

// expected lists the browsers worth waiting for. "" stands for one never met, if there is an extension for it to have loaded.
func (r *Router) expected(session, named string) []string {
	ids := r.candidates(session, named)
	if len(ids) == 0 && r.home.HasExtension() {
		return []string{""}
	}
	return ids
}

func (r *Router) noBrowser(session, named string) error {
	others := r.onlyConnected(r.visible(session))
	chosen := r.session(session).Chosen
	var cause string
	switch {
	case named != "":
		cause = fmt.Sprintf("No connected browser has the id, profile label or family %.80q.", named)
	case chosen != "":
		cause = fmt.Sprintf("This session's browser, %s, is not connected. Ask the user to open it.", r.describe(chosen))
	default:
		cause = "No browser is connected."
	}
	if len(others) > 0 {
		if named == "" {
			cause += " " + whileOpen
		}
		return wire.Errorf(wire.NoBrowser, "%s To use another, call browser_status {\"browser\": ID}:\n%s", cause, r.describeAll(others))
	}
	if r.pairing.Remote {
		return wire.Errorf(wire.NoBrowser, "%s For it to connect, the user must %s. %s", cause, HowToForward(r.pairing), whileOpen)
	}
	return wire.Errorf(wire.NoBrowser, "%s %s", cause, r.howToConnect())
}

// whileOpen names what keeps a loaded extension away. It has no link in these states, so the relay cannot tell which it is in.
const whileOpen = "If the browser is open, a click on pi-browser in its toolbar shows why. " +
	`Limited site access must be set to "On all sites". An extension that is not paired, or is paired with another port or secret, ` +
	"needs the code from `/chrome pair` (or `pi-browser pair`). That is a secret, so the user must run it."

func (r *Router) howToConnect() string {
	load := `open chrome://extensions (or edge://extensions), turn on Developer mode, choose "Load unpacked" and pick ` + r.home.ExtensionDir()
	if !r.home.HasExtension() {
		return fmt.Sprintf("The user must run `/chrome setup` in Pi (or `pi-browser setup` in a shell), then %s. "+
			"With the extension from a store, that is not needed. %s", load, whileOpen)
	}
	return "The browser must be running with the pi-browser extension. If that is not loaded yet, the user must " + load +
		". " + whileOpen + " `/chrome doctor` (or `pi-browser doctor`) checks each link."
}

func (r *Router) describe(id string) string {
	b := r.record.Browsers[id]
	if b == nil {
		return id
	}
	return fmt.Sprintf("%s (%s %s, profile %q)", id, b.Family, b.Version, b.Profile)
}

func (r *Router) describeAll(ids []string) string {
	lines := make([]string, len(ids))
	for i, id := range ids {
		lines[i] = r.describe(id)
	}
	return strings.Join(lines, "\n")
}
