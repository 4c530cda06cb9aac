package call

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// PageRead is the page as it is now.
type PageRead struct {
	DocumentID string
	Doc        *dom.Document
	Lines      []snapshot.Line
}

func (read PageRead) baseline() snapshot.Baseline {
	return snapshot.NewBaseline(read.DocumentID, read.Doc, read.Lines)
}

// ReadPage reads the page; of a vast one, what is around the view.
func (p *PageCall) ReadPage(ctx context.Context) (PageRead, error) {
	return p.readExtent(ctx, page.AroundView)
}

func (p *PageCall) readExtent(ctx context.Context, extent page.Extent) (PageRead, error) {
	trace.Step(ctx, "reading the page")
	for deadline := time.Now().Add(ElementTimeout); ; {
		doc, document, err := p.Actor.ReadAll(ctx, extent)
		if err != nil {
			return PageRead{}, err
		}
		// A page that has just gone on to another would read as blank.
		again, err := p.Actor.CatchUp(ctx, document, deadline)
		if err != nil {
			return PageRead{}, err
		}
		if !again {
			return PageRead{DocumentID: document, Doc: doc, Lines: snapshot.Build(doc.Root)}, nil
		}
	}
}

// markReported records that the reply tells of the page as it was at that read.
func (p *PageCall) markReported(read PageRead) {
	p.Tab.Shown = read.baseline()
	p.Tab.Reported(read.DocumentID)
	p.Actor.Refs.Reported(p.Tab.ID)
	p.Tab.Formless = wording.When(!hasPostForm(read.Doc), read.DocumentID)
	p.ShownPage = true
	p.noteRead(read)
}

// ShowHeader starts a snapshot: which tab, which page, and anything amiss with its loading.
func (p *PageCall) ShowHeader(doc *dom.Document) {
	loading := p.Page.Loading()
	url := doc.URL
	if loading.Failure != "" {
		url = loading.URL
	}
	line := fmt.Sprintf("Tab %d %s %s", p.Tab.ID, quote.String(doc.Title, 200), quote.URL(url))
	var notes []string
	if loading.Status != 0 && (p.IsUnreported() || p.Tab.Shown.Document != loading.Document || loading.Status >= 400) {
		notes = append(notes, fmt.Sprintf("HTTP %d", loading.Status))
	}
	if loading.Failure != "" {
		notes = append(notes, "failed: "+loading.Failure)
	}
	if loading.Stage != page.Unknown && loading.Stage < page.Loaded {
		notes = append(notes, "still loading")
	}
	notes, p.RepeatsOverflow = append(notes, p.Page.Conditions().Notes()...), true
	if len(notes) > 0 {
		line += " (" + strings.Join(notes, ", ") + ")"
	}
	p.Show(line)
	if doc.Cut {
		p.Say("[The page is too large to read whole; its end is left out. A CSS target still reaches it.]")
	}
	if warning := loading.WarningOver(doc); warning != nil {
		p.Say("%v", warning)
	}
	if sites := slices.Compact(slices.Sorted(slices.Values(p.Actor.Withheld))); len(sites) > 0 {
		p.Say("[The rules keep back the frames of %s. "+
			"A target within one, by frameLocator, asks for approval.]", quote.Line(quote.Cut(strings.Join(sites, ", "), 200)))
	}
	p.sayPDFs(doc)
}

// Pager returns one for what the reply has left of a budget. Its notes name that tool.
func (p *PageCall) Pager(lines []snapshot.Line, budget int, tool string) *snapshot.Pager {
	for _, line := range p.Lines {
		budget -= len(line) + 1
	}
	return &snapshot.Pager{Lines: lines, Budget: budget, Give: p.RefOf, Tool: tool}
}

// ShowPage adds a snapshot to the reply.
func (p *PageCall) ShowPage(ctx context.Context) error {
	read, err := p.ReadPage(ctx)
	if err != nil {
		return err
	}
	p.showRead(read, snapshot.DefaultBudget)
	return nil
}

