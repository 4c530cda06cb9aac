package devtools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page/journal"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "network", Tier: call.Extra, Category: policy.Read,
		Description: "List the tab's requests. requestId gives one's headers, timing, bodies and messages.",
	}, network)
}

type networkArgs struct {
	URL       string `json:"url" is:"pattern" help:"Part, or glob"`
	Method    string `json:"method"`
	Type      string `json:"type" enum:"document fetch script stylesheet image font media websocket other" help:"fetch includes XHR"`
	Status    string `json:"status" help:"Like 404, 5xx, failed or open"`
	RequestID string `json:"requestId"`
	Path      string `json:"path" is:"path" help:"Saves that response, unmasked; or else a .har of the list"`
	Overwrite bool   `json:"overwrite" arg:"unlisted"` // named by the error that calls for it
	MaxChars  int    `json:"maxChars" range:"1 500000" help:"Of each body, 5000; or message, 500"`
	Listing
}

var (
	statusFilter = regexp.MustCompile(`^([1-5](\d\d|xx)|failed|open|)$`)
	staticTypes  = []string{"script", "stylesheet", "image", "font", "media"}
)

// Check refuses arguments that are missing, malformed or at odds.
func (args networkArgs) Check() error {
	if !statusFilter.MatchString(strings.ToLower(args.Status)) {
		return wire.Errorf(wire.InvalidArgument, "status must be a code such as 404, a class such as 5xx, failed or open, not %s.",
			quote.String(args.Status, 40))
	}
	if args.Path != "" && args.RequestID == "" && !args.savesHAR() {
		return wire.Errorf(wire.InvalidArgument, "path needs a requestId, to save one response's body; or it must end in .har, to save all requests.")
	}
	return nil
}

func network(ctx context.Context, c *call.Call, args networkArgs) error {
	args.Status = strings.ToLower(args.Status)
	if err := c.CheckFree(ctx, call.Saving{Path: args.Path, Overwrite: args.Overwrite}); err != nil {
		return err
	}
	return c.WithTab(ctx, args.OnPage, func(p *call.PageCall) error {
		obstacle, err := openJournal(ctx, p)
		if err != nil {
			return err
		}
		began := p.Page != nil && p.Page.ListenToNetwork()
		if args.RequestID != "" {
			return showRequest(ctx, p, args, obstacle)
		}
		if args.savesHAR() {
			return saveHAR(ctx, p, args, obstacle, began)
		}
		incomplete := p.Tab.Config.Journal.Network.Incomplete()
		requests, dropped := p.Tab.Config.Journal.Network.Read(args.Clear)
		if began {
			sayUnrecorded(p, requests)
		}
		listRequests(p, args, requests, loss{dropped, incomplete})
		return nil
	})
}

// sayUnrecorded tells, on the first reading, what the log lacks of the present page.
func sayUnrecorded(p *call.PageCall, requests []*journal.Request) {
	loading := p.Page.Loading()
	sawLoading := loading.Status != 0 || slices.ContainsFunc(requests, func(r *journal.Request) bool { return r.BrowserID == loading.Document })
	if !sawLoading && strings.HasPrefix(loading.URL, "http") {
		p.Say("[The page loaded before recording began; browser_reload records all of it]")
	} else if len(p.Page.Sessions()) > 1 {
		p.Say("[The first requests of cross-site frames may be missing; from now on they are recorded]")
	}
}

func failed(r *journal.Request) bool { return r.State == "failed" || r.Status >= 400 }

func (args networkArgs) matcher() func(*journal.Request) bool {
	matchesURL := call.URLMatcher(args.URL)
	return func(r *journal.Request) bool {
		kind, status := r.Type, strconv.Itoa(r.Status)
		if kind == "xhr" {
			kind = "fetch"
		} else if !slices.Contains(staticTypes, kind) && kind != "document" && kind != "fetch" && kind != "websocket" {
			kind = "other"
		}
		matchesStatus := slices.Contains([]string{"", status, status[:1] + "xx"}, args.Status) ||
			args.Status == "failed" && failed(r) || args.Status == "open" && r.State == "open"
		return matchesURL(r.URL) && matchesStatus && (args.Method == "" || strings.EqualFold(args.Method, r.Method)) && (args.Type == "" || args.Type == kind)
	}
}

func listRequests(p *call.PageCall, args networkArgs, all []*journal.Request, lost loss) {
	var requests []*journal.Request
	matches := args.matcher()
	for _, r := range all {
		if matches(r) {
			requests = append(requests, r)
		}
	}
	sayNone(p, len(requests), len(all), "request")
	if before := len(requests); before > cmp.Or(args.Limit, listedEntries) && args.URL+args.Type+args.Status == "" {
		requests = slices.DeleteFunc(requests, func(r *journal.Request) bool { return slices.Contains(staticTypes, r.Type) && !failed(r) })
		if left := before - len(requests); left > 0 {
			p.Say("[%s left out; type lists scripts, stylesheets, images, fonts or media]", wording.Count(left, "static file"))
		}
	}
	gapBefore := map[*journal.Request]bool{}
	for i, r := range requests {
		gapBefore[r] = i > 0 && r.Attachment != requests[i-1].Attachment
	}
	const gap = "[Recording was interrupted here, so requests may be missing]"
	showLatest(p, args.Listing, requests, lost, "request", func(r *journal.Request) string {
		r.URL = p.Hide(mask.Data, r.URL)
		if gapBefore[r] {
			return gap + "\n" + requestLine(r, quote.URL(r.URL))
		}
		return requestLine(r, quote.URL(r.URL))
	})
	if len(requests) > 0 && requests[len(requests)-1].Earlier {
		p.Say(gap)
	}
}

func requestLine(r *journal.Request, url string) string {
	var outcome []string
	if r.Status != 0 {
		outcome = append(outcome, strconv.Itoa(r.Status))
	}
	switch {
	case r.State == "failed":
		outcome = append(outcome, "failed: "+quote.Line(r.Failure))
	case r.State == "unread":
		outcome = append(outcome, "body not read to its end")
	case r.State == "open" && (r.Status == 0 || r.Type != "fetch"): // a body that the page ignores has no end
		outcome = append(outcome, "still open")
	case r.State == "unknown" && r.Status == 0 && r.URL != "":
		outcome = append(outcome, "outcome not seen")
	}
	if r.Routed != "" {
		outcome = append(outcome, r.Routed+" by a route")
	}
	if len(r.Messages) > 0 {
		outcome = append(outcome, wording.Count(len(r.Messages), "message"))
	}
	if r.DurationMs > 0 {
		outcome = append(outcome, fmt.Sprintf("%d ms", r.DurationMs))
	}
	if r.Cached {
		outcome = append(outcome, "cached")
	} else if r.Bytes >= 1000 {
		outcome = append(outcome, fmt.Sprintf("%d kB", r.Bytes/1000))
	}
	return fmt.Sprintf("%s %s %s %s → %s", r.ID, r.Type, quote.Line(r.Method), cmp.Or(url, "(opened before the log begins)"), strings.Join(outcome, ", "))
}
