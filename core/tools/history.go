package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "history", Tier: call.Extra, Category: policy.History, Needs: port.CanHistory,
		Description: "Search the user's browsing history, latest first.",
	}, history)
}

const usualVisits = 20

type visitView struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Visited string `json:"visited"`
}

// moment is a bound of a search. Without a zone it is in the browser's.
type moment struct {
	time.Time
	zoned bool
}

// parseMoment reads a date or a time. A date as the end of a range takes in that whole day.
func parseMoment(argument, text string) (moment, error) {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.RFC3339} {
		if at, err := time.Parse(layout, text); err == nil {
			if layout == time.DateOnly && argument == "to" {
				at = at.AddDate(0, 0, 1)
			}
			return moment{at, strings.Contains(layout, "Z")}, nil
		}
	}
	if text == "" {
		return moment{}, nil
	}
	return moment{}, wire.Errorf(wire.InvalidArgument, "%s must be a date such as 2026-01-31, or a time such as 2026-01-31T14:30.", argument)
}

// String returns the bound as a HistoryQuery takes it.
func (m moment) String() string {
	switch {
	case m.IsZero():
		return ""
	case m.zoned:
		return m.Format("2006-01-02T15:04:05.000Z07:00")
	}
	return m.Format("2006-01-02T15:04:05.000")
}

func history(ctx context.Context, c *call.Call, args struct {
	Query string `json:"query" help:"Words in title or URL" range:"0 1000"`
	From  string `json:"from" help:"ISO date or time"`
	To    string `json:"to"`
	Limit int    `json:"limit" range:"1 500"`
	call.Anywhere
}) error {
	from, fromErr := parseMoment("from", args.From)
	to, toErr := parseMoment("to", args.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if !to.IsZero() && from.zoned == to.zoned && !from.Before(to.Time) {
		return wire.Errorf(wire.InvalidArgument, "from must lie before to.")
	}
	limit := cmp.Or(args.Limit, usualVisits)
	visits, blocked, err := allowedVisits(ctx, c, port.HistoryQuery{Words: args.Query, From: from.String(), To: to.String(), Limit: limit + 1})
	if err != nil {
		return err
	}
	views := []visitView{}
	for _, visit := range visits[:min(len(visits), limit)] {
		at := time.UnixMilli(visit.Time).In(time.FixedZone("", visit.Offset*60))
		views = append(views, visitView{visit.Title, visit.URL, at.Format(time.RFC3339)})
		c.Show(fmt.Sprintf("%s %s %s", at.Format("2006-01-02 15:04"), quote.String(visit.Title, 120), quote.URL(visit.URL)))
	}
	c.SetValue(views)
	switch {
	case len(visits) == 0:
		c.Say("No page in the history matches.")
	case len(visits) > limit:
		c.Say("[There are more. Raise limit, or narrow the search.]")
	}
	c.SayBlocked(blocked, "page")
	return nil
}

// allowedVisits returns the latest visits to sites that are not blocked, and how many others lay among them.
func allowedVisits(ctx context.Context, c *call.Call, query port.HistoryQuery) (allowed []port.Visit, blocked int, err error) {
	for wanted := query.Limit; ; query.Limit *= 4 {
		visits, err := c.Browser.Port.History(ctx, query)
		if err != nil {
			return nil, 0, err
		}
		slices.SortStableFunc(visits, func(a, b port.Visit) int { return cmp.Compare(b.Time, a.Time) })
		allowed, blocked = nil, 0
		for _, visit := range visits {
			if c.Session.Blocks(visit.URL) {
				blocked++
				continue
			}
			allowed = append(allowed, visit)
			if len(allowed) == wanted {
				return allowed, blocked, nil
			}
		}
		if len(visits) < query.Limit {
			return allowed, blocked, nil
		}
	}
}
