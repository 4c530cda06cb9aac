package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/relay/home"
	"pi-browser/relay/host"
	"pi-browser/relay/router"
)

// listedBrowser is a router.Listing with its sessions decoded.
type listedBrowser struct {
	router.Listing
	Sessions []session.Summary `json:"sessions"`
}

// listing is what the connected browsers hold. Making one leaves no trace in them.
type listing struct {
	browsers []listedBrowser
	absence  string // why the session has no browser, if so
}

// listBrowsers asks every connected browser. One that --cdp names is connected meanwhile, and is the only one listed.
func (c caller) listBrowsers(ctx context.Context) (s listing, err error) {
	relay, err := c.relay.Client(ctx)
	if err != nil {
		return s, err
	}
	if c.attaches() {
		// Under a temporary session, so that listing starts none of the user's.
		temporary := wire.Envelope{Session: "look-" + rand.Text()[:8], Client: wire.ClientCLI}
		defer relay.Call(context.WithoutCancel(ctx), temporary, wire.SessionEnd, nil)
		if c.envelope.Browser, err = host.Attach(ctx, c.home, relay, temporary, *c.browser.address); err != nil {
			return s, err
		}
	}
	reply := relay.Call(ctx, c.envelope, router.MethodList, nil)
	if !reply.OK {
		return s, reply.Error
	}
	s.absence = reply.Text
	err = wire.ParseJSON(reply.Data, &s.browsers)
	return s, err
}

// tabs lists the session's tabs, and the others that it can see.
func (s listing) tabs(session string) (own, others []wire.Tab) {
	for _, b := range s.browsers {
		for _, tab := range b.Tabs {
			if tab.SessionID == session {
				own = append(own, tab)
			} else {
				others = append(others, tab)
			}
		}
	}
	return own, others
}

// handlesFor returns the session's table once each of the tabs has a handle in it. It drops the handles of tabs that the listing shows to have closed.
func (c caller) handlesFor(ctx context.Context, s listing, tabs []wire.Tab) (table handleTable, err error) {
	answered, open := map[string]bool{}, map[tabKey]bool{}
	for _, b := range s.browsers {
		answered[b.BrowserID] = b.Problem == ""
		for _, tab := range b.Tabs {
			open[keyOf(tab)] = true
		}
	}
	err = changeHandles(ctx, c.home, func(r handleRecord) {
		stored := r.Sessions[c.envelope.Session]
		table = handleTable{Last: stored.Last, Tabs: map[string]tabKey{}, Used: time.Now()}
		maps.Copy(table.Tabs, stored.Tabs)
		maps.DeleteFunc(table.Tabs, func(_ string, tab tabKey) bool { return answered[tab.BrowserID] && !open[tab] })
		named := table.byTab()
		for _, tab := range tabs {
			if named[keyOf(tab)] == "" {
				table.Last++
				table.Tabs[fmt.Sprint("t", table.Last)] = keyOf(tab)
			}
		}
		if table.Last > 0 {
			r.Sessions[c.envelope.Session] = table
		}
	})
	return table, err
}

// problems says which browsers could not be asked.
func (s listing) problems() (lines []string) {
	for _, b := range s.browsers {
		if b.Problem != "" {
			lines = append(lines, b.BrowserID+" could not be asked: "+b.Problem)
		}
	}
	if s.absence != "" {
		lines = append(lines, s.absence)
	}
	return lines
}

var handlePattern = regexp.MustCompile(`^t(\d+)$`)

