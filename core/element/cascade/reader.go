package cascade

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/page/sourcemap"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

var module = probe.NewModule("styles")

// Style is what the browser has computed for some properties of an element.
type Style struct {
	Values    map[string]string   `json:"values"`
	Longhands map[string][]string `json:"longhands"`
	Animated  []string            `json:"animated"`
}

// Computed returns the computed values of properties.
func Computed(ctx context.Context, p *probe.Probe, id dom.ID, properties ...string) (s Style, err error) {
	err = module.Call(ctx, p, &s, "computed", id, properties)
	return s, err
}

// Concealment has, for each way of hiding an element, the element that does so, or 0.
type Concealment struct {
	Display           dom.ID `json:"display"`
	Details           dom.ID `json:"details"`
	ContentVisibility dom.ID `json:"contentVisibility"`
	Visibility        dom.ID `json:"visibility"`
	Opacity           dom.ID `json:"opacity"`
	PointerEvents     dom.ID `json:"pointerEvents"`
	// These two may leave it in view.
	Overflow dom.ID `json:"overflow"`
	Clip     dom.ID `json:"clip"`
}

// ConcealmentOf finds what hides an element.
func ConcealmentOf(ctx context.Context, p *probe.Probe, id dom.ID) (c Concealment, err error) {
	err = module.Call(ctx, p, &c, "concealment", id)
	return c, err
}

// LayerOf returns what puts a cover over another element, which is 0 if that is in another frame. It gives 0 for a cover that is around it.
func LayerOf(ctx context.Context, p *probe.Probe, cover, covered dom.ID) (layer dom.ID, err error) {
	err = module.Call(ctx, p, &layer, "layerOf", cover, covered)
	return layer, err
}

// Explain returns the decisions on properties of an element; or, given none, on all that the page's own rules set.
func Explain(ctx context.Context, sources sourcemap.Resolver, frame *page.Frame, id dom.ID, properties ...string) ([]Decision, error) {
	p, err := frame.Probe(ctx)
	if err != nil {
		return nil, err
	}
	rules, sheets, err := readRules(ctx, frame.Session(), p, id)
	if err != nil {
		return nil, err
	}
	levels, asked := rules.cascade(), make([]string, len(properties))
	for i, name := range properties {
		asked[i] = canonical(name)
	}
	declarations, names := slices.Concat(levels...), slices.Clone(asked)
	for _, d := range declarations {
		names = append(names, d.Property)
	}
	style, err := Computed(ctx, p, id, slices.Compact(slices.Sorted(slices.Values(names)))...)
	if err != nil {
		return nil, err
	}
	longhandsOf := style.physicalLonghands()
	for _, d := range declarations {
		d.longhands = longhandsOf(d.Property)
	}
	var decisions []Decision
	if len(asked) == 0 {
		decisions = levels.authored()
	}
	for _, name := range asked {
		if len(style.Longhands[name]) == 0 {
			return nil, wire.Errorf(wire.InvalidArgument, "properties has %s, which is no CSS property. Spell it as in a style sheet.", quote.String(name, 60))
		}
		decisions = append(decisions, levels.decideAsked(name, longhandsOf(name))...)
	}
	style.complete(decisions)
	sheets.locate(ctx, sources, frame, decisions)
	return decisions, nil
}

// decideAsked is decide for a property that must have an answer.
func (c cascade) decideAsked(name string, longhands []string) []Decision {
	decisions := c.decide(longhands)
	if decisions == nil {
		decisions = []Decision{{}}
	}
	for i, d := range decisions {
		// Of a shorthand that is set in parts, each part speaks for itself.
		if d.Winner == nil || !slices.ContainsFunc(longhands, func(longhand string) bool { return !d.Winner.sets(longhand) }) {
			decisions[i].Property = name
		}
	}
	decisions[0].Invalid = slices.DeleteFunc(slices.Clone(c[0]), func(d *Declaration) bool { return !d.invalid || d.Property != name })
	return decisions
}

func (s Style) physicalLonghands() func(property string) []string {
	toPhysical := physical(s.Values["writing-mode"], s.Values["direction"])
	return func(property string) (longhands []string) {
		for _, longhand := range s.Longhands[property] {
			longhands = append(longhands, toPhysical(longhand))
		}
		return longhands
	}
}

// complete adds what the browser has made of each decision.
func (s Style) complete(decisions []Decision) {
	for i := range decisions {
		d := &decisions[i]
		if d.Property == "" {
			d.Property = d.Winner.Property
		}
		d.Computed = s.Values[d.Property]
		d.Animated = slices.ContainsFunc(s.Longhands[d.Property], func(longhand string) bool { return slices.Contains(s.Animated, longhand) })
	}
}

// readRules asks for an element's rules, and for the sheets of its session. The CSS domain slows a page down, so it is on only meanwhile.
func readRules(ctx context.Context, session page.Session, p *probe.Probe, id dom.ID) (rules matched, all sheets, err error) {
	node, err := p.BackendID(ctx, id)
	if err != nil {
		return rules, nil, err
	}
	session.Post("CSS.disable", cdp.Empty{}) // the sheets are announced only as it is turned on
	announced, unsubscribe := session.SubscribeUpTo("CSS.styleSheetAdded", maxSheets)
	defer unsubscribe()
	defer session.Post(cdpdom.CommandDisable, cdp.Empty{})
	defer session.Post("CSS.disable", cdp.Empty{})
	session.Post(cdpdom.CommandGetDocument, wire.RawJSON(`{"depth":0}`)) // it turns the DOM domain on
	if err := session.Call(ctx, "CSS.enable", cdp.Empty{}, nil); err != nil {
		return rules, nil, err
	}
	pushed, err := cdp.Call(ctx, session, cdpdom.PushNodesByBackendIDsToFrontend,
		cdpdom.PushNodesByBackendIDsToFrontendParams{BackendNodeIDs: []cdp.BackendNodeID{node}})
	if err != nil {
		return rules, nil, err
	}
	if len(pushed.NodeIDs) == 0 || pushed.NodeIDs[0] == 0 {
		return rules, nil, probe.ErrDetached
	}
	err = session.Call(ctx, "CSS.getMatchedStylesForNode", struct {
		Node cdp.NodeID `json:"nodeId"`
	}{pushed.NodeIDs[0]}, &rules)
	return rules, sheetsIn(announced), err
}
