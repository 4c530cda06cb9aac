package devtools

import (
	"context"
	"errors"
	"slices"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

const (
	listedEntries = 50
	// A listing without a limit also stops at this many characters.
	listingBudget = 10_000
)

// Listing is in the arguments of the tools that read a tab's journal.
type Listing struct {
	Limit int  `json:"limit" range:"1 1000" help:"Of the latest; 50"`
	Clear bool `json:"clear" help:"After reading"`
	// Secrets lists, for these tools, the argument that all take.
	Secrets bool `json:"secrets" help:"Unmask cookies, tokens, passwords"`
	call.OnPage
}

// openJournal attaches, so that recording goes on. What has been recorded can be read even from a page that
// does not answer, so that is no failure: it is returned as the obstacle.
func openJournal(ctx context.Context, p *call.PageCall) (obstacle, err error) {
	err = p.OpenWithin(ctx, max(p.Args.Timeout(call.MinAnswerTime), call.MinAnswerTime))
	if p.Page != nil {
		p.Page.Hold()
	}
	if page.Blocked(err) || wire.HasCode(err, wire.Timeout) || errors.Is(err, page.ErrCrashed) {
		return err, nil
	}
	return nil, err
}

// loss is what a log lacks.
type loss struct {
	Dropped    int  `json:"dropped,omitzero"`
	Incomplete bool `json:"incomplete,omitzero"` // Dropped is only a lower bound
}

func sayDropped(c *call.Call, lost loss, noun string) {
	switch {
	case lost.Incomplete && lost.Dropped == 0:
		c.Say("[The page made too many %ss, so recording stopped for a while: some may be missing]", noun)
	case lost.Incomplete:
		c.Say("[The page made too many %ss, so recording stopped for a while: at least %d dropped]", noun, lost.Dropped)
	case lost.Dropped > 0:
		c.Say("[%s dropped for lack of room]", wording.Count(lost.Dropped, "older "+noun))
	}
}

// showLatest prints the last entries that the limit allows, and makes them the reply's value.
func showLatest[T any](p *call.PageCall, args Listing, entries []T, lost loss, noun string, line func(T) string) {
	var lines []string
	room := listingBudget
	for _, entry := range slices.Backward(entries) {
		if args.Limit == 0 && (len(lines) == listedEntries || room < 0) || args.Limit > 0 && len(lines) == args.Limit {
			break
		}
		lines = append(lines, line(entry))
		room -= len(lines[len(lines)-1])
	}
	left := len(entries) - len(lines)
	sayDropped(p.Call, lost, noun)
	if left > 0 {
		p.Say("[%s left out; raise limit, or filter]", wording.Count(left, "earlier "+noun))
	}
	for _, text := range slices.Backward(lines) {
		p.Show(text)
	}
	if args.Clear {
		p.Say("[Cleared]")
	}
	p.Reply.Data = wire.JSON(struct {
		Value []T `json:"value"`
		loss
	}{entries[left:], lost})
}

func sayNone(p *call.PageCall, matching, all int, noun string) {
	if all == 0 {
		p.Say("No %ss.", noun)
	} else if matching == 0 {
		p.Say("No match among %s.", wording.Count(all, noun))
	}
}
