package call

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/policy/gate"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// runUnderRules runs the tool, through a gate if any rule applies.
func (c *Call) runUnderRules(ctx context.Context, rules policy.Rules) error {
	r := c.request
	run := func() error { return c.checkOutcome(ctx, r.Tool.run(ctx, c, r.args)) }
	c.Gate = nil
	if rules.Idle() && c.approved == nil {
		c.Browser.Downloads.Screen(c.Session.ID, nil)
		return run()
	}
	request, err := c.gateRequest()
	if err != nil {
		return err
	}
	c.Gate = gate.New(rules, request, c.approved)
	if r.Tool.Ungated {
		return run()
	}
	return c.Gate.Run(ctx, c.Browser, c.Session, run)
}

// gateRequest describes the call by its tool's declaration and the meanings of its arguments.
func (c *Call) gateRequest() (gate.Request, error) {
	r := c.request
	texts := r.Tool.Schema().Texts(r.Args)
	request := gate.Request{
		Call: approval.Call{Tool: r.shortName(), Args: r.Args}, Categories: r.Categories(),
		Addresses: texts[schema.TabURL], Detail: strings.Join(slices.Concat(texts[schema.Code], texts[schema.Source]), ", "),
		TakesTab: r.Tool.Schema().Has("tabId"), Leaves: r.Tool.Leaves, TabID: r.TabID, Force: r.Force,
	}
	for _, address := range texts[schema.Address] {
		url, err := c.Destination(address)
		if strings.HasPrefix(address, "blob:") { // it names its site, and the tool decides whether it takes one
			url, err = address, nil
		}
		if err != nil {
			return request, err
		}
		request.Addresses = append(request.Addresses, url)
	}
	return request, nil
}

// workUnderRules is the work of a call that has locked a tab, where there is a gate.
func (p *PageCall) workUnderRules(ctx context.Context, work func(*PageCall) error) error {
	tab, err := p.Browser.Port.Tab(ctx, p.Tab.ID)
	if tab == nil {
		return cmp.Or(err, wire.Errorf(wire.StaleTab, "Tab %d has closed.", p.Tab.ID))
	}
	inspect := func(elements bool) (approval.Scene, string) { return p.inspect(ctx, elements) }
	p.TabGate = &gate.Tab{Gate: p.Gate, Locked: p.Tab}
	err = p.passGate(ctx, tab.URL, inspect, work)
	s := gate.StopIn(err)
	if s == nil || s.IsRefusal() {
		return err
	}
	var url string
	if now, _ := p.Browser.Port.Tab(ctx, p.Tab.ID); now != nil {
		url = now.URL
	}
	p.TabGate.Bind(s, url, inspect)
	return err
}

func (p *PageCall) passGate(ctx context.Context, url string, inspect gate.Inspect, work func(*PageCall) error) error {
	if err := p.TabGate.Arrive(url, inspect); err != nil {
		return err
	}
	failure := work(p)
	if ctx.Err() != nil {
		return failure
	}
	drop, err := p.TabGate.Review(failure)
	if drop {
		p.dropReply()
	}
	return err
}

// inspect implements gate.Inspect. It reads the page with no gate, so nothing of it may go into the reply.
func (p *PageCall) inspect(ctx context.Context, elements bool) (scene approval.Scene, first string) {
	quiet := &PageCall{Call: p.Subcall(), Tab: p.Tab, Actor: &action.Actor{}}
	if quiet.OpenWithin(ctx, MinAnswerTime) != nil {
		return scene, "" // a page that does not answer is known by its address
	}
	scene.Document, scene.Elements = quiet.Page.Loading().Document, map[string]string{}
	if !elements || p.Gate.Categories[0] == policy.Read {
		return scene, ""
	}
	note := func(key string, e action.Element) {
		scene.Elements[key], first = e.Identity(), cmp.Or(first, e.Recipient())
	}
	texts := p.request.Tool.Schema().Texts(p.request.Args)
	for _, text := range texts[schema.Target] {
		t, err := action.ParseTarget(text)
		if err != nil {
			continue
		}
		if found, err := quiet.Actor.Candidates(ctx, t); err == nil && len(found) == 1 {
			note(text, found[0])
		}
	}
	if e, found := quiet.elementAtPoint(ctx, p.request.args); found {
		note("point", e)
	}
	if first != "" || texts[schema.Target] != nil || texts[schema.Secret] == nil {
		return scene, first
	}
	if e, err := quiet.Actor.Focused(ctx); err == nil { // keys without a target go there
		note("focus", e)
	}
	return scene, first
}

func (p *PageCall) elementAtPoint(ctx context.Context, args any) (action.Element, bool) {
	pointing, ok := args.(pointer)
	if !ok {
		return action.Element{}, false
	}
	point, ok := pointing.Point(ctx, p)
	if !ok {
		return action.Element{}, false
	}
	e, _, err := p.Actor.At(ctx, point)
	return e, err == nil
}
