package tools

import (
	"context"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/action/form"
	"pi-browser/core/call"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/tools/transfer"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "locator", Tier: call.Extra, Category: policy.Input,
		Description: "Act on or read an element: hover, drag, check, select, count and more.",
		Finds:       "count innerText textContent allTextContents inputValue getAttribute isVisible isEnabled isChecked waitFor",
		Actions: map[policy.Category]string{
			policy.Read: "count innerText textContent allTextContents inputValue getAttribute isVisible isEnabled isChecked " +
				"waitFor elementInfo elementScreenshot",
			policy.Download: "downloadMedia",
		},
	}, locate)
}

type locatorArgs struct {
	Target string   `json:"target" is:"target" arg:"required"`
	Action string   `json:"action" arg:"required" enum:"click dblclick fill type press selectOption check uncheck hover focus dragTo count innerText textContent allTextContents inputValue getAttribute isVisible isEnabled isChecked waitFor elementInfo elementScreenshot downloadMedia"` //nolint:lll // a tag cannot be broken
	Text   *string  `json:"text" is:"secret" help:"fill, type"`
	Key    string   `json:"key" is:"secret" help:"press"`
	Values []string `json:"values" is:"secret" help:"selectOption: labels or values"`
	To     string   `json:"to" is:"target" help:"dragTo: a target"`
	HoldMs *int     `json:"holdMs" range:"0 10000" help:"dragTo: press this long first"`
	Name   string   `json:"name" help:"getAttribute"`
	State  string   `json:"state" help:"waitFor" enum:"visible hidden attached detached enabled"`
	Path   string   `json:"path" is:"path" help:"elementScreenshot, downloadMedia"`
	// Overwrite is named by the error that calls for it.
	Overwrite bool `json:"overwrite" arg:"unlisted"`
	Pressing
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args locatorArgs) Check() error {
	switch args.Action {
	case "fill", "type":
		if args.Action == "type" && args.Text != nil {
			return checkTyped(*args.Text)
		}
		return call.Needs(args.Action, "text", args.Text != nil)
	case "press":
		return call.Needs(args.Action, "key", args.Key != "")
	case "selectOption":
		return call.Needs(args.Action, "values", args.Values != nil || args.Text != nil)
	case "dragTo":
		return call.Needs(args.Action, "to", args.To != "")
	case "getAttribute":
		return call.Needs(args.Action, "name", args.Name != "")
	}
	return nil
}

func locate(ctx context.Context, c *call.Call, args locatorArgs) error {
	switch args.Action {
	case "click", "dblclick", "fill", "type", "press", "selectOption", "check", "uncheck", "hover", "focus", "dragTo":
		return call.Acting(operateElement)(ctx, c, args)
	}
	return call.Reading(readElement)(ctx, c, args)
}

func operateElement(ctx context.Context, p *call.PageCall, args locatorArgs) error {
	t, err := action.ParseTarget(args.Target)
	if err != nil {
		return err
	}
	switch args.Action {
	case "click":
		return click(ctx, p, args.Target, args.Pressing, 1)
	case "dblclick":
		return click(ctx, p, args.Target, args.Pressing, 2)
	case "fill":
		return fill(ctx, p, fillArgs{Target: args.Target, Text: args.Text})
	case "type":
		return typeText(ctx, p, typeArgs{Target: args.Target, Text: *args.Text})
	case "press":
		return pressKey(ctx, p, keyArgs{Target: args.Target, Key: args.Key})
	case "selectOption":
		if args.Values == nil {
			args.Values = []string{*args.Text}
		}
		filled, err := form.Select(ctx, p.Actor, t, args.Values)
		if err == nil {
			readBackLater(ctx, p, filled)
		}
		return showIfDone(p, err, "Selected in %s.", filled)
	case "check", "uncheck":
		e, clicked, err := form.Check(ctx, p.Actor, t, args.Action == "check")
		if err == nil {
			readBackLater(ctx, p, e)
		}
		if !clicked {
			return showIfDone(p, err, "Already %sed: %s.", args.Action, e.InRow())
		}
		return showIfDone(p, err, "%s %s.", wording.Either(args.Action == "check", "Checked", "Unchecked"), e.InRow())
	case "hover":
		e, err := p.Actor.Hover(ctx, t)
		return showIfDone(p, err, "Hovering over %s.", e)
	case "focus":
		e, err := p.Actor.Focus(ctx, t)
		return showIfDone(p, err, "Focused %s.", e)
	}
	return drag(ctx, p, t, args.To, args.HoldMs)
}

