//go:build apps

package errands

import (
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// The gallery has no server, so its state is that of its components.
func inGallery(address string, b testbrowser.Browser) []errand {
	in := func(page, expression string, e errand) errand {
		e.url, e.inPage = address+"/"+page, expression
		e.state = func(t testing.TB) any {
			for _, tab := range rig.Targets(t, b, "page") {
				if tab.URL == e.url {
					return rig.Peek[string](t, b, string(tab.TargetID), "JSON.stringify("+expression+")")
				}
			}
			return nil
		}
		return e
	}
	// Ant Design draws its options without a role, at the end of the page.
	drawn := func(option string) control { return named(roleless, option).last() }
	return []errand{
		in("mui.html", "state.saved", errand{
			name: "order in a form of MUI widgets",
			steps: []step{
				retype(textbox("Customer"), "Zoë Müller"), choose(combobox("Flavour*"), option("Ginger")), choose(combobox("Town"), option("Testbury")),
				tick(checkbox("Large")),
				refill(named("slider", "Cups"), "60", press("Tab"), press("ArrowRight"), press("ArrowRight")),
				tick(checkbox("I accept the terms")), click(button("Place order")), then, read("was placed"),
			},
			want: `{"customer":"Zoë Müller","flavour":"Ginger","town":"Testbury","extras":["Ice"],"size":"large","cups":60,"rating":3,"express":false,"terms":true}`,
		}),
		in("antd.html", "state.saved", errand{
			name: "save a form of Ant Design widgets",
			steps: []step{
				fill(textbox("Company"), "Citrus & Co"), choose(combobox("Town"), drawn("Mockford")),
				search(combobox("Depot"), "Depot 150", drawn("Depot 150")),
				retype(textbox("Crates"), "40"), click(button("Save supplier")),
			},
			want: `{"company":"Citrus & Co","town":"Mockford","depot":"Depot 150","flavours":["Mint"],"crates":40,"organic":true}`,
		}),
		in("mui-dates.html", "[state.delivery.format('YYYY-MM-DD'), state.time.format('HH:mm')]", errand{
			name: "move a delivery's day and time",
			steps: []step{
				set(named("group", "Delivery day"), "2032-01-31", click(textbox("Month").number(2)), typeText("01312032")),
				set(named("group", "Delivery time"), "18:45", click(textbox("Hours")), typeText("0645P")),
			},
			want: `["2032-01-31","18:45"]`,
		}),
		in("ag-grid.html", "[8, 9].map((row) => grid.getDisplayedRowAtIndex(row).data.cups)", errand{
			name:  "correct a cell of a grid",
			steps: []step{doubleClick(named("gridcell "+roleless, "103")), press("Control+a"), typeText("130"), press("Enter")},
			want:  "[66,130]",
		}),
	}
}
