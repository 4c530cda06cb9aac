package tools

import (
	"context"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "dialog", Tier: call.Extra, Category: policy.Input,
		Description: "Read or answer an alert, confirm, prompt or beforeunload dialog. text answers a prompt.",
		Actions:     map[policy.Category]string{policy.Read: "get"},
	}, dialog)
}

func dialog(ctx context.Context, c *call.Call, args struct {
	Action string  `json:"action" arg:"required" enum:"get accept dismiss"`
	Text   *string `json:"text" is:"secret"`
	call.OnPage
}) error {
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
		p.AboutDialog = true
		if err := p.Open(ctx); err != nil && !wire.HasCode(err, wire.DialogOpen) {
			return err
		}
		if p.Page.Dialog() == nil {
			p.Page.DetectEarlierDialog(ctx)
		}
		open := p.Page.Dialog()
		switch {
		case open == nil && args.Action == "get":
			p.Say("No dialog is open.")
			p.SetValue(nil)
			return nil
		case open == nil:
			return wire.Errorf(wire.NotFound, "No dialog is open. browser_wait {\"event\": \"dialog\"} waits for one.")
		case args.Action == "get":
			p.SayDialog()
			return nil
		case args.Text == nil:
			args.Text = &open.Default
		case open.Type != "prompt" && !open.IsEarlier() && *args.Text != "":
			return wire.Errorf(wire.InvalidArgument, "text would be discarded: only a prompt takes one, and this is the page's %s.", open)
		}
		p.Tab.Acting()
		if err := p.Actor.Begin(ctx, nil); err != nil {
			return err
		}
		if err := p.Page.Answer(ctx, open, args.Action == "accept", *args.Text); err != nil {
			return p.ReportDetach(ctx, err) // the tab can close before the browser has answered
		}
		p.Say("%s the %s.", map[string]string{"accept": "Accepted", "dismiss": "Dismissed"}[args.Action], open.Kind())
		if p.Page.Main() == nil { // the page has been blocked for as long as the debugger has been on it
			if err := p.Page.Ready(ctx, call.ElementTimeout); page.Blocked(err) {
				p.SayDialog()
				return nil
			} else if err != nil {
				return p.ReportDetach(ctx, err)
			}
		}
		p.Actor.Resume(ctx)
		return p.ReportAction(ctx)
	})
}
