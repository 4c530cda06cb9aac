package tools

import (
	"cmp"
	"context"
	"fmt"

	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("status", Extra, Observing, "List the connected browsers. browser (an id, profile label or family) chooses one for this session.", status)
	declare("session", Extra, Arranging, "Get or name this session, list all sessions and their tabs, adopt a tab by targetId, or hand all your tabs to the user and resume.", manageSession)
}

// status is one browser's part of the reply, which the relay puts together.
func status(_ context.Context, c *call, _ struct {
	Browser string `json:"browser"`
	Secrets bool   `json:"secrets" arg:"unlisted"`
}) error {
	c.say("ready; this session has %s there", count(c.session.TabCount(), "tab"))
	return nil
}

type sessionArgs struct {
	Action   string  `json:"action" arg:"required" enum:"get name list adopt handoff resume"`
	Name     *string `json:"name" range:"0 60" help:"name: empty clears it"`
	TargetID string  `json:"targetId" help:"adopt"`
	Force    bool    `json:"force" help:"adopt: from the user or a running session"`
	Anywhere
}

func (args sessionArgs) check() error {
	return cmp.Or(
		needs(args.Action, "name", args.Action != "name" || args.Name != nil),
		needs(args.Action, "targetId", args.Action != "adopt" || args.TargetID != ""),
	)
}

func manageSession(ctx context.Context, c *call, args sessionArgs) (err error) {
	switch args.Action {
	case "list":
		return c.listSessions(ctx)
	case "adopt":
		return c.adopt(ctx, args.TargetID, args.Force)
	case "name":
		err = c.session.Rename(quote.Line(*args.Name))
	case "handoff", "resume":
		err = c.session.HandOff(args.Action == "handoff")
	}
	if err == nil {
		summary := c.session.Summary()
		c.show(describeSession(summary))
		c.value(summary)
	}
	return err
}

func describeSession(s session.Summary) string {
	text := "Session " + quote.String(s.ID, 200)
	if s.Name != "" {
		text += ", named " + quote.String(s.Name, 60)
	}
	text += ": " + count(len(s.Tabs), "tab") + map[bool]string{true: ", running", false: ", not running"}[s.Running]
	if s.HandedOff {
		text += ", handed off to the user"
	}
	return text
}

func (c *call) listSessions(ctx context.Context) error {
	all, err := c.session.List(ctx)
	if err != nil {
		return err
	}
	sessions := c.keeper.Sessions()
	for _, s := range sessions {
		c.show(describeSession(s))
		for _, tab := range all {
			if tab.SessionID == s.ID {
				c.show(fmt.Sprintf("  %s targetId %s", c.session.Row(tab), tab.TargetID))
			}
		}
	}
	if len(sessions) == 0 {
		c.say("No session holds tabs in this browser.")
	}
	c.sayBlocked(c.session.LeftOut(), "tab")
	c.reply.Data = wire.JSON(struct {
		Sessions []session.Summary `json:"sessions"`
		Tabs     []wire.Tab        `json:"tabs"`
	}{sessions, all})
	return nil
}

func (c *call) adopt(ctx context.Context, targetID string, force bool) error {
	id, warning, err := c.session.Adopt(ctx, targetID, force)
	if err != nil {
		return err
	}
	if warning != "" {
		c.say("Warning: force took this tab although %s.", warning)
	}
	return c.introduce(ctx, id, true)
}