func (p *PageCall) showWhenUsable(ctx context.Context) error {
	if _, err := p.Page.AwaitUsable(ctx, time.Now().Add(ElementTimeout)); err != nil {
		return err
	}
	return p.ShowPage(ctx)
}

func (p *PageCall) showRead(read PageRead, budget int) {
	p.ShowHeader(read.Doc)
	lines := snapshot.InFront(read.Lines)
	if shown := p.Tab.Shown; shown.URL != read.Doc.URL && policy.SiteOf(shown.URL) == policy.SiteOf(read.Doc.URL) {
		lines = shown.FoldRepeated(lines)
	}
	pager := p.Pager(lines, budget, Prefix+"snapshot")
	pager.Excerpt = read.Doc.Near
	p.Show(pager.FromView())
	p.markReported(read)
}

// ShowChanges tells how the page differs from what replies have told, and reports whether it does.
func (p *PageCall) ShowChanges(ctx context.Context, budget int) (bool, error) {
	read, err := p.ReadPage(ctx)
	if err != nil {
		return false, err
	}
	return p.showDiff(read, budget), nil
}

func (p *PageCall) showDiff(read PageRead, budget int) bool {
	shown := p.Tab.Shown
	diff, scrolled := shown.Diff(read.Lines, read.Doc), shown.Scroll-read.Doc.Canvas.Y
	if shown.Document != read.DocumentID || diff.MostlyNew() || read.Doc.Near && max(scrolled, -scrolled) > read.Doc.Viewport.H {
		p.showRead(read, max(budget, snapshot.DefaultBudget))
		return true
	}
	if shown.URL != read.Doc.URL {
		p.ShowHeader(read.Doc)
	}
	if !diff.Empty() {
		// Or the lines of the page that it left would read as deleted.
		for _, frame := range shown.NavigatedFrames(read.Lines) {
			p.Say("The frame [e%d] now shows %s", p.RefOf(frame), quote.URL(frame.Content.URL))
		}
		p.Show(diff.Print(budget, p.RefOf))
	}
	if read.Doc.ChangedFar {
		p.Say("[The page changed far from the view]")
	}
	p.markReported(read)
	return !diff.Empty() || read.Doc.ChangedFar || shown.URL != read.Doc.URL
}

// showView follows a scroll. Where a snapshot holds the whole page only changes are news; elsewhere, what has come into view is.
func (p *PageCall) showView(ctx context.Context) error {
	read, err := p.ReadPage(ctx)
	if err != nil {
		return err
	}
	if snapshot.Fits(read.Lines, snapshot.DefaultBudget) {
		p.showDiff(read, diffBudget)
	} else {
		p.showRead(read, diffBudget)
	}
	return nil
}

// ShowOutline makes a part of a read the reply's text and its value.
func (p *PageCall) ShowOutline(read PageRead, text string) {
	p.Show(text)
	p.SetValue(mask.Unmark(text))
	p.markReported(read)
}

// ShowExcerpt is ShowOutline for a few chosen lines. What has changed elsewhere is still news for the next diff.
func (p *PageCall) ShowExcerpt(read PageRead, text string) {
	shown := p.Tab.Shown
	p.ShowOutline(read, text)
	if shown.Document == read.DocumentID && shown.URL == read.Doc.URL && !shown.Diff(read.Lines, read.Doc).Empty() {
		p.Tab.Shown = shown
	}
}

// ReadTarget reads the page, and returns the target's element in it, or its root if there is no target.
func (p *PageCall) ReadTarget(ctx context.Context, target string, extent page.Extent) (PageRead, *dom.Node, error) {
	if target == "" {
		read, err := p.readExtent(ctx, extent)
		if err != nil {
			return read, nil, err
		}
		return read, read.Doc.Root, nil
	}
	e, err := p.FindTarget(ctx, target)
	if err != nil {
		return PageRead{}, nil, err
	}
	read, err := p.readExtent(ctx, extent)
	if err != nil {
		return read, nil, err
	}
	if n := elementIn(read.Doc, e.Doc.Token, e.ID); n != nil {
		return read, n, nil
	}
	return read, nil, wire.Errorf(wire.NotFound, "%s has left the page, or is in a frame that cannot be seen.", e)
}
