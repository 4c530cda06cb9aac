package tools

import (
	"cmp"
	"context"

	"pi-browser/core/axtree"
	"pi-browser/core/dom"
	"pi-browser/core/mask"
	"pi-browser/core/outline"
	"pi-browser/core/page"
	"pi-browser/core/wire"
)

func init() {
	declare("snapshot", Everyday, Observing, "Outline of the page with refs like [e12]. Actions already report changes. Any target is a ref, a Playwright locator such as getByRole('button', {name: 'Save'}), or CSS.", reading(snapshot))
	declare("accessibility_snapshot", Extra, Observing, "The browser's own accessibility tree, as a screen reader gets it. Slow, and without refs.", reading(accessibilitySnapshot))
}

// Paging is in the arguments of every tool that prints a page within a budget.
type Paging struct {
	Cursor   string `json:"cursor"`
	MaxChars int    `json:"maxChars" range:"200 10000000"`
}

func (p *pageCall) budget(args Paging, usual int) int {
	p.maxChars = args.MaxChars
	return cmp.Or(args.MaxChars, usual)
}

type snapshotArgs struct {
	Target      string `json:"target"`
	Find        string `json:"find" help:"Only lines with this text"`
	Interactive bool   `json:"interactive"`
	Diff        bool   `json:"diff"`
	Paging
	OnPage
}

func (args snapshotArgs) check() error {
	if args.Diff && (args.Target != "" || args.Find != "" || args.Cursor != "" || args.Interactive) {
		return wire.Errorf(wire.InvalidArgument, "diff is of the whole page, so it does not go with target, find, cursor or interactive.")
	}
	return nil
}

func snapshot(ctx context.Context, p *pageCall, args snapshotArgs) error {
	budget := p.budget(args.Paging, outline.DefaultBudget)
	if args.Diff {
		changed, err := p.showChanges(ctx, budget)
		if err == nil && !changed {
			p.say("[No change since the last reply]")
		}
		return err
	}
	extent := page.Everything
	if args.Target == "" && args.Find == "" && args.Cursor == "" && budget <= outline.DefaultBudget {
		extent = page.AroundView
	}
	l, root, err := p.lookAt(ctx, args.Target, extent)
	if err != nil {
		return err
	}
	lines := l.lines
	switch {
	case args.Find != "":
		lines = outline.BuildToSearch(root)
	case args.Target != "":
		lines = outline.InFront(outline.Build(root))
	default:
		lines = outline.InFront(lines)
	}
	if args.Interactive {
		lines = outline.Interactive(lines)
	}
	p.header(l.doc)
	var text string
	switch pager := p.pager(lines, budget, prefix+"snapshot"); {
	case args.Find != "":
		text, err = pager.Find(args.Find, args.Cursor)
	case args.Cursor != "":
		text, err = pager.FromCursor(args.Cursor)
	default:
		pager.Excerpt = l.doc.Near
		text = pager.FromView()
	}
	if err != nil {
		return err
	}
	p.showOutline(l, text)
	return nil
}

// showOutline makes a part of a look the reply's text and its value.
func (p *pageCall) showOutline(l look, text string) {
	p.show(text)
	p.value(mask.Unmark(text))
	p.told(l)
}

// lookAt reads the page, and returns the target's element in it, or its root if there is no target.
func (p *pageCall) lookAt(ctx context.Context, target string, extent page.Extent) (look, *dom.Node, error) {
	if target == "" {
		l, err := p.lookOver(ctx, extent)
		if err != nil {
			return l, nil, err
		}
		return l, l.doc.Root, nil
	}
	e, err := p.find(ctx, target)
	if err != nil {
		return look{}, nil, err
	}
	l, err := p.lookOver(ctx, extent)
	if err != nil {
		return l, nil, err
	}
	for doc := range l.doc.WithFrames() {
		if n := doc.Element(e.ID); n != nil && doc.Token == e.Doc.Token {
			return l, n, nil
		}
	}
	return l, nil, wire.Errorf(wire.NotFound, "%s has left the page, or is in a frame that cannot be seen.", e)
}

func accessibilitySnapshot(ctx context.Context, p *pageCall, args struct {
	Target string `json:"target"`
	Paging
	OnPage
}) error {
	l, root, err := p.lookAt(ctx, args.Target, page.Everything)
	if err != nil {
		return err
	}
	lines, err := axtree.Lines(ctx, p.Page, root)
	if err != nil {
		return err
	}
	p.header(l.doc)
	text, err := p.pager(lines, p.budget(args.Paging, outline.DefaultBudget), prefix+"accessibility_snapshot").FromCursor(args.Cursor)
	if err != nil {
		return err
	}
	p.showOutline(l, text)
	return nil
}
