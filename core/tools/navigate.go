package tools

import (
	"context"
	"strings"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/navigation"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "navigate", Tier: call.Everyday, Category: policy.Navigation, Leaves: true,
		Description: "Load a URL in the current tab, or else a new one. Returns its snapshot.",
	}, navigate)
	call.Declare(call.Tool{
		Name: "back", Tier: call.Everyday, Category: policy.Navigation, Leaves: true,
		Description: "Go back.",
	}, traversing(-1, port.OpGoBack, "earlier"))
	call.Declare(call.Tool{
		Name: "forward", Tier: call.Extra, Category: policy.Navigation, Leaves: true,
		Description: "Go forward.",
	}, traversing(1, port.OpGoForward, "later"))
	call.Declare(call.Tool{
		Name: "reload", Tier: call.Extra, Category: policy.Navigation,
		Description: "Reload the page, also a stuck or crashed one.",
	}, reload)
}

// Revisiting is in the arguments of the tools that load a page of the tab's history, which may be the result of a form.
type Revisiting struct {
	// Resubmit is named by the error that calls for it.
	Resubmit bool `json:"resubmit" arg:"unlisted"`
	call.Loading
}

func navigate(ctx context.Context, c *call.Call, args struct {
	URL string `json:"url" is:"address" arg:"required" range:"1 2000000"`
	call.Loading
}) error {
	// A guess is not enough to navigate away a tab that was kept for the user.
	if args.TabID == 0 && !c.Session.HasCurrent() {
		return c.OpenAt(ctx, args.URL, args.Loading)
	}
	url, err := c.Destination(args.URL)
	if err != nil {
		return err
	}
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error { return p.LoadURL(ctx, args.Loading, url) })
}

func reload(ctx context.Context, c *call.Call, args Revisiting) error {
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
		// Reload checks this too, but a tab that has crashed or is stuck does not get that far.
		if p.Tab.Loading().IsOfForm() && !args.Resubmit {
			return navigation.ErrResubmits
		}
		return p.Load(ctx, args.Loading, "", func(ctx context.Context, deadline time.Time) error {
			return navigation.Reload(ctx, p.Page, deadline, args.Resubmit)
		})
	})
}

// traverse goes to an entry of the history. The browser shows the result of a form only if it has kept it, and never sends the form again by itself.
func traverse(ctx context.Context, p *call.PageCall, entry *cdppage.NavigationEntry, deadline time.Time, resubmit bool) error {
	err := navigation.Traverse(ctx, p.Page, entry, deadline)
	if err == nil || !p.Page.Loading().NeedsResubmission() {
		return err
	}
	if resubmit {
		// The browser refuses a reload while its error page is still being put in place.
		if _, err := p.Page.AwaitStage(ctx, page.Loaded, deadline); err != nil {
			return err
		}
		return navigation.Reload(ctx, p.Page, deadline, true)
	}
	return wire.Errorf(wire.NavigationFailed, "%s was the result of a form, and the browser has not kept it. "+
		"The tab shows an error page there, and nothing was sent. "+
		`browser_reload {"resubmit": true} sends the form a second time.`, quote.URL(entry.URL))
}

// traversing makes the handler for a step back (-1) or forward (1). HostOp takes that step without the debugger.
func traversing(steps int, hostOp, direction string) call.Handler[Revisiting] {
	return func(ctx context.Context, c *call.Call, args Revisiting) error {
		return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
			entry, err := historyEntry(ctx, p, steps)
			switch {
			case page.IsWarning(err): // the history cannot be read, so the rules judge the page once it is there
				p.HistoryOp = hostOp
				return p.Load(ctx, args.Loading, "", func(context.Context, time.Time) error { return err })
			case err != nil:
				return err
			case entry == nil || strings.HasPrefix(entry.URL, session.BlankPrefix):
				return wire.Errorf(wire.NavigationFailed, "The tab's history has no %s page.", direction)
			}
			if _, err := c.Destination(entry.URL); err != nil {
				return err
			}
			if err := c.Gate.AdmitAddress(entry.URL); err != nil {
				return err
			}
			return p.Load(ctx, args.Loading, entry.URL, func(ctx context.Context, deadline time.Time) error {
				return traverse(ctx, p, entry, deadline, args.Resubmit)
			})
		})
	}
}

func historyEntry(ctx context.Context, p *call.PageCall, steps int) (*cdppage.NavigationEntry, error) {
	if err := p.Attach(ctx); err != nil {
		return nil, err
	}
	return p.Page.HistoryEntry(ctx, steps)
}
