package journal

import (
	"regexp"
	"strings"
	"sync"
)

// Masked stands in the place of a secret.
const Masked = "***"

// A secret is known by how its name ends, so that token_type and max_tokens are none.
const secretName = `[\w.\[\]%-]*(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|private|secret|subscription)[_-]?key|authorization|cookie|credentials?|` +
	`signature|session[_-]?id|csrf|xsrf|jwt|assertion|code_verifier|SAMLResponse|cv[vc]|card[_-]?number)(?:[_-]?confirm(?:ation)?|[12])?(?:\]|%5D)?|pass|auth|sig|sid|otp|pin`

type maskRule struct {
	pattern *regexp.Regexp
	with    string
}

// Compiled on first use, since most sessions never need them.
var (
	secretHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:` + secretName + `|.*-auth(?:-key)?)$`) })
	maskRules    = sync.OnceValue(func() []maskRule {
		rule := func(pattern, with string) maskRule { return maskRule{regexp.MustCompile(`(?i)` + pattern), with} }
		return []maskRule{
			// A member of JSON, or of a logged object. Its string may have been cut short.
			rule(`((?:^|[{,\s])["']?(?:`+secretName+`)["']?\s*:\s*)(?:"(?:[^"\\]|\\.)+"?|'[^']+'|[0-9]+\b)`, `$1"`+Masked+`"`),
			// A parameter of an address or a form.
			rule(`((?:^|[?&#;\s])(?:`+secretName+`)=|[?&#](?:code|key)=)[^&#;\s"'<>]+`, `$1`+Masked),
			// A field of a multipart form.
			rule(`(; name="(?:`+secretName+`)"\r?\n\r?\n)[^\r\n]+`, `$1`+Masked),
			rule(`(\bBearer )[\w.~+/=-]{8,}`, `$1`+Masked),
			rule(`(://[^/\s:@]+:)[^/\s@]+@`, `$1`+Masked+`@`),
			rule(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, Masked), // a JSON Web Token
		}
	})
)

// Mask hides the values in an address, a body or a message that their names or shapes give away as secrets.
func Mask(text string) string {
	for _, rule := range maskRules() {
		text = rule.pattern.ReplaceAllString(text, rule.with)
	}
	return text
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
	case secretHeader().MatchString(name) && !strings.HasPrefix(name, "access-control-"):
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
