package journal

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// IsEventStream reports whether the response is a stream of server-sent events, however the page asked for it.
func (r *Request) IsEventStream() bool {
	return r.Type == "eventsource" || r.MIMEType == "text/event-stream"
}

var streamLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ParseEventStream returns the complete events of a body. The browser reports them only for an EventSource, and not for fetch.
func ParseEventStream(body []byte) (messages []StreamMessage) {
	var next StreamMessage
	var data []string
	for line := range strings.Lines(streamLineEnds.Replace(strings.TrimPrefix(strings.ToValidUTF8(string(body), "\ufffd"), "\ufeff"))) {
		if line == "\n" {
			if data != nil {
				next.Data = strings.Join(data, "\n")
				next.Bytes = len(next.Data)
				messages = append(messages, next)
			}
			next, data = StreamMessage{EventID: next.EventID}, nil
			continue
		}
		field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		value = strings.TrimPrefix(value, " ")
		switch field {
		case "data":
			data = append(data, value)
		case "event":
			next.Event = value
		case "id":
			next.EventID = value
		}
	}
	return messages
}

// What Windows-1252 has for the bytes from 0x80 to 0x9f. Its other bytes are their own code points.
var windows1252 = []rune("€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ")

// RestoreUTF8 undoes the decoding of UTF-8 as Windows-1252, which the debugger applies to text that names no charset.
// Any other text is returned as it is.
func RestoreUTF8(text []byte) []byte {
	original := make([]byte, 0, len(text))
	for _, char := range string(text) {
		if char <= 0xff {
			original = append(original, byte(char))
			continue
		}
		at := slices.Index(windows1252, char)
		if at < 0 {
			return text
		}
		original = append(original, byte(0x80+at))
	}
	if !utf8.Valid(original) {
		return text
	}
	return original
}
