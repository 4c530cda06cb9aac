package form

import (
	"context"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy/vault"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// FillSecret is Fill with a named secret, for a text field on one of its sites.
func FillSecret(ctx context.Context, a *action.Actor, t action.Target, secret vault.Secret) (Filled, error) {
	e, err := a.PrepareField(ctx, t, func(e *action.Element) error {
		if !action.IsTextField(e.Node) && !e.Is(dom.Editable) {
			return wire.Errorf(wire.InvalidArgument, "target is %s, and a secret goes only into a text field.", e)
		}
		return nil
	})
	if err != nil {
		return Filled{}, err
	}
	if err := checkSites(ctx, e, secret); err != nil {
		return Filled{}, action.ExplainDetached(e, err)
	}
	if action.IsBox(e.Node) {
		return Filled{}, wire.Errorf(wire.InvalidArgument, "target is %s, which takes one character. Spread over such boxes, a secret could not be masked.", e)
	}
	return fillText(ctx, a, e, secret.Value, Then{})
}

// checkSites also looks at the frames around the field, since any of them could take the focus just before the text arrives.
func checkSites(ctx context.Context, e action.Element, secret vault.Secret) error {
	for frame := e.Frame; frame != nil; frame = frame.Parent() {
		doc, err := frame.Read(ctx, probe.Narrowing{IDs: []dom.ID{0}})
		if err != nil {
			return err
		}
		madeByParent := !frame.IsTop() && strings.HasPrefix(doc.URL, "about:")
		if !madeByParent && !secret.Allows(doc.URL) {
			return wire.Errorf(wire.Denied, "The secret %s is only for %s, and the field lies within %s. Nothing was entered.",
				quote.String(secret.Name, 64), quote.Line(strings.Join(secret.Sites, ", ")), quote.URL(doc.URL))
		}
	}
	return nil
}
