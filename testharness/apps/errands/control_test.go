//go:build apps

package errands

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// control says how to find an element in a reply, whichever tool wrote that.
type control struct {
	roles string // those that the tools give it, the likeliest first
	name  string // or several, with | between them
	below string // a text that comes before it; of several, the first that a reply has
	skip  int    // how many of its like come first, or -1 for the last
	ref   string // once it has been found
}

// What tools call an element that has no role.
const roleless = "clickable generic"

func named(roles, name string) control { return control{roles: roles, name: name} }
func button(name string) control       { return named("button link "+roleless, name) }
func link(name string) control         { return named("link "+roleless, name) }
func textbox(name string) control      { return named("textbox searchbox spinbutton combobox", name) }
func checkbox(name string) control     { return named("checkbox switch radio", name) }
func combobox(name string) control     { return named("combobox menu "+roleless, name) }
func option(name string) control       { return named("option menuitem link "+roleless, name) }

func (c control) after(text string) control {
	c.below = text
	return c
}

func (c control) number(n int) control {
	c.skip = n - 1
	return c
}

func (c control) last() control { return c.number(0) }

// element is one that a reply gives a ref for.
type element struct {
	ref, role, name string
	at              int // in the reply
}

// A drawn select shows its caption on the line below.
var captionBelow = regexp.MustCompile(`^.*\n[^\n:>]*[:>] (.*)`)

// elementsIn takes a pattern with the groups role, ref, name and text.
func elementsIn(reply string, pattern *regexp.Regexp) (elements []element) {
	for _, match := range pattern.FindAllStringSubmatchIndex(reply, -1) {
		group := func(name string) string { return string(pattern.ExpandString(nil, "$"+name, reply, match)) }
		e := element{ref: group("ref"), role: cmp.Or(group("role"), "generic"), name: cmp.Or(group("name"), group("text")), at: match[0]}
		if caption := captionBelow.FindStringSubmatch(reply[match[1]:]); caption != nil && e.name == "" && strings.HasSuffix(reply[:match[1]], ":") {
			e.name = caption[1]
		}
		elements = append(elements, e)
	}
	return elements
}

var escapedSpace = strings.NewReplacer(`\n`, " ", `\t`, " ", `\"`, `"`)

func plainName(name string) string {
	return strings.ToLower(strings.Trim(strings.Join(strings.Fields(escapedSpace.Replace(name)), " "), `*:" `))
}

// answersTo reports whether the control has that name. One of its names that ends in * need only be how that starts.
func (c control) answersTo(name string) bool {
	return slices.ContainsFunc(strings.Split(c.name, "|"), func(own string) bool {
		return plainName(own) == plainName(name) || strings.HasSuffix(own, "*") && strings.HasPrefix(plainName(name), plainName(own))
	})
}

// refIn returns the control's ref, or nothing if the reply does not have it.
func (c control) refIn(reply string, pattern *regexp.Regexp) string {
	texts := strings.Split(c.below, "|")
	present := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(reply, text) })
	if present < 0 {
		return ""
	}
	from := strings.Index(reply, texts[present])
	elements := elementsIn(reply, pattern)
	for role := range strings.FieldsSeq(c.roles) {
		likes := slices.DeleteFunc(slices.Clone(elements), func(e element) bool { return e.at < from || e.role != role || !c.answersTo(e.name) })
		if len(likes) > max(c.skip, 0) {
			return likes[(c.skip+len(likes))%len(likes)].ref
		}
	}
	return ""
}
