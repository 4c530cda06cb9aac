//go:build apps

package apps

import (
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestTheDevAppOnAPhoneWithAMockedAPI(t *testing.T) {
	address := StartDevApp(t)
	r := rig.WithExtension(t, chromium.Options{Headed: true})
	a := openPage(t, r, Page{URL: address + "/", Ready: `!!document.querySelector("#orders")`})
	take(a, Step{"emulate", object{"device": "iPhone 15", "colorScheme": "dark"}})
	a.Has("overflows its 393 px viewport by 247 px", "Free ice with every second cup", "624 px wide")
	take(a, Step{"evaluate", object{"expression": `document.querySelector(".banner").style.width = "auto"`}})
	a.Has("fits its viewport now")
	take(a, Step{"evaluate", object{"expression": "getComputedStyle(document.body).backgroundColor"}})
	a.Value(`"rgb(17, 17, 17)"`)

	take(a, Step{"route", object{"action": "add", "url": "/api/orders", "body": `[{"id": 1, "item": "Mocked tea", "cups": 9}]`}})
	take(a, Step{"route", object{"action": "add", "url": "/api/save", "method": "POST", "status": 503}})
	take(a, Step{"reload", object{}})
	take(a, Step{"wait", object{"text": "9 × Mocked tea"}})
	take(a, Step{"click", object{"target": "#save"}})
	take(a, Step{"wait", object{"text": "Not saved"}})
	take(a, Step{"screenshot", object{}})
	a.Has("393×659")
	rig.Has(t, take(a, Step{"network", object{"url": "/api/save"}}), "→ 503, ", "mocked by a route")
	a.Lacks("failed")
	received := rig.Peek[string](t, r.Browser, a.Tab.TargetID, `fetch("/api/received").then((r) => r.text())`)
	if strings.Count(received, "/api/orders") != 1 || strings.Contains(received, "/api/save") {
		t.Fatalf("the server got %s", received)
	}
}
