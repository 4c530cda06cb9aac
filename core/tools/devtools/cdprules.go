package devtools

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/call"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// These commands give the cookies of every site.
var allCookies = []string{"Network.getAllCookies", "Storage.getCookies"}

// admitCDP judges the sites that a raw command names or can reach, and the element that its input would go to.
func admitCDP(ctx context.Context, p *call.PageCall, args cdpArgs) error {
	if p.Gate == nil || args.Method == "" {
		return nil
	}
	if slices.Contains(allCookies, args.Method) && p.Gate.Rules.HasSiteRules() {
		return wire.Errorf(wire.Denied, "%s would also reach the sites that the rules protect. Network.getCookies gives those of this page.", args.Method)
	}
	params := args.members()
	stops := []error{admitNamedSites(p, params)}
	for _, cookie := range member[[]map[string]wire.RawJSON](params, "cookies") {
		stops = append(stops, admitNamedSites(p, cookie))
	}
	// A command that a paused or loading page is waiting for cannot wait for that page.
	if err := gate.Join(stops); err != nil || strings.HasPrefix(args.Method, "Debugger.") || strings.HasPrefix(args.Method, "Fetch.") {
		return err
	}
	isInput := strings.HasPrefix(args.Method, "Input.")
	if err := p.OpenWithin(ctx, call.MinAnswerTime); err != nil {
		if isInput || gate.StopIn(err) != nil {
			return err
		}
		return nil
	}
	if err := p.TabGate.EnterFrames(ctx); err != nil || !isInput {
		return err
	}
	return admitRawInput(ctx, p, args.Method, params)
}

// members returns the parameters undecoded, so that a member of the wrong type cannot hide another.
func (args cdpArgs) members() (params map[string]wire.RawJSON) {
	_ = wire.ParseJSON(args.Params, &params) // it is an object
	return params
}

func member[T any](params map[string]wire.RawJSON, name string) (value T) {
	_ = wire.ParseJSON(params[name], &value) // the browser refuses one of another type
	return value
}

func admitNamedSites(p *call.PageCall, params map[string]wire.RawJSON) error {
	addresses := member[[]string](params, "urls")
	for _, name := range []string{"url", "origin", "securityOrigin", "storageKey"} {
		addresses = append(addresses, member[string](params, name))
	}
	if domain := member[string](params, "domain"); domain != "" {
		addresses = append(addresses, "https://"+strings.TrimPrefix(domain, "."))
	}
	var stops []error
	for _, address := range addresses {
		if url, err := p.Destination(address); err == nil && !strings.Contains(address, "*") { // a pattern names no site
			stops = append(stops, p.Gate.AdmitAddress(url))
		}
	}
	return gate.Join(stops)
}

func admitRawInput(ctx context.Context, p *call.PageCall, method string, params map[string]wire.RawJSON) error {
	kind := member[string](params, "type")
	switch method {
	case "Input.insertText", "Input.imeSetComposition":
		return p.Actor.PermitKeys(ctx, action.Entering)
	case "Input.dispatchKeyEvent":
		if kind == "keyUp" {
			return nil
		}
		const enter, space = 13, 32
		name := map[int]string{enter: "Enter", space: "Space"}[member[int](params, "windowsVirtualKeyCode")]
		return p.Actor.PermitKeys(ctx, action.UseOfKey(cmp.Or(name, member[string](params, "key")))|action.UseOfText(member[string](params, "text")))
	}
	// A click needs its button to go down on the element.
	points := member[[]probe.Point](params, "touchPoints")
	if kind == "mousePressed" || method == "Input.synthesizeTapGesture" {
		points = append(points, probe.Point{X: member[float64](params, "x"), Y: member[float64](params, "y")})
	}
	for _, point := range points {
		if err := p.Actor.PermitPressAt(ctx, point); err != nil {
			return err
		}
	}
	return nil
}

// The browser takes any other path from a working folder of its own, which the relay does not know.
var absolutePath = regexp.MustCompile(`^(/|\\\\|[A-Za-z]:[/\\])`)

// admitCDPFiles judges the local files that a raw command would open, or hand to a page.
func admitCDPFiles(ctx context.Context, c *call.Call, args cdpArgs) error {
	params := args.members()
	dragged := member[map[string]wire.RawJSON](params, "data")
	urls := []string{member[string](params, "url")}
	for _, item := range member[[]map[string]wire.RawJSON](dragged, "items") {
		urls = append(urls, strings.Split(member[string](item, "data"), "\n")...) // a link that is dropped may be opened
	}
	for _, url := range urls {
		if err := c.AdmitFileURL(ctx, url, args.UserRequested); err != nil {
			return err
		}
	}
	for _, path := range slices.Concat(member[[]string](params, "files"), member[[]string](dragged, "files")) {
		if !absolutePath.MatchString(path) || strings.ContainsRune(path, 0) {
			return wire.Errorf(wire.InvalidArgument, "%s needs absolute paths, which %s is not. "+
				"browser_upload takes any path.", args.Method, quote.String(path, 200))
		}
		kind, err := c.Classify(ctx, []string{path}, true)
		if err != nil {
			return err
		}
		if err := c.AdmitSecret(kind, quote.Line(path), "given to a page", args.UserRequested); err != nil {
			return err
		}
	}
	return nil
}

// scriptParams names the parameter of each raw command that leaves a script for later documents.
var scriptParams = map[string]string{
	"Page.addScriptToEvaluateOnNewDocument": "source", "Page.addScriptToEvaluateOnLoad": "scriptSource", "Page.reload": "scriptToEvaluateOnLoad",
}

var strictMode = regexp.MustCompile(`^(\s|//.*|/\*(?s:.*?)\*/)*["']use strict["']`)

// keepFromLocalText makes such a script end at once in a local file that is no web page. It would run there before the file could be judged.
func (args cdpArgs) keepFromLocalText() wire.RawJSON {
	name := scriptParams[args.Method]
	if name == "" {
		return args.Params
	}
	params := args.members()
	source := member[string](params, name)
	if source == "" {
		return args.Params
	}
	// On the script's first line, so that the numbers of its lines stay.
	guard := `if (location.protocol === "file:" && document.contentType !== "text/html") throw "Scripts for new documents do not run in local text files.";`
	if strictMode.MatchString(source) {
		guard = `"use strict";` + guard
	}
	params[name] = wire.JSON(guard + source)
	return wire.JSON(params)
}

// likeTools holds the raw commands that do what a tool of another category does.
var likeTools = map[string]policy.Category{
	"Page.navigate": policy.Navigation, "Page.navigateToHistoryEntry": policy.Navigation, "Page.reload": policy.Navigation,
	"DOM.setFileInputFiles": policy.Upload, "Input.dispatchDragEvent": policy.Upload, "Network.loadNetworkResource": policy.DownloadURL,
}

// Categories adds that of the tool which does what the command does.
func (args cdpArgs) Categories() []policy.Category {
	if also := likeTools[args.Method]; also != "" {
		return []policy.Category{policy.Eval, also}
	}
	if strings.HasPrefix(args.Method, "Input.") {
		return []policy.Category{policy.Eval, policy.Input}
	}
	return nil
}
