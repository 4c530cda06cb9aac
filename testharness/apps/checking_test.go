//go:build apps

package apps

import (
	"testing"

	"pi-browser/testharness/rig"
)

func TestCheckingTheDevApp(t *testing.T) {
	_, _, a := openDevApp(t)
	a.Do("screenshot", rig.Args{"path": "before.png"})
	a.Do("audit", rig.Args{"rule": "label"}, "1 rule broken")
	a.Do("fill", rig.Args{"target": a.Ref("textbox"), "text": "Süß"})
	a.Sees(`document.querySelector("#note").value`, `"Süß"`)
	a.Do("click", rig.Args{"target": "#save"})
	a.Do("wait", rig.Args{"expression": `document.querySelector("#status").value == "Not saved"`})
	a.Do("screenshot", rig.Args{"compare": "before.png"}, "pixels changed")

	a.Do("network", rig.Args{"path": "bug.har"}, "masked")
	rig.Has(t, rig.Read(t, a.Dir, "bug.har"), `/api/save`, `"text":"{\"note\":\"Süß\"}"`, `"data":"{\"type\":\"connected\"}"`)

	a.Do("storage", rig.Args{"action": "set", "area": "cookies", "name": "theme", "value": "dark"})
	a.Sees("document.cookie", `"theme=dark"`)
	a.Do("storage", rig.Args{"action": "clear"}, "Removed 1 cookie")
	a.Sees("document.cookie", `""`)

	a.Behind(`document.querySelector("#note").ariaLabel = "Note"`)
	a.Do("audit", nil, "color-contrast")
	a.Lacks("critical label")
}
