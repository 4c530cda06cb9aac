package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"pi-browser/core/dom"
	"pi-browser/core/guard"
	"pi-browser/core/markdown"
	"pi-browser/core/page"
	"pi-browser/core/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("extract", Everyday, Observing, "Read the page as Markdown. main keeps only the article. urls reads other pages in temporary tabs.", extract)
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
	Paging
	OnPage
}

func extract(ctx context.Context, c *call, args extractArgs) error {
	switch {
	case args.Main && args.Format == "html":
		return wire.Errorf(wire.InvalidArgument, "main does not go with format html. Give the article as target.")
	case args.URLs == nil:
		return reading(func(ctx context.Context, p *pageCall, args extractArgs) error {
			return p.extract(ctx, args, p.budget(args.Paging, extractBudget))
		})(ctx, c, args)
	case args.TabID != 0, args.Cursor != "" && len(args.URLs) > 1:
		return wire.Errorf(wire.InvalidArgument, "urls opens its own tabs, so it does not go with tabId; with cursor, give the one URL that it is for.")
	}
	return c.extractURLs(ctx, args)
}

func (p *pageCall) extract(ctx context.Context, args extractArgs, budget int) error {
	l, root, err := p.lookAt(ctx, args.Target, page.Everything)
	if err != nil {
		return err
	}
	content, err := p.convert(ctx, root, args)
	if err != nil {
		return err
	}
	p.header(l.doc)
	part, note, err := pageOf(content, args.Cursor, budget-len(strings.Join(p.lines, "\n")))
	if err != nil {
		return err
	}
	p.show(cmp.Or(quote.Block(part), "[No text]"))
	if note != "" {
		p.say("%s", note)
	}
	p.value(part)
	p.turn.Reported(l.document)
	p.shownPage = true
	return nil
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
	return probe.HTML(ctx, root.ID)
}

// pageOf returns the part of content that starts at cursor and fits the budget, ending at a line's end if it can.
func pageOf(content, cursor string, budget int) (part, note string, err error) {
	const noteRoom = 100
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
	next := start + len([]rune(part))
	return part, fmt.Sprintf("[%d more characters: call again with \"cursor\": \"%d\"]", len(characters)-next, next), nil
}

type extracted struct {
	URL   string      `json:"url"`
	OK    bool        `json:"ok"`
	Value string      `json:"value"`
	Error *wire.Error `json:"error,omitzero"`

	text    string
	failure error
}

func (c *call) extractURLs(ctx context.Context, args extractArgs) (err error) {
	pages := make([]extracted, len(args.URLs))
	for i, address := range args.URLs {
		if pages[i].URL, err = c.destination(address); err != nil {
			return err
		}
	}
	c.inLine()
	c.maxChars = args.MaxChars
	budget := min(cmp.Or(args.MaxChars, extractBudget), cmp.Or(args.MaxChars, maxText-1000)/len(pages))
	var reads errgroup.Group
	reads.SetLimit(urlsAtOnce)
	for i := range pages {
		reads.Go(func() error {
			c.progress("Reading %s", quote.URL(pages[i].URL))
			if err := wire.Guard(func() error { return c.extractURL(ctx, args, budget, &pages[i]) })(); err != nil {
				pages[i].Error, pages[i].failure = wire.AsError(err), err
				pages[i].text = fmt.Sprintf("[%s could not be read. %s]", quote.URL(pages[i].URL), wire.Failure(err).Text)
			}
			return nil
		})
	}
	_ = reads.Wait() // each page keeps its own failure
	c.value(pages)
	if err := c.stopForRedirects(pages); err != nil {
		return err
	}
	if !slices.ContainsFunc(pages, func(p extracted) bool { return p.OK }) && len(pages) == 1 {
		return pages[0].Error
	}
	for _, read := range pages {
		c.show(read.text)
	}
	if !slices.ContainsFunc(pages, func(p extracted) bool { return p.OK }) {
		return wire.Errorf(pages[0].Error.Code, "None of the pages could be read.")
	}
	return context.Cause(ctx)
}

// stopForRedirects holds the reading of those pages that led to a site which asks first, and shows the others.
func (c *call) stopForRedirects(pages []extracted) error {
	var stops []error
	var again, texts []string
	for _, read := range pages {
		if s := stopIn(read.failure); s != nil && (s.refusal == nil || len(pages) == 1) {
			stops, again = append(stops, s), append(again, read.URL)
		} else {
			texts = append(texts, read.text)
		}
	}
	s := stopIn(joinStops(stops))
	if s == nil {
		return nil
	}
	var args map[string]wire.RawJSON
	_ = wire.ParseJSON(c.gate.call.Args, &args) // they have been checked
	args["urls"] = wire.JSON(again)
	s.Call, s.Tab, s.Current, s.Scene = guard.Call{Tool: "extract", Args: wire.JSON(args)}, 0, false, guard.Scene{}
	s.after = quote.Line(quote.Cut(strings.Join(again, " and "), 300)) + " led there, and was not read."
	c.lines = texts
	return s
}

// extractURL reads one page in a tab that it closes again, whatever happens.
func (c *call) extractURL(ctx context.Context, args extractArgs, budget int, into *extracted) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	inner := &call{frame: c.frame, keeper: c.keeper, session: c.session, inLine: func() {}, send: c.send, gate: c.gate}
	if args.TabID, err = c.session.Open(false, ""); err != nil {
		return err
	}
	return inner.onTab(context.WithoutCancel(ctx), args.OnPage, func(p *pageCall) (err error) {
		defer func() {
			if !p.turn.Record().Claimed { // unless the user has pulled it out meanwhile
				err = cmp.Or(err, p.turn.Close(context.WithoutCancel(ctx)))
			}
		}()
		deadline := time.Now().Add(args.timeout(navigationTimeout))
		err = p.arrive(ctx, into.URL, deadline, func(ctx context.Context, deadline time.Time) error { return p.Page.Navigate(ctx, into.URL, deadline) })
		if err == nil {
			_, err = p.Settle(ctx, deadline, nil)
		}
		if err != nil {
			return err
		}
		p.restartClock()
		if err := p.extract(ctx, args, budget); err != nil {
			return err
		}
		var result struct {
			Value string `json:"value"`
		}
		// The tab's number would only mislead.
		text := strings.Replace(strings.Join(inner.lines, "\n"), fmt.Sprintf("Tab %d ", p.turn.ID), "Page ", 1)
		err = wire.ParseJSON(inner.reply.Data, &result)
		into.OK, into.Value, into.text = err == nil, result.Value, text
		return err
	})
}
