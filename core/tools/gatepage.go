package tools

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// workThroughGate is a call's work in a tab, where there are rules.
func (p *pageCall) workThroughGate(ctx context.Context, work func(*pageCall) error) error {
	g := p.gate
	tab, err := p.keeper.Port.Tab(ctx, p.turn.ID)
	if tab == nil {
		return cmp.Or(err, wire.Errorf(wire.StaleTab, "Tab %d has closed.", p.turn.ID))
	}
	from := policy.SiteOf(tab.URL)
	if err = p.checkScene(ctx, tab.URL); err == nil && g.onPage {
		err = g.admit(from)
	}
	if err == nil {
		err = p.turn.Fence(g.sites()...)
	}
	if err == nil {
		err = p.review(ctx, from, work(p))
	}
	if s := stopIn(err); s != nil && s.refusal == nil {
		p.noteScene(ctx, s)
	}
	return err
}

// review judges where the work has led, and what it has set going.
func (p *pageCall) review(ctx context.Context, from string, err error) error {
	g := p.gate
	if p.Actor == nil || !g.onPage && !p.Began() || ctx.Err() != nil || stopIn(err) != nil {
		return err
	}
	// A read that a navigation overtook may hold something of the new page.
	if now := policy.SiteOf(p.Page.Loading().URL); now != from {
		if s := stopIn(p.Shows(now, true)); s != nil {
			if !p.Began() {
				p.dropReply()
			}
			return s
		}
	}
	g.mu.Lock()
	s := g.download
	g.mu.Unlock()
	switch {
	case s == nil || err != nil:
		return err
	case s.refusal != nil:
		s.after = "The download that this began was stopped."
	case g.grants(string(policy.Purchase)) || p.Began() && p.Document != "" && p.Document != p.Page.Loading().Document || g.categories[0] == Scripting:
		return nil // it must not, or cannot, be done again; the reply tells of the download
	default:
		s.after = "The download that this began was stopped, and the call will be made again."
	}
	return s
}

// Enter implements act.Gate.
func (p *pageCall) Enter(site string) error {
	if site == "" || p.gate.knows(site) {
		return nil
	}
	if err := p.gate.remember(site, p.gate.rules.JudgeSite(site, p.gate.categories...)); err != nil {
		return err
	}
	return p.turn.Fence(p.gate.sites()...)
}

// Shows implements act.Gate.
func (p *pageCall) Shows(site string, top bool) error {
	if !top {
		return p.gate.visit(site, Observing)
	}
	err := p.gate.visit(site, Observing, Navigating)
	if s := stopIn(err); s != nil {
		s.Detail, s.landed = quote.URL(p.Page.Loading().URL), true
		if s.after = "The call was carried out and led to " + site + ", which cannot be shown."; s.refusal != nil {
			s.after = "The call led to " + site + "; browser_back leaves it."
		}
		if p.gate.categories[0] != Observing {
			s.Call = approval.Call{Tool: "snapshot", Args: wire.JSON(unfinished{TabID: p.turn.ID})}
		}
	}
	return err
}

// Use implements act.Gate.
func (p *pageCall) Use(subjects []action.Subject) error {
	err := p.gate.judgeSubjects(subjects)
	if s := stopIn(err); s != nil && s.refusal == nil && !p.Began() && p.gate.grants(s.Questions[0].Reason) {
		return wire.Errorf(wire.StaleRef, "The element, its form or the sums near it have changed since the call was approved, so nothing was done. It is now %s. Look at the page, and make the call again if it is still wanted.", s.Detail)
	}
	return err
}

// enterPage judges the page that has answered, which may not be the one that the tab showed a moment ago.
func (p *pageCall) enterPage() error {
	if p.gate == nil || slices.Contains(p.gate.categories, Navigating) {
		return nil // it is about to leave
	}
	return p.Enter(policy.SiteOf(p.Page.Loading().URL))
}

// enterFrames judges the site of each frame that a person can see, for a call that gets at them all.
func (p *pageCall) enterFrames(ctx context.Context) error {
	if p.gate == nil || p.Page.Dialog() != nil || p.Page.Main() == nil || !p.Page.HasFrames() {
		return nil
	}
	if _, err := p.look(ctx); err != nil {
		return err
	}
	var stops []error
	for _, site := range p.Withheld {
		stops = append(stops, detailed(cmp.Or(p.gate.visit(site, Observing), p.Enter(site)), "a frame of "+site))
	}
	return joinStops(stops)
}

