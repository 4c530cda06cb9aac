package devtools

import (
	"context"
	"regexp"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/script"
	"pi-browser/core/policy"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "evaluate", Tier: call.Everyday, Category: policy.Eval, Finds: call.Always,
		Description: "Run JavaScript in the page: an expression, or a function that is given the target.",
	}, evaluate)
}

// reloads matches the usual ways in which a script reloads its page. The browser then sends a form again without asking.
var reloads = regexp.MustCompile(`\blocation\s*\.\s*reload\s*\(|\bhistory\s*\.\s*go\s*\(\s*0?\s*\)|\bnavigation\s*\.\s*reload\s*\(`)

var errScriptResubmits = wire.Errorf(wire.Denied, "This page is the result of a form, and the script reloads it, which would send that form again. "+
	"So it was not run. "+
	`Only if the form should be sent a second time, use browser_reload with "resubmit": true.`)

type evaluateArgs struct {
	Expression string `json:"expression" is:"code" arg:"required" range:"1 8000000"`
	Target     string `json:"target" is:"target"`
	call.OnPage
}

func evaluate(ctx context.Context, c *call.Call, args evaluateArgs) error {
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
		if err := p.OpenForScript(ctx); err != nil {
			return err
		}
		if err := runScript(ctx, p, args); err != nil {
			return err
		}
		p.MentionNewPage()
		return nil
	})
}

func runScript(ctx context.Context, p *call.PageCall, args evaluateArgs) error {
	if p.Page.Loading().IsOfForm() && reloads.MatchString(args.Expression) {
		return errScriptResubmits
	}
	s := script.Script{Source: args.Expression, Session: p.Page.Session(), Timeout: max(args.Timeout(call.NavigationTimeout), call.MinAnswerTime)}
	frame := p.Page.Main()
	s.MapStack = func(stack string) string { return p.Actor.Sources().Stack(ctx, frame, stack) }
	if args.Target != "" {
		e, err := p.FindTarget(ctx, args.Target)
		if err != nil {
			return err
		}
		if s.Element, err = e.Probe.BackendID(ctx, e.ID); err != nil {
			return err
		}
		s.Session, frame = e.Frame.Session(), e.Frame
	}
	p.Page.SetPatience(s.Timeout + call.MinAnswerTime)
	p.Tab.Acting()
	trace.Step(ctx, "running the script")
	value, err := s.Run(ctx)
	switch {
	case page.Blocked(err):
		return wire.Errorf(wire.DialogOpen, "The script is waiting on the page's %s. "+
			"Answer it with browser_dialog; the script's result is lost.", p.Page.Dialog())
	case err != nil:
		return err
	case value == nil:
		p.SetValue(nil)
		p.Show("undefined")
	default:
		p.ShowValue(value)
	}
	return nil
}
