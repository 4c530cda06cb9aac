package wire

import "github.com/chromedp/cdproto/cdp/jsonv2"

// RawJSON is a JSON value that is passed on undecoded.
type RawJSON = jsonv2.Value

// Pages can hold lone surrogates, which must not make a whole message unreadable.
var lenient = jsonv2.AllowInvalidUTF8(true)

// JSON encodes one of our own values.
func JSON(value any) RawJSON {
	data, err := jsonv2.Marshal(value, lenient)
	if err != nil {
		panic(err)
	}
	return data
}

// ParseJSON decodes data into value. Empty data leaves value as it is.
func ParseJSON(data []byte, value any) error {
	if len(data) == 0 {
		return nil
	}
	return jsonv2.Unmarshal(data, value, lenient)
}
