package journal

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked stands in the place of a secret.
const Masked = "***"

var (
	// A secret is known by how its name ends, so that token_type and max_tokens are none.
	secretEndings = strings.Fields(`password passwd passphrase passcode pwd secret token apikey accesskey privatekey secretkey subscriptionkey authkey
		authorization cookie credential credentials signature sessionid csrf xsrf jwt assertion codeverifier samlresponse cvv cvc cardnumber`)
	secretNames = strings.Fields(`pass auth xauth sig sid otp pin`)
	punctuation = strings.NewReplacer("-", "", "_", "", "]", "", "%5d", "")
)

func isSecret(name string) bool {
	name = strings.TrimRight(punctuation.Replace(strings.ToLower(name)), "12")
	name = strings.TrimSuffix(strings.TrimSuffix(name, "confirmation"), "confirm")
	return slices.Contains(secretNames, name) || slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// Compiled on first use, since most sessions never need them.
var patterns = sync.OnceValue(func() (p struct{ member, parameter, field, shape *regexp.Regexp }) {
	const name = `([\w.\[\]%-]+)`
	p.member = regexp.MustCompile(name + `["']?\s*:\s*("(?:[^"\\]|\\.)+"?|'[^']+'|[0-9]+\b)`) // of JSON or a logged object; it may be cut short
	p.parameter = regexp.MustCompile(name + `=([^&#\s"'<>]+)`)
	p.field = regexp.MustCompile(`; name="` + name + `"\r?\n\r?\n([^\r\n]+)`) // of a multipart form
	p.shape = regexp.MustCompile(`(Bearer )[\w.~+/=-]{8,}|(://[^/\s:@]+:)[^/\s@]+(@)|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)
	return p
})

// Mask hides the values in an address, a body or a message that their names or shapes give away as secrets.
func Mask(text string) string {
	p := patterns()
	text = maskNamed(p.member, text, `"`+Masked+`"`)
	text = maskNamed(p.field, text, Masked)
	// An address may hold another, so each part between question marks is looked at by itself.
	text = maskEach(text, "?", func(part string) string { return maskNamed(p.parameter, part, Masked, "code", "key") })
	return p.shape.ReplaceAllString(text, "${1}${2}"+Masked+"${3}")
}

// maskNamed replaces the second group of each match whose first is the name of a secret, or one of the others with a long value.
func maskNamed(pattern *regexp.Regexp, text, with string, others ...string) string {
	var masked strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if name := text[at[2]:at[3]]; isSecret(name) || slices.Contains(others, name) && at[5]-at[4] >= 16 {
			masked.WriteString(text[done:at[4]] + with)
			done = at[5]
		}
	}
	return masked.String() + text[done:]
}

// MaskHeader returns a header's value without its secrets. Cookies keep their names and attributes.
func MaskHeader(name, value string) string {
	switch name = strings.ToLower(name); {
	case name == "cookie":
		return maskEach(value, "; ", maskCookie)
	case name == "set-cookie":
		return maskEach(value, "\n", func(line string) string {
			cookie, attributes, _ := strings.Cut(line, ";")
			return strings.TrimSuffix(maskCookie(cookie)+";"+attributes, ";")
		})
	case isSecret(name) && !strings.HasPrefix(name, "access-control-"):
		return Masked
	}
	return Mask(value)
}

func maskEach(list, separator string, mask func(string) string) string {
	items := strings.Split(list, separator)
	for i, item := range items {
		items[i] = mask(item)
	}
	return strings.Join(items, separator)
}

func maskCookie(cookie string) string {
	if name, value, _ := strings.Cut(cookie, "="); strings.Trim(value, "=") != "" {
		return name + "=" + Masked
	}
	return Masked // it may be a value with no name
}
