package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
)

const (
	maxOptions = 12
	maxOption  = 60
)

// optionsOf returns those of a select that are chosen, or can be.
func optionsOf(list *dom.Node) []*dom.Node {
	return slices.DeleteFunc(slices.Clone(list.Subtree()), func(n *dom.Node) bool {
		return n.Tag != "option" || !n.Is(dom.Selected) && (n.Is(dom.Disabled) || !n.IsOffered())
	})
}

func chosenLabels(list *dom.Node) (labels []string) {
	for _, option := range optionsOf(list) {
		if option.Is(dom.Selected) {
			labels = append(labels, option.OptionLabel())
		}
	}
	return labels
}

// options lists the first of a select's options, each group after its label.
func options(list *dom.Node) string {
	all := optionsOf(list)
	if len(all) == 0 || len(all) == 1 && all[0].Is(dom.Selected) { // its value says it all
		return ""
	}
	shown := make([]string, min(len(all), maxOptions))
	group := ""
	for i := range shown {
		shown[i] = quote.Line(quote.Cut(all[i].OptionLabel(), maxOption))
		if next := all[i].OptionGroup(); next != group {
			shown[i], group = groupMark(next)+" "+shown[i], next
		}
	}
	if more := len(all) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	return " (options: " + strings.Join(shown, "; ") + ")"
}

func groupMark(label string) string {
	if label == "" {
		return "[no group]"
	}
	return "[group " + quote.String(label, maxOption) + "]"
}

// furtherOptions writes those that a select's own line leaves out or cuts short, for a search or a snapshot of the select.
func (b *builder) furtherOptions(list *dom.Node) {
	for i, option := range optionsOf(list) {
		label := option.OptionLabel()
		if i < maxOptions && len(label) <= maxOption {
			continue
		}
		text := withName("option", label)
		if group := option.OptionGroup(); group != "" {
			text += " " + groupMark(group)
		}
		b.endLine()
		b.push(Line{Text: text, Depth: b.depth + 1})
	}
}
