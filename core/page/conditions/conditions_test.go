package conditions

import (
	"fmt"
	"testing"
)

func TestEveryDeviceIsWholeAndCanBeFound(t *testing.T) {
	all := devices()
	if len(all) < 100 {
		t.Fatalf("only %d devices", len(all))
	}
	for _, d := range all {
		if found, err := FindDevice(d.Name); found != d || min(d.Width, d.Height, d.ScreenWidth, d.ScreenHeight) < 50 || d.PixelRatio < 1 {
			t.Errorf("%+v is found as %+v: %v", d, found, err)
		}
	}
	d, _ := FindDevice("pixel-7 LANDSCAPE")
	if platform, hints := d.hints(); d.Width < d.Height || !d.Touch || platform != "Linux armv81" || hints.Model != "Pixel 7" || !hints.Mobile {
		t.Errorf("%+v has %s and %+v", d, platform, hints)
	}
}

func TestOnlyWhatDiffersIsSent(t *testing.T) {
	from := &Set{Emulation: Emulation{Width: 300, Height: 500, ColorScheme: "dark", CPU: 2}}
	for want, to := range map[string]Emulation{
		"[]": from.Emulation,
		"[Emulation.setCPUThrottlingRate Emulation.setDeviceMetricsOverride]":       {Width: 400, Height: 500, ColorScheme: "dark"},
		"[Emulation.clearDeviceMetricsOverride Emulation.setDeviceMetricsOverride]": {Width: 300, ColorScheme: "dark", CPU: 2},
	} {
		var methods []string
		for _, command := range Changes(from, from.WithEmulation(to)) {
			methods = append(methods, command.Method)
		}
		if fmt.Sprint(methods) != want {
			t.Errorf("%v takes %v, want %s", to, methods, want)
		}
	}
}
