package tools

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/quote"
	"pi-browser/core/script"
	"pi-browser/core/tabs"
	"pi-browser/core/wire"
)

func init() {
	declare("evaluate", Everyday, Scripting, "Run JavaScript in the page: an expression, or a function that is given the target.", reading(evaluate))
	declare("cdp", Extra, Scripting, "Send a raw Chrome DevTools Protocol command to the tab. events (names, or Domain.*) subscribes, and returns those buffered so far.", rawCDP)
}

func evaluate(ctx context.Context, p *pageCall, args struct {
	Expression string `json:"expression" arg:"required" range:"1 8000000"`
	Target     string `json:"target"`
	OnPage
}) error {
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

var cdpName = regexp.MustCompile(`^[A-Z][A-Za-z]*\.([a-z][A-Za-z0-9]*|\*)$`)

type cdpArgs struct {
	Method string       `json:"method"`
	Params wire.RawJSON `json:"params"`
	Events []string     `json:"events" range:"0 100"`
	OnPage
}

// allowedCDP refuses what would reach past the tab, or around the rules of the other tools.
func (c *call) allowedCDP(args cdpArgs, claimed bool) error {
	domain, _, _ := strings.Cut(args.Method, ".")
	switch {
	case domain == "Target" && args.Method != "Target.getTargetInfo", domain == "Browser" && args.Method != "Browser.getVersion", domain == "Extensions":
		return wire.Errorf(wire.Denied, "%s reaches beyond this tab. Use the tab tools.", args.Method)
	case args.Method == "Page.close" && claimed, args.Method == "Page.crash":
		return wire.Errorf(wire.Denied, "%s could destroy the user's work. Use browser_close_tab.", args.Method)
	}
	var params struct {
		URL    string `json:"url"`
		Target string `json:"targetId"`
	}
	_ = wire.ParseJSON(args.Params, &params) // the browser refuses parameters of the wrong type
	switch {
	case args.Method == "Target.getTargetInfo" && params.Target != "":
		return wire.Errorf(wire.Denied, "Target.getTargetInfo is for this tab only. Leave out targetId.")
	case (args.Method == "Page.navigate" || args.Method == "Network.loadNetworkResource") && params.URL != "":
		_, err := c.destination(params.URL)
		return err
	}
	return nil
}

func rawCDP(ctx context.Context, c *call, args cdpArgs) error {
	if args.Method == "" && len(args.Events) == 0 {
		return wire.Errorf(wire.InvalidArgument, "method is required, unless you give events.")
	}
	if args.Method != "" && (!cdpName.MatchString(args.Method) || strings.HasSuffix(args.Method, "*")) {
		return wire.Errorf(wire.InvalidArgument, "method must look like Runtime.evaluate, not %s.", quote.String(args.Method, 60))
	}
	if i := slices.IndexFunc(args.Events, func(name string) bool { return !cdpName.MatchString(name) }); i >= 0 {
		return wire.Errorf(wire.InvalidArgument, "events[%d] must look like Page.lifecycleEvent or Page.*, not %s.", i, quote.String(args.Events[i], 60))
	}
	if len(args.Params) == 0 || string(args.Params) == "null" {
		args.Params = wire.RawJSON("{}")
	}
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		if err := c.allowedCDP(args, p.turn.Record().Claimed); err != nil {
			return err
		}
		// A raw command may be the very thing that a blocked or paused page is waiting for.
		if err := p.attach(ctx); err != nil {
			return err
		}
		if p.keeper.IsOwnPage(p.Page.Loading().URL) {
			return tabs.ErrOwnPage
		}
		p.Page.Record(args.Events)
		return p.sendCDP(ctx, args)
	})
}

func (p *pageCall) sendCDP(ctx context.Context, args cdpArgs) error {
	var data struct {
		Value   wire.RawJSON `json:"value,omitzero"`
		Events  []page.Event `json:"events,omitzero"`
		Dropped int          `json:"dropped,omitzero"`
	}
	if args.Method != "" {
		p.turn.Acting()
		p.Page.SetPatience(max(args.timeout(navigationTimeout), leastToAnswer))
		switch err := p.Page.Session().Call(ctx, args.Method, args.Params, &data.Value); {
		case port.Refused(err):
			return wire.Errorf(wire.CDPError, "%s: %s", args.Method, quote.Line(err.Error()))
		case errors.Is(err, page.ErrUnresponsive):
			return wire.Errorf(wire.Timeout, "%s was sent, but got no answer in time.", args.Method)
		case err != nil:
			return err
		}
		p.Page.Restore(args.Method)
		p.show(quote.JSON(data.Value))
	}
	if len(args.Events) > 0 {
		data.Events, data.Dropped = p.Page.TakeRecorded(args.Events)
		if data.Events == nil {
			data.Events = []page.Event{}
		}
		p.say("[%s; %d dropped for lack of room]", count(len(data.Events), "event"), data.Dropped)
		for _, event := range data.Events {
			p.show(event.Method + " " + quote.JSON(event.Params))
		}
	}
	p.reply.Data = wire.JSON(data)
	return nil
}
