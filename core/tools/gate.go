package tools

import (
	"context"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/action"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// gate judges one call: first by its arguments, and then by each site and element that it comes to.
// A call to which no rule applies has none.
type gate struct {
	rules      policy.Rules
	categories []Category
	call       approval.Call
	aim        aim
	// approved is the hold that this call carries out, if it does.
	approved *approval.Hold
	// onPage says that the call works on whatever its tab shows, so that it is judged when its turn there comes.
	onPage bool

	mu       sync.Mutex
	admitted []string // the sites that have been judged
	download *stop    // what kept a download from going on
}

// aim is what the gate reads in any tool's arguments.
type aim struct {
	URL        string   `json:"url"`
	URLs       []string `json:"urls"`
	Target     string   `json:"target"`
	NodeID     string   `json:"nodeId"`
	To         string   `json:"to"`
	Fields     []field  `json:"fields"`
	Action     string   `json:"action"`
	Expression string   `json:"expression"`
	Method     string   `json:"method"`
	Files      []string `json:"files"`
	OnTab
}

// ungated tools neither read nor change anything that a rule is about. A batch's steps, and a confirmed call, pass the gate by themselves.
var ungated = []string{"status", "capabilities", "cleanup", "context_reset", "batch", "confirm"}

// pass is the way to every tool.
func (c *call) pass(ctx context.Context, tool Tool, args wire.RawJSON) error {
	if tool.Name == Status { // the relay tells by it whether the browser answers
		return tool.run(ctx, c, args)
	}
	ctx, done, err := c.session.UntilPaused(ctx)
	if err != nil {
		return err
	}
	defer done()
	if err := c.keeper.Guard.Admit(ctx, c.frame.Agents); err != nil {
		return err
	}
	rules, err := c.session.Rules(c.frame.Envelope)
	if err != nil || c.repeatsLoad(ctx, tool, args) {
		return err
	}
	if c.gate = nil; rules.Idle() && c.approved == nil {
		c.keeper.Downloads.Screen(c.session.ID, nil)
		return c.runInSight(ctx, tool, args)
	}
	g := &gate{rules: rules, categories: tool.CategoriesOf(args), call: approval.Call{Tool: strings.TrimPrefix(tool.Name, prefix), Args: args}, approved: c.approved}
	if err := wire.ParseJSON(args, &g.aim); err != nil {
		return err
	}
	c.gate = g
	run := tool.run
	tool.run = func(ctx context.Context, c *call, args wire.RawJSON) error {
		if slices.Contains(ungated, g.call.Tool) {
			return run(ctx, c, args)
		}
		if err := c.admit(ctx, tool); err != nil {
			return g.sign(err)
		}
		if slices.ContainsFunc(g.categories, func(of Category) bool { return of != Observing && of != Arranging }) {
			c.keeper.Downloads.Screen(c.session.ID, g.screenDownload)
		}
		return g.sign(run(ctx, c, args))
	}
	return c.runInSight(ctx, tool, args)
}

// admit judges a call by its arguments.
func (c *call) admit(ctx context.Context, tool Tool) error {
	g := c.gate
	addresses, err := c.addressesOf(g)
	if err != nil {
		return err
	}
	if g.aim.Force && g.aim.TabID != 0 { // before it takes the user's tab
		if tab, _ := c.keeper.Port.Tab(ctx, g.aim.TabID); tab != nil && c.session.Holds(ctx, tab.ID) != nil {
			if refusal := g.rules.Blocks(policy.SiteOf(tab.URL)); refusal != nil {
				return g.stopFor(policy.Verdict{Refusal: refusal}, "")
			}
		}
	}
	leaves := slices.Contains([]string{"navigate", "back", "forward"}, g.call.Tool)
	takesTab := slices.ContainsFunc(tool.Schema().Properties, func(p schema.Property) bool { return p.Name == "tabId" })
	g.onPage = takesTab && addresses == nil && !leaves && g.categories[0] != Arranging
	var stops []error
	for _, address := range addresses {
		stops = append(stops, detailed(g.admit(policy.SiteOf(address)), quote.URL(address)))
	}
	if verdict := g.rules.Judge("", g.categories...); addresses == nil && (!g.onPage || verdict.Refusal != nil) {
		stops = append(stops, g.stopFor(verdict, ""))
	}
	err = joinStops(stops)
	// It is for this tab, whichever is current when it runs.
	if s := stopIn(err); s != nil && takesTab && g.call.Tool != "claim_tab" && (leaves || addresses == nil) {
		if s.Tab = g.aim.TabID; s.Tab == 0 {
			if id, guessed, _ := c.session.Current(); !guessed {
				s.Tab, s.Current = id, id != 0
			}
		}
	}
	return err
}

// addressesOf returns those that a call's arguments would have it load or take.
func (c *call) addressesOf(g *gate) (addresses []string, err error) {
	switch g.call.Tool {
	case "claim_tab":
		return []string{g.aim.URL}, nil
	case "new_tab":
		if g.aim.URL == "" {
			return []string{"about:blank"}, nil
		}
		fallthrough
	case "navigate", "download":
		if g.aim.URL != "" {
			addresses = []string{g.aim.URL}
		}
	case "extract":
		addresses = slices.Clone(g.aim.URLs)
	}
	for i := 0; i < len(addresses) && err == nil; i++ {
		if addresses[i], err = c.destination(addresses[i]); wire.HasCode(err, wire.Unsupported) && g.call.Tool == "download" {
			return nil, errNotWeb
		}
	}
	return addresses, err
}

// admit judges the call on the site that it is meant for.
func (g *gate) admit(site string) error {
	return g.remember(site, g.rules.Judge(site, g.categories...))
}

// visit judges a site that the call has come to on its way. The rules about the call's own categories have had their say.
func (g *gate) visit(site string, of ...Category) error {
	if g.knows(site) {
		return nil
	}
	return g.stopFor(g.rules.JudgeSite(site, of...), "")
}

func (g *gate) remember(site string, verdict policy.Verdict) error {
	if site == policy.Unreadable {
		return wire.Errorf(wire.InvalidArgument, "The rules cannot tell which site that address means. Spell its host plainly, as in example.com or 192.0.2.1.")
	}
	err := g.stopFor(verdict, "")
	if err == nil && !g.knows(site) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.admitted = append(g.admitted, site)
	}
	return err
}

