package tools

import (
	"context"
	"regexp"

	"pi-browser/core/page"
	"pi-browser/core/page/script"
	"pi-browser/core/wire"
)

func init() {
	declare("evaluate", Everyday, Scripting, "Run JavaScript in the page: an expression, or a function that is given the target.", reading(evaluate))
}

// reloads matches the usual ways in which a script reloads its page. The browser then sends a form again without asking.
var reloads = regexp.MustCompile(`\blocation\s*\.\s*reload\s*\(|\bhistory\s*\.\s*go\s*\(\s*0?\s*\)|\bnavigation\s*\.\s*reload\s*\(`)

var errScriptResubmits = wire.Errorf(wire.Denied, "This page is the result of a form, and the script reloads it, which would send that form again. So it was not run. "+
	`Only if the form should be sent a second time, use browser_reload with "resubmit": true.`)

func evaluate(ctx context.Context, p *pageCall, args struct {
	Expression string `json:"expression" arg:"required" range:"1 8000000"`
	Target     string `json:"target"`
	OnPage
}) error {
	if p.Page.Loading().IsOfForm() && reloads.MatchString(args.Expression) {
		return errScriptResubmits
	}
	s := script.Script{Source: args.Expression, Session: p.Page.Session(), Timeout: max(args.timeout(navigationTimeout), leastToAnswer)}
	if args.Target != "" {
		e, err := p.find(ctx, args.Target)
		if err != nil {
			return err
		}
		if s.Element, err = e.Probe.BackendID(ctx, e.ID); err != nil {
			return err
		}
		s.Session = e.Frame.Session()
	}
	p.Page.SetPatience(s.Timeout + leastToAnswer)
	p.turn.Acting()
	value, err := s.Run(ctx)
	switch {
	case page.Blocked(err):
		return wire.Errorf(wire.DialogOpen, "The script is waiting on the page's %s. Answer it with browser_dialog; the script's result is lost.", p.Page.Dialog())
	case err != nil:
		return err
	case value == nil:
		p.value(nil)
		p.show("undefined")
	default:
		p.result(value)
	}
	return nil
}
