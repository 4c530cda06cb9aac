package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/call"
	"pi-browser/core/element/aria"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/tools/devtools"
	"pi-browser/core/tools/transfer"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "wait", Tier: call.Everyday, Category: policy.Read, Finds: call.Always,
		Description: "Wait for one thing, then return what changed.",
	}, wait)
}

type waitArgs struct {
	Text       string `json:"text"`
	TextGone   string `json:"textGone"`
	Target     string `json:"target" is:"target"`
	State      string `json:"state" enum:"visible hidden attached detached enabled"`
	URL        string `json:"url" is:"pattern" help:"Part, or glob"`
	LoadState  string `json:"loadState" enum:"load domcontentloaded networkidle"`
	Event      string `json:"event" enum:"download filechooser popup dialog"`
	Expression string `json:"expression" is:"code" range:"0 100000"`
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args waitArgs) Check() error {
	conditions := []string{args.Text, args.TextGone, args.Target, args.URL, args.LoadState, args.Event, strings.TrimSpace(args.Expression)}
	conditions = slices.DeleteFunc(conditions, func(s string) bool { return s == "" })
	if len(conditions) != 1 || args.State != "" && args.Target == "" {
		return wire.Errorf(wire.InvalidArgument, "Give exactly one of text, textGone, target (with state), url, loadState, event and expression.")
	}
	return nil
}

// Categories puts an expression under the rules for scripts.
func (args waitArgs) Categories() []policy.Category {
	if args.Expression == "" {
		return nil
	}
	return []policy.Category{policy.Eval, policy.Read}
}

func wait(ctx context.Context, c *call.Call, args waitArgs) error {
	if args.TimeoutMs == nil && (args.URL != "" || args.LoadState != "") {
		args.TimeoutMs = new(int(call.NavigationTimeout.Milliseconds()))
	}
	if args.Event == "download" {
		return transfer.WaitForDownload(ctx, c, args.OnPage)
	}
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
		if args.Event != "" {
			return waitForEvent(ctx, p, args.Event)
		}
		if err := p.Open(ctx); err != nil {
			return err
		}
		if err := waitForPage(ctx, p, args); err != nil {
			return err
		}
		if p.Page.Loading().Pending == "" && p.IsUnreported() && args.LoadState == "" {
			if _, err := p.Page.AwaitUsable(ctx, time.Now().Add(call.ElementTimeout)); err != nil && !page.Blocked(err) {
				return err
			}
		}
		_, err := p.ReportPage(ctx, action.Outcome{})
		return err
	})
}

func late(p *call.PageCall, format string, args ...any) string {
	return fmt.Sprintf("After %s, %s", p.Args.Timeout(call.ElementTimeout), fmt.Sprintf(format, args...))
}

func waitForPage(ctx context.Context, p *call.PageCall, args waitArgs) error {
	switch {
	case args.Target != "":
		t, err := action.ParseTarget(args.Target)
		if err != nil {
			return err
		}
		return waitForElement(ctx, p, t, args.State)
	case strings.TrimSpace(args.Expression) != "":
		return devtools.WaitForExpression(ctx, p, args.Expression)
	case args.URL != "":
		matches := call.URLMatcher(args.URL)
		held, err := p.Page.Await(ctx, p.Actor.Deadline, func() bool { return matches(p.Page.Loading().URL) })
		if !held {
			return cmp.Or(err, wire.Errorf(wire.Timeout, "%s", late(p, "the tab is at %s.", quote.URL(p.Page.Loading().URL))))
		}
		p.Say("The URL matches.")
	case args.LoadState != "":
		if err := p.AwaitLoad(ctx, args.LoadState, p.Actor.Deadline); err != nil {
			return err
		}
		p.Say("The page has reached %s.", args.LoadState)
	default:
		return waitForText(ctx, p, cmp.Or(args.Text, args.TextGone), args.Text != "")
	}
	return nil
}