// sayWithheld explains the frames that the latest look has left empty.
func (p *pageCall) sayWithheld() {
	if sites := slices.Compact(slices.Sorted(slices.Values(p.Withheld))); len(sites) > 0 {
		p.say("[The rules keep back the frames of %s. A target within one, by frameLocator, asks for approval.]", quote.Line(quote.Cut(strings.Join(sites, ", "), 200)))
	}
}

// noteScene binds a held call to its page, and to the elements that it would work on.
func (p *pageCall) noteScene(ctx context.Context, s *stop) {
	s.Tab, s.Current = p.turn.ID, p.gate.aim.TabID == 0
	tab, _ := p.keeper.Port.Tab(ctx, p.turn.ID)
	if tab == nil {
		return // so has the hold, by the time it is confirmed
	}
	var first string
	s.Scene, first = p.scene(ctx, tab.URL, s.Call.Tool == "" && !s.landed)
	s.Detail = cmp.Or(s.Detail, first)
}

func (p *pageCall) checkScene(ctx context.Context, url string) error {
	h := p.gate.approved
	if h == nil || h.Tab != p.turn.ID || h.Scene.URL == "" {
		return nil
	}
	now, _ := p.scene(ctx, url, len(h.Scene.Elements) > 0)
	maps.DeleteFunc(now.Elements, func(target, _ string) bool { return h.Scene.Elements[target] == "" })
	switch {
	case now.URL != h.Scene.URL || h.Scene.Document != "" && now.Document != h.Scene.Document:
		return wire.Errorf(wire.StaleTab, "The tab has left or reloaded the page that the call was approved for, so nothing was done. Look at it, and make the call again if it is still wanted.")
	case !maps.Equal(now.Elements, h.Scene.Elements):
		return wire.Errorf(wire.StaleRef, "The element has changed since the call was approved, so nothing was done. Look at the page, and make the call again if it is still wanted.")
	}
	return nil
}

// scene looks at the page with the gate open, so nothing of it may go into the reply. It also names the first element, for the user.
func (p *pageCall) scene(ctx context.Context, url string, withElements bool) (scene approval.Scene, first string) {
	scene.URL = url
	quiet := &pageCall{call: p.aside(), turn: p.turn}
	if quiet.openWithin(ctx, leastToAnswer) != nil {
		return scene, "" // a page that does not answer is known by its address
	}
	scene.Document, scene.Elements = quiet.Page.Loading().Document, map[string]string{}
	aim := p.gate.aim
	note := func(key string, e action.Element) {
		scene.Elements[key], first = e.Identity(), cmp.Or(first, e.Recipient())
	}
	if !withElements || p.gate.categories[0] == Observing {
		return scene, ""
	}
	targets := []string{aim.Target, aim.NodeID, aim.To}
	for _, f := range aim.Fields {
		targets = append(targets, f.Target)
	}
	for _, text := range targets {
		if t, err := action.ParseTarget(text); text != "" && err == nil {
			if found, err := quiet.Candidates(ctx, t); err == nil && len(found) == 1 {
				note(text, found[0])
			}
		}
	}
	var pointing cuaArgs
	if p.gate.call.Tool == "cua" && wire.ParseJSON(p.gate.call.Args, &pointing) == nil {
		if points, err := pointing.points(ctx, quiet); err == nil && len(points) > 0 {
			if e, _, err := quiet.At(ctx, points[0]); err == nil {
				note("point", e)
			}
		}
	}
	if keys := []string{"type", "press_key", "keypress"}; first == "" && (slices.Contains(keys, p.gate.call.Tool) || slices.Contains(keys, aim.Action)) {
		if e, err := quiet.Focused(ctx); err == nil {
			note("focus", e)
		}
	}
	return scene, first
}

// unfinished holds the arguments for the rest of a call.
type unfinished struct {
	TabID  int     `json:"tabId"`
	Text   string  `json:"text,omitempty"`
	Fields []field `json:"fields,omitempty"`
}

// goOnWith says which call is left to make, if err stopped one that is partly done.
func goOnWith(err error, done, tool string, args unfinished) error {
	if s := stopIn(err); s != nil && s.Call.Tool == "" {
		s.Call, s.after = approval.Call{Tool: tool, Args: wire.JSON(args)}, done
		return s
	}
	return err
}
