package keyboard

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
	// The viramas that bind two consonants into one sign: Devanagari, Bengali, Gujarati, Oriya, Telugu, Malayalam.
	conjunctLinkers = "\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d"
)

// graphemeLength returns how many bytes the first character of text has, as a reader counts characters.
// It follows UAX #29 as far as the standard library's tables reach, and would rather join than split.
func graphemeLength(text string) int {
	if strings.HasPrefix(text, "\r\n") {
		return 2
	}
	previous, length := utf8.DecodeRuneInString(text)
	if unicode.IsControl(previous) {
		return length
	}
	if next, size := utf8.DecodeRuneInString(text[length:]); isFlagHalf(previous) && isFlagHalf(next) {
		length += size
	}
	for length < len(text) {
		next, size := utf8.DecodeRuneInString(text[length:])
		if !extends(next) && !joins(previous, next) {
			break
		}
		previous, length = next, length+size
	}
	return length
}

func isFlagHalf(r rune) bool { return 0x1f1e6 <= r && r <= 0x1f1ff }

// extends reports whether r belongs to whatever stands before it.
func extends(r rune) bool {
	switch {
	case r == zeroWidthJoiner, r == zeroWidthNonJoiner,
		0x1f3fb <= r && r <= 0x1f3ff,                           // skin tones
		0xe0020 <= r && r <= 0xe007f,                           // the tags that spell a region's flag
		0x1160 <= r && r <= 0x11ff, 0xd7b0 <= r && r <= 0xd7ff, // Hangul vowels and final consonants
		r == 0xff9e, r == 0xff9f, // half-width voicing marks
		r == 0x0e33, r == 0x0eb3: // Thai and Lao am
		return true
	}
	return unicode.IsMark(r)
}

// joins reports whether previous takes next along.
func joins(previous, next rune) bool {
	switch {
	case next < utf8.RuneSelf:
		return false
	case 0x1100 <= previous && previous <= 0x115f: // Hangul leading consonants
		return unicode.Is(unicode.Hangul, next)
	}
	return previous == zeroWidthJoiner || strings.ContainsRune(conjunctLinkers, previous) && unicode.IsLetter(next)
}
