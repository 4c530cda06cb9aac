package tools

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("cdp", Extra, Scripting, "Send a raw Chrome DevTools Protocol command to the tab. events (names, or Domain.*) subscribes, and returns those buffered so far.", rawCDP)
}

var (
	cdpName = regexp.MustCompile(`^[A-Z][A-Za-z]*\.([a-z][A-Za-z0-9]*|\*)$`)
	// What these commands set up ends with the attachment.
	lasting = regexp.MustCompile(`\.(enable|set|add|start|emulate)`)
)

type cdpArgs struct {
	Method string       `json:"method"`
	Params wire.RawJSON `json:"params"`
	Events []string     `json:"events" range:"0 100"`
	// These are named by the errors that call for them.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	Resubmit      bool `json:"resubmit" arg:"unlisted"`
	OnPage
}

// These domains act on the whole browser, whichever tab they are sent to. Extensions are refused most of them, but a CDP host is not.
var browserDomains = []string{
	"Target", "Browser", "Extensions", "Tracing", "SystemInfo", "Memory", "ServiceWorker", "BackgroundService", "PWA", "Cast", "Tethering", "BluetoothEmulation",
}

// What to do in place of commands of other domains that do so too.
var browserCommands = map[string]string{
	"Page.bringToFront":           `Use browser_select_tab with "show": true.`,
	"Page.setDownloadBehavior":    "Use browser_download.",
	"Page.crash":                  "Use browser_close_tab.",
	"Network.clearBrowserCookies": "Network.deleteCookies removes those of one site.",
	"Storage.clearCookies":        "Network.deleteCookies removes those of one site.",
	"Network.clearBrowserCache":   "Network.setCacheDisabled passes the cache by.",
}

// allowedCDP refuses what would reach past the tab, or around the rules of the other tools.
func (c *call) allowedCDP(args cdpArgs, closesUsersTab bool) error {
	domain, _, _ := strings.Cut(args.Method, ".")
	// Undecoded, so that a member of the wrong type cannot hide another.
	var params struct {
		URL    wire.RawJSON `json:"url"`
		Target wire.RawJSON `json:"targetId"`
	}
	if err := wire.ParseJSON(args.Params, &params); err != nil {
		return wire.Errorf(wire.InvalidArgument, "params cannot be read: %v", err)
	}
	var url string
	_ = wire.ParseJSON(params.URL, &url) // the browser refuses one that is no string
	switch method := args.Method; {
	case method == "Target.getTargetInfo" && params.Target != nil:
		return wire.Errorf(wire.Denied, "Target.getTargetInfo is for this tab only. Leave out targetId.")
	case method == "Target.getTargetInfo", method == "Browser.getVersion":
	case slices.Contains(browserDomains, domain), browserCommands[method] != "":
		return wire.Errorf(wire.Denied, "%s reaches beyond this tab. %s", method, cmp.Or(browserCommands[method], "Use the tab tools."))
	case closesUsersTab:
		return wire.Errorf(wire.Denied, "Page.close could destroy the user's work. Use browser_close_tab.")
	case (method == "Page.navigate" || method == "Network.loadNetworkResource") && url != "":
		_, err := c.destination(url)
		return err
	}
	return nil
}

func (args cdpArgs) check() error {
	if args.Method == "" && len(args.Events) == 0 {
		return wire.Errorf(wire.InvalidArgument, "method is required, unless you give events.")
	}
	if args.Method != "" && (!cdpName.MatchString(args.Method) || strings.HasSuffix(args.Method, "*")) {
		return wire.Errorf(wire.InvalidArgument, "method must look like Runtime.evaluate, not %s.", quote.String(args.Method, 60))
	}
	if i := slices.IndexFunc(args.Events, func(name string) bool { return !cdpName.MatchString(name) }); i >= 0 {
		return wire.Errorf(wire.InvalidArgument, "events[%d] must look like Page.lifecycleEvent or Page.*, not %s.", i, quote.String(args.Events[i], 60))
	}
	return nil
}

func rawCDP(ctx context.Context, c *call, args cdpArgs) error {
	if args.Params == nil {
		args.Params = wire.RawJSON("{}")
	}
	return c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		if err := c.allowedCDP(args, args.Method == "Page.close" && p.turn.IsUsers()); err != nil {
			return err
		}
		if err := c.admitCDPFiles(ctx, args); err != nil {
			return err
		}
		// A raw command may be the very thing that a blocked or paused page is waiting for.
		if err := p.attach(ctx); err != nil {
			return err
		}
		if err := p.keepFromOwnPages(ctx); err != nil {
			return err
		}
		if err := p.admitCDP(ctx, args); err != nil {
			return err
		}
		p.userRequested = args.UserRequested
		if err := p.spareUsersThings(ctx, args); err != nil {
			return err
		}
		p.Page.Record(args.Events)
		return p.sendCDP(ctx, args)
	})
}

