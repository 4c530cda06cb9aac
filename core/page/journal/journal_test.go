package journal

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/core/wire"
)

func (j *Journal) hear(method, format string, args ...any) {
	j.Note(wire.Frame{Method: method, Body: fmt.Appendf(nil, format, args...)})
}

func TestAnyFormatStringIsPrinted(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"%", "%s", "%c", "%%", "%o", "%x", "s", " "}))
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(pieces.Draw(t, "pattern"), "")
		args := []value{{Type: "string", Value: wire.JSON(pattern)}}
		given := rapid.IntRange(0, 5).Draw(t, "arguments")
		for range given {
			args = append(args, value{Type: "number", Description: "7"})
		}
		text := (&Message{Parts: format(args)}).Text()
		if printed := strings.Count(text, "7"); printed > given || printed < given-strings.Count(pattern, "%c") && !strings.HasSuffix(text, "…") {
			t.Fatalf("%q with %d arguments gives %q", pattern, given, text)
		}
	})
}

// The raw headers of a redirect's hops come by another path, and so at any time.
func TestRawHeadersFindTheirHop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var j Journal
		hops, begun, raw := rapid.IntRange(1, 4).Draw(t, "hops"), 0, 0
		for begun < hops || raw < hops {
			if raw == hops || begun < hops && rapid.Bool().Draw(t, "begin") {
				j.hear(requestBegun, `{"requestId":"1","request":{"url":"/%d"},"redirectResponse":{"status":302},"redirectHasExtraInfo":true}`, begun)
				begun++
			} else {
				j.hear("Network.requestWillBeSentExtraInfo", `{"requestId":"1","headers":{"Cookie":"/%d"}}`, raw)
				raw++
			}
		}
		requests, _ := j.Network.Read(false)
		for i := range hops {
			if r := requests[i]; r.RequestHeaders["Cookie"] != r.URL || (r.State == "redirected") != (i < hops-1) {
				t.Fatalf("hop %d is %+v", i, r)
			}
		}
	})
}

func TestEveryRequestIsKeptOrCounted(t *testing.T) {
	var j Journal
	const sent = 3000
	for i := range sent {
		j.hear(requestBegun, `{"requestId":"%d","request":{"url":"/%s"}}`, i, strings.Repeat("x", 1<<(i%14)))
	}
	for i := range sent {
		j.hear("Network.responseReceived", `{"requestId":"%d","response":{"status":200,"headers":{"a":"%s"}}}`, i, strings.Repeat("x", 5000))
	}
	requests, dropped := j.Network.Read(false)
	if len(requests) == 0 || requests[0].Status != 200 || dropped == 0 || len(requests)+dropped != sent ||
		requests[len(requests)-1].ID != "r3000" || j.Network.bytes > keptNetworkBytes {
		t.Fatalf("%d kept in %d bytes, %d dropped", len(requests), j.Network.bytes, dropped)
	}
}
