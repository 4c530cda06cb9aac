package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// These commands give the cookies of every site.
var allCookies = []string{"Network.getAllCookies", "Storage.getCookies"}

// admitCDP judges the sites that a raw command names or can reach, and the element that its input would go to.
func (p *pageCall) admitCDP(ctx context.Context, args cdpArgs) error {
	if p.gate == nil || args.Method == "" {
		return nil
	}
	if slices.Contains(allCookies, args.Method) && p.gate.rules.MindSites() {
		return wire.Errorf(wire.Denied, "%s would also reach the sites that the rules protect. Network.getCookies gives those of this page.", args.Method)
	}
	// Each by itself, so that a member of the wrong type cannot hide another.
	var params map[string]wire.RawJSON
	_ = wire.ParseJSON(args.Params, &params) // it is an object
	stops := []error{p.admitNamedSites(params)}
	for _, cookie := range member[[]map[string]wire.RawJSON](params, "cookies") {
		stops = append(stops, p.admitNamedSites(cookie))
	}
	// A command that a paused or loading page is waiting for cannot wait for that page.
	if err := joinStops(stops); err != nil || strings.HasPrefix(args.Method, "Debugger.") || strings.HasPrefix(args.Method, "Fetch.") {
		return err
	}
	isInput := strings.HasPrefix(args.Method, "Input.")
	if err := p.openWithin(ctx, leastToAnswer); err != nil {
		if isInput || stopIn(err) != nil {
			return err
		}
		return nil
	}
	if err := p.enterFrames(ctx); err != nil || !isInput {
		return err
	}
	return p.admitRawInput(ctx, args.Method, params)
}

func member[T any](params map[string]wire.RawJSON, name string) (value T) {
	_ = wire.ParseJSON(params[name], &value) // the browser refuses one of another type
	return value
}

func (p *pageCall) admitNamedSites(params map[string]wire.RawJSON) error {
	addresses := member[[]string](params, "urls")
	for _, name := range []string{"url", "origin", "securityOrigin", "storageKey"} {
		addresses = append(addresses, member[string](params, name))
	}
	if domain := member[string](params, "domain"); domain != "" {
		addresses = append(addresses, "https://"+strings.TrimPrefix(domain, "."))
	}
	var stops []error
	for _, address := range addresses {
		if url, err := p.destination(address); err == nil && !strings.Contains(address, "*") { // a pattern names no site
			stops = append(stops, p.admitAddress(url))
		}
	}
	return joinStops(stops)
}

func (p *pageCall) admitRawInput(ctx context.Context, method string, params map[string]wire.RawJSON) error {
	kind := member[string](params, "type")
	switch method {
	case "Input.insertText", "Input.imeSetComposition":
		return p.PermitKeys(ctx, action.Entering)
	case "Input.dispatchKeyEvent":
		if kind == "keyUp" {
			return nil
		}
		const enter, space = 13, 32
		name := map[int]string{enter: "Enter", space: "Space"}[member[int](params, "windowsVirtualKeyCode")]
		return p.PermitKeys(ctx, action.UseOfKey(cmp.Or(name, member[string](params, "key")))|action.UseOfText(member[string](params, "text")))
	}
	// A click needs its button to go down on the element.
	points := member[[]probe.Point](params, "touchPoints")
	if kind == "mousePressed" || method == "Input.synthesizeTapGesture" {
		points = append(points, probe.Point{X: member[float64](params, "x"), Y: member[float64](params, "y")})
	}
	for _, point := range points {
		if err := p.PermitPressAt(ctx, point); err != nil {
			return err
		}
	}
	return nil
}
