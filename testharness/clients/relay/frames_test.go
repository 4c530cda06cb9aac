package relay

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

var badFrames = []struct{ data, want string }{
	{"", "malformed frame"},
	{"\xff\x00garbage", "malformed frame"},
	{"\xa0", "no kind"},
	{"\xa2\x64kind\x64call\x62id\x61x", "malformed frame"},
	{strings.Repeat("\x81", 100_000), "malformed frame"},
	{string(wire.Frame{Kind: "frobnicate"}.Encode()), `kind "frobnicate"`},
}

var badCalls = []struct {
	tool, args string
	code       wire.Code
	want       string
}{
	{"frobnicate", "{}", wire.InvalidArgument, "There is no tool"},
	{"evaluate", "{", wire.InvalidArgument, "not valid JSON"},
	{"evaluate", " ", wire.InvalidArgument, "not valid JSON"},
	{"evaluate", "[]", wire.InvalidArgument, "must be an object"},
	{"evaluate", `{"expression":["window.ran = 1"]}`, wire.InvalidArgument, "expression must be a string"},
	{"evaluate", `{"expression":"window.ran = 1","frob":1}`, wire.InvalidArgument, "frob is not an argument"},
	{"evaluate", `{"expression":"1","expression":"window.ran = 1"}`, wire.InvalidArgument, "duplicate"},
	{"evaluate", "{\"expression\":\"window.ran = '\xff'\"}", wire.InvalidArgument, "UTF-8"},
	{"evaluate", `{"expression":"window.ran = 1","tabId":1e30}`, wire.InvalidArgument, "tabId must be an integer"},
	{"cdp", `{"params":` + strings.Repeat(`{"a":`, 100_000), wire.TooLarge, "nest"},
	{"evaluate", `{"expression":"window.ran = 1` + strings.Repeat(" ", wire.MaxArguments) + `"}`, wire.TooLarge, "the limit is"},
}

func TestRelayOutlivesBadFrames(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	relay := startRelay(t, h)
	browser, client := joinAsBrowser(t, h, wire.Identity{BrowserID: "mock"}), join(t, h, link.RoleClient, wire.Protocol)
	refused := func(s socket, f wire.Frame, want string) {
		t.Helper()
		s.send(f)
		expectRefusal(t, s.next(), want)
	}
	for _, s := range []socket{browser, client} {
		for _, bad := range badFrames {
			s.sendBytes([]byte(bad.data))
			expectRefusal(t, s.next(), bad.want)
		}
		rig.Check(t, s.Write(s.ctx, websocket.MessageText, []byte("{}")))
		expectRefusal(t, s.next(), "binary")
		refused(s, wire.Frame{Kind: wire.KindCDP, Method: "Page.close"}, "cannot send")
	}
	refused(client, callFrame(0, "s", "tabs", ""), "an id")
	refused(client, callFrame(1, "", "tabs", ""), "a session id")
	refused(client, callFrame(1, "s", strings.Repeat("x", 1<<20), ""), "at most")
	refused(browser, callFrame(1, "s", "tabs", ""), "cannot send")
	refused(browser, wire.Frame{Kind: wire.KindAnnounce, Body: []byte("{")}, "browserId")
	refused(browser, wire.Frame{Kind: wire.KindAnnounce, Body: wire.JSON(wire.Identity{BrowserID: strings.Repeat("x", 1<<20)})}, "at most")
	browser.send(wire.Frame{Kind: wire.KindFile, ID: 1, Call: 1, Method: wire.FileWrite})
	if result := browser.next(); result.Error != "the call is over" {
		t.Fatalf("a file frame without a call got %+v", result)
	}

	for _, answer := range []wire.Frame{{Kind: wire.KindReply}, {Kind: wire.KindReply, Body: []byte(`{"ok":false}`)}, {Kind: wire.KindRefusal, Error: "no"}} {
		client.send(callFrame(1, "s", "status", ""))
		answer.ID = browser.next().ID
		refused(client, callFrame(1, "s", "tabs", ""), "not in use")
		browser.send(answer)
		browser.send(answer)
		if reply := client.next().Reply(); !strings.Contains(reply.Text, "not ready") || strings.Contains(reply.Text, "in time") {
			t.Fatalf("the answer %+v gave %s", answer, reply.Text)
		}
	}

	flooder := join(t, h, link.RoleClient, wire.Protocol)
	go func() { _ = flooder.Write(flooder.ctx, websocket.MessageBinary, make([]byte, wire.MaxFrame+2)) }()
	if _, _, err := flooder.Read(flooder.ctx); websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Fatalf("an oversized frame gave %v", err)
	}

	client.send(callFrame(2, "s", "tabs", ""))
	browser.next()
	rig.Check(t, browser.CloseNow())
	expectCode(t, client.next().Reply(), wire.OutcomeUnknown, "browser")
	if startRelay(t, h) != relay {
		t.Fatal("the relay was replaced")
	}
}

