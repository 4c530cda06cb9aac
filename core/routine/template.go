package routine

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"pi-browser/core/text/quote"
)

// Values are the inputs of one run, by name.
type Values map[string]string

// It is slow to compile, so the expressions that have it wait for their first use.
const namePattern = `\pL[\pL\pN_-]{0,59}`

// The wildcards of a pattern.
const (
	AnyText   = "*"
	AnyNumber = "#" // other than zero, since "0 rows saved" is no success
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\{\{|\{\{(` + namePattern + `|[*#])\}\}`) })

// Part is a piece of a template: text, or else the name of an input or a wildcard.
type Part struct{ Text, Name string }

// Split cuts a template at each {{name}}. Four opening braces stand for two.
func Split(template string) (parts []Part) {
	text, done := "", 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(template, -1) {
		text, done = text+template[done:at[0]], at[1]
		if at[2] < 0 {
			text += "{{"
			continue
		}
		parts, text = append(parts, Part{Text: text}, Part{Name: template[at[2]:at[3]]}), ""
	}
	return append(parts, Part{Text: text + template[done:]})
}

// escape returns the template that stands for a text.
func escape(text string) string { return strings.ReplaceAll(text, "{{", "{{{{") }

func slot(name string) string { return "{{" + name + "}}" }

// encoder writes an input's value so that it is data where it stands. Before is the text up to there.
type encoder func(name, value, before string) (string, error)

// expand puts the values into a template.
func (v Values) expand(template string, encode encoder) (string, error) {
	var text strings.Builder
	for _, part := range Split(template) {
		text.WriteString(part.Text)
		if part.Name == "" {
			continue
		}
		value, known := v[part.Name]
		if !known {
			return "", unknownInput(part.Name)
		}
		encoded, err := encode(part.Name, value, text.String())
		if err != nil {
			return "", err
		}
		text.WriteString(encoded)
	}
	return text.String(), nil
}

func unknownInput(name string) error {
	return fmt.Errorf("%s is not among its inputs; for two braces as text, write four", slot(name))
}

func asText(_, value, _ string) (string, error) { return value, nil }

func refusing(where string) encoder {
	return func(name, _, _ string) (string, error) {
		return "", fmt.Errorf("%s cannot stand in %s", slot(name), where)
	}
}

// inAddress lets an input be the start of an address. Anywhere else it cannot end its part of the address.
func inAddress(name, value, before string) (string, error) {
	if before == "" {
		if start := strings.ToLower(value); !strings.HasPrefix(start, "http://") && !strings.HasPrefix(start, "https://") {
			return "", fmt.Errorf("the input %s begins an address, so it must start with http:// or https://", name)
		}
		return value, nil
	}
	if (value == "." || value == "..") && !strings.ContainsAny(before, "?#") {
		return "", fmt.Errorf("the input %s is %s, which would lead elsewhere in an address", name, quote.String(value, 2))
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), nil
}

// inScript writes a string that holds no sign which could end it, or a comment or another string around it.
func inScript(_, value, _ string) (string, error) {
	return `"` + escapeRunes(value, `\u`, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) + `"`, nil
}

// escapeRunes writes some characters by their code, as JavaScript does.
func escapeRunes(text, prefix string, special func(rune) bool) string {
	var escaped strings.Builder
	for _, r := range text {
		if !special(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, "%s%04x", prefix, unit)
		}
	}
	return escaped.String()
}
