package devtools

import (
	"context"
	"fmt"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/page/script"
	"pi-browser/core/text/mask"
	"pi-browser/core/wire"
)

// WaitForExpression runs JavaScript again and again, until its value is truthy.
// One that throws has not come true yet, as `app.ready` has not before there is an app.
func WaitForExpression(ctx context.Context, p *call.PageCall, expression string) error {
	var thrown error
	p.Page.SetPatience(max(time.Until(p.Actor.Deadline), call.MinAnswerTime) + call.MinWorkTime)
	err := p.Actor.Until(ctx, func() (bool, error) {
		if err := admitScript(ctx, p, expression); err != nil {
			return false, err
		}
		p.Tab.Acting()
		limit := max(time.Until(p.Actor.Deadline), call.MinAnswerTime).Round(time.Millisecond)
		s := script.Script{Source: expression, Session: p.Page.Session(), Timeout: limit}
		holds, err := s.Holds(ctx)
		thrown = nil
		if wire.HasCode(err, wire.ScriptError) && !script.IsSyntaxError(err) {
			thrown, err = err, nil
		}
		return holds, err
	}, func() string {
		late := fmt.Sprintf("After %s, the expression is not true.", p.Args.Timeout(call.ElementTimeout))
		if thrown != nil {
			return late + " " + p.Hide(mask.Data, thrown.Error())
		}
		return late
	})
	if err == nil {
		p.Say("The expression is true.")
	}
	return err
}

// admitScript judges the page that the tab shows now, which may have changed during the wait.
func admitScript(ctx context.Context, p *call.PageCall, source string) error {
	if p.Page.Loading().IsOfForm() && reloads.MatchString(source) {
		return errScriptResubmits
	}
	if p.Gate != nil { // a command that is sent during a navigation runs in the next page
		if err := p.Page.Ready(ctx, max(time.Until(p.Actor.Deadline), call.MinAnswerTime)); err != nil {
			return err
		}
	}
	if err := p.TabGate.EnterPage(); err != nil {
		return err
	}
	return p.AdmitShownFiles(ctx)
}
