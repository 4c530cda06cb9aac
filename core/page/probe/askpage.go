package probe

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// AskPageWorld runs a function on an element in the page's own world, where frameworks keep their data, and decodes the JSON text that it returns.
// The page decides the answer.
func (p *Probe) AskPageWorld(ctx context.Context, id dom.ID, function string, into any) error {
	node, err := p.BackendID(ctx, id)
	if err != nil {
		return err
	}
	group, release := p.objectGroup()
	defer release()
	resolved, err := cdp.Call(ctx, p.session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: node, ObjectGroup: group})
	if err != nil {
		return classify(err)
	}
	returned, err := cdp.Call(ctx, p.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ObjectID: resolved.Object.ObjectID, ReturnByValue: new(true), Silent: new(true),
	})
	answer, err := result(runtime.EvaluateResult(returned), err)
	if err != nil {
		return err
	}
	var text string
	if err := wire.ParseJSON(answer.Value, &text); err != nil {
		return err
	}
	return wire.ParseJSON([]byte(text), into)
}
