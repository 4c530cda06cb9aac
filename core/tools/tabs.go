package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "tabs", Tier: call.Entry, Category: policy.Read,
		Description: "List the tabs of the user's signed-in browser. Unlocks the other browser tools.",
	}, listTabs)
	call.Declare(call.Tool{
		Name: "selected", Tier: call.Everyday, Category: policy.Read,
		Description: "The tab the user is looking at.",
	}, selectedTab)
	call.Declare(call.Tool{
		Name: "claim_tab", Tier: call.Everyday, Category: policy.Tabs,
		Description: "Take one of the user's tabs, in place, until the turn ends. Give it exactly as listed. Returns its snapshot.",
	}, claimTab)
	call.Declare(call.Tool{
		Name: "new_tab", Tier: call.Entry, Category: policy.Navigation,
		Description: "Open a background tab in the user's signed-in browser and return its snapshot. It closes when the turn ends unless marked. " +
			"Unlocks the other browser tools.",
	}, newTab)
	call.Declare(call.Tool{
		Name: "select_tab", Tier: call.Everyday, Category: policy.Tabs,
		Description: "Make one of your tabs current. show brings it to the front, and keeps it.",
	}, selectTab)
	call.Declare(call.Tool{
		Name: "close_tab", Tier: call.Everyday, Category: policy.Tabs,
		Description: "Close one of your tabs. A claimed one needs userRequested.",
	}, closeTab)
	call.Declare(call.Tool{
		Name: "release", Tier: call.Extra, Category: policy.Tabs,
		Description: "Give one of your tabs to the user as it stands.",
	}, releaseTab)
	call.Declare(call.Tool{
		Name: "mark_deliverable", Tier: call.Everyday, Category: policy.Tabs,
		Description: "Keep a tab open for the user as a result. Mark again each turn.",
	}, marking(ledger.Deliverable))
	call.Declare(call.Tool{
		Name: "mark_handoff", Tier: call.Everyday, Category: policy.Tabs,
		Description: "Keep a tab open to go on in it next turn. Mark again each turn.",
	}, marking(ledger.Handoff))
	call.Declare(call.Tool{
		Name: "request_manual_handoff", Tier: call.Everyday, Category: policy.Tabs, Needs: port.CanNotify,
		Description: "Show the user a tab and ask them to act in it, such as to sign in. Then end your turn.",
	}, requestHandoff)
}

func listTabs(ctx context.Context, c *call.Call, args struct {
	Query string `json:"query" help:"Words in title or URL"`
	Scope string `json:"scope" enum:"all mine"`
	call.Anywhere
}) error {
	all, err := c.Session.List(ctx)
	if err != nil {
		return err
	}
	words := strings.Fields(strings.ToLower(args.Query))
	listed := slices.DeleteFunc(slices.Clone(all), func(tab wire.Tab) bool {
		text := strings.ToLower(tab.Title + " " + tab.URL)
		return args.Scope == "mine" && tab.SessionID != c.Session.ID || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(text, w) })
	})
	severalWindows := slices.ContainsFunc(all, func(tab wire.Tab) bool { return tab.WindowID != all[0].WindowID })
	for i, tab := range listed {
		if severalWindows && (i == 0 || listed[i-1].WindowID != tab.WindowID) {
			c.Say("Window %d:", tab.WindowID)
		}
		c.Show(c.Session.Row(tab))
	}
	if len(listed) == 0 {
		c.Say("None of the browser's %d tabs matches.", len(all))
	}
	c.Reply.Data = wire.JSON(struct {
		Tabs []wire.Tab `json:"tabs"`
	}{listed})
	return nil
}

func selectedTab(ctx context.Context, c *call.Call, _ call.Anywhere) error {
	tab, err := c.Session.Selected(ctx)
	if err != nil {
		return err
	}
	c.Show(c.Session.Row(tab))
	c.Reply.Tab, c.Reply.Data = &tab, wire.JSON(struct {
		Tabs []wire.Tab `json:"tabs"`
	}{[]wire.Tab{tab}})
	return nil
}

func claimTab(ctx context.Context, c *call.Call, args struct {
	TabID    int    `json:"tabId" arg:"required"`
	Title    string `json:"title" arg:"required"`
	URL      string `json:"url" is:"tabURL" arg:"required"`
	WindowID int    `json:"windowId"`
	call.Anywhere
}) (err error) {
	c.Reply.Tab, err = c.Session.Claim(ctx, session.ListedTab{TabID: args.TabID, WindowID: args.WindowID, Title: args.Title, URL: args.URL})
	if err != nil {
		return err
	}
	c.Say("Claimed. It stays where it is, and is released when the turn ends.")
	return c.ShowTab(ctx, args.TabID, true)
}

