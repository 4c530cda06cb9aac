package tools

import (
	"strings"
	"testing"

	"pi-browser/core/wire"
)

func TestBadConditionsAreRefusedWithoutABrowser(t *testing.T) {
	for _, c := range [][3]string{
		{"emulate", `{"device": "iPhone 99"}`, "iPhone 15 Pro"},
		{"emulate", `{"locale": "de\r\nX: y"}`, "language tag"},
		{"emulate", `{"timezone": "Asia Tokyo"}`, "IANA"},
		{"emulate", `{"geolocation": "91,0"}`, "latitude"},
		{"emulate", `{"geolocation": "NaN,0"}`, "latitude"},
		{"emulate", `{"geolocation": "Paris"}`, "latitude"},
		{"route", `{"action": "add", "status": 500}`, "url is required"},
		{"route", `{"action": "add", "url": "/a"}`, "what the route does"},
		{"route", `{"action": "add", "url": "/(a/", "abort": true}`, "regular expression"},
		{"route", `{"action": "add", "url": "/a", "abort": true, "body": ""}`, "abort does not go"},
		{"route", `{"action": "add", "url": "/a", "body": "", "path": "a.json"}`, "either"},
		{"route", `{"action": "add", "url": "/a", "delayMs": 1, "headers": {"a": "b"}}`, "need status"},
		{"route", `{"action": "add", "url": "/a", "status": 200, "headers": {"a": "b\nc: d"}}`, "one line"},
		{"route", `{"action": "add", "url": "/a", "status": 200, "headers": {"a b": "c"}}`, "name of a header"},
		{"route", `{"action": "clear", "status": 200}`, "only url and method"},
	} {
		if _, _, err := Check(c[0], wire.RawJSON(c[1])); !wire.HasCode(err, wire.InvalidArgument) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s: %v", c[0], c[1], err)
		}
	}
}