func readElement(ctx context.Context, p *call.PageCall, args locatorArgs) error {
	t, err := action.ParseTarget(args.Target)
	if err != nil {
		return err
	}
	switch args.Action {
	case "count", "allTextContents", "isVisible":
		return readMatches(ctx, p, t, args.Action)
	case "waitFor":
		return waitForElement(ctx, p, t, args.State)
	case "elementScreenshot":
		return takeScreenshot(ctx, p, screenshotArgs{Target: args.Target, Path: args.Path, Overwrite: args.Overwrite})
	}
	return p.Actor.Read(ctx, t, func(e action.Element) error {
		switch args.Action {
		case "innerText", "textContent":
			texts, err := e.Probe.Texts(ctx, []dom.ID{e.ID}, args.Action)
			if err == nil {
				p.ShowValue(texts[0])
			}
			return err
		case "inputValue":
			return inputValue(ctx, p, e)
		case "getAttribute":
			attributes, err := e.Probe.Attributes(ctx, e.ID)
			if value, ok := attributes[args.Name]; ok {
				p.ShowValue(value)
			} else if value, ok := attributes[strings.ToLower(args.Name)]; ok {
				p.ShowValue(value)
			} else if err == nil {
				p.ShowValue(nil)
			}
			if e.Is(dom.Secret) && strings.EqualFold(args.Name, "value") {
				p.Say("[A password field; its value is never returned]")
			}
			return err
		case "isEnabled":
			p.ShowValue(action.IsEnabled(e))
			return nil
		case "isChecked":
			checked, err := form.IsChecked(ctx, e)
			if err == nil {
				p.ShowValue(checked)
			}
			if form.IsMixed(e) {
				p.Say("[It is mixed: neither checked nor clear]")
			}
			return err
		case "downloadMedia":
			return transfer.SaveMedia(ctx, p, e, call.Saving{Path: args.Path, Overwrite: args.Overwrite})
		}
		return showElementInfo(ctx, p, e)
	})
}

// readMatches answers what needs no single match, and so does not wait for one.
func readMatches(ctx context.Context, p *call.PageCall, t action.Target, question string) error {
	elements, err := p.Actor.Search(ctx, t)
	switch {
	case err != nil:
		return err
	case question == "count":
		p.ShowValue(len(elements))
	case question == "isVisible" && len(elements) > 1:
		return p.Actor.Ambiguous(ctx, t, elements)
	case question == "isVisible" && len(elements) == 0:
		p.ShowValue(false)
		p.Say("[Nothing matches the target]")
	case question == "isVisible":
		visible, err := action.IsVisible(ctx, elements[0])
		if err != nil {
			return err
		}
		p.ShowValue(visible)
	case len(elements) == 0:
		p.ShowValue([]string{})
	default:
		ids := make([]dom.ID, len(elements))
		for i, e := range elements {
			ids[i] = e.ID
		}
		texts, err := elements[0].Probe.Texts(ctx, ids, "textContent")
		if err != nil {
			return err
		}
		p.ShowValue(texts)
	}
	return nil
}

func inputValue(ctx context.Context, p *call.PageCall, e action.Element) error {
	field, err := form.Value(ctx, e)
	switch {
	case err != nil:
		return err
	case field.Secret:
		p.SetValue(nil)
		p.Say("[A password field with %s; its value is never returned]", wording.Count(field.Length, "character"))
	default:
		p.SetValue(field.Value)
		p.Show(quote.JSON(wire.JSON(snapshot.MarkIfSecret(e.Node, field.Value))))
	}
	return nil
}
