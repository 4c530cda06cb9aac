package wire

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file as UTF-8 without a byte order mark, and whether it was UTF-8, or UTF-16 with such a mark.
func Text(file []byte) (text []byte, ok bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	return text, err == nil && utf8.Valid(text) && bytes.IndexByte(text, 0) < 0
}
