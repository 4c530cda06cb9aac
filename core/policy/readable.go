package policy

import (
	"strings"
	"unicode"
)

// unicodeName returns a site in its own script.
func unicodeName(site string) string {
	if name, err := hostNames.ToUnicode(site); err == nil {
		return name
	}
	return site
}

// Readable returns a site as a person should see it: in its own script, and with its ASCII spelling too if it could pass for another.
func Readable(site string) string {
	name := unicodeName(site)
	if name == site || !couldPassForASCII(name) {
		return name
	}
	return name + " (" + site + ")"
}

func couldPassForASCII(name string) bool {
	if !strings.ContainsAny(name, "abcdefghijklmnopqrstuvwxyz") {
		return false // even its ending is in another script
	}
	for label := range strings.SplitSeq(name, ".") {
		if strings.TrimFunc(label, isPlainLatin) != "" && strings.TrimFunc(label, isEastAsian) != "" {
			return true
		}
	}
	return false
}

// isPlainLatin is true up to the accented letters of European languages, but for those that look like i, k and l.
func isPlainLatin(r rune) bool { return r <= 'ž' && !strings.ContainsRune("ıĸł", r) }

func isEastAsian(r rune) bool {
	return strings.ContainsRune("0123456789-ー", r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
