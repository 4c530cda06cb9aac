package tools

import (
	"cmp"
	"context"
	"fmt"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/session"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "status", Tier: call.Extra, Category: policy.Read, AlwaysAnswers: true, Alone: true,
		Description: "List the connected browsers. browser (an id, profile label or family) chooses one for this session.",
	}, status)
	call.Declare(call.Tool{
		Name: "session", Tier: call.Extra, Category: policy.Tabs,
		Description: "Get, name or list sessions, adopt a tab, or hand all your tabs to the user and resume.",
	}, manageSession)
	call.Declare(call.Tool{
		Name: "cleanup", Tier: call.Extra, Category: policy.Tabs, Ungated: true,
		Description: "Close your unmarked tabs and release claimed ones now.",
	}, cleanup)
	call.Declare(call.Tool{
		Name: "context_reset", Tier: call.Extra, Category: policy.Tabs, Ungated: true, Alone: true,
		Description: "Tidy, then drop refs, logs and the choice of browser, and put the browser tools away.",
	}, contextReset)
}

// status is one browser's part of the reply, which the relay puts together.
func status(_ context.Context, c *call.Call, _ struct {
	Browser string `json:"browser"`
	Secrets bool   `json:"secrets" arg:"unlisted"`
}) error {
	c.Say("ready; this session has %s there", wording.Count(len(c.Session.Summary().Tabs), "tab"))
	return nil
}

type sessionArgs struct {
	Action   string  `json:"action" arg:"required" enum:"get name list adopt handoff resume"`
	Name     *string `json:"name" range:"0 60" help:"name: empty clears it"`
	TargetID string  `json:"targetId" help:"adopt"`
	Force    bool    `json:"force" help:"adopt: from the user or a running session"`
	call.Anywhere
}

// Check refuses arguments that are missing, malformed or at odds.
func (args sessionArgs) Check() error {
	return cmp.Or(
		call.Needs(args.Action, "name", args.Action != "name" || args.Name != nil),
		call.Needs(args.Action, "targetId", args.Action != "adopt" || args.TargetID != ""),
	)
}

func manageSession(ctx context.Context, c *call.Call, args sessionArgs) (err error) {
	switch args.Action {
	case "list":
		return listSessions(ctx, c)
	case "adopt":
		return adopt(ctx, c, args.TargetID, args.Force)
	case "name":
		err = c.Session.Rename(quote.Line(*args.Name))
	case "handoff", "resume":
		err = c.Session.HandOff(args.Action == "handoff")
	}
	if err == nil {
		summary := c.Session.Summary()
		c.Show(describeSession(summary))
		c.SetValue(summary)
	}
	return err
}

func describeSession(s session.Summary) string {
	text := "Session " + quote.String(s.ID, 200)
	if s.Name != "" {
		text += ", named " + quote.String(s.Name, 60)
	}
	text += ": " + wording.Count(len(s.Tabs), "tab") + wording.Either(s.Running, ", running", ", not running")
	if s.HandedOff {
		text += ", handed off to the user"
	}
	return text
}

func listSessions(ctx context.Context, c *call.Call) error {
	all, err := c.Session.List(ctx)
	if err != nil {
		return err
	}
	var sessions []session.Summary
	for _, s := range c.Browser.Sessions() {
		sessions = append(sessions, s.Summary)
		c.Show(describeSession(s.Summary))
		for _, tab := range all {
			if tab.SessionID == s.ID {
				c.Show(fmt.Sprintf("  %s targetId %s", c.Session.Row(tab), tab.TargetID))
			}
		}
	}
	if len(sessions) == 0 {
		c.Say("No session holds tabs in this browser.")
	}
	c.SayBlocked(c.Session.LeftOut(), "tab")
	c.Reply.Data = wire.JSON(struct {
		Sessions []session.Summary `json:"sessions"`
		Tabs     []wire.Tab        `json:"tabs"`
	}{sessions, all})
	return nil
}

func adopt(ctx context.Context, c *call.Call, targetID string, force bool) error {
	id, warning, err := c.Session.Adopt(ctx, targetID, force)
	if err != nil {
		return err
	}
	if warning != "" {
		c.Say("Warning: force took this tab although %s.", warning)
	}
	return c.ShowTab(ctx, id, true)
}

func cleanup(ctx context.Context, c *call.Call, _ call.Anywhere) error {
	return c.Tidy(ctx, ledger.Cleanup)
}

func contextReset(ctx context.Context, c *call.Call, _ call.Anywhere) error {
	defer c.Session.Reset()
	return c.Tidy(ctx, ledger.Cleanup)
}
