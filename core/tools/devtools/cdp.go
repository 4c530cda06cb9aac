// Package devtools declares the tools for developers: scripts, the console, requests and raw commands.
package devtools

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/page/navigation"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "cdp", Tier: call.Extra, Category: policy.Eval,
		Description: "Send a raw CDP command to the tab. events (names or Domain.*) subscribes, and returns those buffered.",
	}, rawCDP)
}

var (
	cdpName = regexp.MustCompile(`^[A-Z][A-Za-z]*\.([a-z][A-Za-z0-9]*|\*)$`)
	// What these commands set up ends with the attachment.
	lasting = regexp.MustCompile(`\.(enable|set|add|start|emulate)`)
)

type cdpArgs struct {
	Method string       `json:"method" is:"code"`
	Params wire.RawJSON `json:"params"`
	Events []string     `json:"events" range:"0 100"`
	// These are named by the errors that call for them.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	Resubmit      bool `json:"resubmit" arg:"unlisted"`
	call.OnPage
}

// These domains act on the whole browser, whichever tab they are sent to. Extensions are refused most of them, but a CDP host is not.
var browserDomains = strings.Fields("Target Browser Extensions Tracing SystemInfo Memory ServiceWorker BackgroundService PWA Cast Tethering BluetoothEmulation")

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
func allowedCDP(c *call.Call, args cdpArgs, closesUsersTab bool) error {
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
		_, err := c.Destination(url)
		return err
	}
	return nil
}

// Check refuses arguments that are missing, malformed or at odds.
func (args cdpArgs) Check() error {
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

func rawCDP(ctx context.Context, c *call.Call, args cdpArgs) error {
	if c.Frame.Remote { // no list of the commands that can reach a file would stay complete
		return wire.Errorf(wire.Denied, "The browser is on another machine, and raw commands could reach its files. "+
			"Use browser_evaluate, or the other tools.")
	}
	if args.Params == nil {
		args.Params = wire.RawJSON("{}")
	}
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
		if err := allowedCDP(c, args, args.Method == "Page.close" && p.Tab.IsUsers()); err != nil {
			return err
		}
		if err := admitCDPFiles(ctx, c, args); err != nil {
			return err
		}
		// A raw command may be the very thing that a blocked or paused page is waiting for.
		if err := p.Attach(ctx); err != nil {
			return err
		}
		if err := cmp.Or(keepFromOwnPages(ctx, p), spareConditions(p, args.Method)); err != nil {
			return err
		}
		if err := admitCDP(ctx, p, args); err != nil {
			return err
		}
		p.UserRequested = args.UserRequested
		if err := spareUsersThings(ctx, p, args); err != nil {
			return err
		}
		p.Page.Record(args.Events)
		return sendCDP(ctx, p, args)
	})
}

// spareUsersThings holds a raw command to the other tools' rules on secret files, unsaved work and forms.
func spareUsersThings(ctx context.Context, p *call.PageCall, args cdpArgs) error {
	p.Page.AwaitFrames(ctx, call.MinAnswerTime)
	if !slices.Contains([]string{"Page.navigate", "Page.reload", "Page.navigateToHistoryEntry"}, args.Method) {
		return p.AdmitShownFiles(ctx)
	}
	if p.Tab.IsUsers() {
		if err := p.SpareUsersWork(ctx); err != nil {
			return err
		}
	}
	if args.Method != "Page.reload" || args.Resubmit {
		return nil
	}
	return navigation.RefuseIfMayResubmit(ctx, p.Page)
}

// keepFromOwnPages also refuses a tab that could go back to one: a raw command can leave a script for the tab's next document.
func keepFromOwnPages(ctx context.Context, p *call.PageCall) error {
	if p.Browser.IsOwnPage(p.Page.Loading().URL) {
		return session.ErrOwnPage
	}
	if p.Browser.Host.ExtensionID == "" {
		return nil
	}
	for tries := 1; ; tries++ {
		entries, _, err := p.Page.History(ctx)
		if port.Refused(err) && tries < 20 { // as it is for a moment, while one document gives way to the next
			time.Sleep(25 * time.Millisecond)
			continue
		}
		for _, entry := range entries {
			if p.Browser.IsOwnPage(entry.URL) {
				return wire.Errorf(wire.Denied, "This tab has one of pi-browser's own pages in its history, so it takes no raw commands. Use a new tab.")
			}
		}
		return err
	}
}

func sendCDP(ctx context.Context, p *call.PageCall, args cdpArgs) error {
	var data struct {
		Value  wire.RawJSON            `json:"value,omitzero"`
		Events []journal.RecordedEvent `json:"events,omitzero"`
		loss
	}
	if args.Method != "" {
		p.Tab.Acting()
		p.Page.PrepareFor(args.Method)
		p.Page.SetPatience(max(args.Timeout(call.NavigationTimeout), call.MinAnswerTime))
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
		if err := showRaw(ctx, p, args, data.Value); err != nil {
			return err
		}
	}
	if len(args.Events) > 0 {
		data.Events, data.Dropped, data.Incomplete = p.Page.TakeRecorded(args.Events)
		if data.Events == nil {
			data.Events = []journal.RecordedEvent{}
		}
		p.Say("[%s]", wording.Count(len(data.Events), "event"))
		sayDropped(p.Call, data.loss, "event")
		for _, event := range data.Events {
			p.Show(event.Method + " " + quote.JSON(event.Params))
		}
	}
	p.Reply.Data = wire.JSON(data)
	return nil
}

// showRaw prints a result. A picture or a PDF goes to a file instead, since its base64 is of no use to a model.
func showRaw(ctx context.Context, p *call.PageCall, args cdpArgs, result wire.RawJSON) error {
	var params struct {
		Format string `json:"format"`
	}
	var picture struct {
		Data []byte `json:"data"`
	}
	name := map[string]string{"Page.captureScreenshot": "screenshot.", "Page.printToPDF": "page."}[args.Method]
	if name == "" || wire.ParseJSON(args.Params, &params) != nil || wire.ParseJSON(result, &picture) != nil || len(picture.Data) == 0 {
		p.Show(quote.JSON(result))
		return nil
	}
	format := "pdf"
	if args.Method == "Page.captureScreenshot" {
		format = cmp.Or(params.Format, "png") // the browser has refused any that is no format
	}
	path, err := p.SaveFile(ctx, call.Saving{}, name+format, picture.Data)
	if err == nil {
		p.Show(quote.Cut(quote.JSON(result), 60))
		p.Say("[data is saved, decoded, in %s]", path)
	}
	return err
}
