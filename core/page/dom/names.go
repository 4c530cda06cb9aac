package dom

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// NameWords splits names in markup, such as "icon-check" or "CheckIcon", into their words in lower case.
// Digits part no words, or a generated class such as "css-9ad3f" would have some.
func NameWords(names string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range names {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// LongestName is how much of a name in markup is printed.
const LongestName = 40

// ShortName drops the middle of a longer name. Those of look-alikes often differ only at the end.
func ShortName(name string) string {
	letters := []rune(name)
	if len(letters) <= LongestName {
		return name
	}
	return string(letters[:LongestName/2]) + "…" + string(letters[len(letters)-LongestName/2+1:])
}

var sizeClass = regexp.MustCompile(`^-?((min-|max-)?[wh]|size|[pm][xytblrse]?|shrink|grow)-[\d[]`)

// withoutSizes leaves out the classes that only give a size or a margin, such as "h-4".
func withoutSizes(classes string) string {
	isSize := func(class string) bool {
		return strings.ContainsAny(class, "0123456789") && sizeClass.MatchString(class)
	}
	names := strings.Fields(classes)
	if !slices.ContainsFunc(names, isSize) {
		return classes
	}
	return strings.Join(slices.DeleteFunc(names, isSize), " ")
}

// WrappedIconName returns the label of the picture in an element that the page calls a picture too, and that hides it from screen readers.
func (n *Node) WrappedIconName() string {
	if n.Attr("role") != "img" || n.Attr("aria-hidden") == "true" || len(n.Children) != 1 || n.Children[0].Attr("aria-hidden") != "true" {
		return ""
	}
	return n.Children[0].Attr("aria-label")
}
