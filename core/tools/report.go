package tools

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const diffBudget = 3000

// look is the page as it is now.
type look struct {
	document string
	doc      *dom.Document
	lines    []snapshot.Line
}

func (l look) baseline() snapshot.Baseline { return snapshot.NewBaseline(l.document, l.doc, l.lines) }

func (p *pageCall) look(ctx context.Context) (look, error) { return p.lookOver(ctx, page.AroundView) }

func (p *pageCall) lookOver(ctx context.Context, extent page.Extent) (look, error) {
	doc, document, err := p.ReadAll(ctx, extent)
	if err != nil {
		return look{}, err
	}
	return look{document: document, doc: doc, lines: snapshot.Build(doc.Root)}, nil
}

// stillAs reports, without reading it again, whether a large page surely looks as it did at an earlier look.
func (p *pageCall) stillAs(ctx context.Context, shown snapshot.Baseline, outcome action.Outcome) bool {
	loading := p.Page.Loading()
	if !outcome.Quiet || p.scrolled || !shown.Large || shown.Changes != outcome.Changes || shown.Document != loading.Document || shown.URL != loading.URL {
		return false
	}
	probe, err := p.Page.Probe(ctx)
	if err != nil {
		return false
	}
	same, _ := probe.LooksAsRead(ctx, shown.Reading) // a page that cannot say does not pass for unchanged
	return same
}

// told records that the reply tells of the page as it was at that look.
func (p *pageCall) told(l look) {
	p.turn.Shown = l.baseline()
	p.turn.Reported(l.document)
	p.Refs.Reported(p.turn.ID)
	p.turn.Formless = when(!hasPostForm(l.doc), l.document)
	p.shownPage = true
}

// header starts a snapshot: which tab, which page, and anything amiss with its loading.
func (p *pageCall) header(doc *dom.Document) {
	loading := p.Page.Loading()
	url := doc.URL
	if loading.Failure != "" {
		url = loading.URL
	}
	line := fmt.Sprintf("Tab %d %s %s", p.turn.ID, quote.String(doc.Title, 200), quote.URL(url))
	var notes []string
	if loading.Status != 0 && (p.unreported() || p.turn.Shown.Document != loading.Document || loading.Status >= 400) {
		notes = append(notes, fmt.Sprintf("HTTP %d", loading.Status))
	}
	if loading.Failure != "" {
		notes = append(notes, "failed: "+loading.Failure)
	}
	if loading.Stage != page.Unknown && loading.Stage < page.Loaded {
		notes = append(notes, "still loading")
	}
	if len(notes) > 0 {
		line += " (" + strings.Join(notes, ", ") + ")"
	}
	if p.show(line); doc.Cut {
		p.say("[The page is too large to read whole; its end is left out. A CSS target still reaches it.]")
	}
	if warning := loading.WarningOver(doc); warning != nil {
		p.say("%v", warning)
	}
	p.sayWithheld()
	p.sayPDFs(doc)
}

func (p *pageCall) pager(lines []snapshot.Line, budget int, tool string) *snapshot.Pager {
	for _, line := range p.lines {
		budget -= len(line) + 1
	}
	return &snapshot.Pager{Lines: lines, Budget: budget, Give: p.give, Tool: tool}
}

func (p *pageCall) showPage(ctx context.Context) error {
	l, err := p.look(ctx)
	if err == nil {
		p.showLook(l, snapshot.DefaultBudget)
	}
	return err
}

func (p *pageCall) showLook(l look, budget int) {
	p.header(l.doc)
	lines := snapshot.InFront(l.lines)
	if shown := p.turn.Shown; shown.URL != l.doc.URL && policy.SiteOf(shown.URL) == policy.SiteOf(l.doc.URL) {
		lines = shown.FoldRepeated(lines)
	}
	pager := p.pager(lines, budget, prefix+"snapshot")
	pager.Excerpt = l.doc.Near
	p.show(pager.FromView())
	p.told(l)
}

// showChanges tells how the page differs from what replies have told, and reports whether it does.
func (p *pageCall) showChanges(ctx context.Context, budget int) (bool, error) {
	l, err := p.look(ctx)
	if err != nil {
		return false, err
	}
	return p.showDiff(l, budget), nil
}

func (p *pageCall) showDiff(l look, budget int) bool {
	shown := p.turn.Shown
	diff, scrolled := shown.Diff(l.lines, l.doc.Near), shown.Scroll-l.doc.Canvas.Y
	if shown.Document != l.document || diff.Sweeping() || l.doc.Near && max(scrolled, -scrolled) > l.doc.Viewport.H {
		p.showLook(l, max(budget, snapshot.DefaultBudget))
		return true
	}
	if shown.URL != l.doc.URL {
		p.header(l.doc)
	}
	if !diff.Empty() {
		p.show(diff.Print(budget, p.give))
	}
	if l.doc.ChangedFar {
		p.say("[The page changed far from the view]")
	}
	p.told(l)
	return !diff.Empty() || l.doc.ChangedFar || shown.URL != l.doc.URL
}

