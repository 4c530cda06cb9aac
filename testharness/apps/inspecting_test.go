//go:build apps

package apps

import (
	"testing"

	"pi-browser/testharness/rig"
)

func TestTheDevAppIsTracedToItsSource(t *testing.T) {
	address, r, a := openDevApp(t)
	a.Do("click", rig.Args{"target": "#checkout"}, `"Uncaught Error: The cart is empty" at `+address+"/src/App.tsx:13")
	a.Do("console", rig.Args{"level": "error"}, "at checkOut ("+address+"/src/App.tsx:13:", "library frames")
	a.Lacks("node_modules")

	a.Do("styles", rig.Args{"target": "#checkout"}, "background: #05c (.button.primary, <style shop.css>:18)\n  overrides #ddd (.button, <style shop.css>:13)")
	a.Sees("getComputedStyle(checkout).backgroundColor", `"rgb(0, 85, 204)"`)
	a.Do("styles", rig.Args{"target": ".banner", "properties": []string{"width"}}, "624×", "width: 600px (.banner, <style shop.css>:22)")

	a.Do("perf", rig.Args{"action": "start"})
	a.Do("reload", nil)
	awaitTrue(t, r, a, exists(".order"))
	a.Behind(`new PerformanceObserver(() => window.shifted = !!window.sales).observe({type: "layout-shift"})`)
	a.Do("click", rig.Args{"target": "#report"})
	awaitTrue(t, r, a, "window.shifted === true")
	a.Do("perf", rig.Args{"action": "stop", "path": "trace.json"}, `click on button "Build report"`, "in addUpSales (/src/App.tsx:69)", "the largest shift moved", "Saved the trace")
}
