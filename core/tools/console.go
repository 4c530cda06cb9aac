package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/journal"
	"pi-browser/core/page"
	"pi-browser/core/quote"
	"pi-browser/core/script"
	"pi-browser/core/wire"
)

func init() {
	declare("console", Extra, Observing, "Read the tab's console messages and uncaught errors, from all frames.", console)
}

const (
	listedEntries = 50
	// A listing without a limit also stops at this many characters.
	listingBudget = 10_000
)

// Listing is in the arguments of the tools that read a tab's journal.
type Listing struct {
	Limit   int  `json:"limit" range:"1 1000" help:"How many of the latest; 50"`
	Clear   bool `json:"clear" help:"Empty the log after reading"`
	Secrets bool `json:"secrets" help:"Do not mask cookies, tokens and passwords"`
	OnPage
}

func (l Listing) mask(text string) string {
	if l.Secrets {
		return text
	}
	return journal.Mask(text)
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

func (c *call) sayDropped(dropped int, noun string) {
	if dropped > 0 {
		c.say("[%s dropped for lack of room]", count(dropped, "older "+noun))
	}
}

// showLatest prints the last entries that the limit allows, and makes them the reply's value.
func showLatest[T any](p *pageCall, args Listing, entries []T, dropped int, noun string, line func(T) string) {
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
	if p.sayDropped(dropped, noun); left > 0 {
		p.say("[%s left out; raise limit, or filter]", count(left, "earlier "+noun))
	}
	for _, text := range slices.Backward(lines) {
		p.show(text)
	}
	if args.Clear {
		p.say("[Cleared]")
	}
	p.reply.Data = wire.JSON(struct {
		Value   []T `json:"value"`
		Dropped int `json:"dropped,omitzero"`
	}{entries[left:], dropped})
}

func (p *pageCall) sayNone(matching, all int, noun string) {
	if all == 0 {
		p.say("No %ss.", noun)
	} else if matching == 0 {
		p.say("No match among %s.", count(all, noun))
	}
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// consoleEntry is a message, with those like it that followed at once.
type consoleEntry struct {
	Level journal.Level `json:"level"`
	Text  string        `json:"text"`
	Place string        `json:"source,omitempty"`
	Time  float64       `json:"timestamp"`
	Count int           `json:"count"`
}

// String indents all lines but the first, so that a message cannot pass for two.
func (e *consoleEntry) String() string {
	const maxLines = 12
	lines := strings.Split(strings.TrimSpace(e.Text), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "…")
	}
	for i, line := range lines {
		lines[i] = quote.Line(line)
	}
	if e.Place != "" && !strings.Contains(e.Text, e.Place) {
		lines[0] += " (" + quote.URL(e.Place) + ")"
	}
	if e.Count > 1 {
		lines[0] += fmt.Sprintf(" ×%d", e.Count)
	}
	return string(e.Level) + ": " + strings.Join(lines, "\n  ")
}

func console(ctx context.Context, c *call, args struct {
	Level string `json:"level" enum:"debug log info warning error" help:"This and graver"`
	Text  string `json:"text" help:"Part of the message or its source"`
	Listing
}) error {
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		obstacle, err := p.openJournal(ctx)
		if err != nil {
			return err
		}
		if obstacle == nil {
			obstacle = p.Page.ListenToConsole(ctx)
		}
		if obstacle != nil && (!p.turn.Journal.Console.Wanted.Load() || ctx.Err() != nil) {
			return obstacle // nothing has been recorded, and the page cannot be asked
		}
		messages, dropped := p.turn.Journal.Console.Read(args.Clear)
		all := len(messages)
		messages = slices.DeleteFunc(messages, func(m *journal.Message) bool {
			return args.Level != "" && m.Level.Rank() < journal.Level(args.Level).Rank()
		})
		if obstacle == nil {
			script.SpellOut(ctx, p.Page, messages)
		} else {
			p.say("[The latest may be missing. %v]", obstacle)
		}
		entries := consoleEntries(messages, args.Text)
		p.sayNone(len(entries), all, "console message")
		showLatest(p, args.Listing, entries, dropped, "message", func(e *consoleEntry) string {
			e.Text, e.Place = args.mask(e.Text), args.mask(e.Place)
			return e.String()
		})
		return nil
	})
}

func consoleEntries(messages []*journal.Message, part string) (entries []*consoleEntry) {
	last := &consoleEntry{}
	for _, m := range messages {
		text := strings.Join(append([]string{m.Text()}, m.Stack...), "\n    at ")
		entry := &consoleEntry{Level: m.Level, Text: text, Place: m.Place, Time: m.Time, Count: 1}
		switch {
		case !containsFold(entry.Text+" "+entry.Place, part):
		case entry.Level == last.Level && entry.Text == last.Text && entry.Place == last.Place:
			last.Count++
		default:
			entries, last = append(entries, entry), entry
		}
	}
	return entries
}
