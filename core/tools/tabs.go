package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/session"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

func init() {
	declare("tabs", Entry, Observing, "List the tabs of the user's signed-in browser. Unlocks the other browser tools.", listTabs)
	declare("selected", Everyday, Observing, "The tab the user is looking at.", selectedTab)
	declare("claim_tab", Everyday, Arranging, "Take one of the user's tabs, in place, until the turn ends. Give it exactly as listed. Returns its snapshot.", claimTab)
	declare("new_tab", Entry, Navigating, "Open a background tab in the user's signed-in browser and return its snapshot. It closes when the turn ends unless marked. Unlocks the other browser tools.", newTab)
	declare("select_tab", Everyday, Arranging, "Make one of your tabs current. show brings it to the front, and keeps it.", selectTab)
	declare("close_tab", Everyday, Arranging, "Close one of your tabs. A claimed one needs userRequested.", closeTab)
	declare("release", Extra, Arranging, "Give one of your tabs to the user as it stands, and stop controlling it.", releaseTab)
	declare("mark_deliverable", Everyday, Arranging, "Keep a tab open for the user as a result. Mark again each turn.", marking(ledger.Deliverable))
	declare("mark_handoff", Everyday, Arranging, "Keep a tab open to go on in it next turn. Mark again each turn.", marking(ledger.Handoff))
}

func listTabs(ctx context.Context, c *call, args struct {
	Query string `json:"query" help:"Words in the title or URL"`
	Scope string `json:"scope" enum:"all mine"`
	Anywhere
}) error {
	all, err := c.session.List(ctx)
	if err != nil {
		return err
	}
	words := strings.Fields(strings.ToLower(args.Query))
	listed := slices.DeleteFunc(slices.Clone(all), func(tab wire.Tab) bool {
		text := strings.ToLower(tab.Title + " " + tab.URL)
		return args.Scope == "mine" && tab.SessionID != c.session.ID || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(text, w) })
	})
	severalWindows := slices.ContainsFunc(all, func(tab wire.Tab) bool { return tab.WindowID != all[0].WindowID })
	for i, tab := range listed {
		if severalWindows && (i == 0 || listed[i-1].WindowID != tab.WindowID) {
			c.say("Window %d:", tab.WindowID)
		}
		c.show(c.session.Row(tab))
	}
	if len(listed) == 0 {
		c.say("None of the browser's %d tabs matches.", len(all))
	}
	c.reply.Data = wire.JSON(struct {
		Tabs []wire.Tab `json:"tabs"`
	}{listed})
	return nil
}

func selectedTab(ctx context.Context, c *call, _ Anywhere) error {
	tab, err := c.session.Selected(ctx)
	if err != nil {
		return err
	}
	c.show(c.session.Row(tab))
	c.reply.Tab, c.reply.Data = &tab, wire.JSON(struct {
		Tabs []wire.Tab `json:"tabs"`
	}{[]wire.Tab{tab}})
	return nil
}

func claimTab(ctx context.Context, c *call, args struct {
	TabID    int    `json:"tabId" arg:"required"`
	Title    string `json:"title" arg:"required"`
	URL      string `json:"url" arg:"required"`
	WindowID int    `json:"windowId"`
	Anywhere
}) (err error) {
	c.reply.Tab, err = c.session.Claim(ctx, session.Sighting{TabID: args.TabID, WindowID: args.WindowID, Title: args.Title, URL: args.URL})
	if err != nil {
		return err
	}
	c.say("Claimed. It stays where it is, and is released when the turn ends.")
	return c.introduce(ctx, args.TabID, true)
}

// introduce shows a tab that the session has just turned to. One that cannot be read is the session's all the same.
func (c *call) introduce(ctx context.Context, id int, always bool) error {
	return c.onTab(ctx, OnPage{OnTab: OnTab{TabID: id}}, func(p *pageCall) error {
		err := p.open(ctx)
		if err == nil && (always || p.unreported()) {
			if _, err = p.Page.AwaitUsable(ctx, time.Now().Add(elementTimeout)); err == nil {
				err = p.showPage(ctx)
			}
		}
		if !p.shownPage {
			c.sayCurrent(ctx)
		}
		if err != nil && ctx.Err() == nil {
			c.say("%v", err)
			return nil
		}
		return err
	})
}

