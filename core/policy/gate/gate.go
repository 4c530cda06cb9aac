// Package gate applies the rules to one call: first to its arguments, and then to each site and element that it comes to.
// What it does not let through fails with a Stop.
package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Request is what the gate knows of a call before it runs.
type Request struct {
	Call       approval.Call
	Categories []policy.Category // the main one first
	Addresses  []string          // that it would load, or whose tab it would take
	Detail     string            // its script or files, for the person who is asked
	TakesTab   bool
	Leaves     bool // it takes its tab off the page
	TabID      int  // 0 for the current tab
	Force      bool
}

// Gate judges one call. A call to which no rule applies has none. It is safe for concurrent use.
type Gate struct {
	Request
	Rules policy.Rules

	approved *approval.Hold // the held call that this one carries out, or nil
	// onPage says that the call works on whatever its tab shows, so that it is judged once it has locked the tab.
	onPage bool

	mu       sync.Mutex
	admitted []string // the sites that have been judged
	download *Stop    // what kept a download from going on
}

// New returns the gate for a call.
func New(rules policy.Rules, request Request, approved *approval.Hold) *Gate {
	return &Gate{Request: request, Rules: rules, approved: approved}
}

// Run judges the call by its arguments, and runs it if they pass.
func (g *Gate) Run(ctx context.Context, browser *session.Browser, s session.Session, tool func() error) error {
	if err := g.admitForce(ctx, browser, s); err != nil {
		return g.sign(err)
	}
	if err := g.admitArguments(s); err != nil {
		return g.sign(err)
	}
	if slices.ContainsFunc(g.Categories, func(of policy.Category) bool { return of != policy.Read && of != policy.Tabs }) {
		browser.Downloads.Screen(s.ID, g.screenDownload)
	}
	return g.sign(tool())
}

// admitForce keeps force from taking a tab on a blocked site.
func (g *Gate) admitForce(ctx context.Context, browser *session.Browser, s session.Session) error {
	if !g.Force || g.TabID == 0 {
		return nil
	}
	tab, _ := browser.Port.Tab(ctx, g.TabID) // the tool meets any failure again
	if tab == nil || s.Holds(ctx, tab.ID) == nil {
		return nil
	}
	return g.stopFor(policy.Verdict{Refusal: g.Rules.Blocks(policy.SiteOf(tab.URL))}, "")
}

func (g *Gate) admitArguments(s session.Session) error {
	g.onPage = g.TakesTab && g.Addresses == nil && !g.Leaves && g.Categories[0] != policy.Tabs
	var stops []error
	for _, address := range g.Addresses {
		stops = append(stops, detailed(g.admit(policy.SiteOf(address)), quote.URL(address)))
	}
	if verdict := g.Rules.Judge("", g.Categories...); g.Addresses == nil && (!g.onPage || verdict.Refusal != nil) {
		stops = append(stops, g.stopFor(verdict, ""))
	}
	err := Join(stops)
	stop := StopIn(err)
	if stop == nil || !g.TakesTab || g.TabID == 0 && g.Addresses != nil && !g.Leaves {
		return err
	}
	// The approval is for this tab, whichever is current when the call runs.
	stop.Tab = g.TabID
	if id, guessed, _ := s.Current(); g.TabID == 0 && !guessed {
		stop.Tab, stop.Current = id, id != 0
	}
	return err
}

// ReadOnlyFromHere is for a batch, whose steps have gates of their own, and which itself only shows their page.
func (g *Gate) ReadOnlyFromHere() {
	g.approved, g.Categories = nil, []policy.Category{policy.Read}
}

// Inherit counts as judged the sites that a step's gate has let through.
func (g *Gate) Inherit(step *Gate) {
	sites := step.sites()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.admitted = append(g.admitted, sites...)
}

// Visit judges a site that the call has come to on its way. The rules on the call's own categories have been applied already.
func (g *Gate) Visit(site string, of ...policy.Category) error {
	if g == nil || g.knows(site) {
		return nil
	}
	return g.stopFor(g.Rules.JudgeSite(site, of...), "")
}

// AdmitAddress judges an address that the call turns out to need.
func (g *Gate) AdmitAddress(address string) error {
	site := policy.SiteOf(address)
	if g == nil || g.knows(site) {
		return nil
	}
	return detailed(g.remember(site, g.Rules.JudgeSite(site, g.Categories...)), quote.URL(address))
}

// RefusePopup returns the refusal of a popup that has come to a blocked site, or nil.
func (g *Gate) RefusePopup(tab int, address string) *Stop {
	s := StopIn(g.stopFor(policy.Verdict{Refusal: g.Rules.Blocks(policy.SiteOf(address))}, ""))
	if s != nil {
		s.Tool, s.Detail, s.After = g.Call.Tool, quote.URL(address), fmt.Sprintf("Its tab, %d, cannot be used.", tab)
	}
	return s
}

// admit judges the call on the site that it is meant for.
func (g *Gate) admit(site string) error {
	return g.remember(site, g.Rules.Judge(site, g.Categories...))
}

func (g *Gate) remember(site string, verdict policy.Verdict) error {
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

func (g *Gate) sites() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.admitted)
}

func (g *Gate) knows(site string) bool { return slices.Contains(g.sites(), site) }

// granted returns the questions that a person has approved for this call.
func (g *Gate) granted() []approval.Question {
	if g.approved == nil {
		return nil
	}
	return slices.Concat(g.approved.Granted, g.approved.Questions)
}

func (g *Gate) grants(reason string) bool {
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
func (g *Gate) stopFor(verdict policy.Verdict, element string) error {
	if verdict.Refusal != nil {
		return &Stop{refusal: verdict.Refusal}
	}
	s := &Stop{}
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

// screenDownload judges a download that a page has begun.
func (g *Gate) screenDownload(address string) error {
	site := policy.SiteOf(address)
	if sites := g.sites(); !policy.IsHost(site) && len(sites) > 0 {
		site = sites[0] // the page has made the file
	}
	verdict := g.Rules.Judge(site, policy.Download)
	if g.grants(string(policy.Download)) {
		verdict.Questions = nil
	}
	err := detailed(g.stopFor(verdict, ""), quote.URL(address))
	if s := StopIn(err); s != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.download = new(*s)
	}
	return err
}

// sign tells a stop which call it has stopped.
func (g *Gate) sign(err error) error {
	s := StopIn(err)
	if s == nil {
		return err
	}
	s.Tool, s.Granted = g.Call.Tool, g.granted()
	if s.Call.Tool == "" {
		s.Call = g.Call
	}
	s.Detail = strings.TrimSpace(quote.Line(quote.Cut(g.Detail, 300)) + " " + s.Detail)
	return s
}
