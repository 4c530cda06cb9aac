package devtools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page/journal"
	"pi-browser/core/page/script"
	"pi-browser/core/page/sourcemap"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

func init() {
	call.Declare(call.Tool{
		Name: "console", Tier: call.Extra, Category: policy.Read,
		Description: "Read the tab's console messages and uncaught errors.",
	}, console)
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

func console(ctx context.Context, c *call.Call, args struct {
	Level string `json:"level" enum:"debug log info warning error" help:"This and graver"`
	Text  string `json:"text" help:"Part of the message or its source"`
	Listing
}) error {
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
		obstacle, err := openJournal(ctx, p)
		if err != nil {
			return err
		}
		if obstacle == nil {
			obstacle = p.Page.ListenToConsole(ctx)
		}
		if obstacle != nil && (!p.Tab.Config.Journal.Console.Wanted.Load() || ctx.Err() != nil) {
			return obstacle // nothing has been recorded, and the page cannot be asked
		}
		incomplete := p.Tab.Config.Journal.Console.Incomplete()
		messages, dropped := p.Tab.Config.Journal.Console.Read(args.Clear)
		all := len(messages)
		messages = slices.DeleteFunc(messages, func(m *journal.Message) bool {
			return args.Level != "" && m.Level.Rank() < journal.Level(args.Level).Rank()
		})
		var sources sourcemap.Resolver
		if obstacle == nil {
			sources = p.Actor.Sources()
			script.ExpandObjects(ctx, p.Page, messages)
		} else {
			p.Say("[The latest may be missing. %v]", obstacle)
		}
		entries := consoleEntries(messages, sources.Messages(ctx, messages), args.Text)
		sayNone(p, len(entries), all, "console message")
		showLatest(p, args.Listing, entries, loss{dropped, incomplete}, "message", func(e *consoleEntry) string {
			e.Text, e.Place = p.Hide(mask.Data, e.Text), p.Hide(mask.Data, e.Place)
			return e.String()
		})
		return nil
	})
}

func consoleEntries(messages []*journal.Message, logged []sourcemap.Logged, part string) (entries []*consoleEntry) {
	last := &consoleEntry{}
	for i, m := range messages {
		entry := &consoleEntry{Level: m.Level, Text: logged[i].Text, Place: logged[i].Place, Time: m.Time, Count: 1}
		switch {
		case !strings.Contains(strings.ToLower(entry.Text+" "+entry.Place), strings.ToLower(part)):
		case entry.Level == last.Level && entry.Text == last.Text && entry.Place == last.Place:
			last.Count++
		default:
			entries, last = append(entries, entry), entry
		}
	}
	return entries
}
