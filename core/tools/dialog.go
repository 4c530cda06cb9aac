package tools

import (
	"context"

	"pi-browser/core/page"
	"pi-browser/core/wire"
)

func init() {
	declare("dialog", Extra, Operating, "Read or answer the page's alert, confirm, prompt or beforeunload dialog. text answers a prompt.", dialog)
}

func (p *pageCall) sayDialog() {
	if open := p.Page.Dialog(); open != nil {
		p.say("The page opened its %s. %s", open, open.Advice())
		p.value(open)
	}
}

// closeOwnPrint closes a print dialog that an action opened, once the agent goes on without it. One in front may be in use.
func (p *pageCall) closeOwnPrint(ctx context.Context) error {
	open := p.Page.Dialog()
	if !open.IsPrint() || !open.ByAction || p.aboutDialog {
		return nil
	}
	if tab, err := p.keeper.Port.Tab(ctx, p.turn.ID); tab == nil || tab.Active {
		return err
	}
	if err := p.Page.Answer(ctx, open, false, ""); err != nil {
		return err
	}
	p.say("Closed the print dialog.")
	return nil
}

func dialog(ctx context.Context, c *call, args struct {
	Action string  `json:"action" arg:"required" enum:"get accept dismiss"`
	Text   *string `json:"text"`
	OnPage
}) error {
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		p.aboutDialog = true
		if err := p.open(ctx); err != nil && !wire.HasCode(err, wire.DialogOpen) {
			return err
		}
		if p.Page.Dialog() == nil {
			p.Page.DetectEarlierDialog(ctx)
		}
		open := p.Page.Dialog()
		switch {
		case open == nil && args.Action == "get":
			p.say("No dialog is open.")
			p.value(nil)
			return nil
		case open == nil:
			return wire.Errorf(wire.NotFound, "No dialog is open. browser_wait {\"event\": \"dialog\"} waits for one.")
		case args.Action == "get":
			p.sayDialog()
			return nil
		case args.Text == nil:
			args.Text = &open.Default
		case open.Type != "prompt" && !open.IsEarlier() && *args.Text != "":
			return wire.Errorf(wire.InvalidArgument, "text would be discarded: only a prompt takes one, and this is the page's %s.", open)
		}
		p.turn.Acting()
		if err := p.Begin(ctx, nil); err != nil {
			return err
		}
		if err := p.Page.Answer(ctx, open, args.Action == "accept", *args.Text); err != nil {
			return p.reportLoss(ctx, err) // the tab can close before the browser has answered
		}
		p.say("%s the %s.", map[string]string{"accept": "Accepted", "dismiss": "Dismissed"}[args.Action], open.Kind())
		if p.Page.Main() == nil { // the page has been blocked for as long as the debugger has been on it
			if err := p.Page.Ready(ctx, elementTimeout); page.Blocked(err) {
				p.sayDialog()
				return nil
			} else if err != nil {
				return p.reportLoss(ctx, err)
			}
		}
		p.Resume(ctx)
		return p.reportAction(ctx)
	})
}
