package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/markdown"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("extract", Everyday, Observing, "Read the page as Markdown, or a PDF as text. main keeps only the article. urls reads other pages in temporary tabs.", extract)
}

const (
	extractBudget = 20_000
	urlsAtOnce    = 4
)

type extractArgs struct {
	Format string   `json:"format" enum:"markdown text html"`
	Target string   `json:"target"`
	Main   bool     `json:"main"`
	URLs   []string `json:"urls" range:"1 20"`
	// UserRequested is named by the error that calls for it.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	Paging
	OnPage
}

func (args extractArgs) check() error {
	switch {
	case args.Main && args.Format == "html":
		return wire.Errorf(wire.InvalidArgument, "main does not go with format html. Give the article as target.")
	case args.URLs != nil && args.TabID != 0, args.Cursor != "" && len(args.URLs) > 1:
		return wire.Errorf(wire.InvalidArgument, "urls opens its own tabs, so it does not go with tabId; with cursor, give the one URL that it is for.")
	}
	return nil
}

func extract(ctx context.Context, c *call, args extractArgs) error {
	if args.URLs != nil {
		return c.extractURLs(ctx, args)
	}
	return reading(func(ctx context.Context, p *pageCall, args extractArgs) error {
		return p.extract(ctx, args, p.budget(args.Paging, extractBudget))
	})(ctx, c, args)
}

// extract reads again if the debugger was taken away, as the browser's viewer does when it starts.
func (p *pageCall) extract(ctx context.Context, args extractArgs, budget int) error {
	said := len(p.lines)
	err := p.extractOnce(ctx, args, budget)
	if !errors.Is(err, page.ErrDetached) || !p.Page.Loading().IsPDF() {
		return err
	}
	p.lines = p.lines[:said]
	if err := p.open(ctx); err != nil {
		return err
	}
	return p.extractOnce(ctx, args, budget)
}

func (p *pageCall) extractOnce(ctx context.Context, args extractArgs, budget int) error {
	l, root, err := p.lookAt(ctx, args.Target, page.Everything)
	if err != nil {
		return err
	}
	part, note, err := p.extractPart(ctx, l, root, args, budget)
	if err != nil {
		return err
	}
	if strings.TrimSpace(part) == "" {
		p.say("[No text]")
	} else {
		p.show(quote.Fence(part))
	}
	if note != "" {
		p.say("%s", note)
	}
	p.value(mask.Unmark(part))
	p.turn.Reported(l.document)
	p.shownPage = true
	return nil
}

// extractPart starts the reply, and returns the text that fits the rest of the budget, with notes on what is left out.
func (p *pageCall) extractPart(ctx context.Context, l look, root *dom.Node, args extractArgs, budget int) (part, note string, err error) {
	room := func() int { return budget - len(strings.Join(p.lines, "\n")) - quote.FenceCost }
	if shown := p.pdfAt(root); shown != nil {
		p.readsPDF = true
		p.header(l.doc)
		return p.extractPDF(ctx, shown, args.Cursor, room())
	}
	content, err := p.convert(ctx, root, args)
	if err != nil {
		return "", "", err
	}
	p.header(l.doc)
	return pageOf(mask.MarkKeys(content), args.Cursor, room())
}

func (p *pageCall) convert(ctx context.Context, root *dom.Node, args extractArgs) (string, error) {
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
