package form

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// fillDrawnSelect gives a drawn select the values on the lines of a text. One that can be typed in may take the text itself instead.
func fillDrawnSelect(ctx context.Context, a *action.Actor, e action.Element, text string) (Filled, error) {
	l, err := listOf(ctx, a, e)
	if err != nil {
		return Filled{}, err
	}
	values := writtenLines(text)
	isChip := func(chip probe.Shown) bool { return text == "" || sameText(chip.Text, text) }
	if e.Tag != "input" || aria.ReadOnly(e.Node) || len(values) > 1 || slices.ContainsFunc(chipsOf(l.now), isChip) {
		return l.choose(ctx, values)
	}
	// A list that stands open in the page is one of commands, as in a palette.
	mayPick := !isSearch(e.Node) && (!l.now.Open || l.now.Floats)
	filled, err := fillText(ctx, a, e, text, Then{})
	if err != nil || text == "" || filled.Consumed {
		return filled, err
	}
	l.filtered = text
	var isSelect bool
	err = a.WhileSameDocument(ctx, func(ctx context.Context) (err error) {
		if err = l.suggest(ctx, text); err == nil && mayPick {
			isSelect, err = l.wantsPick(ctx, text)
		}
		return err
	})
	if err != nil {
		return filled, action.UnlessInterrupted(err)
	}
	if isSelect {
		l.tried = text
		return l.choose(ctx, values)
	}
	if len(l.now.Options) > 0 {
		a.Note(fmt.Sprintf("None of the suggestions of %s is picked yet.", e))
	}
	return filled, nil
}

// isSearch reports whether n is a search box, where picking a suggestion would start the search.
func isSearch(n *dom.Node) bool {
	for around := range n.Ancestors() {
		if aria.Role(around) == "search" {
			return true
		}
	}
	return n.InputType() == "search" || strings.Contains(strings.ToLower(aria.Name(n)), "search")
}

// suggest waits for the suggestions for a text that has been entered. Some lists open only on a press.
func (l *list) suggest(ctx context.Context, text string) error {
	if err := l.await(ctx, func() bool { return l.option(text) != nil }); err != nil || l.now.Typed != text {
		return err
	}
	if err := l.open(ctx); !wire.HasCode(err, wire.NotActionable) {
		return err
	}
	return nil // the text is in, though the field cannot be pressed
}

// wantsPick reports whether a text that has been entered is an option, or has to be one: a select discards any other as the focus leaves.
func (l *list) wantsPick(ctx context.Context, text string) (bool, error) {
	if len(l.now.Options) > 0 {
		option, err := l.scrollTo(ctx, text)
		if err == nil && option == nil {
			_, err = l.control.Probe.ScrollOptions(ctx, l.control.ID, true)
		}
		return option != nil && !option.Link, err
	}
	if l.now.Typed != text {
		return false, nil
	}
	if err := l.control.Probe.LeaveChoice(ctx, l.control.ID); err != nil {
		return false, err
	}
	if err := l.await(ctx, func() bool { return l.now.Typed != text && !l.isOpen() }); err != nil {
		return false, err
	}
	if l.now.Typed == l.typed && l.typed != text || l.now.Typed == "" {
		l.filtered = ""
		return true, nil
	}
	return false, l.FocusField(ctx, l.control, probe.CaretEnd)
}
