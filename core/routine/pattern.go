package routine

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"pi-browser/core/text/quote"
)

// Pattern is a template that the whole of a text is compared with. Besides inputs it can hold the wildcards {{*}} and {{#}}.
// Only letters and digits count, in either case, since an app restyles what was typed: its quotes, its spaces, its Markdown.
type Pattern struct {
	shown string
	regex *regexp.Regexp
}

// An app cuts a long value short, or breaks it into paragraphs. So only this many letters of an input's first line are looked for.
const lettersOfInput = 30

// Letters returns the part of a text that a pattern compares.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (v Values) pattern(template string) (Pattern, error) {
	var shown, source strings.Builder
	for _, part := range Split(template) {
		value, known := v[part.Name]
		switch {
		case part.Name == "":
			shown.WriteString(part.Text)
			source.WriteString(Letters(part.Text))
		case part.Name == AnyText:
			shown.WriteString("…")
			source.WriteString(`.*`)
		case part.Name == AnyNumber:
			shown.WriteString("#")
			source.WriteString(`0*[1-9]\d*`)
		case !known:
			return Pattern{}, unknownInput(part.Name)
		default:
			shown.WriteString(value)
			source.WriteString(startOf(value))
		}
	}
	regex, err := regexp.Compile("^" + source.String() + "$")
	return Pattern{shown.String(), regex}, err
}

// startOf returns the regular expression for an input's value.
func startOf(value string) string {
	if strings.Contains(value, "://") && !strings.ContainsAny(value, " \n") {
		return Letters(value) // addresses differ at their ends
	}
	line, _, _ := strings.Cut(strings.TrimSpace(value), "\n")
	letters := []rune(Letters(line))
	start := string(letters[:min(len(letters), lettersOfInput)])
	if start == Letters(value) {
		return start
	}
	return start + `.*`
}

// Matches reports whether the text fits.
func (p Pattern) Matches(text string) bool { return p.regex.MatchString(Letters(text)) }

func (p Pattern) String() string { return quote.String(p.shown, 200) }

// Location returns the part of an address that Expect.URL is compared with.
func Location(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	if route, _, _ := strings.Cut(fragment, "?"); strings.HasPrefix(route, "/") || strings.HasPrefix(route, "!") {
		address += "#" + route
	}
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}
