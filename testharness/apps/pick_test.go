//go:build apps

package apps

import (
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestAPickNamesItsReactComponentAndLine(t *testing.T) {
	_, r, a := openDevApp(t)
	asked := a.Start(testbrowser.Context(t), "pick", rig.Args{"tabId": a.Tab.TabID})
	user := rig.AtPicker(t, r.Browser, a.Tab.TargetID)
	user.Click("checkout")
	user.Click(`document.querySelectorAll(".order")[1]`)
	user.Press("Enter")
	a.Last = testbrowser.Receive(t, asked)
	t.Log(a.Last.Text)
	a.Has(`React component "Checkout" at "/src/App.tsx:16", used in "App" at "/src/App.tsx:`, `"OrderRow" at "/src/App.tsx:24", used in "Orders" at "/src/App.tsx:43"`)
	a.Do("click", rig.Args{"target": a.Ref("Check out")}, "The cart is empty")
}
