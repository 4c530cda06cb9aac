// Package audit checks a page's accessibility with axe-core, which runs beside the probe in each frame.
package audit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Library names the bundle of auditor.ts among the host's files.
const Library = "auditor.js"

// Report is what axe-core found.
type Report struct {
	Violations []Finding `json:"violations"` // the worst first
	Undecided  []Finding `json:"undecided"`  // these need a person's judgement
	Passed     int       `json:"passed"`     // the number of rules that some element met

	UncheckedFrames []*dom.Node `json:"-"`
	ClosedRoots     int         `json:"-"` // axe-core cannot see into them
}

// Finding is a rule, and the elements that it is about.
type Finding struct {
	Rule     string    `json:"rule"`
	Impact   string    `json:"impact"`
	Help     string    `json:"help"`
	Elements []Element `json:"elements"`
}

// Element is one element of a finding.
type Element struct {
	Document string `json:"document"` // its dom.Document's Token
	ID       dom.ID `json:"id"`
	Tag      string `json:"tag"`
	Reason   string `json:"reason"`
}

// Auditor serves one audit.
type Auditor struct {
	Page   *page.Page
	Module probe.Module // of the Library
	Rule   string       // the only one to check, if it is set
	// FrameTime is how long a frame may take, so that a stuck one does not cost the rest.
	FrameTime time.Duration

	report   Report
	partials []string
}

// checked is the answer of check in auditor.ts.
type checked struct {
	Partial     string `json:"partial"`
	ClosedRoots int    `json:"closedRoots"`
	Frames      []struct {
		ID      dom.ID `json:"id"`
		Context string `json:"context"`
	} `json:"frames"`
}

var impacts = []string{"minor", "moderate", "serious", "critical"}

// Run checks an element of a document, or with the ID 0 all of it. Of its frames it checks those that have been read.
func (a *Auditor) Run(ctx context.Context, doc *dom.Document, id dom.ID) (Report, error) {
	script, err := a.probeOf(ctx, doc)
	if err != nil {
		return Report{}, err
	}
	if err := a.checkRule(ctx, script); err != nil {
		return Report{}, err
	}
	var top checked
	if err := a.Module.Call(ctx, script, &top, "check", a.Rule, id, ""); err != nil {
		return Report{}, err
	}
	a.descend(ctx, doc, top)
	err = a.Module.Call(ctx, script, &a.report, "finish", a.Rule, a.partials)
	slices.SortStableFunc(a.report.Violations, func(x, y Finding) int {
		return cmp.Compare(slices.Index(impacts, y.Impact), slices.Index(impacts, x.Impact))
	})
	return a.report, err
}

func (a *Auditor) probeOf(ctx context.Context, doc *dom.Document) (*probe.Probe, error) {
	frame := a.Page.Frame(doc.Frame)
	if frame == nil {
		return nil, probe.ErrGone
	}
	script, err := frame.Probe(ctx)
	if err != nil {
		return nil, err
	}
	// The rules have judged the document that was read, and no other.
	now, err := script.Read(ctx, probe.Narrowing{IDs: []dom.ID{0}})
	if err != nil || now.Token != doc.Token {
		return nil, cmp.Or(err, probe.ErrGone)
	}
	return script, nil
}

func (a *Auditor) checkRule(ctx context.Context, script *probe.Probe) error {
	if a.Rule == "" {
		return nil
	}
	var rules []string
	if err := a.Module.Call(ctx, script, &rules, "rules"); err != nil || slices.Contains(rules, a.Rule) {
		return err
	}
	near, found := spelling.Closest(a.Rule, rules)
	return wire.Errorf(wire.InvalidArgument, "axe-core has no rule %s. %s", quote.String(a.Rule, 60),
		wording.Either(found, "Did you mean "+near+"?", "Without rule, the audit names those that the page breaks."))
}

// descend checks the frames of a document that has been checked, depth first, as axe-core expects their results.
func (a *Auditor) descend(ctx context.Context, doc *dom.Document, parent checked) {
	a.report.ClosedRoots += parent.ClosedRoots
	for _, frame := range parent.Frames {
		owner := doc.Element(frame.ID)
		if owner == nil {
			a.partials = append(a.partials, "") // it has come since the read
			continue
		}
		inner, ok := a.checkFrame(ctx, owner.Content, frame.Context)
		a.partials = append(a.partials, inner.Partial)
		if ok {
			a.descend(ctx, owner.Content, inner)
		} else if owner.Is(dom.Seen) && owner.Box.W > 2 && owner.Box.H > 2 {
			a.report.UncheckedFrames = append(a.report.UncheckedFrames, owner)
		}
	}
}

func (a *Auditor) checkFrame(ctx context.Context, doc *dom.Document, frameContext string) (result checked, ok bool) {
	if doc == nil {
		return result, false
	}
	ctx, cancel := context.WithTimeout(ctx, a.FrameTime)
	defer cancel()
	script, err := a.probeOf(ctx, doc)
	if err != nil || a.Module.Call(ctx, script, &result, "check", a.Rule, 0, frameContext) != nil {
		return checked{}, false
	}
	return result, true
}
