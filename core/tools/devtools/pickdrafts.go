package devtools

import (
	"context"
	"slices"

	"pi-browser/core/call"
	"pi-browser/core/pick"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// These are for a client that has a prompt editor. They grant nothing: browser_pick does, once the user sends the prompt.
func init() {
	call.DeclareMethod(wire.StartPick, startPickForUser)
	call.DeclareMethod(wire.AwaitDrafts, awaitDrafts)
	call.DeclareMethod(wire.DiscardDrafts, discardDrafts)
}

// admitClient fails if the session's agent may not use this browser, or its policy is malformed.
func admitClient(ctx context.Context, c *call.Call) error {
	c.Queued()
	if err := c.Browser.Approvals.Admit(ctx, c.Frame.Agents); err != nil {
		return err
	}
	_, err := c.Session.Rules(c.Frame.Envelope)
	return err
}

func startPickForUser(ctx context.Context, c *call.Call) error {
	if err := admitClient(ctx, c); err != nil {
		return err
	}
	if c.Session.IsPaused() {
		return wire.Errorf(wire.HandedOff, "The session is paused. /chrome resume lets it take picks.")
	}
	if c.Browser.Picks.HasUndrafted() {
		c.Say("Fetching what you have picked.")
		return nil
	}
	picking, err := startPicking(ctx, c, 0, "")
	if err != nil {
		return err
	}
	c.Browser.KeepForUser(picking.Tab)
	c.Say("Point at an element in the browser. It arrives here as a draft.")
	return nil
}

func awaitDrafts(ctx context.Context, c *call.Call) error {
	if err := admitClient(ctx, c); err != nil {
		return err
	}
	picks, err := c.Browser.Picks.AwaitDrafts(ctx, c.Session.ID, c.Browser.HolderOf)
	if err != nil {
		return err
	}
	rules, err := c.Session.Rules(c.Frame.Envelope) // they may have changed meanwhile
	if err != nil {
		return err
	}
	var drafts []wire.Draft
	for _, p := range picks {
		label := "an element"
		if mayRead(rules, p) {
			label = c.Hide(mask.Prose, draftLabel(p))
		}
		drafts = append(drafts, wire.Draft{ID: p.ID, Label: label, Note: p.Note})
	}
	c.Reply.Data = wire.JSON(wire.Drafts{Drafts: drafts})
	return nil
}

// mayRead reports whether the rules let a pick's text through without a question. A local file is judged only when it is taken.
func mayRead(rules policy.Rules, p *pick.Pick) bool {
	return !slices.ContainsFunc(p.Addresses, func(address string) bool {
		if isInline(address) {
			return false
		}
		site := policy.SiteOf(address)
		verdict := rules.Judge(site, policy.Read)
		return !policy.IsHost(site) || verdict.Refusal != nil || len(verdict.Questions) > 0
	})
}

func draftLabel(p *pick.Pick) string {
	if p.Component == nil || p.Component.File == "" {
		return p.Element
	}
	return p.Element + " in " + quote.String(p.Component.ShortPlace(), 60)
}

func discardDrafts(_ context.Context, c *call.Call) error {
	args, err := schema.Decode[struct {
		IDs []int `json:"ids"`
	}](c.Frame.Body)
	if err != nil {
		return err
	}
	c.Browser.Picks.Remove(func(p *pick.Pick) bool { return slices.Contains(args.IDs, p.ID) })
	c.Browser.Changed()
	return nil
}
