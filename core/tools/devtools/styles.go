package devtools

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/call"
	"pi-browser/core/element/cascade"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

func init() {
	call.Declare(call.Tool{
		Name: "styles", Tier: call.Extra, Category: policy.Read,
		Description: "An element's box, its winning CSS rules with file and line, and what hides or covers it.",
	}, call.Reading(styles))
}

// Without properties, declarations past this many characters are only named.
const stylesBudget = 750

func styles(ctx context.Context, p *call.PageCall, args struct {
	Target     string   `json:"target" is:"target" arg:"required"`
	Properties []string `json:"properties" range:"0 50"`
	call.OnPage
},
) error {
	e, err := p.FindTarget(ctx, args.Target)
	if err != nil {
		return err
	}
	decisions, err := cascade.Explain(ctx, p.Actor.Sources(), e.Frame, e.ID, args.Properties...)
	if err != nil {
		return err
	}
	box, err := describeBox(ctx, e)
	if err != nil {
		return err
	}
	hidden, err := whyHidden(ctx, p, e)
	if err != nil {
		return err
	}
	p.Show(nameWithRef(ctx, p, e.Frame, e.ID) + ": " + box)
	if hidden != "" {
		p.Show(p.Hide(mask.Data, hidden))
	}
	showDecisions(p, decisions, len(args.Properties) > 0)
	p.SetValue(struct {
		Box        string             `json:"box"`
		Hidden     string             `json:"hidden,omitempty"`
		Properties []cascade.Decision `json:"properties"`
	}{box, hidden, decisions})
	return nil
}

// nameWithRef names an element that may have left the page.
func nameWithRef(ctx context.Context, p *call.PageCall, frame *page.Frame, id dom.ID) string {
	const gone = "an element that is gone"
	e, err := action.ElementOf(ctx, frame, id)
	if err != nil {
		return gone
	}
	if e, err = e.WithRow(ctx); err != nil {
		return gone
	}
	return snapshot.Describe(e.Node, p.RefOf)
}

func describeBox(ctx context.Context, e action.Element) (string, error) {
	edges := []string{"padding", "border-width", "margin"}
	style, err := cascade.Computed(ctx, e.Probe, e.ID, append(edges, "display", "box-sizing")...)
	if err != nil {
		return "", err
	}
	if e.Is(dom.Unrendered) {
		return "no box", nil
	}
	from, to, err := e.Bounds(ctx)
	if err != nil {
		return "", err
	}
	parts := []string{fmt.Sprintf("%.0f×%.0f at x=%.0f y=%.0f", to.X-from.X, to.Y-from.Y, from.X, from.Y), style.Values["display"], style.Values["box-sizing"]}
	for _, edge := range edges {
		if value := style.Values[edge]; value != "0px" && value != "" {
			parts = append(parts, edge+" "+value)
		}
	}
	return strings.Join(parts, ", "), nil
}

func showDecisions(p *call.PageCall, decisions []cascade.Decision, asked bool) {
	if len(decisions) == 0 {
		p.Say("No rule of the page styles it. Name properties to see the browser's own.")
	}
	room := stylesBudget
	for i, d := range decisions {
		line := decisionLine(d, asked)
		room -= len(line)
		if room < 0 && i > 0 && !asked {
			sayMoreProperties(p, decisions[i:])
			return
		}
		p.Show(p.Hide(mask.Data, line))
	}
}

func sayMoreProperties(p *call.PageCall, rest []cascade.Decision) {
	var names []string
	for _, d := range rest {
		names = append(names, d.Property)
	}
	p.Show(fmt.Sprintf("[%d more, which properties can ask for: %s]", len(rest), quote.Line(quote.Cut(strings.Join(names, " "), 250))))
}

// indirect matches a value that does not tell what it comes to.
var indirect = regexp.MustCompile(`(var|calc|min|max|clamp|env)\(|^(inherit|initial|unset|revert)`)

func decisionLine(d cascade.Decision, asked bool) string {
	const listed = 3
	line, computed := quote.Line(quote.Cut(d.Property, 80))+": ", quote.Line(quote.Cut(d.Computed, 80))
	switch w := d.Winner; {
	case w == nil:
		line += strings.TrimSpace(computed + " (no rule sets it)")
	case d.Computed != "" && d.Computed != w.Value && (asked || d.Animated || indirect.MatchString(w.Value)):
		line += computed + ", from " + declared(w, d.Property)
	default:
		line += declared(w, d.Property)
	}
	line += wording.When(d.Animated, "; an animation overrides it now")
	for _, loser := range d.Overridden[:min(len(d.Overridden), listed)] {
		line += "\n  overrides " + declared(loser, d.Property)
	}
	if len(d.Overridden) > listed {
		line += fmt.Sprintf(" and %d more", len(d.Overridden)-listed)
	}
	for _, invalid := range d.Invalid[:min(len(d.Invalid), listed)] {
		line += "\n  ignores the invalid " + declared(invalid, d.Property)
	}
	return line
}

// declared words a declaration. It leaves out its property if that is the one being spoken of.
func declared(d *cascade.Declaration, property string) string {
	value := wording.When(d.Property != property, quote.Cut(d.Property, 80)+": ") + quote.Cut(d.Value, 100) + wording.When(d.Important, " !important")
	where := []string{wording.When(d.Inherited, "inherited from ") + quote.Cut(d.Rule, 120), quote.Cut(d.Source, 300)}
	return quote.Line(value + " (" + strings.Join(slices.DeleteFunc(where, func(part string) bool { return part == "" }), ", ") + ")")
}
