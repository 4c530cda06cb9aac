//go:build apps

package apps

import (
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestFillSetsSlidersSpinButtonsAndSwitches(t *testing.T) {
	g, r := signedIn(t)
	a := openPage(t, r, Page{URL: g.GalleryURL + "/radix.html", Ready: exists("[role=slider]")})
	slider := role("slider", "Sweetness")
	a.Do("fill", rig.Args{"timeoutMs": 30_000, "fields": []rig.Args{
		{"target": role("combobox", "Town"), "text": "Mockford"}, {"target": slider, "text": "85"}, {"target": role("switch", "Open on Sundays"), "text": "true"},
	}})
	a.Fails(wire.NotActionable, "fill", rig.Args{"target": slider, "text": "33"}, "than 35")
	a.Fails(wire.InvalidArgument, "fill", rig.Args{"target": slider, "text": "101"}, "ends at 100")
	a.Sees("[state.town, state.sweetness, state.sundays]", `["Mockford",85,true]`)

	a = openPage(t, r, Page{URL: g.GalleryURL + "/antd.html", Ready: exists("#crates")})
	fillExactly(t, a, "#crates", "40")
	a.Fails(wire.InvalidArgument, "fill", rig.Args{"target": "#crates", "text": "500"}, "ends at 99")
	a.Sees("form.getFieldValue('crates')", "40")
}

func TestFillSetsDatesInSections(t *testing.T) {
	g, r := signedIn(t)
	a := openPage(t, r, Page{URL: g.GalleryURL + "/mui-dates.html", Ready: exists("[role=spinbutton]")})
	for _, c := range []struct{ label, text, state, want string }{
		{"Payment due", "12/01/2032", "due.format('YYYY-MM-DD')", `"2032-12-01"`},
		{"Delivery day", "2032-01-31", "delivery.format('YYYY-MM-DD')", `"2032-01-31"`},
		{"Crates returned", "2032-02-29", "returned.format('YYYY-MM-DD')", `"2032-02-29"`},
		{"Delivery time", "18:45", "time.format('HH:mm')", `"18:45"`},
		{"Delivery time", "00:05", "time.format('HH:mm')", `"00:05"`},
		{"Delivery time", "1:07 pm", "time.format('HH:mm')", `"13:07"`},
		{"Crates returned", "", "returned", "null"},
	} {
		fillExactly(t, a, role("group", c.label), c.text)
		a.Sees("state."+c.state, c.want)
	}
	fillExactly(t, a, "label:has-text('Delivery day')", "2031-07-08")
	a.Sees("state.delivery.format('YYYY-MM-DD')", `"2031-07-08"`)
	for _, text := range []string{"tomorrow", "13/01/2032", "2031-02-29", "18:45"} {
		a.Fails(wire.InvalidArgument, "fill", rig.Args{"target": role("group", "Payment due"), "text": text})
	}
	a.Sees("state.due.format('YYYY-MM-DD')", `"2032-12-01"`)
}
