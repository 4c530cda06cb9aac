package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/render/markdown"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "extract", Tier: call.Everyday, Category: policy.Read, Finds: call.Always,
		Description: "Read the page as Markdown, or a PDF as text. main keeps only the article. urls reads other pages in temporary tabs.",
	}, extract)
}

const (
	extractBudget = 20_000
	urlsAtOnce    = 4
)

type extractArgs struct {
	Format string   `json:"format" enum:"markdown text html"`
	Target string   `json:"target" is:"target"`
	Main   bool     `json:"main"`
	URLs   []string `json:"urls" is:"address" range:"1 20"`
	// UserRequested is named by the error that calls for it.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	Paging
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args extractArgs) Check() error {
	switch {
	case args.Main && args.Format == "html":
		return wire.Errorf(wire.InvalidArgument, "main does not go with format html. Give the article as target.")
	case args.URLs != nil && args.TabID != 0, args.Cursor != "" && len(args.URLs) > 1:
		return wire.Errorf(wire.InvalidArgument, "urls opens its own tabs, so it does not go with tabId; with cursor, give the one URL that it is for.")
	}
	return nil
}

func extract(ctx context.Context, c *call.Call, args extractArgs) error {
	if args.URLs != nil {
		return extractURLs(ctx, c, args)
	}
	return c.Read(ctx, args.OnPage, func(p *call.PageCall) error { return extractPage(ctx, p, args, budget(p, args.Paging, extractBudget)) })
}

// extractPage reads again if the debugger was taken away, as the browser's viewer does when it starts.
func extractPage(ctx context.Context, p *call.PageCall, args extractArgs, budget int) error {
	said := len(p.Lines)
	err := extractOnce(ctx, p, args, budget)
	if !errors.Is(err, page.ErrDetached) || !p.Page.Loading().IsPDF() {
		return err
	}
	p.Lines = p.Lines[:said]
	if err := p.Open(ctx); err != nil {
		return err
	}
	return extractOnce(ctx, p, args, budget)
}

func extractOnce(ctx context.Context, p *call.PageCall, args extractArgs, budget int) error {
	l, root, err := p.ReadTarget(ctx, args.Target, page.Everything)
	if err != nil {
		return err
	}
	part, note, err := extractPart(ctx, p, l, root, args, budget)
	if err != nil {
		return err
	}
	if strings.TrimSpace(part) == "" {
		p.Say("[No text]")
	} else {
		p.Show(quote.Fence(part))
	}
	if note != "" {
		p.Say("%s", note)
	}
	p.SetValue(mask.Unmark(part))
	p.Tab.Reported(l.DocumentID)
	p.ShownPage = true
	return nil
}

// extractPart starts the reply, and returns the text that fits the rest of the budget, with notes on what is left out.
func extractPart(ctx context.Context, p *call.PageCall, l call.PageRead, root *dom.Node, args extractArgs, budget int) (part, note string, err error) {
	room := func() int { return budget - len(strings.Join(p.Lines, "\n")) - quote.FenceCost }
	if shown := p.PdfAt(root); shown != nil {
		p.ReadsPDF = true
		p.ShowHeader(l.Doc)
		return extractPDF(ctx, p, shown, args.Cursor, room())
	}
	content, err := convert(ctx, p, root, args)
	if err != nil {
		return "", "", err
	}
	p.ShowHeader(l.Doc)
	if args.Main && args.Cursor == "" {
		p.Say(`[Only the main text. Without "main" there is also what lies around it, and what […] stands for]`)
	}
	return pageOf(mask.MarkKeys(content), args.Cursor, room())
}

func convert(ctx context.Context, p *call.PageCall, root *dom.Node, args extractArgs) (string, error) {
	switch {
	case root == nil:
		return "", nil
	case args.Format == "text":
		return markdown.Text(root, args.Main), nil
	case args.Format != "html":
		return markdown.Markdown(root, args.Main), nil
	}
	frame := p.Page.Frame(root.Doc.Frame)
	if frame == nil {
		return "", wire.Errorf(wire.NotFound, "The target's frame has left the page.")
	}
	probe, err := frame.Probe(ctx)
	if err != nil {
		return "", err
	}
	html, err := probe.HTML(ctx, root.ID)
	return mask.MarkAttributes(html), err
}

// pageOf returns the part of content that starts at cursor and fits the budget, ending at a line's end if it can.
func pageOf(content, cursor string, budget int) (part, note string, err error) {
	const noteRoom = 100
	content = strings.ToValidUTF8(content, "\ufffd")
	characters := []rune(content)
	start, err := strconv.Atoi(cmp.Or(cursor, "0"))
	if err != nil || start < 0 || start > len(characters) {
		return "", "", wire.Errorf(wire.InvalidArgument, "cursor %s is not one that browser_extract gave for this page.", quote.String(cursor, 40))
	}
	rest := characters[start:]
	if len(rest) <= budget {
		return string(rest), "", nil
	}
	part = string(rest[:max(budget-noteRoom, 1)])
	if end := strings.LastIndexByte(part, '\n'); end > len(part)/2 {
		part = part[:end+1]
	}
	// The halves of a secret would not be masked.
	whole := content[len(string(characters[:start])):]
	if from, to := mask.Around(whole, len(part)); from > len(part)/2 {
		part = whole[:from]
	} else {
		part = whole[:to]
	}
	next := start + len([]rune(part))
	return part, fmt.Sprintf("[%d more characters: call again with \"cursor\": \"%d\"]", len(characters)-next, next), nil
}

// Categories counts reading other pages as navigation too.
func (args extractArgs) Categories() []policy.Category {
	if args.URLs == nil {
		return nil
	}
	return []policy.Category{policy.Read, policy.Navigation}
}
