package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/download"
	"pi-browser/core/element/aria"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("wait", Everyday, Observing, "Wait for one thing, then return what changed.", wait)
}

type waitArgs struct {
	Text      string `json:"text"`
	TextGone  string `json:"textGone"`
	Target    string `json:"target"`
	State     string `json:"state" enum:"visible hidden attached detached enabled"`
	URL       string `json:"url" help:"Part of it, or a glob"`
	LoadState string `json:"loadState" enum:"load domcontentloaded networkidle"`
	Event     string `json:"event" enum:"download filechooser popup dialog"`
	OnPage
}

func (args waitArgs) check() error {
	conditions := slices.DeleteFunc([]string{args.Text, args.TextGone, args.Target, args.URL, args.LoadState, args.Event}, func(s string) bool { return s == "" })
	if len(conditions) != 1 || args.State != "" && args.Target == "" {
		return wire.Errorf(wire.InvalidArgument, "Give exactly one of text, textGone, target (with state), url, loadState and event.")
	}
	return nil
}

func wait(ctx context.Context, c *call, args waitArgs) error {
	if args.TimeoutMs == nil && (args.URL != "" || args.LoadState != "") {
		args.TimeoutMs = new(int(navigationTimeout.Milliseconds()))
	}
	if args.Event == "download" {
		return c.waitForDownload(ctx, args.OnPage)
	}
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		if args.Event != "" {
			return p.waitForEvent(ctx, args.Event)
		}
		if err := p.open(ctx); err != nil {
			return err
		}
		if err := p.waitForPage(ctx, args); err != nil {
			return err
		}
		if p.Page.Loading().Pending == "" && p.unreported() && args.LoadState == "" {
			if _, err := p.Page.AwaitUsable(ctx, time.Now().Add(elementTimeout)); err != nil && !page.Blocked(err) {
				return err
			}
		}
		_, err := p.reportPage(ctx, action.Outcome{})
		return err
	})
}

func (p *pageCall) late(format string, args ...any) string {
	return fmt.Sprintf("After %s, %s", p.args.timeout(elementTimeout), fmt.Sprintf(format, args...))
}

func (p *pageCall) waitForPage(ctx context.Context, args waitArgs) error {
	switch {
	case args.Target != "":
		t, err := action.ParseTarget(args.Target)
		if err != nil {
			return err
		}
		return p.waitForElement(ctx, t, args.State)
	case args.URL != "":
		matches := urlMatcher(args.URL)
		held, err := p.Page.Await(ctx, p.Deadline, func() bool { return matches(p.Page.Loading().URL) })
		if !held {
			return cmp.Or(err, wire.Errorf(wire.Timeout, "%s", p.late("the tab is at %s.", quote.URL(p.Page.Loading().URL))))
		}
		p.say("The URL matches.")
	case args.LoadState != "":
		if err := p.awaitLoad(ctx, args.LoadState, p.Deadline); err != nil {
			return err
		}
		p.say("The page has reached %s.", args.LoadState)
	default:
		return p.waitForText(ctx, cmp.Or(args.Text, args.TextGone), args.Text != "")
	}
	return nil
}

func (p *pageCall) waitForText(ctx context.Context, text string, wanted bool) error {
	folded := strings.ToLower(dom.Squash(text))
	quoted, unread := quote.String(text, 100), 0
	err := p.Until(ctx, func() (bool, error) {
		top, _, err := p.ReadAll(ctx, page.Everything)
		if err != nil {
			return false, err
		}
		shown := shows(top, folded)
		if !shown && !wanted && top.Cut {
			return false, wire.Errorf(wire.TooLarge, "The page is too large to read whole, so it may still show %s. Wait for a target to be hidden instead.", quoted)
		}
		unread = unreadFrames(top)
		return shown == wanted && (wanted || !p.betweenPages()), nil
	}, func() string {
		switch {
		case wanted:
			return p.late("the page does not show %s.", quoted)
		case p.betweenPages():
			return p.late("the tab is still loading.")
		}
		return p.late("the page still shows %s.", quoted)
	})
	switch {
	case err != nil:
		return err
	case wanted:
		p.show(fmt.Sprintf("The page shows %s.", quoted))
	case unread > 0:
		p.show(fmt.Sprintf("The page does not show %s, except perhaps in %s that cannot be read.", quoted, count(unread, "frame")))
	default:
		p.show(fmt.Sprintf("The page does not show %s.", quoted))
	}
	return nil
}

