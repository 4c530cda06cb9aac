package devtools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page/conditions"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/urlpattern"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	// A mock can be a page or a script, so adding one counts as running a script.
	call.Declare(call.Tool{
		Name: "route", Tier: call.Extra, Category: policy.Eval, Actions: map[policy.Category]string{policy.Read: "list clear"},
		Description: "Mock, delay or fail the tab's requests.",
	}, route)
}

const (
	maxRoutes      = 50
	maxRouteBodies = 16 << 20 // of one tab together
	maxHeaderBytes = 8 << 10
)

type routeArgs struct {
	Action string `json:"action" arg:"required" enum:"add list clear"`
	URL    string `json:"url" is:"pattern" range:"1 2000" help:"Part, or glob"`
	Method string `json:"method" range:"1 20"`
	Handling
	UserRequested bool `json:"userRequested" arg:"unlisted"` // named by the error that calls for it
	TimeoutMs     *int `json:"timeoutMs" range:"0 600000" arg:"unlisted"`
	call.OnTab
}

// Handling is in the arguments that say what a route does.
type Handling struct {
	Status  int          `json:"status" range:"200 599"`
	Headers wire.RawJSON `json:"headers"`
	Body    *string      `json:"body" is:"code"`
	Path    string       `json:"path" is:"source"`
	DelayMs int          `json:"delayMs" range:"0 600000"`
	Abort   bool         `json:"abort"`
	Times   int          `json:"times" range:"1 1000000"`
}

func (h Handling) answers() bool { return h.Status != 0 || h.Body != nil || h.Path != "" }

var httpToken = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")

// Check refuses arguments that are missing, malformed or at odds.
func (args routeArgs) Check() error {
	invalid := func(text string, values ...any) error { return wire.Errorf(wire.InvalidArgument, text, values...) }
	acts := args.answers() || args.Abort || args.DelayMs != 0
	switch _, badURL := urlpattern.Matcher(args.URL); {
	case badURL != nil:
		return invalid("url is not a regular expression: %s.", quote.Line(quote.Cut(badURL.Error(), 200)))
	case args.Method != "" && !httpToken.MatchString(args.Method):
		return invalid("method must be one such as GET or POST, not %s.", quote.String(args.Method, 20))
	case args.Action != "add" && (acts || args.Headers != nil || args.Times != 0):
		return invalid("The action %s takes only url and method.", args.Action)
	case args.Action != "add":
		return nil
	case args.URL == "":
		return invalid(`url is required for the action add; "**" takes every request.`)
	case args.Headers != nil && !args.answers():
		return invalid("headers are those of a mocked response, so they need status, body or path.")
	case !acts:
		return invalid("Say what the route does: give status, body or path to mock, abort to fail, or delayMs.")
	case args.Abort && args.answers():
		return invalid("abort does not go with status, body or path.")
	case args.Body != nil && args.Path != "":
		return invalid("Give either body or path.")
	}
	_, err := args.headers()
	return err
}

func (h Handling) headers() (map[string]string, error) {
	if len(h.Headers) > maxHeaderBytes {
		return nil, wire.Errorf(wire.TooLarge, "headers take %d bytes; the limit is %d.", len(h.Headers), maxHeaderBytes)
	}
	var given map[string]wire.RawJSON
	_ = wire.ParseJSON(h.Headers, &given) // it is an object, or left out
	headers := map[string]string{}
	for name, raw := range given {
		value := string(raw)
		isText := raw.Kind() == '0' || raw.Kind() == '"' && wire.ParseJSON(raw, &value) == nil
		if !httpToken.MatchString(name) {
			return nil, wire.Errorf(wire.InvalidArgument, "headers has %s, which is not the name of a header.", quote.String(name, 60))
		}
		if !isText || strings.ContainsAny(value, "\r\n\x00") {
			return nil, wire.Errorf(wire.InvalidArgument, "The header %s must be one line of text.", quote.String(name, 60))
		}
		headers[strings.ToLower(name)] = value
	}
	return headers, nil
}

// Categories adds that of an upload where a file is given to the page.
func (args routeArgs) Categories() []policy.Category {
	if args.Path != "" {
		return []policy.Category{policy.Eval, policy.Upload}
	}
	return nil
}

// selects reports whether list or clear means the route.
func (args routeArgs) selects(r *conditions.Route) bool {
	return (args.URL == "" || args.URL == r.URL) && (args.Method == "" || strings.EqualFold(args.Method, r.Method))
}

func route(ctx context.Context, c *call.Call, args routeArgs) error {
	return c.WithTab(ctx, call.OnPage{TimeoutMs: args.TimeoutMs, OnTab: args.OnTab}, func(p *call.PageCall) error {
		if args.Action == "add" {
			return addRoute(ctx, p, args)
		}
		// The page may be waiting for one of the routes, so it is not asked anything.
		if err := p.Attach(ctx); err != nil {
			return err
		}
		if args.Action == "clear" {
			return clearRoutes(ctx, p, args)
		}
		showRoutes(p, slices.DeleteFunc(p.Tab.Routes(), func(r conditions.Route) bool { return !args.selects(&r) }))
		return nil
	})
}

