package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/navigation"
	"pi-browser/core/policy/approval"
	"pi-browser/core/policy/gate"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

type extracted struct {
	URL   string      `json:"url"`
	OK    bool        `json:"ok"`
	Value string      `json:"value"`
	Error *wire.Error `json:"error,omitzero"`

	text    string // screened
	masked  bool
	failure error
}

func extractURLs(ctx context.Context, c *call.Call, args extractArgs) (err error) {
	pages := make([]extracted, len(args.URLs))
	for i, address := range args.URLs {
		if pages[i].URL, err = c.Destination(address); err != nil {
			return err
		}
	}
	c.Queued()
	c.MaxChars = args.MaxChars
	budget := min(cmp.Or(args.MaxChars, extractBudget), cmp.Or(args.MaxChars, call.MaxText-1000)/len(pages))
	var reads errgroup.Group
	reads.SetLimit(urlsAtOnce)
	for i := range pages {
		reads.Go(func() error {
			c.Progress("Reading %s", quote.URL(pages[i].URL))
			if err := wire.Recover(func() error { return extractURL(ctx, c, args, budget, &pages[i]) })(); err != nil {
				own := call.Masker{Named: c.Named, Reveals: c.Reveals}
				pages[i] = extracted{URL: pages[i].URL, Error: wire.AsError(err), failure: err}
				pages[i].text = own.MaskText(fmt.Sprintf("[%s could not be read. %s]", quote.URL(pages[i].URL), wire.Failure(err).Text))
				pages[i].masked = own.HidSecret
			}
			return nil
		})
	}
	_ = reads.Wait() // each page keeps its own failure
	c.SetValue(pages)
	if err := stopForRedirects(c, pages); err != nil {
		return err
	}
	anyRead := slices.ContainsFunc(pages, func(p extracted) bool { return p.OK })
	if !anyRead && len(pages) == 1 {
		return pages[0].Error
	}
	for _, read := range pages {
		c.ShowPart(read.text, read.masked)
	}
	if !anyRead {
		return wire.Errorf(pages[0].Error.Code, "None of the pages could be read.")
	}
	return context.Cause(ctx)
}

// stopForRedirects holds the reading of those pages that led to a site which asks first, and shows the others.
func stopForRedirects(c *call.Call, pages []extracted) error {
	var stops []error
	var again []string
	var shown []extracted
	for _, read := range pages {
		if s := gate.StopIn(read.failure); s != nil && (!s.IsRefusal() || len(pages) == 1) {
			stops, again = append(stops, s), append(again, read.URL)
		} else {
			shown = append(shown, read)
		}
	}
	s := gate.StopIn(gate.Join(stops))
	if s == nil {
		return nil
	}
	var args map[string]wire.RawJSON
	_ = wire.ParseJSON(c.Gate.Call.Args, &args) // they have been checked
	args["urls"] = wire.JSON(again)
	s.Call, s.Tab, s.Current, s.Scene = approval.Call{Tool: "extract", Args: wire.JSON(args)}, 0, false, approval.Scene{}
	s.After = quote.Line(quote.Cut(strings.Join(again, " and "), 300)) + " led there, and was not read."
	for _, read := range shown {
		c.ShowPart(read.text, read.masked)
	}
	return s
}

// extractURL reads one page in a tab that it closes again, whatever happens.
func extractURL(ctx context.Context, c *call.Call, args extractArgs, budget int, into *extracted) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	inner := c.Subcall()
	inner.Gate = c.Gate
	if args.TabID, err = c.Session.Open(false, ""); err != nil {
		return err
	}
	return inner.WithTab(context.WithoutCancel(ctx), args.OnPage, func(p *call.PageCall) (err error) {
		defer func() {
			if !p.Tab.IsUsers() { // unless the user has begun to work there meanwhile
				err = cmp.Or(err, p.Tab.Close(context.WithoutCancel(ctx)))
			}
		}()
		p.UserRequested = args.UserRequested
		err = loadQuietly(ctx, p, into.URL, time.Now().Add(args.Timeout(call.NavigationTimeout)))
		if errors.Is(err, page.ErrDetached) { // by the viewer of a PDF
			err = p.Open(ctx)
		}
		if err != nil {
			return err
		}
		p.RestartTimeout()
		if err := extractPage(ctx, p, args, budget); err != nil {
			return err
		}
		var result struct {
			Value string `json:"value"`
		}
		// The tab's number would only mislead.
		text := strings.Replace(strings.Join(inner.Lines, "\n"), fmt.Sprintf("Tab %d ", p.Tab.ID), "Page ", 1)
		err = wire.ParseJSON(inner.Reply.Data, &result)
		into.OK, into.Value, into.text, into.masked = err == nil, result.Value, text, inner.HidSecret
		return err
	})
}

// loadQuietly loads an address, and says nothing of it.
func loadQuietly(ctx context.Context, p *call.PageCall, url string, deadline time.Time) error {
	navigate := func(ctx context.Context, deadline time.Time) error { return navigation.To(ctx, p.Page, url, deadline) }
	if err := p.Arrive(ctx, url, deadline, navigate); err != nil {
		return err
	}
	_, err := p.Actor.Settle(ctx, deadline, nil)
	return err
}