// showView follows a scroll. Where a snapshot holds the whole page only changes are news; elsewhere, what has come into view is.
func (p *pageCall) showView(ctx context.Context) error {
	l, err := p.look(ctx)
	if err != nil {
		return err
	}
	if snapshot.Fits(l.lines, snapshot.DefaultBudget) {
		p.showDiff(l, diffBudget)
	} else {
		p.showLook(l, diffBudget)
	}
	return nil
}

// What a page shows while it is still working.
var busyWords = regexp.MustCompile(`(?i)(…|\.\.\.|中)"?$|\b(\w+ing|wait)\b[^a-z]*$|^(status: |alert: )?\w+ing\b|\[busy\]|\[disabled\]|progressbar`)

func (p *pageCall) looksBusy(ctx context.Context) bool {
	l, err := p.look(ctx)
	p.glance = l
	return err == nil && slices.ContainsFunc(p.turn.Shown.Diff(l.lines, l.doc.Near).Added(), func(line snapshot.Line) bool {
		asks := strings.HasSuffix(line.Text, "?") // as in "Deleting this cannot be undone. Go on?"
		return len(line.Text) < 120 && !asks && busyWords.MatchString(strings.TrimPrefix(line.Bare(), "heading"))
	})
}

// reportAction waits for what the action started, and tells what came of it.
func (p *pageCall) reportAction(ctx context.Context) error {
	busy := func() bool { return p.looksBusy(ctx) }
	outcome, err := p.Settle(ctx, time.Now().Add(max(p.args.timeout(navigationTimeout), leastToAnswer)), busy)
	if err == nil && p.afterSettling != nil {
		err = p.afterSettling()
	}
	if errors.Is(err, page.ErrDetached) {
		outcome.Notes = nil // they speak of a page that is gone
	}
	for _, note := range outcome.Notes {
		p.say("%s", note)
	}
	eventful := p.reportSideline(ctx)
	if err != nil {
		return p.reportLoss(ctx, err)
	}
	look := p.turn.Shown.Look
	changed, err := p.reportPage(ctx, outcome)
	switch {
	case err != nil:
		return p.reportLoss(ctx, err)
	case !changed && !eventful && outcome.Unconfirmed:
		return wire.Errorf(wire.NotActionable, "The input was sent, but there is no sign that it took effect.")
	case changed, eventful, len(outcome.Notes) > 0, p.batch != nil, p.afterSettling != nil:
	case p.turn.Shown.HasCanvas():
		p.say("[The page reads as before, but only a screenshot shows what is on its canvas]")
	case p.turn.Shown.Look != look && !p.turn.Shown.Near:
		p.say("[The page reads as before, but an icon, a colour or a size may differ]")
	default:
		p.say("[No change %s]", map[bool]string{false: "on the page", true: "near the view"}[p.turn.Shown.Near])
	}
	return nil
}

// reportPage tells what the page shows now, and reports whether that is news.
func (p *pageCall) reportPage(ctx context.Context, outcome action.Outcome) (bool, error) {
	loading, shown := p.Page.Loading(), p.turn.Shown
	switch {
	case p.Page.Dialog() != nil:
		p.sayDialog()
		return true, nil
	case loading.Pending != "":
		p.say("The tab is still loading %s; browser_wait {\"loadState\": \"load\"} waits for it.", quote.URL(loading.Pending))
		return true, nil
	case p.batch != nil:
		if p.gate != nil {
			if err := p.Shows(policy.SiteOf(loading.URL), true); err != nil {
				return true, err
			}
		}
		if p.batch.tabID = p.turn.ID; p.unreported() {
			p.say("Loaded %s.", quote.URL(loading.URL))
			p.turn.Reported(loading.Document)
			return true, nil
		}
		return !outcome.Unconfirmed || outcome.Changes != shown.Changes, nil
	case p.stillAs(ctx, shown, outcome):
		return false, nil
	case p.glance.doc != nil && p.stillAs(ctx, p.glance.baseline(), outcome):
		return p.showDiff(p.glance, diffBudget), nil
	}
	if p.scrolled {
		return true, p.showView(ctx)
	}
	changed, err := p.showChanges(ctx, diffBudget)
	if page.Blocked(err) {
		return p.reportPage(ctx, outcome)
	}
	return changed, err
}

// sayCurrent tells which tab calls mean now.
func (c *call) sayCurrent(ctx context.Context) {
	if id, _, err := c.session.Current(); err == nil {
		if tab, _ := c.session.View(ctx, id); tab != nil {
			c.show(c.session.Row(*tab))
		}
	}
}
