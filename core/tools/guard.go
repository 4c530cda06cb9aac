package tools

import (
	"cmp"
	"context"

	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
)

// The first three answer with a guardView.
func init() {
	declareLocal("guard.get", func(ctx context.Context, c *call, _ struct{}) error { return c.showGuard(ctx) })
	declareLocal("guard.set", setGuard)
	declareLocal("guard.answer", func(ctx context.Context, c *call, answer port.Answer) error {
		if err := c.keeper.Guard.Answer(answer); err != nil {
			return err
		}
		return c.showGuard(ctx)
	})
	declareLocal("guard.check", checkEntries)
}

// guardView adds what each entry of the lists of sites covers.
type guardView struct {
	approval.View
	Allowing    map[string]policy.Coverage `json:"allowing"`
	Restricting map[string]policy.Coverage `json:"restricting"`
}

func (c *call) showGuard(ctx context.Context) error {
	if err := c.keeper.Guard.AwaitManaged(ctx); err != nil {
		return err
	}
	view := guardView{View: c.keeper.Guard.View()}
	view.Allowing, view.Restricting = c.keeper.Guard.Rules().Coverages()
	c.value(view)
	return nil
}

func setGuard(ctx context.Context, c *call, change approval.Change) error {
	if err := cmp.Or(checkSiteList("allow", change.Allow), checkSiteList("block", change.Block)); err != nil {
		return err
	}
	if err := c.keeper.Guard.Change(change); err != nil {
		return err
	}
	return c.showGuard(ctx)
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
func checkEntries(_ context.Context, c *call, args struct {
	Entries []string `json:"entries"`
}) error {
	for _, entry := range args.Entries {
		if bad := policy.CheckTyped(entry); bad != nil {
			c.value(bad)
			break
		}
	}
	return nil
}