// findTab finds the open tab that a handle, a tab id or a targetId names.
func (c caller) findTab(ctx context.Context, name string) (wire.Tab, error) {
	s, err := c.listBrowsers(ctx)
	if err != nil {
		return wire.Tab{}, err
	}
	if s.absence != "" {
		return wire.Tab{}, wire.Errorf(wire.NoBrowser, "%s", s.absence)
	}
	own, others := s.tabs(c.envelope.Session)
	matches := func(tab wire.Tab) bool {
		return strconv.Itoa(tab.TabID) == name || strings.EqualFold(tab.TargetID, name)
	}
	missing := wire.Errorf(wire.NotFound, "No open tab has the handle, id or targetId %s. See `pi-browser tab list --all`.", quote.String(name, 60))
	if found := handlePattern.FindStringSubmatch(name); found != nil {
		lost, err := handlesLost(ctx, c.home, c.envelope.Session)
		if err != nil {
			return wire.Tab{}, err
		}
		if lost {
			return wire.Tab{}, wire.Errorf(wire.StaleTab, "The record of handles was damaged, so %s names no tab. `pi-browser tab list` gives new ones.", name)
		}
		// Only a listing gives handles to the tabs of others, so that a guess never reaches one.
		table, err := c.handlesFor(ctx, s, own)
		if err != nil {
			return wire.Tab{}, err
		}
		matches = func(tab wire.Tab) bool { return keyOf(tab) == table.Tabs[name] }
		if number, _ := strconv.Atoi(found[1]); number >= 1 && number <= table.Last {
			missing = wire.Errorf(wire.StaleTab, "The tab %s has closed, or its browser is not connected. See `pi-browser tab list --all`.", name)
		}
	}
	found := slices.DeleteFunc(append(own, others...), func(tab wire.Tab) bool { return !matches(tab) })
	switch len(found) {
	case 0:
		return wire.Tab{}, missing
	case 1:
		return found[0], nil
	}
	return wire.Tab{}, wire.Errorf(wire.BrowserAmbiguous,
		"Several browsers have a tab %s. Give its handle from `pi-browser tab list --all`, or --browser.", name)
}

// Handles are the short names t1, t2… that a session gives its tabs. One never changes its meaning, and is not given again before the session ends.
const (
	handlesFile    = "handles.json"
	handlesVersion = 1
	forgetAfter    = 30 * 24 * time.Hour
	// For this long after the file was rebuilt, a session may still be using the handles that were in it.
	doubtFor = 24 * time.Hour
)

// tabKey is what a handle stands for. Tab ids come round again after a browser restart; target ids do not.
type tabKey struct {
	BrowserID string `json:"browserId"`
	TabID     int    `json:"tabId"`
	TargetID  string `json:"targetId"`
}

func keyOf(tab wire.Tab) tabKey { return tabKey{tab.BrowserID, tab.TabID, tab.TargetID} }

// handleTable has one session's handles.
type handleTable struct {
	Last int               `json:"last"`
	Tabs map[string]tabKey `json:"tabs"`
	Used time.Time         `json:"used"`
}

type handleRecord struct {
	Version  int                    `json:"version"`
	Sessions map[string]handleTable `json:"sessions"`
	Rebuilt  time.Time              `json:"rebuilt,omitzero"`
}

// byTab returns the handle of each tab.
func (t handleTable) byTab() map[tabKey]string {
	named := make(map[tabKey]string, len(t.Tabs))
	for handle, tab := range t.Tabs {
		named[tab] = handle
	}
	return named
}

// handlesLost reports whether the session's handles may have gone with a damaged file. New ones could then mean other tabs.
func handlesLost(ctx context.Context, h home.Home, session string) (lost bool, err error) {
	err = changeHandles(ctx, h, func(r handleRecord) { lost = time.Since(r.Rebuilt) < doubtFor && r.Sessions[session].Last == 0 })
	return lost, err
}

// forgetHandles drops the handles of a session that has ended.
func forgetHandles(ctx context.Context, h home.Home, session string) error {
	return changeHandles(ctx, h, func(r handleRecord) { delete(r.Sessions, session) })
}

func changeHandles(ctx context.Context, h home.Home, edit func(handleRecord)) error {
	unlock, err := h.Lock(ctx, "handles.lock")
	if err != nil {
		return err
	}
	defer unlock()
	stored, reset, err := home.LoadOrReset[handleRecord](h, handlesFile, handlesVersion)
	if err != nil {
		return err
	}
	r := handleRecord{handlesVersion, map[string]handleTable{}, stored.Rebuilt}
	if reset {
		r.Rebuilt = time.Now()
	}
	maps.Copy(r.Sessions, stored.Sessions)
	maps.DeleteFunc(r.Sessions, func(_ string, t handleTable) bool { return time.Since(t.Used) > forgetAfter })
	edit(r)
	if stored.Version == 0 && !reset && len(r.Sessions) == 0 {
		return nil
	}
	return home.WriteFile(h.Path(handlesFile), wire.JSON(r))
}
