package journal

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"pgregory.net/rapid"
)

func TestAnEventStreamIsReadAsItWasWritten(t *testing.T) {
	line := rapid.StringMatching(`[a-c é字:]{0,6}`)
	rapid.Check(t, func(t *rapid.T) {
		end, body := rapid.SampledFrom([]string{"\n", "\r", "\r\n"}).Draw(t, "end"), ""
		var want []StreamMessage
		for range rapid.IntRange(0, 4).Draw(t, "events") {
			data, event := rapid.SliceOfN(line, 1, 3).Draw(t, "data"), line.Draw(t, "event")
			body += ": comment" + end + end + "event: " + event + end + "data: " + strings.Join(data, end+"data: ") + end + end
			want = append(want, StreamMessage{Event: event, Data: strings.Join(data, "\n"), Bytes: len(strings.Join(data, "\n"))})
		}
		if got := ParseEventStream([]byte(body + "data: unfinished" + end)); !slices.Equal(got, want) {
			t.Fatalf("%q gives %+v", body, got)
		}
	})
}

func TestTextThatWasReadAsWindows1252IsRestored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var garbled []rune
		for _, b := range []byte(text) {
			char := charmap.Windows1252.DecodeByte(b)
			if char == '\ufffd' { // browsers give such a byte its own code point
				char = rune(b)
			}
			garbled = append(garbled, char)
		}
		if got := string(RestoreUTF8([]byte(string(garbled)))); got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
	for _, text := range []string{"Zoë", "字", "5 €"} {
		if got := string(RestoreUTF8([]byte(text))); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestMessagesAreBoundedApartFromRequests(t *testing.T) {
	var j Journal
	j.hear(socketBegun, `{"requestId":"1","url":"ws://a.test/"}`)
	for i := range keptStreamMessages + 5 {
		j.hear(frameReceived, `{"requestId":"1","response":{"opcode":1,"payloadData":"%d"}}`, i)
	}
	j.hear(frameSent, `{"requestId":"1","response":{"opcode":2,"payloadData":%q}}`, base64.StdEncoding.EncodeToString(make([]byte, 100_001)))
	dropped := j.Network.DroppedMessages()
	requests, _ := j.Network.Read(true)
	messages := requests[0].Messages
	last := messages[len(messages)-1]
	if dropped != 6 || len(messages) != keptStreamMessages || messages[0].Data != "6" {
		t.Errorf("%d dropped, and %d kept from %q on", dropped, len(messages), messages[0].Data)
	}
	if !last.Sent || !last.Binary || !last.Cut || last.Bytes != 100_001 || len(last.Data) != longestMessage {
		t.Errorf("the large message has %d bytes, of which %d characters are kept", last.Bytes, len(last.Data))
	}
	j.hear(frameReceived, `{"requestId":"1","response":{"opcode":1,"payloadData":"later"}}`)
	if requests, _ = j.Network.Read(false); len(requests) != 1 || len(requests[0].Messages) != 1 || j.Network.DroppedMessages() != 0 {
		t.Errorf("after clearing, the log has %+v", requests)
	}
}
