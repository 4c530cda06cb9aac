package conditions

import (
	"cmp"
	_ "embed" // for the script
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Emulation is what a tab pretends about its device, user and network. Whatever is zero is as the browser has it.
type Emulation struct {
	Device        Device   `json:"device,omitzero"`
	Width         int      `json:"width,omitzero"`
	Height        int      `json:"height,omitzero"`
	ColorScheme   string   `json:"colorScheme,omitempty"`
	ReducedMotion string   `json:"reducedMotion,omitempty"` // the value of the media feature
	Locale        string   `json:"locale,omitempty"`
	Timezone      string   `json:"timezone,omitempty"`
	Geolocation   Position `json:"geolocation,omitzero"`
	Network       string   `json:"network,omitempty"` // a key of networks
	CPU           float64  `json:"cpu,omitzero"`      // how many times slower
}

// Position is a place on Earth, if Known.
type Position struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Known     bool    `json:"known"`
}

// The latencies are in milliseconds and the rates in bytes a second, as in the presets of Chrome's DevTools.
var networks = map[string]network.OverrideNetworkStateParams{
	"":        {DownloadThroughput: -1, UploadThroughput: -1},
	"offline": {Offline: true},
	"3g":      {Latency: 2000, DownloadThroughput: 50_000, UploadThroughput: 50_000, ConnectionType: "cellular3g"},
	"slow4g":  {Latency: 562.5, DownloadThroughput: 180_000, UploadThroughput: 84_375, ConnectionType: "cellular4g"},
	"4g":      {Latency: 165, DownloadThroughput: 1_012_500, UploadThroughput: 168_750, ConnectionType: "cellular4g"},
}

// HasViewport reports whether the viewport's size is emulated.
func (e Emulation) HasViewport() bool { return e.Width != 0 || e.Height != 0 }

func (e Emulation) hasBothSides() bool { return e.Width != 0 && e.Height != 0 }

// String lists the settings.
func (e Emulation) String() string {
	size := fmt.Sprintf("%d×%d", e.Width, e.Height)
	if !e.hasBothSides() {
		size = wording.When(e.Width != 0, fmt.Sprint("width ", e.Width)) + wording.When(e.Height != 0, fmt.Sprint("height ", e.Height))
	}
	parts := []string{
		strings.TrimSpace(e.Device.Name + " " + size), e.ColorScheme,
		map[string]string{"reduce": "reduced motion", "no-preference": "full motion"}[e.ReducedMotion], e.Locale, e.Timezone,
		wording.When(e.Geolocation.Known, fmt.Sprintf("position %g,%g", e.Geolocation.Latitude, e.Geolocation.Longitude)),
		e.Network, wording.When(e.CPU != 0, fmt.Sprintf("CPU %g× slower", e.CPU)),
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// screen returns only the settings that the viewport depends on.
func (e Emulation) screen() Emulation {
	return Emulation{Device: e.Device, Width: e.Width, Height: e.Height}
}

func (e Emulation) settings() (all []setting) {
	add := func(on bool, method string, key, params, undo any) {
		if on {
			all = append(all, newSetting(method, key, params, undo))
		}
	}
	add(e.Timezone != "", emulation.CommandSetTimezoneOverride, e.Timezone,
		emulation.SetTimezoneOverrideParams{TimezoneID: e.Timezone}, emulation.SetTimezoneOverrideParams{})
	add(e.Locale != "", emulation.CommandSetLocaleOverride, e.Locale, emulation.SetLocaleOverrideParams{Locale: e.Locale}, cdp.Empty{})
	add(e.Locale+e.Device.UserAgent != "", emulation.CommandSetUserAgentOverride, e.Locale+e.Device.Name, e.userAgent(), emulation.SetUserAgentOverrideParams{})
	add(e.Device.Touch, emulation.CommandSetTouchEmulationEnabled, true,
		emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5}, emulation.SetTouchEmulationEnabledParams{})
	add(e.ColorScheme+e.ReducedMotion != "", emulation.CommandSetEmulatedMedia, e.ColorScheme+e.ReducedMotion, e.media(), cdp.Empty{})
	add(e.Network != "", "Network.emulateNetworkConditions", e.Network, networks[e.Network], networks[""])
	add(e.CPU != 0, emulation.CommandSetCPUThrottlingRate, e.CPU,
		emulation.SetCPUThrottlingRateParams{Rate: e.CPU}, emulation.SetCPUThrottlingRateParams{Rate: 1})
	if e.Geolocation.Known {
		all = append(all, newSetting(addScript, e.Geolocation, e.Geolocation.script(), Position{}.script()))
	}
	if e.HasViewport() {
		all = append(all, setting{
			Command{emulation.CommandSetDeviceMetricsOverride, e.metrics(), true},
			Command{emulation.CommandClearDeviceMetricsOverride, cdp.Empty{}, true}, e.screen(),
		})
	}
	return all
}

func (e Emulation) media() emulation.SetEmulatedMediaParams {
	return emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: e.ColorScheme}, {Name: "prefers-reduced-motion", Value: e.ReducedMotion},
	}}
}

func (e Emulation) metrics() emulation.SetDeviceMetricsOverrideParams {
	d := e.Device
	params := emulation.SetDeviceMetricsOverrideParams{Width: int64(e.Width), Height: int64(e.Height), DeviceScaleFactor: d.PixelRatio, Mobile: d.Mobile}
	if d.Name != "" {
		params.ScreenWidth, params.ScreenHeight = int64(max(d.ScreenWidth, e.Width)), int64(max(d.ScreenHeight, e.Height))
	}
	if d.Mobile {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "portraitPrimary"}
		if e.Width > e.Height {
			params.ScreenOrientation = &emulation.ScreenOrientation{Type: "landscapePrimary", Angle: 90}
		}
	}
	return params
}

func (e Emulation) userAgent() emulation.SetUserAgentOverrideParams {
	language, _, _ := strings.Cut(e.Locale, "-")
	params := emulation.SetUserAgentOverrideParams{UserAgent: e.Device.UserAgent}
	params.AcceptLanguage = cmp.Or(wording.When(language != e.Locale, e.Locale+","+language), e.Locale)
	params.Platform, params.UserAgentMetadata = e.Device.hints()
	return params
}

const addScript = page.CommandAddScriptToEvaluateOnNewDocument

// The browser's own override needs the site's permission, which an extension could grant only for good, and for the true position too.
//
//go:embed geolocation.js
var geolocationScript string

// script gives each document the position. Scripts run in the order that they were added in, so the latest holds.
func (p Position) script() page.AddScriptToEvaluateOnNewDocumentParams {
	source := fmt.Sprintf("{%s\nemulatePosition(%s)}", geolocationScript, wire.JSON(p))
	return page.AddScriptToEvaluateOnNewDocumentParams{Source: source, RunImmediately: new(true)}
}

// Remains returns the commands that undo what would stay in the page after the debugger has gone.
func (s *Set) Remains() []Command {
	if !s.Value().Emulation.Geolocation.Known {
		return nil
	}
	return []Command{{Method: addScript, Params: Position{}.script()}}
}
