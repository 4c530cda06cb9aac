package tools

import (
	"cmp"
	"context"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/axtree"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/mask"
	"pi-browser/core/wire"
)

func init() {
	declare("snapshot", Everyday, Observing, "Outline of the page with refs like [e12]. Actions already report changes. Any target is a ref, a Playwright locator such as getByRole('button', {name: 'Save'}), or CSS.", reading(takeSnapshot))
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

func takeSnapshot(ctx context.Context, p *pageCall, args snapshotArgs) error {
	budget := p.budget(args.Paging, snapshot.DefaultBudget)
	if args.Diff {
		changed, err := p.showChanges(ctx, budget)
		if err == nil && !changed {
			p.say("[No change since the last reply]")
		}
		return err
	}
	extent := page.Everything
	if args.Target == "" && args.Find == "" && args.Cursor == "" && budget <= snapshot.DefaultBudget {
		extent = page.AroundView
	}
	l, root, err := p.lookAt(ctx, args.Target, extent)
	if err != nil {
		return err
	}
	lines := l.lines
	switch {
	case args.Find != "":
		lines = snapshot.BuildToSearch(root)
	case args.Target != "":
		lines = snapshot.InFront(snapshot.Build(root))
	default:
		lines = snapshot.InFront(lines)
	}
	if args.Interactive {
		lines = snapshot.Interactive(lines)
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
	text, err := p.pager(lines, p.budget(args.Paging, snapshot.DefaultBudget), prefix+"accessibility_snapshot").FromCursor(args.Cursor)
	if err != nil {
		return err
	}
	p.showOutline(l, text)
	return nil
}
