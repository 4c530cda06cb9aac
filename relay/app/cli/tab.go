package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/session"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/relay"
)

// How much of a title and an address a listing shows without --full.
const briefTitle, briefURL = 60, 80

func tabCommands() []*cli.Command {
	return []*cli.Command{withExamples(group("tab", "List, open, choose, keep and close tabs.",
		withFlags(command("list", "", "List the session's tabs, with their handles. It only looks.", 0, 0, connected(listTabs)),
			&cli.BoolFlag{Name: "all", Usage: "Also the user's tabs, and those of other sessions"},
			&cli.BoolFlag{Name: "full", Usage: "Do not shorten titles and addresses"},
			&cli.BoolFlag{Name: "secrets", Usage: "Do not mask tokens and passwords"}),
		shortcut{name: "new", tool: "new_tab", words: "[url]", usage: "Open another background tab, and make it current."}.command(shortcut.run),
		withFlags(command("select", "TAB", "Make one of the session's tabs current.", 1, 1, connected(selectTab)),
			&cli.BoolFlag{Name: "show", Usage: "Bring it to the front too"}),
		command("adopt", "TARGETID", "Take over a tab as it stands. The user's, or a running session's, needs --force.", 1, 1, connected(adoptTab)),
		command("keep", "[TAB]", "Keep a tab open for the user when the turn or the session ends.", 0, 1, connected(func(c caller) error {
			return c.onTab().do("mark_deliverable", nil)
		})),
		command("release", "[TAB]", "Give a tab to the user as it stands.", 0, 1, connected(func(c caller) error { return c.onTab().do("release", nil) })),
		withFlags(command("close", "[TAB]", "Close one of the session's tabs.", 0, 1, connected(func(c caller) error {
			return c.onTab().do("close_tab", wire.JSON(arguments{"userRequested": wire.JSON(c.Bool("user-requested"))}))
		})), &cli.BoolFlag{Name: "user-requested", Usage: "The tab is the user's, and they asked for it to be closed"}),
	), "tab list --all", "snapshot --tab t2", "snapshot --tab t5 --force", "tab keep")}
}

// onTab takes a command's argument, if it has one, for --tab.
func (c caller) onTab() caller {
	if c.Args().Present() {
		c.tab = cmp.Or(c.Args().First(), " ") // an empty one must not mean the current tab
	}
	return c
}

func selectTab(c caller) error {
	return c.switchTo("select_tab", func(tab wire.Tab) arguments {
		return arguments{"tabId": wire.JSON(tab.TabID), "show": wire.JSON(c.Bool("show"))}
	})
}

func adoptTab(c caller) error {
	return c.switchTo("session", func(tab wire.Tab) arguments {
		return arguments{"action": wire.JSON("adopt"), "targetId": wire.JSON(tab.TargetID)}
	})
}

// switchTo calls a tool that makes the command's tab current. Later commands then go to that tab's browser.
func (c caller) switchTo(tool string, args func(wire.Tab) arguments) error {
	tab, err := c.findTab(c.ctx, c.Args().First())
	if err != nil {
		return err
	}
	c.envelope.Browser = tab.BrowserID
	reply := c.callWithProgress(tool, wire.JSON(args(tab)))
	if reply.OK {
		if chosen := c.call(c.ctx, wire.ToolStatus, nil); !chosen.OK {
			reply = chosen
		}
	}
	return c.report(reply)
}

type listedTab struct {
	Handle string `json:"handle"`
	wire.Tab
}

func listTabs(c caller) error {
	s, err := c.listBrowsers(c.ctx)
	if err != nil {
		return err
	}
	if c.Bool("launch") {
		s.absence, s.browsers = "", slices.DeleteFunc(s.browsers, func(b listedBrowser) bool { return b.Session != c.session.ID })
	}
	shown, others := s.tabs(c.session.ID)
	var notes []string
	if len(shown) == 0 {
		notes = append(notes, "This session has no tabs.")
	}
	if c.Bool("all") {
		shown = append(shown, others...)
	} else if len(others) > 0 {
		notes = append(notes, fmt.Sprintf("--all lists %d more.", len(others)))
	}
	table, err := c.handlesFor(c.ctx, s, shown)
	if err != nil {
		return err
	}
	named, listed := table.byTab(), make([]listedTab, len(shown))
	severalBrowsers := slices.ContainsFunc(shown, func(tab wire.Tab) bool { return tab.BrowserID != shown[0].BrowserID })
	var lines []string
	for i, tab := range shown {
		listed[i] = listedTab{named[keyOf(tab)], tab}
		lines = append(lines, listed[i].row(c.session.ID, c.Bool("full"), severalBrowsers))
	}
	if len(notes) > 0 {
		lines = append(lines, strings.Join(notes, " "))
	}
	text := strings.Join(append(lines, s.problems()...), "\n")
	if masked := mask.Prose(text); masked != text && !c.Bool("secrets") {
		text = masked + "\n[*** hides a secret; --secrets shows it]"
	}
	return c.report(wire.Reply{OK: true, Text: text, Data: wire.JSON(struct {
		Tabs []listedTab `json:"tabs"`
	}{listed})})
}

func (t listedTab) row(sessionID string, full, withBrowser bool) string {
	owner := "user"
	switch {
	case t.SessionID == sessionID && t.Owner == session.OwnerAgent:
		owner = "yours"
	case t.SessionID == sessionID:
		owner = "claimed"
	case t.SessionID != "":
		owner = "session " + quote.String(t.SessionID, relay.MaxSessionID)
	}
	notes := joinNotes(owner, when(t.Current, "current"), t.Mark, when(t.Active, "in front"), when(withBrowser, t.BrowserID))
	titleLimit, urlLimit := briefTitle, briefURL
	if full {
		titleLimit, urlLimit = many, many
	}
	return fmt.Sprintf("%s (%s) targetId %s %s %s", t.Handle, notes, t.TargetID, quote.String(t.Title, titleLimit), quote.Line(quote.Cut(t.URL, urlLimit)))
}