func newTab(ctx context.Context, c *call.Call, args struct {
	URL       string `json:"url" is:"address"`
	TimeoutMs *int   `json:"timeoutMs" range:"0 600000" arg:"unlisted"`
	WaitUntil string `json:"waitUntil" enum:"commit domcontentloaded load networkidle" arg:"unlisted"`
	// UserRequested is named by the error that calls for it.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	call.Anywhere
}) error {
	loading := call.Loading{WaitUntil: args.WaitUntil, UserRequested: args.UserRequested, OnPage: call.OnPage{TimeoutMs: args.TimeoutMs}}
	return c.OpenAt(ctx, cmp.Or(args.URL, "about:blank"), loading)
}

func selectTab(ctx context.Context, c *call.Call, args struct {
	TabID int  `json:"tabId" arg:"required"`
	Show  bool `json:"show"`
	Force bool `json:"force" arg:"unlisted"`
	call.Anywhere
}) error {
	id, _, err := c.WhichTab(ctx, call.OnTab{TabID: args.TabID, Force: args.Force})
	if err != nil {
		return err
	}
	if err := c.Session.Select(ctx, id); err != nil {
		return err
	}
	if args.Show {
		if err := c.Session.Present(ctx, id); err != nil {
			return err
		}
	}
	return c.ShowTab(ctx, id, false)
}

func closeTab(ctx context.Context, c *call.Call, args struct {
	UserRequested bool `json:"userRequested"`
	call.OnTab
}) error {
	return c.WithTab(ctx, call.OnPage{OnTab: args.OnTab}, func(p *call.PageCall) error {
		if err := p.RefuseGuessedTab(ctx); err != nil {
			return err
		}
		if !args.UserRequested && p.Tab.IsUsers() {
			return wire.Errorf(wire.NotOwner, "Tab %d is the user's. "+
				"Close it with \"userRequested\": true only if they asked for that; browser_release leaves it open.", p.Tab.ID)
		}
		if err := p.Tab.Close(ctx); err != nil {
			return err
		}
		c.Say("Closed tab %d.", p.Tab.ID)
		c.SayCurrent(ctx)
		return nil
	})
}

func releaseTab(ctx context.Context, c *call.Call, args call.OnTab) error {
	return c.WithTab(ctx, call.OnPage{OnTab: args}, func(p *call.PageCall) error {
		if err := p.RefuseGuessedTab(ctx); err != nil {
			return err
		}
		if err := p.Tab.Release(ctx); err != nil {
			return err
		}
		c.Say("Released tab %d. It stays open, and is the user's.", p.Tab.ID)
		c.SayCurrent(ctx)
		return nil
	})
}

func marking(mark ledger.Mark) call.Handler[call.OnTab] {
	return func(ctx context.Context, c *call.Call, args call.OnTab) error {
		return c.WithTab(ctx, call.OnPage{OnTab: args}, func(p *call.PageCall) error {
			if err := c.Session.Mark(ctx, p.Tab.ID, mark); err != nil {
				return err
			}
			if p.Tab.Record().Claimed {
				c.Say("Tab %d is the user's, so it stays open anyway. It is released when the turn ends.", p.Tab.ID)
			} else {
				c.Say("Tab %d stays open when this turn ends. Unless marked again, it closes when the next one does.", p.Tab.ID)
			}
			if p.TabGuessed {
				c.SayCurrent(ctx)
			}
			return nil
		})
	}
}

func requestHandoff(ctx context.Context, c *call.Call, args struct {
	Reason string `json:"reason" arg:"required" range:"1 300"`
	call.OnTab
}) error {
	return c.WithTab(ctx, call.OnPage{OnTab: args.OnTab}, func(p *call.PageCall) error {
		if err := p.RefuseGuessedTab(ctx); err != nil {
			return err
		}
		notified, err := p.Tab.AskUser(ctx, args.Reason)
		if err != nil {
			return err
		}
		c.Say("Tab %d is in front of the user, and stays open. Tell them what to do there, and end your turn.", p.Tab.ID)
		if notified {
			c.Say("They can also hand it back sooner, by clicking the notification.")
		}
		return nil
	})
}
