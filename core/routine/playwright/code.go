package playwright

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/routine"
)

// escaped returns the inside of a string whose special signs are these.
func escaped(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\u{%x}`, r)
		case strings.ContainsRune(special, r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func quoted(text string) string { return `"` + escaped(text, `\"`) + `"` }

// backquoted returns a template literal. Code returns the expression for a slot.
func backquoted(parts []routine.Part, code func(name string) string) string {
	var out strings.Builder
	for _, part := range parts {
		out.WriteString(strings.ReplaceAll(escaped(part.Text, "\\`"), "${", `\${`))
		if part.Name != "" {
			out.WriteString("${" + code(part.Name) + "}")
		}
	}
	return "`" + out.String() + "`"
}

// joined returns the plainest expression for parts as routine.Split gives them.
func joined(parts []routine.Part, code func(name string) string) string {
	switch {
	case len(parts) == 1:
		return quoted(parts[0].Text)
	case len(parts) == 3 && parts[0].Text == "" && parts[2].Text == "":
		return code(parts[1].Name)
	}
	return backquoted(parts, code)
}

// A regular expression of these signs ends where its literal does, whoever reads it.
var plainRegexp = regexp.MustCompile(`^[\w ^(\\][\w ^$()|?*+.,:{}\\-]*$`)

func regexpLiteral(source, flags string) string {
	if plainRegexp.MatchString(source) && !strings.HasSuffix(source, `\`) && strings.Trim(flags, "dgimsuvy") == "" {
		return "/" + source + "/" + flags
	}
	return "new RegExp(" + quoted(source) + ", " + quoted(flags) + ")"
}

// invoke leaves out the empty arguments at the end.
func invoke(function string, args ...string) string {
	for len(args) > 0 && args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	return function + "(" + strings.Join(args, ", ") + ")"
}

// member is empty if its value is.
func member(name, value string) string {
	if value == "" {
		return ""
	}
	return name + ": " + value
}

// object is empty if all its members are.
func object(members ...string) string {
	if members = slices.DeleteFunc(members, func(m string) bool { return m == "" }); len(members) == 0 {
		return ""
	}
	return "{ " + strings.Join(members, ", ") + " }"
}

// optional is empty for an empty text, and otherwise its code.
func optional(text string, code func(string) string) string {
	if text == "" {
		return ""
	}
	return code(text)
}

func list(texts []string, code func(string) string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = code(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
