package tools

import (
	"context"
	"fmt"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
)

func init() {
	declare("locator", Extra, Operating, "Act on or read the element a target matches: hover, drag, check, select, count, read text or attributes, wait, save its media.", locate)
}

type locatorArgs struct {
	Target string   `json:"target" arg:"required"`
	Action string   `json:"action" arg:"required" enum:"click dblclick fill type press selectOption check uncheck hover focus dragTo count innerText textContent allTextContents inputValue getAttribute isVisible isEnabled isChecked waitFor elementInfo elementScreenshot downloadMedia"`
	Text   *string  `json:"text" help:"fill, type"`
	Key    string   `json:"key" help:"press"`
	Values []string `json:"values" help:"selectOption: labels or values"`
	To     string   `json:"to" help:"dragTo: a target"`
	HoldMs *int     `json:"holdMs" range:"0 10000" help:"dragTo: press this long first"`
	Name   string   `json:"name" help:"getAttribute"`
	State  string   `json:"state" help:"waitFor" enum:"visible hidden attached detached enabled"`
	Path   string   `json:"path" help:"elementScreenshot, downloadMedia"`
	// Overwrite is named by the error that calls for it.
	Overwrite bool `json:"overwrite" arg:"unlisted"`
	Pressing
	OnPage
}

func (args locatorArgs) check() error {
	switch args.Action {
	case "fill", "type":
		if args.Action == "type" && args.Text != nil {
			return checkTyped(*args.Text)
		}
		return needs(args.Action, "text", args.Text != nil)
	case "press":
		return needs(args.Action, "key", args.Key != "")
	case "selectOption":
		return needs(args.Action, "values", args.Values != nil || args.Text != nil)
	case "dragTo":
		return needs(args.Action, "to", args.To != "")
	case "getAttribute":
		return needs(args.Action, "name", args.Name != "")
	}
	return nil
}

func locate(ctx context.Context, c *call, args locatorArgs) error {
	switch args.Action {
	case "click", "dblclick", "fill", "type", "press", "selectOption", "check", "uncheck", "hover", "focus", "dragTo":
		return acting(operateElement)(ctx, c, args)
	}
	return reading(readElement)(ctx, c, args)
}

func operateElement(ctx context.Context, p *pageCall, args locatorArgs) error {
	t, err := action.ParseTarget(args.Target)
	if err != nil {
		return err
	}
	did := func(verb string, e fmt.Stringer, err error) error {
		if err == nil {
			p.show(fmt.Sprintf("%s %s.", verb, e))
		}
		return err
	}
	switch args.Action {
	case "click":
		return p.click(ctx, args.Target, args.Pressing, 1)
	case "dblclick":
		return p.click(ctx, args.Target, args.Pressing, 2)
	case "fill":
		return p.fill(ctx, []field{{Target: args.Target, Text: args.Text}})
	case "type":
		return p.typeText(ctx, args.Target, *args.Text)
	case "press":
		return p.pressKey(ctx, args.Target, args.Key)
	case "selectOption":
		if args.Values == nil {
			args.Values = []string{*args.Text}
		}
		filled, err := p.Select(ctx, t, args.Values)
		if err == nil {
			p.readBackLater(ctx, filled)
		}
		return did("Selected in", filled, err)
	case "check", "uncheck":
		e, clicked, err := p.Check(ctx, t, args.Action == "check")
		if err == nil {
			p.readBackLater(ctx, e)
		}
		if !clicked {
			return did("Already "+args.Action+"ed:", e, err)
		}
		return did(map[string]string{"check": "Checked", "uncheck": "Unchecked"}[args.Action], e, err)
	case "hover":
		e, err := p.Hover(ctx, t)
		return did("Hovering over", e, err)
	case "focus":
		e, err := p.Focus(ctx, t)
		return did("Focused", e, err)
	}
	return p.drag(ctx, t, args.To, args.HoldMs)
}

func readElement(ctx context.Context, p *pageCall, args locatorArgs) error {
	t, err := action.ParseTarget(args.Target)
	if err != nil {
		return err
	}
	switch args.Action {
	case "count", "allTextContents", "isVisible":
		return p.readMatches(ctx, t, args.Action)
	case "waitFor":
		return p.waitForElement(ctx, t, args.State)
	case "elementScreenshot":
		return takeScreenshot(ctx, p, screenshotArgs{Target: args.Target, Path: args.Path, Overwrite: args.Overwrite})
	}
	return p.Read(ctx, t, func(e action.Element) error {
		switch args.Action {
		case "innerText", "textContent":
			texts, err := e.Probe.Texts(ctx, []dom.ID{e.ID}, args.Action)
			if err == nil {
				p.result(texts[0])
			}
			return err
		case "inputValue":
			return p.inputValue(ctx, e)
		case "getAttribute":
			attributes, err := e.Probe.Attributes(ctx, e.ID)
			if value, ok := attributes[args.Name]; ok {
				p.result(value)
			} else if value, ok := attributes[strings.ToLower(args.Name)]; ok {
				p.result(value)
			} else if err == nil {
				p.result(nil)
			}
			if e.Is(dom.Secret) && strings.EqualFold(args.Name, "value") {
				p.say("[A password field; its value is never returned]")
			}
			return err
		case "isEnabled":
			p.result(action.IsEnabled(e))
			return nil
		case "isChecked":
			checked, err := action.IsChecked(e)
			if err == nil {
				p.result(checked)
			}
			if action.IsMixed(e) {
				p.say("[It is mixed: neither checked nor clear]")
			}
			return err
		case "downloadMedia":
			return p.saveMedia(ctx, e, Saving{args.Path, args.Overwrite})
		}
		return p.elementInfo(ctx, e)
	})
}

// readMatches answers what needs no single match, and so does not wait for one.
func (p *pageCall) readMatches(ctx context.Context, t action.Target, question string) error {
	elements, err := p.Search(ctx, t)
	switch {
	case err != nil:
		return err
	case question == "count":
		p.result(len(elements))
	case question == "isVisible" && len(elements) > 1:
		return p.Ambiguous(ctx, t, elements)
	case question == "isVisible" && len(elements) == 0:
		p.result(false)
		p.say("[Nothing matches the target]")
	case question == "isVisible":
		visible, err := action.IsVisible(ctx, elements[0])
		if err != nil {
			return err
		}
		p.result(visible)
	case len(elements) == 0:
		p.result([]string{})
	default:
		ids := make([]dom.ID, len(elements))
		for i, e := range elements {
			ids[i] = e.ID
		}
		texts, err := elements[0].Probe.Texts(ctx, ids, "textContent")
		if err != nil {
			return err
		}
		p.result(texts)
	}
	return nil
}

func (p *pageCall) inputValue(ctx context.Context, e action.Element) error {
	field, err := action.Value(ctx, e)
	switch {
	case err != nil:
		return err
	case field.Secret:
		p.value(nil)
		p.say("[A password field with %s; its value is never returned]", count(field.Length, "character"))
	default:
		p.result(field.Value)
	}
	return nil
}
