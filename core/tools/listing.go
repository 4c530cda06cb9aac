package tools

import (
	"context"
	"errors"
	"slices"

	"pi-browser/core/page"
	"pi-browser/core/wire"
)

const (
	listedEntries = 50
	// A listing without a limit also stops at this many characters.
	listingBudget = 10_000
)

// Listing is in the arguments of the tools that read a tab's journal.
type Listing struct {
	Limit int  `json:"limit" range:"1 1000" help:"How many of the latest; 50"`
	Clear bool `json:"clear" help:"Empty the log after reading"`
	// Secrets lists, for these tools, the argument that all take.
	Secrets bool `json:"secrets" help:"Do not mask cookies, tokens and passwords"`
	OnPage
}

// openJournal attaches, so that recording goes on. What has been recorded can be read even from a page that
// does not answer, so that is no failure: it is returned as the obstacle.
func (p *pageCall) openJournal(ctx context.Context) (obstacle, err error) {
	err = p.openWithin(ctx, max(p.args.timeout(leastToAnswer), leastToAnswer))
	if p.Actor != nil {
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

func (c *call) sayDropped(lost loss, noun string) {
	switch {
	case lost.Incomplete && lost.Dropped == 0:
		c.say("[The page made too many %ss, so recording stopped for a while: some may be missing]", noun)
	case lost.Incomplete:
		c.say("[The page made too many %ss, so recording stopped for a while: at least %d dropped]", noun, lost.Dropped)
	case lost.Dropped > 0:
		c.say("[%s dropped for lack of room]", count(lost.Dropped, "older "+noun))
	}
}

// showLatest prints the last entries that the limit allows, and makes them the reply's value.
func showLatest[T any](p *pageCall, args Listing, entries []T, lost loss, noun string, line func(T) string) {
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
	if p.sayDropped(lost, noun); left > 0 {
		p.say("[%s left out; raise limit, or filter]", count(left, "earlier "+noun))
	}
	for _, text := range slices.Backward(lines) {
		p.show(text)
	}
	if args.Clear {
		p.say("[Cleared]")
	}
	p.reply.Data = wire.JSON(struct {
		Value []T `json:"value"`
		loss
	}{entries[left:], lost})
}

func (p *pageCall) sayNone(matching, all int, noun string) {
	if all == 0 {
		p.say("No %ss.", noun)
	} else if matching == 0 {
		p.say("No match among %s.", count(all, noun))
	}
}
