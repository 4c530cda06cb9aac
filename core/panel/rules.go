package panel

import (
	"cmp"
	"context"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
)

// The first three answer with a GuardView.
func init() {
	declare("guard.get", func(ctx context.Context, c *call.Call, _ struct{}) error { return showGuard(ctx, c) })
	declare("guard.set", setGuard)
	declare("guard.answer", func(ctx context.Context, c *call.Call, answer port.Answer) error {
		if err := c.Browser.Approvals.Answer(answer); err != nil {
			return err
		}
		return showGuard(ctx, c)
	})
	declare("guard.check", checkEntries)
}

// GuardView adds what each entry of the lists of sites covers.
type GuardView struct {
	approval.View
	Allowing    map[string]policy.Coverage `json:"allowing"`
	Restricting map[string]policy.Coverage `json:"restricting"`
}

func showGuard(ctx context.Context, c *call.Call) error {
	if err := c.Browser.Approvals.AwaitManaged(ctx); err != nil {
		return err
	}
	view := GuardView{View: c.Browser.Approvals.View()}
	view.Allowing, view.Restricting = c.Browser.Approvals.Rules().Coverages()
	c.SetValue(view)
	return nil
}

func setGuard(ctx context.Context, c *call.Call, change approval.Change) error {
	if err := cmp.Or(checkSiteList("allow", change.Allow), checkSiteList("block", change.Block)); err != nil {
		return err
	}
	if err := c.Browser.Approvals.Change(change); err != nil {
		return err
	}
	return showGuard(ctx, c)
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
	Entries []string `json:"entries"`
}) error {
	for _, entry := range args.Entries {
		if bad := policy.CheckTyped(entry); bad != nil {
			c.SetValue(bad)
			break
		}
	}
	return nil
}
