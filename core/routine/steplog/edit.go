package steplog

import (
	"slices"

	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
	"pi-browser/core/routine/durable"
)

// Edit says that a row which was worked on now shows a text that has been entered or picked since. Other rows may have had that before.
type Edit struct {
	Rows []durable.Row // those that still find it
	Text string
}

// editIn returns the edit that a page shows of the latest row among the recent calls' targets that has one, or nil.
func editIn(top *dom.Document, recent []Entry) *Edit {
	var said []string
	for _, e := range slices.Backward(recent) {
		for _, target := range e.Targets {
			if edit := editOf(top, target.Description, said); edit != nil {
				return edit
			}
			if target.Text != "" && !e.Reads {
				said = append(said, target.Text)
			}
		}
		said = append(said, e.Entered()...)
	}
	return nil
}

func editOf(top *dom.Document, before durable.Description, said []string) *Edit {
	said = slices.DeleteFunc(slices.Clone(said), func(text string) bool { return slices.Contains(before.Texts, text) })
	if len(said) == 0 || before.Record == nil {
		return nil
	}
	for doc := range top.WithFrames() {
		for _, n := range doc.Nodes {
			if !n.IsText() || !n.Is(dom.Seen) || !slices.Contains(said, dom.Squash(n.Text)) {
				continue
			}
			if rows := stillFinding(refs.RowOf(n.Parent), before); rows != nil {
				return &Edit{rows, said[slices.Index(said, dom.Squash(n.Text))]}
			}
		}
	}
	return nil
}

// stillFinding returns the locators for a row as it was that fit this one, which may be nil.
func stillFinding(row *dom.Node, before durable.Description) (locators []durable.Row) {
	if row == nil || refs.IsDialog(row) {
		return nil
	}
	now := refs.TextsOf(row)
	for _, r := range before.Rows {
		if !slices.ContainsFunc(r.Keys, func(key string) bool { return !slices.Contains(now, key) }) {
			locators = append(locators, r)
		}
	}
	return locators
}