// betweenPages reports whether something may be missing from the page only because it has not arrived yet.
func (p *pageCall) betweenPages() bool {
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
		if doc.Root != nil && strings.Contains(strings.ToLower(doc.Root.SeenText()), folded) {
			return true
		}
	}
	return slices.ContainsFunc(snapshot.Build(top.Root), func(l snapshot.Line) bool {
		return slices.ContainsFunc(l.Nodes, func(n *dom.Node) bool {
			return strings.Contains(strings.ToLower(dom.Squash(aria.Name(n)+" "+snapshot.Value(n))), folded)
		})
	})
}

func (p *pageCall) waitForElement(ctx context.Context, t action.Target, state string) error {
	state = cmp.Or(state, "visible")
	away := state == "hidden" || state == "detached"
	find := p.All
	if away {
		find = p.Remaining
	}
	now := ""
	err := p.Until(ctx, func() (bool, error) {
		elements, err := find(ctx, t)
		if err != nil {
			return false, err
		}
		visible, err := action.FirstVisible(ctx, elements)
		switch {
		case err != nil:
			return false, err
		case away && p.betweenPages():
			now = "cannot be looked for, since the tab is still loading"
			return false, nil
		case len(elements) == 0:
			now = "matches nothing"
			return away, nil
		case len(elements) > 1 && !away:
			return false, p.Ambiguous(ctx, t, elements)
		case visible < 0:
			now = "is there but hidden"
			return state == "hidden" || state == "attached", nil
		case state == "enabled":
			now = "is disabled"
			return action.IsEnabled(elements[0]), nil
		}
		now = "is visible, as " + elements[visible].String()
		return !away, nil
	}, func() string { return p.late("%s %s.", t, now) })
	if err != nil {
		return err
	}
	if now == "matches nothing" && !t.IsRef() {
		state += ": nothing matches it" // as is also so if only its text has changed
	}
	p.show(fmt.Sprintf("%s is %s.", t, state))
	return nil
}

// waitForEvent also takes an event that the latest action caused before this call came.
func (p *pageCall) waitForEvent(ctx context.Context, event string) error {
	if err := p.attach(ctx); err != nil {
		return err
	}
	if event == "filechooser" {
		defer p.Page.InterceptFileChoosers()()
	}
	if event == "popup" {
		p.turn.Acting()
	}
	held, err := p.Page.Await(ctx, p.Deadline, func() bool {
		sideline := p.Page.Effects()
		return map[string]bool{"filechooser": sideline.FileChooser, "popup": len(sideline.Popups) > 0, "dialog": p.Page.Dialog() != nil}[event]
	})
	if !held {
		return cmp.Or(err, wire.Errorf(wire.Timeout, "%s", p.late("there has been no %s.", event)))
	}
	switch event {
	case "dialog":
		p.sayDialog()
		return nil
	case "filechooser":
		p.sayChooser()
	case "popup":
		if p.announcePopups(ctx, p.Page.Effects().Popups) == 0 {
			p.say("A popup opened, but did not stay.")
		}
	}
	p.Page.ClearEffects()
	return nil
}

// waitForDownload waits for its end too.
func (c *call) waitForDownload(ctx context.Context, args OnPage) error {
	err := catalog[prefix+"download"].unsupportedBy(c.keeper.Host)
	if err == nil {
		_, err = c.afterEarlierCalls(ctx, downloadArgs{OnPage: args})
	}
	if err != nil {
		return err
	}
	return c.awaitDownload(ctx, downloadArgs{OnPage: args}, download.Awaited)
}
