package journal

import (
	"cmp"
	"regexp"
	"strings"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const maxParts = 40

// Part is a piece of a message. With Object set, Text only hints at an object that the page can say more of.
type Part struct {
	Text   string
	Object string

	plain bool
}

func plainPart(text string) Part { return Part{Text: quote.Cut(text, maxMessageLength), plain: true} }

// value is what is used of a Runtime.RemoteObject.
type value struct {
	Type        string       `json:"type"`
	Subtype     string       `json:"subtype"`
	Value       wire.RawJSON `json:"value"`
	Description string       `json:"description"`
	Object      string       `json:"objectId"`
	Preview     *struct {
		Overflow   bool `json:"overflow"`
		Properties []struct {
			Name    string `json:"name"`
			Type    string `json:"type"`
			Subtype string `json:"subtype"`
			Value   string `json:"value"`
		} `json:"properties"`
	} `json:"preview"`
}

func (v value) part() Part {
	switch {
	case v.Type == "string":
		var text string
		_ = wire.ParseJSON(v.Value, &text) // the browser has just said what it is
		return plainPart(text)
	case v.Type == "function":
		return plainPart(quote.Cut(v.Description, 100))
	case v.Type != "object", v.Subtype == "null", v.Subtype == "error", v.Subtype == "node", v.Subtype == "date", v.Subtype == "regexp":
		return plainPart(cmp.Or(v.Description, string(v.Value), v.Type))
	case v.Preview == nil, v.Subtype != "" && v.Subtype != "array":
		return Part{Text: quote.Cut(v.Description, 100), Object: v.Object}
	}
	return v.previewed()
}

// previewed gives an object as it was when it was logged. Only one whose preview leaves something out is worth asking about.
func (v value) previewed() Part {
	whole := !v.Preview.Overflow
	var members []string
	for _, p := range v.Preview.Properties {
		text := cmp.Or(p.Value, p.Type)
		if p.Type == "string" {
			text = string(wire.JSON(p.Value))
		}
		if v.Subtype != "array" {
			text = p.Name + ": " + text
		}
		whole = whole && (p.Type != "object" || p.Subtype == "null") && !strings.Contains(p.Value, "…")
		members = append(members, text)
	}
	if v.Preview.Overflow {
		members = append(members, "…")
	}
	opening, closing := "{", "}"
	if v.Subtype == "array" {
		opening, closing = "[", "]"
	}
	part := Part{Text: quote.Cut(opening+strings.Join(members, ", ")+closing, maxMessageLength)}
	if !whole {
		part.Object = v.Object
	}
	return part
}

var specifier = regexp.MustCompile(`%[sdifoOc%]`)

// format puts the arguments of a console call together, filling in a format string as the console does.
func format(args []value) (parts []Part) {
	if len(args) > 1 && args[0].Type == "string" {
		rest := args[0].part().Text
		for args = args[1:]; len(args) > 0; {
			at := specifier.FindStringIndex(rest)
			if at == nil {
				break
			}
			parts = append(parts, plainPart(rest[:at[0]]))
			switch rest[at[0]+1] {
			case '%':
				parts = append(parts, plainPart("%"))
			case 'c': // a style
				args = args[1:]
			default:
				parts, args = append(parts, args[0].part()), args[1:]
			}
			rest = rest[at[1]:]
		}
		parts = append(parts, plainPart(rest))
	}
	for _, arg := range args {
		if len(parts) > 0 {
			parts = append(parts, plainPart(" "))
		}
		parts = append(parts, arg.part())
	}
	for i, length := 0, 0; i < len(parts); i++ {
		if i == maxParts || length > maxMessageLength {
			return append(parts[:i:i], plainPart("…"))
		}
		length += len(parts[i].Text)
	}
	return parts
}