func addRoute(ctx context.Context, p *call.PageCall, args routeArgs) error {
	added, err := newRoute(ctx, p, args)
	if err != nil {
		return err
	}
	if err := p.Open(ctx); err != nil {
		return err
	}
	if p.Page.HasRawFetch() {
		return wire.Errorf(wire.Denied, "A raw Fetch.enable intercepts this tab's requests. Send Fetch.disable with browser_cdp first.")
	}
	added.Site = policy.SiteOf(p.Page.Loading().URL)
	routes, size := []*conditions.Route{added}, added.Size
	earlier := p.Page.Conditions().Value().Routes
	for _, r := range earlier {
		if hidden := added.Times == 0 && r.URL == added.URL && r.Method == added.Method; !hidden {
			routes, size = append(routes, r), size+r.Size
		}
	}
	if len(routes) > maxRoutes || size > maxRouteBodies {
		return wire.Errorf(wire.TooLarge, "A tab can have %d routes, with %d MB of bodies in all. Clear some first.", maxRoutes, maxRouteBodies>>20)
	}
	view := viewOf(p, *added)
	if err := impose(ctx, p, p.Page.Conditions().WithRoutes(routes)); err != nil {
		return err
	}
	p.SetValue(view)
	p.Show(wording.Either(len(routes) > len(earlier), "Added ", "Replaced the route with ") + view.String())
	if p.Gate != nil && p.Gate.Rules.HasSiteRules() {
		p.Say("[It passes over the pages and frames of sites where the rules refuse a script, or would ask first]")
	}
	return nil
}

func newRoute(ctx context.Context, p *call.PageCall, args routeArgs) (*conditions.Route, error) {
	headers, err := args.headers()
	if err != nil {
		return nil, err
	}
	r := &conditions.Route{URL: args.URL, Method: strings.ToUpper(args.Method), Headers: headers, DelayMs: args.DelayMs, Abort: args.Abort, Times: args.Times}
	if args.answers() {
		r.Status = cmp.Or(args.Status, 200)
	}
	if args.Body != nil {
		r.SetBody([]byte(*args.Body))
	}
	if args.Path == "" {
		return r, nil
	}
	file, err := p.Files().Find(ctx, args.Path)
	if err != nil {
		return nil, err
	}
	if err := p.AdmitSecret(file.Secret, quote.Line(file.Path), "given to a page", args.UserRequested); err != nil {
		return nil, err
	}
	if _, given := headers["content-type"]; !given && file.Type != "" {
		headers["content-type"] = file.Type + wording.When(strings.HasPrefix(file.Type, "text/") && !strings.Contains(file.Type, ";"), "; charset=utf-8")
	}
	body, err := p.Files().Read(ctx, args.Path, maxRouteBodies)
	r.SetBody(body)
	return r, err
}

func clearRoutes(ctx context.Context, p *call.PageCall, args routeArgs) error {
	all := p.Page.Conditions().Value().Routes
	left := slices.DeleteFunc(slices.Clone(all), args.selects)
	if len(left) == len(all) && args.URL+args.Method != "" {
		showRoutes(p, p.Tab.Routes())
		return wire.Errorf(wire.NotFound, "No route was added with that url and method, so none was cleared.")
	}
	if _, err := p.Tab.SetConditions(ctx, p.Page, p.Page.Conditions().WithRoutes(left)); err != nil {
		return err
	}
	p.Say("Cleared %s%s.", wording.Count(len(all)-len(left), "route"), wording.When(len(left) > 0, fmt.Sprintf("; %d left", len(left))))
	return nil
}

// routeView is a route as replies show it: without its headers and body, which may hold secrets.
type routeView struct {
	URL      string `json:"url"`
	Method   string `json:"method,omitempty"`
	Outcome  string `json:"outcome"`
	Status   int    `json:"status,omitzero"`
	Bytes    int    `json:"bytes,omitzero"`
	DelayMs  int    `json:"delayMs,omitzero"`
	Times    int    `json:"times,omitzero"`
	Hits     int    `json:"hits"`
	AtLeast  bool   `json:"incomplete,omitzero"` // Hits is only a lower bound
	LostBody bool   `json:"lostBody,omitzero"`
}

func viewOf(p *call.PageCall, r conditions.Route) routeView {
	return routeView{p.Hide(mask.Data, r.URL), r.Method, r.Outcome(), r.Status, r.Size, r.DelayMs, r.Times, r.Hits, r.Restored && r.Times == 0, r.LostBody()}
}

func (v routeView) String() string {
	does := map[string]string{conditions.Mocked: fmt.Sprint(v.Status), conditions.Aborted: "abort", conditions.Delayed: "the server"}[v.Outcome]
	if v.LostBody {
		does += " (its body was lost when the extension restarted; add it again)"
	} else if v.Bytes > 0 {
		does += " with " + wording.Size(int64(v.Bytes))
	}
	does += wording.When(v.DelayMs > 0, fmt.Sprintf(" after %d ms", v.DelayMs)) + wording.When(v.Times > 0, ", "+wording.Count(v.Times, "time"))
	return strings.TrimSpace(v.Method+" "+quote.URL(v.URL)) + " → " + does
}

func showRoutes(p *call.PageCall, routes []conditions.Route) {
	sayNone(p, len(routes), len(p.Page.Conditions().Value().Routes), "route")
	views := []routeView{}
	for _, r := range routes {
		v := viewOf(p, r)
		views = append(views, v)
		p.Show(fmt.Sprintf("%s; took %s%s%s", v, wording.When(v.AtLeast, "at least "), wording.Count(v.Hits, "request"),
			wording.When(v.Times > 0 && v.Hits == v.Times, ", and is used up")))
	}
	p.SetValue(views)
}
