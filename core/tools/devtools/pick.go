package devtools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/pick"
	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "pick", Tier: call.Extra, Category: policy.Tabs, Alone: true,
		Description: "Get elements the user pointed at, or wait for them to point. Claims their tab.",
	}, takePicks)
}

const pickTimeout = 2 * time.Minute

type pickArgs struct {
	Prompt    string `json:"prompt" range:"0 200"`
	TimeoutMs *int   `json:"timeoutMs" range:"0 600000"`
	TabID     int    `json:"tabId"`
	// IDs takes only these picks, of which a client has made a draft. The user's prompt has their notes.
	IDs []int `json:"ids" arg:"unlisted"`
	call.Anywhere
}

// Categories adds reading to what a claim does.
func (pickArgs) Categories() []policy.Category { return []policy.Category{policy.Tabs, policy.Read} }

func takePicks(ctx context.Context, c *call.Call, args pickArgs) error {
	inbox := &c.Browser.Picks
	defer c.Browser.Changed()
	defer inbox.Ask()()
	timeout := call.OnPage{TimeoutMs: args.TimeoutMs}.Timeout(pickTimeout)
	if len(args.IDs) == 0 && timeout > 0 && len(inbox.Waiting()) == 0 {
		if err := askToPick(ctx, c, args, timeout); err != nil {
			return err
		}
	}
	wanted := slices.DeleteFunc(inbox.Waiting(), func(p *pick.Pick) bool { return len(args.IDs) > 0 && !slices.Contains(args.IDs, p.ID) })
	refused, err := admitPicks(ctx, c, wanted)
	if err != nil {
		return err
	}
	taken := inbox.Remove(func(p *pick.Pick) bool { return slices.Contains(wanted, p) })
	if len(taken) == 0 && len(args.IDs) > 0 {
		return wire.Errorf(wire.NotFound, "Those picks are gone: they were taken or discarded, or are over 30 minutes old.")
	}
	if len(taken) == 0 {
		c.Say("The user has not picked anything.")
	}
	allowed := slices.DeleteFunc(slices.Clone(taken), func(p *pick.Pick) bool { return slices.Contains(refused, p) })
	c.SayBlocked(len(taken)-len(allowed), "pick")
	elements, err := showRoutines(ctx, c, allowed)
	if err != nil || len(elements) == 0 && len(allowed) > 0 {
		return err
	}
	return showPicks(ctx, c, elements, len(args.IDs) == 0)
}

// admitPicks returns the picks that the rules refuse. If a rule asks about one, it fails, and all wait for the answer.
func admitPicks(ctx context.Context, c *call.Call, picks []*pick.Pick) (refused []*pick.Pick, err error) {
	for _, p := range picks {
		for _, address := range p.Addresses {
			if isInline(address) {
				continue
			}
			err := cmp.Or(c.Gate.AdmitAddress(address), c.AdmitFileURL(ctx, address, true))
			if stop := gate.StopIn(err); stop != nil && stop.IsRefusal() || wire.HasCode(err, wire.Denied) {
				refused = append(refused, p)
			} else if err != nil {
				return nil, err
			}
		}
	}
	return refused, nil
}

// isInline reports whether an address is of a frame whose content its parent has made.
func isInline(address string) bool {
	site := policy.SiteOf(address)
	return site == "" || site == policy.InlineData
}

// askToPick shows the picker, unless it shows already, and waits until there are picks.
func askToPick(ctx context.Context, c *call.Call, args pickArgs, timeout time.Duration) error {
	c.Queued()
	picking, own := c.Browser.Picking(), false
	if picking == nil {
		var err error
		if picking, err = startPicking(ctx, c, args.TabID, quote.Line(args.Prompt)); err != nil {
			return err
		}
		own = true
	}
	trace.Step(ctx, "waiting for the user")
	c.Progress("Waiting for a pick in the browser")
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		select {
		case <-picking.Done:
		case <-ctx.Done():
			closed := own && picking.StopUnlessBegun()
			if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return context.Cause(ctx)
			} else if closed {
				return wire.Errorf(wire.Timeout, "The user picked nothing within %s, so the picker was closed.", timeout)
			}
			return wire.Errorf(wire.Timeout, "The user is still picking after %s. browser_pick goes on waiting.", timeout)
		}
		next := c.Browser.Picking()
		if next == nil || !errors.Is(picking.Err, session.ErrPickerMoved) {
			return picking.Err
		}
		picking, own = next, false
	}
}

// startPicking shows the picker in the given tab of the session's, or else in the one that the user is looking at.
func startPicking(ctx context.Context, c *call.Call, id int, prompt string) (*session.Picking, error) {
	if id == 0 && c.Browser.Host.ExtensionID == "" && c.Session.HasCurrent() { // only the extension knows for sure what is in front
		id, _, _ = c.Session.Current()
	}
	if id == 0 {
		front, err := c.Session.Selected(ctx)
		if err != nil {
			return nil, err
		}
		id = front.TabID
	} else if err := c.Session.Holds(ctx, id); err != nil {
		return nil, err
	}
	tab, err := c.Browser.Port.Tab(ctx, id)
	if err != nil {
		return nil, err
	}
	if tab != nil && c.Session.Blocks(tab.URL) {
		return nil, wire.Errorf(wire.Denied, "Tab %d shows a blocked site, so nothing can be picked there.", id)
	}
	return c.Browser.StartPicking(ctx, id, prompt)
}
