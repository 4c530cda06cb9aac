// Package panel answers the extension's own pages: the side panel and the options. No agent can call its methods.
package panel

import (
	"cmp"
	"context"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

var methods = map[string]func(context.Context, *call.Call) error{}

// declare adds a method whose arguments are an A. It answers through SetValue.
func declare[A any](name string, run call.Handler[A]) {
	methods[name] = func(ctx context.Context, c *call.Call) error {
		if !c.Frame.Local {
			return wire.Errorf(wire.Denied, "%s is for a person, in the extension's side panel or options.", name)
		}
		args, err := schema.Decode[A](c.Frame.Body)
		if err != nil {
			return err
		}
		return run(ctx, c, args)
	}
	call.DeclareMethod(name, methods[name])
}

type oneTab struct {
	TabID int `json:"tabId" arg:"required"`
}

func init() {
	declare("panel.overview", overview)
	declare("panel.clearFinished", clearFinished)
	declare("panel.tools", listTools)
	declare("tab.show", func(ctx context.Context, c *call.Call, args oneTab) error { return c.Browser.Show(ctx, args.TabID) })
	declare("tab.takeOver", func(ctx context.Context, c *call.Call, args oneTab) error { return c.Browser.TakeOver(ctx, args.TabID) })
	declare("tab.handBack", func(_ context.Context, c *call.Call, args oneTab) error { return c.Browser.HandBack(args.TabID) })

	// The first three of these answer with a GuardView.
	declare("guard.get", func(ctx context.Context, c *call.Call, _ struct{}) error { return showRules(ctx, c) })
	declare("guard.set", setRules)
	declare("guard.answer", func(ctx context.Context, c *call.Call, answer port.Answer) error {
		if err := c.Browser.Approvals.Answer(answer); err != nil {
			return err
		}
		return showRules(ctx, c)
	})
	declare("guard.check", checkEntries)
}

func listTools(_ context.Context, c *call.Call, _ struct{}) error {
	type described struct {
		call.Tool
		Parameters *schema.Schema `json:"parameters"`
	}
	var all []described
	for _, tool := range call.Catalog() {
		all = append(all, described{tool, tool.Schema()})
	}
	c.SetValue(all)
	return nil
}

// GuardView adds what each entry of the lists of sites covers, and how a person reads it.
type GuardView struct {
	approval.View
	Allowing    map[string]policy.Coverage `json:"allowing"`
	Restricting map[string]policy.Coverage `json:"restricting"`
	Names       map[string]string          `json:"names"`
}

func showRules(ctx context.Context, c *call.Call) error {
	if err := c.Browser.Approvals.AwaitManaged(ctx); err != nil {
		return err
	}
	view := GuardView{View: c.Browser.Approvals.View(), Names: map[string]string{}}
	view.Allowing, view.Restricting = c.Browser.Approvals.Rules().Coverages()
	for _, entries := range []map[string]policy.Coverage{view.Allowing, view.Restricting} {
		for entry := range entries {
			view.Names[entry] = policy.Readable(entry)
		}
	}
	c.SetValue(view)
	return nil
}

func setRules(ctx context.Context, c *call.Call, change approval.Change) error {
	if err := cmp.Or(checkSiteList("allow", change.Allow), checkSiteList("block", change.Block)); err != nil {
		return err
	}
	if err := c.Browser.Approvals.Change(change); err != nil {
		return err
	}
	return showRules(ctx, c)
}

func checkSiteList(list string, entries []string) error {
	for i, entry := range entries {
		if bad := policy.CheckTyped(entry); bad != nil {
			return bad.In(list, i)
		}
	}
	return nil
}

// checkEntries answers with the first that guard.set would refuse, if any, so that a page can say why in its own language.
func checkEntries(_ context.Context, c *call.Call, args struct {
	Allow []string `json:"allow"`
	Block []string `json:"block"`
}) error {
	var faults []*policy.BadEntry
	for _, entry := range args.Allow {
		faults = append(faults, policy.CheckTyped(entry), c.Browser.Approvals.Rules().User.Blocked.CheckAllowed(entry))
	}
	for _, entry := range args.Block {
		faults = append(faults, policy.CheckTyped(entry))
	}
	c.SetValue(cmp.Or(faults...))
	return nil
}
