package wire

import (
	"errors"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

var (
	anyBytes = rapid.SliceOf(rapid.Byte())
	anyText  = rapid.Map(anyBytes, func(b []byte) string { return string(b) })
	anyFrame = rapid.Custom(func(t *rapid.T) Frame {
		return Frame{
			Kind: rapid.SampledFrom([]Kind{KindCall, KindReply, KindResult, "future"}).Draw(t, "kind"), ID: rapid.Uint64().Draw(t, "id"),
			Method: anyText.Draw(t, "method"), Body: anyBytes.Draw(t, "body"), Blob: anyBytes.Draw(t, "blob"), Error: anyText.Draw(t, "error"),
			Envelope: Envelope{Session: anyText.Draw(t, "session"), Dir: anyText.Draw(t, "dir")}, Tab: rapid.Int().Draw(t, "tab"),
		}
	})
)

func TestAnyFrameSurvivesEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := anyFrame.Draw(t, "frame")
		got, err := Decode(sent.Encode())
		if diff := cmp.Diff(sent, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

func TestDamagedFrameIsRefusedOrHasAKind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := anyFrame.Draw(t, "frame").Encode()
		data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		if f, err := Decode(data); (err == nil) != (f.Kind != "") {
			t.Fatalf("got %+v, %v", f, err)
		}
	})
}

func TestMalformedFramesAreRefused(t *testing.T) {
	for name, data := range map[string]string{
		"empty": "", "no map": "\x01", "no kind": "\xa0", "kind of the wrong type": "\xa1\x64kind\x01",
		"trailing bytes": "\xa1\x64kind\x61x\x00", "length that lies": "\xa1\x64body\x5b\x7f\xff\xff\xff\xff\xff\xff\xff",
		"deep": "\xa2\x64kind\x61x\x61y" + strings.Repeat("\x81", 100_000) + "\x00",
	} {
		if _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), "malformed frame") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestUnknownFieldsAreIgnored(t *testing.T) {
	data, _ := cbor.Marshal(map[string]any{"kind": "call", "id": 7, "future": []int{1}})
	if f, err := Decode(data); err != nil || f.Kind != KindCall || f.ID != 7 {
		t.Fatal(f, err)
	}
}

func TestReplyKeepsItsImage(t *testing.T) {
	sent := Reply{OK: true, Text: "a", Data: RawJSON(`{"value":1}`), ImageType: "image/png", Image: []byte{0, 255}}
	if diff := cmp.Diff(sent, sent.Frame(1).Reply()); diff != "" {
		t.Fatal(diff)
	}
}

func TestMalformedReplyHasAnError(t *testing.T) {
	for _, body := range []string{"", "null", "{}", `{"ok":false}`, "[", `{"ok":1}`} {
		if reply := (Frame{Kind: KindReply, Body: []byte(body)}).Reply(); reply.OK || reply.Error == nil || reply.Error.Code != Internal {
			t.Errorf("%q gave %+v", body, reply)
		}
	}
}

func TestRecoverTurnsOnlyPanicsIntoInternalErrors(t *testing.T) {
	if err := Recover(func() error { panic("boom") })(); !HasCode(err, Internal) || !strings.Contains(err.Error(), "boom") {
		t.Error(err)
	}
	if err := Recover(func() error { return ErrBadFrame })(); !errors.Is(err, ErrBadFrame) {
		t.Error(err)
	}
}
