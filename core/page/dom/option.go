package dom

import (
	"cmp"
	"strings"
)

// OptionText returns what a select shows for an option. It does not ask for Seen: an option has no box while its list is closed.
func (n *Node) OptionText() string {
	var text strings.Builder
	for _, inner := range n.Subtree() {
		text.WriteString(inner.SourceText())
	}
	return cmp.Or(n.Attr("label"), Squash(text.String()))
}

// OptionGroup returns the label of the group that an option lies in, or "".
func (n *Node) OptionGroup() string {
	if n.Parent.Tag != "optgroup" {
		return ""
	}
	return Squash(n.Parent.Attr("label"))
}

// OptionLabel is OptionText, followed by what tells the option from others with that text and another value: its group, or else its value.
func (n *Node) OptionLabel() string {
	text, list := n.OptionText(), n.list()
	if list == nil || text == "" {
		return text
	}
	shared := list.sharedOptions()
	switch group := n.OptionGroup(); {
	case !shared[optionName{text: text}]:
		return text
	case group != "" && !shared[optionName{text, group}]:
		return text + " (" + group + ")"
	}
	return text + " (" + n.Attr(Value) + ")"
}

// optionName is a text, in one group or in any.
type optionName struct{ text, group string }

// sharedOptions says of each name in a select whether it stands for several values that can be chosen.
func (n *Node) sharedOptions() map[optionName]bool {
	if known, found := n.Doc.options[n]; found {
		return known
	}
	values, shared := map[optionName]string{}, map[optionName]bool{}
	for _, option := range n.Subtree() {
		if option.Tag != "option" || !option.IsOffered() || option.Is(Disabled) && !n.Is(Disabled) {
			continue
		}
		text := option.OptionText()
		for _, name := range []optionName{{text: text}, {text, option.OptionGroup()}} {
			if first, found := values[name]; !found {
				values[name] = option.Attr(Value)
			} else if first != option.Attr(Value) {
				shared[name] = true
			}
		}
	}
	if n.Doc.options == nil {
		n.Doc.options = map[*Node]map[optionName]bool{}
	}
	n.Doc.options[n] = shared
	return shared
}

func (n *Node) list() *Node { return n.Ancestor(func(a *Node) bool { return a.Tag == "select" }) }

// IsOffered reports whether an option shows when its list is open. Where the select itself is not displayed, styles cannot tell.
func (n *Node) IsOffered() bool {
	list := n.list()
	return !n.Has("hidden") && (!n.Is(Unrendered) || list == nil || list.Is(Unrendered))
}
