package devtools

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/emulation"

	"pi-browser/core/call"
	"pi-browser/core/page/conditions"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{Name: "emulate", Tier: call.Extra, Category: policy.Input, Description: "Emulate a device or a network, until reset."}, emulate)
}

type emulateArgs struct {
	Device        string  `json:"device" range:"1 100"`
	Width         int     `json:"width" range:"50 10000"`
	Height        int     `json:"height" range:"50 10000"`
	ColorScheme   string  `json:"colorScheme" enum:"light dark"`
	ReducedMotion *bool   `json:"reducedMotion"`
	Locale        string  `json:"locale" range:"1 35"`
	Timezone      string  `json:"timezone" range:"1 64"`
	Geolocation   string  `json:"geolocation" range:"1 100" help:"lat,lon"`
	Network       string  `json:"network" enum:"offline 3g slow4g 4g online"`
	CPU           float64 `json:"cpu" range:"1 20"`
	Reset         bool    `json:"reset"`
	TimeoutMs     *int    `json:"timeoutMs" range:"0 600000" arg:"unlisted"`
	call.OnTab
}

var (
	languageTag = regexp.MustCompile(`^[a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*$`)
	zoneName    = regexp.MustCompile(`^[\w/+:-]+$`)
)

// Check refuses arguments that are malformed.
func (args emulateArgs) Check() error {
	if args.Locale != "" && !languageTag.MatchString(args.Locale) {
		return wire.Errorf(wire.InvalidArgument, "locale must be a language tag such as de-DE, not %s.", quote.String(args.Locale, 40))
	}
	if args.Timezone != "" && !zoneName.MatchString(args.Timezone) {
		return errTimezone(args.Timezone)
	}
	_, err := args.over(conditions.Emulation{})
	return err
}

func errTimezone(name string) error {
	return wire.Errorf(wire.InvalidArgument, "timezone must be an IANA name such as Asia/Tokyo, not %s.", quote.String(name, 64))
}

// over returns an emulation with the changes that the arguments ask for.
func (args emulateArgs) over(e conditions.Emulation) (_ conditions.Emulation, err error) {
	if args.Reset {
		e = conditions.Emulation{}
	}
	if args.Device != "" {
		if e.Device, err = conditions.FindDevice(args.Device); err != nil {
			return e, err
		}
		e.Width, e.Height = e.Device.Width, e.Device.Height
	}
	if args.Geolocation != "" {
		if e.Geolocation, err = parsePosition(args.Geolocation); err != nil {
			return e, err
		}
	}
	if args.ReducedMotion != nil {
		e.ReducedMotion = wording.Either(*args.ReducedMotion, "reduce", "no-preference")
	}
	e.Width, e.Height, e.ColorScheme = cmp.Or(args.Width, e.Width), cmp.Or(args.Height, e.Height), cmp.Or(args.ColorScheme, e.ColorScheme)
	e.Locale, e.Timezone = cmp.Or(args.Locale, e.Locale), cmp.Or(args.Timezone, e.Timezone)
	e.Network, e.CPU = cmp.Or(args.Network, e.Network), cmp.Or(args.CPU, e.CPU)
	if e.Network == "online" {
		e.Network = ""
	}
	if e.CPU == 1 {
		e.CPU = 0
	}
	return e, nil
}

func parsePosition(text string) (conditions.Position, error) {
	first, second, _ := strings.Cut(text, ",")
	latitude, badLatitude := strconv.ParseFloat(strings.TrimSpace(first), 64)
	longitude, badLongitude := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if onEarth := math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180; !onEarth || cmp.Or(badLatitude, badLongitude) != nil {
		return conditions.Position{}, wire.Errorf(wire.InvalidArgument,
			`geolocation must be a latitude within ±90 and a longitude within ±180, such as "48.86,2.35", not %s.`, quote.String(text, 60))
	}
	return conditions.Position{Latitude: latitude, Longitude: longitude, Known: true}, nil
}

func emulate(ctx context.Context, c *call.Call, args emulateArgs) error {
	return c.WithTab(ctx, call.OnPage{TimeoutMs: args.TimeoutMs, OnTab: args.OnTab}, func(p *call.PageCall) error {
		if err := p.Open(ctx); err != nil {
			return err
		}
		before := p.Page.Conditions().Value().Emulation
		next, err := args.over(before)
		if err != nil {
			return err
		}
		if err := tryTimezone(ctx, p, args.Timezone); err != nil {
			return err
		}
		if err := impose(ctx, p, p.Page.Conditions().WithEmulation(next)); err != nil {
			return err
		}
		sayEmulation(p, before, next)
		if p.InBatch() {
			return p.Actor.AwaitPaint(ctx)
		}
		return showEmulated(ctx, p)
	})
}

// tryTimezone goes first, since only the browser knows the names, and a wrong one must change nothing.
func tryTimezone(ctx context.Context, p *call.PageCall, name string) error {
	if name == "" {
		return nil
	}
	err := p.Page.Session().Call(ctx, emulation.CommandSetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name}, nil)
	if port.Refused(err) && strings.Contains(err.Error(), "Invalid") {
		return errTimezone(name)
	}
	return explainRefusal(err)
}

// impose changes the tab's conditions, and changes them back unless the browser takes them all.
func impose(ctx context.Context, p *call.PageCall, next *conditions.Set) error {
	before := p.Page.Conditions()
	applied, err := p.Tab.SetConditions(ctx, p.Page, next)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, max(p.Args.Timeout(0), call.MinWorkTime))
	defer cancel()
	if err = applied(ctx); err == nil {
		return nil
	}
	_, failure := p.Tab.SetConditions(context.WithoutCancel(ctx), p.Page, before)
	return cmp.Or(failure, explainRefusal(err))
}

func explainRefusal(err error) error {
	if !port.Refused(err) {
		return err
	}
	shared := wording.When(strings.Contains(err.Error(), "already in effect"), " Another tab in the same process has set it; reset that one first.")
	return wire.Errorf(wire.CDPError, "The browser refused, so nothing was changed: %v.%s", err, shared)
}

func sayEmulation(p *call.PageCall, before, now conditions.Emulation) {
	p.SetValue(now)
	if now == (conditions.Emulation{}) {
		p.Say("Nothing is emulated.")
	} else {
		p.Say("Emulating %s.", now)
	}
	if now.Device.UserAgent != before.Device.UserAgent || now.Locale != before.Locale {
		p.Say("[The page loaded with another user agent or language; reload it if it depends on that]")
	}
}

// showEmulated tells how the page has changed.
func showEmulated(ctx context.Context, p *call.PageCall) error {
	const budget = 3000
	if err := p.Actor.AwaitPaint(ctx); err != nil {
		return err
	}
	p.RepeatsOverflow = true
	_, err := p.ShowChanges(ctx, budget)
	return err
}

// spareConditions refuses a raw command that would make the tab's header false.
func spareConditions(p *call.PageCall, method string) error {
	if !p.Page.Conditions().UndoneBy(method) {
		return nil
	}
	return wire.Errorf(wire.Denied, "%s would undo a part of the tab's emulation or routes. Change those with browser_emulate or browser_route.", method)
}