// spareUsersThings holds a raw command to the other tools' rules on secret files, unsaved work and forms.
func (p *pageCall) spareUsersThings(ctx context.Context, args cdpArgs) error {
	p.Page.AwaitFrames(ctx, leastToAnswer)
	if !slices.Contains([]string{"Page.navigate", "Page.reload", "Page.navigateToHistoryEntry"}, args.Method) {
		return p.admitShownFiles(ctx)
	}
	if p.turn.IsUsers() {
		if err := p.spareUsersWork(ctx); err != nil {
			return err
		}
	}
	if args.Method != "Page.reload" || args.Resubmit {
		return nil
	}
	return p.Page.RefuseIfMayResubmit(ctx)
}

// keepFromOwnPages also refuses a tab that could go back to one: a raw command can leave a script for the tab's next document.
func (p *pageCall) keepFromOwnPages(ctx context.Context) error {
	if p.keeper.IsOwnPage(p.Page.Loading().URL) {
		return session.ErrOwnPage
	}
	if p.keeper.Host.ExtensionID == "" {
		return nil
	}
	for tries := 1; ; tries++ {
		entries, _, err := p.Page.History(ctx)
		if port.Refused(err) && tries < 20 { // as it is for a moment, while one document gives way to the next
			time.Sleep(25 * time.Millisecond)
			continue
		}
		for _, entry := range entries {
			if p.keeper.IsOwnPage(entry.URL) {
				return wire.Errorf(wire.Denied, "This tab has one of pi-browser's own pages in its history, so it takes no raw commands. Use a new tab.")
			}
		}
		return err
	}
}

func (p *pageCall) sendCDP(ctx context.Context, args cdpArgs) error {
	var data struct {
		Value  wire.RawJSON `json:"value,omitzero"`
		Events []page.Event `json:"events,omitzero"`
		loss
	}
	if args.Method != "" {
		p.turn.Acting()
		p.Page.PrepareFor(args.Method)
		p.Page.SetPatience(max(args.timeout(navigationTimeout), leastToAnswer))
		switch err := p.Page.Session().Call(ctx, args.Method, args.keepFromLocalText(), &data.Value); {
		case port.Refused(err):
			return wire.Errorf(wire.CDPError, "%s: %s", args.Method, quote.Line(err.Error()))
		case errors.Is(err, page.ErrUnresponsive):
			return wire.Errorf(wire.Timeout, "%s was sent, but got no answer in time.", args.Method)
		case err != nil:
			return err
		}
		p.Page.Restore(args.Method)
		if lasting.MatchString(args.Method) {
			p.Page.Hold()
		}
		if err := p.showRaw(ctx, args, data.Value); err != nil {
			return err
		}
	}
	if len(args.Events) > 0 {
		data.Events, data.Dropped, data.Incomplete = p.Page.TakeRecorded(args.Events)
		if data.Events == nil {
			data.Events = []page.Event{}
		}
		p.say("[%s]", count(len(data.Events), "event"))
		p.sayDropped(data.loss, "event")
		for _, event := range data.Events {
			p.show(event.Method + " " + quote.JSON(event.Params))
		}
	}
	p.reply.Data = wire.JSON(data)
	return nil
}

// showRaw prints a result. A picture or a PDF goes to a file instead, since its base64 is of no use to a model.
func (p *pageCall) showRaw(ctx context.Context, args cdpArgs, result wire.RawJSON) error {
	var params struct {
		Format string `json:"format"`
	}
	var picture struct {
		Data []byte `json:"data"`
	}
	name := map[string]string{"Page.captureScreenshot": "screenshot.", "Page.printToPDF": "page."}[args.Method]
	if name == "" || wire.ParseJSON(args.Params, &params) != nil || wire.ParseJSON(result, &picture) != nil || len(picture.Data) == 0 {
		p.show(quote.JSON(result))
		return nil
	}
	format := "pdf"
	if args.Method == "Page.captureScreenshot" {
		format = cmp.Or(params.Format, "png") // the browser has refused any that is no format
	}
	path, err := p.saveFile(ctx, Saving{}, name+format, picture.Data)
	if err == nil {
		p.show(quote.Cut(quote.JSON(result), 60))
		p.say("[data is saved, decoded, in %s]", path)
	}
	return err
}
