package rules

import (
	"encoding/hex"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

type sampleFrame struct {
	frame wire.Frame
	body  any
}

func call(method string) sampleFrame {
	return sampleFrame{frame: wire.Frame{Kind: wire.KindCall, ID: 1, Method: method}}
}

// protocol1 is what each frame of testdata/protocol-1.txt means.
var protocol1 = map[string]sampleFrame{
	"hello":     {wire.Frame{Kind: wire.KindHello}, link.Greeting{Nonce: "PEERNONCEPEERNONCE"}},
	"challenge": {wire.Frame{Kind: wire.KindChallenge}, link.Greeting{Nonce: "RELAYNONCERELAYNONCE", Proof: "5e1f"}},
	"proof":     {wire.Frame{Kind: wire.KindProof}, link.Greeting{Proof: "77aa", Role: link.RoleBrowser, Version: "0.1.0", Protocol: 1}},
	"welcome":   {wire.Frame{Kind: wire.KindWelcome}, link.Greeting{Version: "0.1.0", Protocol: 1}},
	"refusal":   {frame: wire.Frame{Kind: wire.KindRefusal, ID: 1, Error: "wrong pairing secret"}},
	"announce": {wire.Frame{Kind: wire.KindAnnounce},
		wire.Identity{BrowserID: "edge-sample23", Family: "edge", Profile: "Work", Version: "156", Session: "s", Attached: true}},
	"presence": {wire.Frame{Kind: wire.KindPresence}, []string{"s"}},
	"call": {wire.Frame{Kind: wire.KindCall, ID: 1 << 40, Method: "browser_click", Envelope: wire.Envelope{
		Session: "s", Client: wire.ClientPi, Browser: "edge", Dir: "/home/kim", Agents: []string{"pi"}, Policy: []byte("{}"), NoSensitiveSites: true,
	}}, map[string]string{"target": "e1"}},
	"progress": {wire.Frame{Kind: wire.KindProgress, ID: 1}, "Step 1 of 2"},
	"cancel":   {frame: wire.Frame{Kind: wire.KindCancel, ID: 1}},
	"reply": {wire.Frame{Kind: wire.KindReply, ID: 1, Blob: []byte("\x89PNG")}, wire.Reply{
		OK: true, Text: "Clicked.", Data: wire.RawJSON(`{"value":1}`), Files: []string{"/a.png"}, ImageType: "image/png", Activate: []string{"browser_cdp"}, ResetTools: true,
		Tab: &wire.Tab{
			BrowserID: "edge-sample23", WindowID: 1, TabID: 7, TargetID: "7A1F", Title: "Orders", URL: "https://example.com/", SnapshotVersion: 3, Owner: "agent",
			SessionID: "s", SessionName: "Invoices", SessionRunning: new(true), GroupID: 5, Active: true, Current: true, Mark: "handoff",
		},
	}},
	"failure": {wire.Frame{Kind: wire.KindReply, ID: 1}, wire.Reply{Text: "Held.", Error: &wire.Error{Code: wire.ConfirmationRequired, Message: "Held.", Held: wire.Held{
		ID: "c-sample", Reason: "purchase", Site: "example.com", Question: "Buy?", Approver: wire.ApproverUser, Answers: []string{wire.AnswerOnce, wire.AnswerAlways, wire.AnswerDecline},
	}}}},
	"stat": {wire.Frame{Kind: wire.KindFile, ID: 2, Call: 1, Method: wire.FileStat}, wire.FileRequest{Path: "a.txt"}},
	"read": {wire.Frame{Kind: wire.KindFile, ID: 2, Call: 1, Method: wire.FileRead}, wire.FileRequest{Path: "a.txt", Offset: 1 << 20}},
	"write": {wire.Frame{Kind: wire.KindFile, ID: 2, Call: 1, Method: wire.FileWrite, Blob: []byte("a")},
		wire.FileRequest{Name: "a.txt", Append: true, Replace: true, Private: true}},
	"move": {wire.Frame{Kind: wire.KindFile, ID: 2, Call: 1, Method: wire.FileMove},
		wire.FileRequest{Download: &wire.FileDownload{Path: "/a.txt", Size: 1, Started: 2, Ended: 3}}},
	"result": {wire.Frame{Kind: wire.KindResult, ID: 2},
		wire.FileInfo{Path: "/a.txt", Exists: true, Name: "a.txt", Type: "text/plain", Size: 1, Modified: 2}},

	"turn-end": call(wire.TurnEnd), "turn-abort": call(wire.TurnAbort), "session-end": call(wire.SessionEnd),
	"pause": call(wire.Pause), "resume": call(wire.Resume), "release": call(wire.Release),
	"configure": call(wire.Configure), "answer": call(wire.Answer), "reidentify": call(wire.Reidentify),
}

// An extension from a store and a relay can be releases apart.
func TestTheSampleOfProtocol1IsReadWhole(t *testing.T) {
	seen := 0
	for line := range strings.Lines(read(t, "testharness/rules/testdata/protocol-1.txt")) {
		name, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name == "#" {
			continue
		}
		seen++
		want := protocol1[name]
		data, _ := hex.DecodeString(digits) // what is cut short fails below
		got, err := wire.Decode(data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if want.body != nil {
			body := reflect.New(reflect.TypeOf(want.body))
			if err := wire.ParseJSON(got.Body, body.Interface()); err != nil || !cmp.Equal(want.body, body.Elem().Interface()) {
				t.Errorf("the body of %s (-want +got, %v)\n%s", name, err, cmp.Diff(want.body, body.Elem().Interface()))
			}
			got.Body = nil
		}
		if diff := cmp.Diff(want.frame, got); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
	if seen != len(protocol1) {
		t.Errorf("the sample has %d frames, want %d", seen, len(protocol1))
	}
}