func waitForText(ctx context.Context, p *call.PageCall, text string, wanted bool) error {
	folded := strings.ToLower(dom.Squash(text))
	quoted, unread := quote.String(text, 100), 0
	err := p.Actor.Until(ctx, func() (bool, error) {
		top, _, err := p.Actor.ReadAll(ctx, page.Everything)
		if err != nil {
			return false, err
		}
		shown := shows(top, folded)
		if !shown && !wanted && top.Cut {
			return false, wire.Errorf(wire.TooLarge, "The page is too large to read whole, so it may still show %s. "+
				"Wait for a target to be hidden instead.", quoted)
		}
		unread = unreadFrames(top)
		return shown == wanted && (wanted || !betweenPages(p)), nil
	}, func() string {
		switch {
		case wanted:
			return late(p, "the page does not show %s.", quoted)
		case betweenPages(p):
			return late(p, "the tab is still loading.")
		}
		return late(p, "the page still shows %s.", quoted)
	})
	switch {
	case err != nil:
		return err
	case wanted:
		p.Show(fmt.Sprintf("The page shows %s.", quoted))
	case unread > 0:
		p.Show(fmt.Sprintf("The page does not show %s, except perhaps in %s that cannot be read.", quoted, wording.Count(unread, "frame")))
	default:
		p.Show(fmt.Sprintf("The page does not show %s.", quoted))
	}
	return nil
}

// betweenPages reports whether something may be missing from the page only because it has not arrived yet.
func betweenPages(p *call.PageCall) bool {
	loading := p.Page.Loading()
	return loading.Pending != "" || loading.Stage == page.Committed
}

func unreadFrames(top *dom.Document) (unread int) {
	for doc := range top.WithFrames() {
		for _, n := range doc.Nodes {
			if n.Tag == "iframe" && n.Content == nil && n.Is(dom.Seen) && n.Box.W > 2 && n.Box.H > 2 {
				unread++
			}
		}
	}
	return unread
}

// shows reports whether a person can see the text, in any frame, or a snapshot would give it as a name or value.
func shows(top *dom.Document, folded string) bool {
	for doc := range top.WithFrames() {
		if doc.Root != nil && strings.Contains(strings.ToLower(mask.Unmark(doc.Root.SeenText())), folded) {
			return true
		}
	}
	return slices.ContainsFunc(snapshot.Build(top.Root), func(l snapshot.Line) bool {
		return slices.ContainsFunc(l.Nodes, func(n *dom.Node) bool {
			return strings.Contains(strings.ToLower(mask.Unmark(dom.Squash(aria.Name(n)+" "+snapshot.Value(n)))), folded)
		})
	})
}

func waitForElement(ctx context.Context, p *call.PageCall, t action.Target, state string) error {
	state = cmp.Or(state, "visible")
	away := state == "hidden" || state == "detached"
	find := p.Actor.All
	if away {
		find = p.Actor.Remaining
	}
	now := ""
	err := p.Actor.Until(ctx, func() (bool, error) {
		elements, err := find(ctx, t)
		if err != nil {
			return false, err
		}
		visible, err := action.FirstVisible(ctx, elements)
		switch {
		case err != nil:
			return false, err
		case away && betweenPages(p):
			now = "cannot be looked for, since the tab is still loading"
			return false, nil
		case len(elements) == 0:
			now = "matches nothing"
			return away, nil
		case len(elements) > 1 && !away:
			return false, p.Actor.Ambiguous(ctx, t, elements)
		case visible < 0:
			now = "is there but hidden"
			return state == "hidden" || state == "attached", nil
		case state == "enabled":
			now = "is disabled"
			return action.IsEnabled(elements[0]), nil
		}
		now = "is visible, as " + elements[visible].String()
		return !away, nil
	}, func() string { return late(p, "%s %s.", t, now) })
	if err != nil {
		return err
	}
	if now == "matches nothing" && !t.IsRef() {
		state += ": nothing matches it" // as is also so if only its text has changed
	}
	p.Show(fmt.Sprintf("%s is %s.", t, state))
	return nil
}

// waitForEvent also takes an event that the latest action caused before this call came.
func waitForEvent(ctx context.Context, p *call.PageCall, event string) error {
	if err := p.Attach(ctx); err != nil {
		return err
	}
	if event == "filechooser" {
		defer p.Page.ExpectInput()()
	}
	if event == "popup" {
		p.Tab.Acting()
	}
	held, err := p.Page.Await(ctx, p.Actor.Deadline, func() bool {
		effects := p.Page.Effects()
		return map[string]bool{"filechooser": effects.FileChooser, "popup": len(effects.Popups) > 0, "dialog": p.Page.Dialog() != nil}[event]
	})
	if !held {
		return cmp.Or(err, wire.Errorf(wire.Timeout, "%s", late(p, "there has been no %s.", event)))
	}
	switch event {
	case "dialog":
		p.SayDialog()
		return nil
	case "filechooser":
		p.SayChooser()
	case "popup":
		if p.AnnouncePopups(ctx, p.Page.Effects().Popups) == 0 {
			p.Say("A popup opened, but did not stay.")
		}
	}
	p.Page.ClearEffects()
	return nil
}
