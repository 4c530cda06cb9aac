package vault

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An escape ends in a letter or a digit, but mostly stands for neither.
var escapeAtEnd = regexp.MustCompile(`(\\[nrt]|\\u[[:xdigit:]]{4}|%(25)?[[:xdigit:]]{2})$`)

const longestEscape = len(`\u0000`)

// standsAlone reports whether a short value between two texts is the secret, and no part of something else.
func (p *pattern) standsAlone(before, after string) bool {
	if len(p.spellings) < shortestWord {
		return isWholeValue(before, after)
	}
	first, _ := utf8.DecodeRuneInString(p.value)
	last, _ := utf8.DecodeLastRuneInString(p.value)
	previous, size := utf8.DecodeLastRuneInString(before)
	beforePrevious, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
	next, size := utf8.DecodeRuneInString(after)
	afterNext, _ := utf8.DecodeRuneInString(after[size:])
	if continues(last, next, afterNext) {
		return false
	}
	return !continues(first, previous, beforePrevious) || escapeAtEnd.MatchString(before[max(len(before)-longestEscape, 0):])
}

func isWholeValue(before, after string) bool {
	if strings.HasSuffix(before, "=") {
		return after == "" || strings.ContainsAny(after[:1], "\"'\\&# \n")
	}
	return (strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")) && strings.HasPrefix(strings.TrimLeft(after, `\`), before[len(before)-1:])
}

// continues reports whether a word or a number, such as 3.1415 or 2031-05-06, goes on past its edge with these two characters.
func continues(edge, neighbour, further rune) bool {
	return inWord(edge) && inWord(neighbour) || unicode.IsDigit(edge) && strings.ContainsRune(".-", neighbour) && unicode.IsDigit(further)
}

// inWord is false for the letters of scripts such as Chinese, which put no space around a word.
func inWord(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) || unicode.IsLower(r) }
