package tools

import (
	"cmp"
	"context"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/render/axtree"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "snapshot", Tier: call.Everyday, Category: policy.Read,
		Description: "Outline of the page with refs like [e12]. Actions already report changes. Any target is a ref, a Playwright locator such as " +
			"getByRole('button', {name: 'Save'}), or CSS.",
	}, call.Reading(takeSnapshot))
	call.Declare(call.Tool{
		Name: "accessibility_snapshot", Tier: call.Extra, Category: policy.Read,
		Description: "The page as a screen reader gets it. Slow, and without refs.",
	}, call.Reading(accessibilitySnapshot))
}

// Paging is in the arguments of every tool that prints a page within a budget.
type Paging struct {
	Cursor   string `json:"cursor"`
	MaxChars int    `json:"maxChars" range:"200 10000000"`
}

func budget(p *call.PageCall, args Paging, usual int) int {
	p.MaxChars = args.MaxChars
	return cmp.Or(args.MaxChars, usual)
}

type snapshotArgs struct {
	Target      string `json:"target" is:"target"`
	Find        string `json:"find" help:"Only lines with this text"`
	Interactive bool   `json:"interactive"`
	Diff        bool   `json:"diff"`
	Paging
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args snapshotArgs) Check() error {
	if args.Diff && (args.Target != "" || args.Find != "" || args.Cursor != "" || args.Interactive) {
		return wire.Errorf(wire.InvalidArgument, "diff is of the whole page, so it does not go with target, find, cursor or interactive.")
	}
	return nil
}

func takeSnapshot(ctx context.Context, p *call.PageCall, args snapshotArgs) error {
	budget := budget(p, args.Paging, snapshot.DefaultBudget)
	if args.Diff {
		changed, err := p.ShowChanges(ctx, budget)
		if err == nil && !changed {
			p.Say("[No change since the last reply]")
		}
		return err
	}
	extent := page.Everything
	if args.Target == "" && args.Find == "" && args.Cursor == "" && budget <= snapshot.DefaultBudget {
		extent = page.AroundView
	}
	l, root, err := p.ReadTarget(ctx, args.Target, extent)
	if err != nil {
		return err
	}
	lines := l.Lines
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
	p.ShowHeader(l.Doc)
	var text string
	pager := p.Pager(lines, budget, call.Prefix+"snapshot")
	switch {
	case args.Find != "":
		text, err = pager.Find(args.Find, args.Cursor)
	case args.Cursor != "":
		text, err = pager.FromCursor(args.Cursor)
	default:
		pager.Excerpt = l.Doc.Near
		text = pager.FromView()
	}
	if err != nil {
		return err
	}
	if args.Find != "" || args.Target != "" {
		p.ShowExcerpt(l, text)
	} else {
		p.ShowOutline(l, text)
	}
	return nil
}

func accessibilitySnapshot(ctx context.Context, p *call.PageCall, args struct {
	Target string `json:"target" is:"target"`
	Paging
	call.OnPage
}) error {
	l, root, err := p.ReadTarget(ctx, args.Target, page.Everything)
	if err != nil {
		return err
	}
	lines, err := axtree.Lines(ctx, p.Page, root)
	if err != nil {
		return err
	}
	p.ShowHeader(l.Doc)
	text, err := p.Pager(lines, budget(p, args.Paging, snapshot.DefaultBudget), call.Prefix+"accessibility_snapshot").FromCursor(args.Cursor)
	if err != nil {
		return err
	}
	p.ShowOutline(l, text)
	return nil
}
