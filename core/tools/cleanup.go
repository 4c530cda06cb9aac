package tools

import (
	"context"
	"strings"

	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

func init() {
	declare("cleanup", Extra, Arranging, "Tidy now, as at turn end: close your unmarked tabs and release claimed ones.", cleanup)
	declare("context_reset", Extra, Arranging, "Tidy, then drop refs, logs and the choice of browser, and put the browser tools away.", contextReset)
}

// NothingToTidy is the reply to tidying a session that holds no tab.
const NothingToTidy = "No tabs to tidy."

// Tidied is the data of a reply to tidying: tab ids.
type Tidied struct {
	Closed   []int `json:"closed"`
	Kept     []int `json:"kept"`
	Released []int `json:"released"`
}

func cleanup(_ context.Context, c *call, _ Anywhere) error { return c.tidy(ledger.Cleanup) }

func contextReset(_ context.Context, c *call, _ Anywhere) error {
	defer c.session.Reset()
	return c.tidy(ledger.Cleanup)
}

func (c *call) tidy(occasion ledger.Occasion) error {
	plan, err := c.session.Tidy(occasion)
	c.reply.Data = wire.JSON(Tidied{plan.Close, plan.Kept, plan.Released})
	var parts []string
	for i, ids := range [][]int{plan.Close, plan.Kept, plan.Released} {
		if len(ids) > 0 {
			parts = append(parts, []string{"Closed", "Kept", "Released"}[i]+" "+count(len(ids), "tab")+".")
		}
	}
	if len(parts) > 0 {
		c.say("%s", strings.Join(parts, " "))
	} else if err == nil {
		c.say(NothingToTidy)
	}
	return err
}