func (g *gate) sites() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.admitted)
}

func (g *gate) knows(site string) bool { return slices.Contains(g.sites(), site) }

// admitAddress judges an address that a call turns out to need.
func (c *call) admitAddress(address string) error {
	if c.gate == nil || c.gate.knows(policy.SiteOf(address)) {
		return nil
	}
	site := policy.SiteOf(address)
	return detailed(c.gate.remember(site, c.gate.rules.JudgeSite(site, c.gate.categories...)), quote.URL(address))
}

// granted returns the questions that a person has approved for this call.
func (g *gate) granted() []approval.Question {
	if g.approved == nil {
		return nil
	}
	return slices.Concat(g.approved.Granted, g.approved.Questions)
}

func (g *gate) grants(reason string) bool {
	return slices.ContainsFunc(g.granted(), func(q approval.Question) bool { return q.Reason == reason })
}

// answers reports whether the approval of one question holds for another.
func answers(approved, asked approval.Question) bool {
	if approved.Reason != asked.Reason || asked.Source == policy.ByOrganisation && approved.Source != asked.Source {
		return false
	}
	switch asked.Reason {
	case policy.OfCategory:
		return approved.Category == asked.Category
	case string(policy.Download):
		return true
	}
	return policy.Covers(approved.Site, asked.Site) && approved.Element == asked.Element
}

// stopFor returns nil if the verdict, on an element in that state or on none, lets the call go on.
func (g *gate) stopFor(verdict policy.Verdict, element string) error {
	if verdict.Refusal != nil {
		return &stop{refusal: verdict.Refusal}
	}
	s := &stop{}
	for _, finding := range verdict.Questions {
		asked := approval.Question{Finding: finding, Element: element}
		if !slices.ContainsFunc(g.granted(), func(approved approval.Question) bool { return answers(approved, asked) }) {
			s.Questions = append(s.Questions, asked)
		}
	}
	if len(s.Questions) == 0 {
		return nil
	}
	return s
}

// judgeSubjects judges elements by their kind. Their sites have been judged.
func (g *gate) judgeSubjects(subjects []action.Subject) error {
	var stops []error
	for _, subject := range subjects {
		stops = append(stops, detailed(g.stopFor(g.rules.JudgeCategories(subject.Site, subject.Categories...), subject.State), subject.Name))
	}
	return joinStops(stops)
}

// screenDownload judges a download that a page has begun.
func (g *gate) screenDownload(address string) error {
	site := policy.SiteOf(address)
	if sites := g.sites(); !policy.IsHost(site) && len(sites) > 0 {
		site = sites[0] // the page has made the file
	}
	verdict := g.rules.Judge(site, Downloading)
	if g.grants(string(policy.Download)) {
		verdict.Questions = nil
	}
	err := detailed(g.stopFor(verdict, ""), quote.URL(address))
	if s := stopIn(err); s != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.download = new(*s)
	}
	return err
}

// sign tells a stop which call it has stopped.
func (g *gate) sign(err error) error {
	s := stopIn(err)
	if s == nil {
		return err
	}
	if s.Tool, s.Granted = g.call.Tool, g.granted(); s.Call.Tool == "" {
		s.Call = g.call
	}
	if given := g.aim.Expression + g.aim.Method + strings.Join(g.aim.Files, ", "); given != "" {
		s.Detail = strings.TrimSpace(quote.Line(quote.Cut(given, 300)) + " " + s.Detail)
	}
	return s
}