func newTab(ctx context.Context, c *call, args struct {
	URL       string `json:"url"`
	TimeoutMs *int   `json:"timeoutMs" range:"0 600000" arg:"unlisted"`
	WaitUntil string `json:"waitUntil" enum:"commit domcontentloaded load networkidle" arg:"unlisted"`
	// UserRequested is named by the error that calls for it.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	Anywhere
}) error {
	return c.openAt(ctx, cmp.Or(args.URL, "about:blank"), Loading{WaitUntil: args.WaitUntil, UserRequested: args.UserRequested, OnPage: OnPage{TimeoutMs: args.TimeoutMs}})
}

// openAt opens a tab, makes it current and loads an address in it.
func (c *call) openAt(ctx context.Context, address string, args Loading) error {
	url, err := c.destination(address)
	if err != nil {
		return err
	}
	if err := c.admitFileURL(ctx, url, args.UserRequested); err != nil { // before there is a tab to leave behind
		return err
	}
	if page.IsData(url) {
		id, err := c.session.Open(true, url)
		if err != nil {
			return err
		}
		return c.introduce(ctx, id, true)
	}
	if args.TabID, err = c.session.Open(true, ""); err != nil {
		return err
	}
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		p.fresh = true
		err := p.loadURL(ctx, args, url)
		if p.Actor != nil {
			p.Page.ForgetHistory() // of the blank page that the tab was opened with
		}
		return err
	})
}

func selectTab(ctx context.Context, c *call, args struct {
	TabID int  `json:"tabId" arg:"required"`
	Show  bool `json:"show"`
	Force bool `json:"force" arg:"unlisted"`
	Anywhere
}) error {
	id, _, err := c.whichTab(ctx, OnTab{TabID: args.TabID, Force: args.Force})
	if err == nil {
		err = c.session.Select(ctx, id)
	}
	if err == nil && args.Show {
		err = c.session.Present(ctx, id)
	}
	if err != nil {
		return err
	}
	return c.introduce(ctx, id, false)
}

// sure refuses to let a guess decide which tab is given up.
func (p *pageCall) sure(ctx context.Context) error {
	if !p.guessed {
		return nil
	}
	p.sayCurrent(ctx)
	return wire.Errorf(wire.StaleTab, "Your current tab was tidied away, so nothing was done. The tab below is now current; call again if you mean it.")
}

func closeTab(ctx context.Context, c *call, args struct {
	UserRequested bool `json:"userRequested"`
	OnTab
}) error {
	return c.onTab(ctx, OnPage{OnTab: args.OnTab}, func(p *pageCall) error {
		if err := p.sure(ctx); err != nil {
			return err
		}
		if !args.UserRequested && p.turn.IsUsers() {
			return wire.Errorf(wire.NotOwner, "Tab %d is the user's. Close it with \"userRequested\": true only if they asked for that; browser_release leaves it open.", p.turn.ID)
		}
		if err := p.turn.Close(ctx); err != nil {
			return err
		}
		c.say("Closed tab %d.", p.turn.ID)
		c.sayCurrent(ctx)
		return nil
	})
}

func releaseTab(ctx context.Context, c *call, args OnTab) error {
	return c.onTab(ctx, OnPage{OnTab: args}, func(p *pageCall) error {
		err := p.sure(ctx)
		if err == nil {
			err = p.turn.Release(ctx)
		}
		if err == nil {
			c.say("Released tab %d. It stays open, and is the user's.", p.turn.ID)
			c.sayCurrent(ctx)
		}
		return err
	})
}

func marking(mark ledger.Mark) func(context.Context, *call, OnTab) error {
	return func(ctx context.Context, c *call, args OnTab) error {
		return c.onTab(ctx, OnPage{OnTab: args}, func(p *pageCall) error {
			if err := c.session.Mark(ctx, p.turn.ID, mark); err != nil {
				return err
			}
			if p.turn.Record().Claimed {
				c.say("Tab %d is the user's, so it stays open anyway. It is released when the turn ends.", p.turn.ID)
			} else {
				c.say("Tab %d stays open when this turn ends. Unless marked again, it closes when the next one does.", p.turn.ID)
			}
			if p.guessed {
				c.sayCurrent(ctx)
			}
			return nil
		})
	}
}
