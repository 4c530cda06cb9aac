package cli

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/relay/app/handles"
	"pi-browser/relay/router"
)

// survey is what the connected browsers hold. Taking one leaves no trace in them.
type survey struct {
	browsers []router.Surveyed
	absence  string // why the session has no browser, if so
}

func (c caller) survey(ctx context.Context) (s survey, err error) {
	relay, err := c.relay.Client(ctx)
	if err != nil {
		return s, err
	}
	err = c.looking(ctx, relay, func(envelope wire.Envelope) error {
		reply := relay.Call(ctx, envelope, router.MethodSurvey, nil)
		if !reply.OK {
			return reply.Error
		}
		s.absence = reply.Text
		return wire.ParseJSON(reply.Data, &s.browsers)
	})
	return s, err
}

// tabs lists the session's tabs, and the others that it can see.
func (s survey) tabs(session string) (own, others []wire.Tab) {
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

// handlesFor gives the tabs handles, and drops those of tabs that the survey shows to have closed.
func (c caller) handlesFor(ctx context.Context, s survey, tabs []wire.Tab) (handles.Table, error) {
	answered, open := map[string]bool{}, map[handles.Tab]bool{}
	for _, b := range s.browsers {
		answered[b.BrowserID] = b.Problem == ""
		for _, tab := range b.Tabs {
			open[handles.Of(tab)] = true
		}
	}
	return handles.Give(ctx, c.home, c.envelope.Session, tabs, func(tab handles.Tab) bool { return answered[tab.BrowserID] && !open[tab] })
}

// problems says which browsers could not be asked.
func (s survey) problems() (lines []string) {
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
	s, err := c.survey(ctx)
	if err != nil {
		return wire.Tab{}, err
	} else if s.absence != "" {
		return wire.Tab{}, wire.Errorf(wire.NoBrowser, "%s", s.absence)
	}
	own, others := s.tabs(c.envelope.Session)
	matches := func(tab wire.Tab) bool {
		return strconv.Itoa(tab.TabID) == name || strings.EqualFold(tab.TargetID, name)
	}
	missing := wire.Errorf(wire.NotFound, "No open tab has the handle, id or targetId %s. See `pi-browser tab list --all`.", quote.String(name, 60))
	if found := handlePattern.FindStringSubmatch(name); found != nil {
		if lost, err := handles.Lost(ctx, c.home, c.envelope.Session); err != nil {
			return wire.Tab{}, err
		} else if lost {
			return wire.Tab{}, wire.Errorf(wire.StaleTab, "The record of handles was damaged, so %s names no tab. `pi-browser tab list` gives new ones.", name)
		}
		// Only a listing gives handles to the tabs of others, so that a guess never reaches one.
		table, err := c.handlesFor(ctx, s, own)
		if err != nil {
			return wire.Tab{}, err
		}
		matches = func(tab wire.Tab) bool { return handles.Of(tab) == table.Tabs[name] }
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
	return wire.Tab{}, wire.Errorf(wire.BrowserAmbiguous, "Several browsers have a tab %s. Give its handle from `pi-browser tab list --all`, or --browser.", name)
}
