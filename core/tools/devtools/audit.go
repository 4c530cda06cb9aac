package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/render/audit"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "audit", Tier: call.Extra, Category: policy.Read,
		Description: "Find accessibility violations with axe-core.",
	}, call.Reading(runAudit))
}

const (
	auditBudget     = 6000
	elementsPerRule = 3
)

type auditArgs struct {
	Target   string `json:"target" is:"target"`
	Rule     string `json:"rule" range:"0 100" help:"Only this one, with all its elements"`
	MaxChars int    `json:"maxChars" range:"200 10000000"`
	call.OnPage
}

// auditValue is the value of a reply. It has the elements that the text has.
type auditValue struct {
	Violations []brokenRule `json:"violations"`
	Undecided  []brokenRule `json:"undecided"`
}

type brokenRule struct {
	Rule     string          `json:"rule"`
	Impact   string          `json:"impact"`
	Help     string          `json:"help"`
	Count    int             `json:"count"`
	Elements []faultyElement `json:"elements"`
}

type faultyElement struct {
	Ref    string `json:"ref,omitempty"`
	Tag    string `json:"tag"`
	Reason string `json:"reason"`
}

func runAudit(ctx context.Context, p *call.PageCall, args auditArgs) error {
	report, err := auditPage(ctx, p, args)
	if errors.Is(err, page.ErrUnresponsive) {
		return wire.Errorf(wire.Timeout, "The audit did not finish in time. Give a target or a rule, or raise timeoutMs.")
	} else if err != nil {
		return err
	}
	// The page may have gained elements during the audit.
	top, _, err := p.Actor.ReadAll(ctx, page.Everything)
	if err != nil {
		return err
	}
	p.MaxChars = 2 * args.MaxChars // the rules' own lines are beside the budget
	w := findingWriter{p: p, documents: map[string]*dom.Document{}, room: cmp.Or(args.MaxChars, auditBudget), all: args.Rule != "" || args.MaxChars != 0}
	for doc := range top.WithFrames() {
		w.documents[doc.Token] = doc
	}
	p.Say("axe-core: %s broken, %d passed.", wording.Count(len(report.Violations), "rule"), report.Passed)
	var value auditValue
	for _, finding := range report.Violations {
		value.Violations = append(value.Violations, w.write(finding.Impact, finding))
	}
	var undecided []string
	for _, finding := range report.Undecided {
		if w.all {
			value.Undecided = append(value.Undecided, w.write("undecided", finding))
			continue
		}
		value.Undecided = append(value.Undecided, summarize(finding))
		undecided = append(undecided, fmt.Sprintf("%s (%d)", finding.Rule, len(finding.Elements)))
	}
	if len(undecided) > 0 {
		p.Say("Undecided, to check by hand: %s", strings.Join(undecided, ", "))
	}
	if w.leftOut || len(undecided) > 0 {
		p.Say("[%s]", wording.Either(w.all, "Raise maxChars for the rest, or give a target", "rule lists all the elements of one"))
	}
	sayUnchecked(p, report)
	p.SetValue(value)
	return nil
}

func auditPage(ctx context.Context, p *call.PageCall, args auditArgs) (audit.Report, error) {
	read, root, err := p.ReadTarget(ctx, args.Target, page.Everything)
	if err != nil {
		return audit.Report{}, err
	}
	bundle, err := p.Browser.Port.Library(ctx, audit.Library)
	if err != nil {
		return audit.Report{}, err
	}
	limit := max(p.Args.Timeout(call.NavigationTimeout), call.MinAnswerTime)
	p.Page.SetPatience(limit)
	auditor := audit.Auditor{Page: p.Page, Module: probe.ModuleOf(bundle), Rule: args.Rule, FrameTime: limit / 2}
	if args.Target == "" {
		return auditor.Run(ctx, read.Doc, 0)
	}
	return auditor.Run(ctx, root.Doc, root.ID)
}

func sayUnchecked(p *call.PageCall, report audit.Report) {
	const named = 5
	if frames := report.UncheckedFrames; len(frames) > 0 {
		var names []string
		for _, frame := range frames[:min(len(frames), named)] {
			names = append(names, snapshot.Describe(frame, p.RefOf))
		}
		p.Show(fmt.Sprintf("[Not checked: %s that did not answer or that the rules keep back: %s]",
			wording.Count(len(frames), "frame"), strings.Join(names, ", ")))
	}
	if report.ClosedRoots > 0 {
		p.Say("[Not checked: the page's %s]", wording.Count(report.ClosedRoots, "closed shadow root"))
	}
}

// findingWriter prints findings. Each gets its own line, and its elements get theirs while there is room.
type findingWriter struct {
	p         *call.PageCall
	documents map[string]*dom.Document // by token
	room      int
	all       bool // a rule is not limited to a few elements
	leftOut   bool
}

func summarize(finding audit.Finding) brokenRule {
	return brokenRule{Rule: finding.Rule, Impact: finding.Impact, Help: finding.Help, Count: len(finding.Elements)}
}

func (w *findingWriter) write(verdict string, finding audit.Finding) brokenRule {
	rule := summarize(finding)
	w.show(fmt.Sprintf("%s %s (%d): %s", verdict, rule.Rule, rule.Count, rule.Help))
	previousReason := ""
	for i, e := range finding.Elements {
		if w.room <= 0 || !w.all && i == elementsPerRule {
			w.show(fmt.Sprintf("  [%d more]", rule.Count-i))
			w.leftOut = true
			break
		}
		listed := faultyElement{Tag: e.Tag, Reason: quote.Line(quote.Cut(e.Reason, 400))}
		name := quote.Line("<"+quote.Cut(e.Tag, 60)+">") + " (no ref: it is not drawn, or has left the page)"
		if doc := w.documents[e.Document]; doc != nil && doc.Element(e.ID) != nil {
			name, listed.Ref = snapshot.Describe(doc.Element(e.ID), w.p.RefOf), fmt.Sprint("e", w.p.RefOf(doc.Element(e.ID)))
		}
		w.show("  " + name + wording.When(listed.Reason != previousReason, ": "+listed.Reason))
		rule.Elements, previousReason = append(rule.Elements, listed), listed.Reason
	}
	return rule
}

func (w *findingWriter) show(line string) {
	w.p.Show(line)
	w.room -= len(line) + 1
}
