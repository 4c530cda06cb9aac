// Package urlpattern matches addresses against a part of a URL, a glob for the whole in which only ** crosses slashes, or a /regular expression/.
package urlpattern

import (
	"regexp"
	"strings"
)

func isRegexp(pattern string) bool {
	return len(pattern) > 2 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' && strings.ContainsAny(pattern, `\^$|[(`)
}

// Matcher returns the pattern's test. If its regular expression is malformed it also returns why, and the test takes it as plain text.
func Matcher(pattern string) (func(url string) bool, error) {
	expression := "^" + strings.NewReplacer(`\*\*`, ".*", `\*`, "[^/]*").Replace(regexp.QuoteMeta(pattern)) + "$"
	if strings.HasPrefix(pattern, "*") || !strings.Contains(pattern, "://") {
		expression = expression[1:]
	}
	if isRegexp(pattern) {
		expression = pattern[1 : len(pattern)-1]
	}
	compiled, err := regexp.Compile(expression)
	return func(url string) bool {
		return strings.Contains(url, pattern) || err == nil && compiled.MatchString(url)
	}, err
}

var stars = regexp.MustCompile(`\*+`)

// Wildcard returns a pattern of CDP's Fetch domain that matches at least what this one does.
func Wildcard(pattern string) string {
	if isRegexp(pattern) {
		return "*"
	}
	// There a backslash escapes, and a question mark stands for any character.
	return stars.ReplaceAllString("*"+strings.ReplaceAll(pattern, `\`, "?")+"*", "*")
}