func TestBrowserOfAnotherProtocolIsToldApart(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	startRelay(t, h)
	for protocol, want := range map[int]string{wire.Protocol - 1: "Update the extension", wire.Protocol + 1: "Update pi-browser"} {
		join(t, h, link.RoleBrowser, protocol).announce(wire.Identity{BrowserID: "mock"})
		expect(t, h.Run(t, "call", "tabs"), 1, "UNSUPPORTED", want)
	}
}

func TestCoreOutlivesBadFrames(t *testing.T) {
	t.Parallel()
	coreIn, toCore := io.Pipe()
	fromCore, coreOut := io.Pipe()
	module, exited := rig.Module(t), make(chan error, 1)
	go func() {
		exited <- module.Run(t.Context(), coreIn, coreOut)
		coreOut.Close()
	}()
	stream, answers := wire.NewStream(fromCore, toCore), make(chan wire.Frame, 1)
	go func() {
		for f, err := stream.Read(); err == nil; f, err = stream.Read() {
			if f.Kind == wire.KindHost || f.Kind == wire.KindFile {
				_ = stream.Write(wire.Result(f.ID, nil, nil)) // a browser and a home with nothing in them
			} else {
				answers <- f
			}
		}
	}()
	ask := func(data []byte) wire.Frame {
		_, err := toCore.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...))
		rig.Check(t, err)
		return testbrowser.Receive(t, answers)
	}
	works := func() {
		t.Helper()
		if reply := ask(callFrame(1, "s", "status", "").Encode()).Reply(); !reply.OK {
			t.Fatal(reply.Text)
		}
	}

	works()
	for _, bad := range badFrames {
		expectRefusal(t, ask([]byte(bad.data)), bad.want)
	}
	expectRefusal(t, ask(make([]byte, wire.MaxFrame+1)), "over the limit")
	expectRefusal(t, ask(callFrame(1, "", "status", "").Encode()), "needs a session")
	for _, bad := range badCalls {
		expectCode(t, ask(callFrame(1, "s", bad.tool, bad.args).Encode()).Reply(), bad.code, bad.want)
	}
	for _, kind := range []wire.Kind{wire.KindResult, wire.KindEvent, wire.KindNotice, wire.KindPresence, wire.KindCancel, wire.KindRefusal} {
		rig.Check(t, stream.Write(wire.Frame{Kind: kind, ID: 999, Tab: -1, Method: "tab.opened", Body: []byte("{")}))
	}
	works()
	rig.Check(t, toCore.Close(), testbrowser.Receive(t, exited))
}

func TestCallsThroughTheExtension(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	relay, before := startRelay(t, r.Home), r.AwaitBrowsers(t, 1)[0]
	a, client := r.Agent(t), join(t, r.Home, link.RoleClient, wire.Protocol)
	a.Open("<script>order = []</script>")

	t.Log("bad arguments do nothing")
	for _, bad := range badCalls {
		client.send(callFrame(1, a.Session, bad.tool, bad.args))
		expectCode(t, client.next().Reply(), bad.code, bad.want)
	}
	// The relay does not look into a batch's steps, so these are for the core to refuse.
	a.Fails(wire.InvalidArgument, "batch", wire.RawJSON(`{"steps":[{"tool":"evaluate","args":{"expression":["window.ran = 1"]}}]}`), "must be a string")
	a.Sees("typeof ran", `"undefined"`)

	t.Log("arguments just within the limits work")
	a.Do("evaluate", rig.Args{"expression": "void (window.large = '" + strings.Repeat("x", 2_000_000) + "')"})
	a.Sees("large.length", "2000000")
	a.Do("cdp", wire.RawJSON(`{"method":"Runtime.evaluate","params":{"expression":"window.deep = 1","x":`+strings.Repeat("[", 62)+strings.Repeat("]", 62)+"}}"))
	a.Sees("deep", "1")

	t.Log("results that are hard to read cost at most their call")
	for _, expression := range []string{`({"\ud800": 1, "\ud801": 2})`, `JSON.parse("[".repeat(190) + "]".repeat(190))`, `JSON.parse("[".repeat(900) + "]".repeat(900))`} {
		a.Try("evaluate", rig.Args{"expression": expression, "timeoutMs": 2000})
		a.Try("cdp", rig.Args{"method": "Runtime.evaluate", "params": rig.Args{"expression": expression, "returnByValue": true}, "timeoutMs": 2000})
	}

	t.Log("calls sent back to back run in order")
	var want []int
	for i := 1; i <= 30; i++ {
		client.send(callFrame(uint64(i), a.Session, "evaluate", fmt.Sprintf(`{"expression":"order.push(%d)"}`, i)))
		want = append(want, i)
	}
	for range want {
		client.next()
	}
	a.Sees("order", string(wire.JSON(want)))

	if after := r.AwaitBrowsers(t, 1)[0]; after != before || startRelay(t, r.Home) != relay {
		t.Fatalf("the core or the relay went down: %+v became %+v", before, after)
	}
}
