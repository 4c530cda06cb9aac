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
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func optionsOf(list *dom.Node) []*dom.Node {
	return slices.DeleteFunc(slices.Clone(list.Subtree()), func(n *dom.Node) bool { return n.Tag != "option" })
}

// Select chooses options of a select by value or by label, and waits for them to be there.
func Select(ctx context.Context, a *action.Actor, t action.Target, values []string) (Filled, error) {
	var chosen []dom.ID
	e, err := a.PrepareField(ctx, t, func(e *action.Element) (err error) {
		if action.IsDrawnSelect(e.Node) {
			return nil
		}
		if e.Tag != "select" {
			return wire.Errorf(wire.InvalidArgument, "target is %s, not a select. If it opens a list, click it and then its option.", e)
		}
		if len(values) != 1 && !e.Has("multiple") {
			return wire.Errorf(wire.InvalidArgument, "values has %d entries, but %s takes exactly one.", len(values), e)
		}
		chosen = make([]dom.ID, len(values))
		for i, value := range values {
			if chosen[i], err = findOption(*e, value); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Filled{}, err
	}
	if e.Tag != "select" {
		l, err := listOf(ctx, a, e)
		if err != nil {
			return Filled{}, action.ExplainDetached(e, err)
		}
		filled, err := l.choose(ctx, values)
		return filled, action.ExplainDetached(e, err)
	}
	if err := selectOptions(ctx, a, e, chosen); err != nil {
		return Filled{}, action.ExplainDetached(e, err)
	}
	// By label, since a page may build its options anew.
	wanted := labels(e.Node, func(option *dom.Node) bool { return slices.Contains(chosen, option.ID) })
	state := func(now action.Element) (string, bool) {
		selected := labels(now.Node, func(option *dom.Node) bool { return option.Is(dom.Selected) })
		return strings.Join(selected, ", "), slices.Equal(selected, wanted)
	}
	return Filled{Element: e, state: state}, nil
}

func selectOptions(ctx context.Context, a *action.Actor, e action.Element, chosen []dom.ID) error {
	if err := a.Permit(ctx, e, action.Entering); err != nil {
		return err
	}
	if err := a.Begin(ctx, e.Frame, probe.Focusing(new(bool), e.ID, probe.KeepCaret)); err != nil {
		return err
	}
	return action.UnlessApplied(e.Probe.SelectOptions(ctx, e.ID, chosen))
}

func labels(list *dom.Node, keep func(option *dom.Node) bool) []string {
	var kept []string
	for _, option := range optionsOf(list) {
		if keep(option) {
			kept = append(kept, option.OptionLabel())
		}
	}
	return kept
}

func findOption(list action.Element, value string) (dom.ID, error) {
	options := optionsOf(list.Node)
	// What an agent sees is labels, so one of those wins over another option's value.
	for _, matches := range []func(*dom.Node) bool{
		func(o *dom.Node) bool { return o.OptionLabel() == dom.Squash(value) },
		func(o *dom.Node) bool { return o.Attr(dom.Value) == value },
		func(o *dom.Node) bool { return strings.EqualFold(o.OptionLabel(), dom.Squash(value)) },
	} {
		found := slices.DeleteFunc(slices.Clone(options), func(o *dom.Node) bool { return !matches(o) })
		if i := slices.IndexFunc(found, func(o *dom.Node) bool { return !o.Is(dom.Disabled) && (o.IsOffered() || o.Is(dom.Selected)) }); i >= 0 {
			return found[i].ID, nil
		} else if len(found) > 0 {
			return 0, action.NotReady(wire.NotActionable, "The option %s of %s is %s.", quote.String(found[0].OptionLabel(), 80), list,
				wording.Either(found[0].Is(dom.Disabled), "disabled", "hidden. Another choice on the page may bring it back"))
		}
	}
	isNamesake := func(o *dom.Node) bool { return o.IsOffered() && strings.EqualFold(o.OptionText(), dom.Squash(value)) }
	if namesakes := labels(list.Node, isNamesake); len(namesakes) > 1 {
		return 0, wire.Errorf(wire.Ambiguous, "%s has %d options %s. Give one of: %s", list, len(namesakes), quote.String(value, 80), listLabels(namesakes))
	}
	return 0, action.NotReady(wire.NotFound, "%s", noOption(list, value, labels(list.Node, (*dom.Node).IsOffered)))
}

// noOption says that a select lacks a value, and lists its labels: of very many, those that come close.
func noOption(list action.Element, value string, all []string) string {
	start := strings.ToLower(string([]rune(value)[:min(len([]rune(value)), 2)]))
	offered := slices.DeleteFunc(slices.Clone(all), func(label string) bool { return !strings.Contains(strings.ToLower(label), start) })
	if len(all) <= mostListed || len(offered) == 0 {
		offered = slices.Clone(all)
	}
	return fmt.Sprintf("%s has no option %s. Among its %d: %s", list, quote.String(value, 80), len(all), listLabels(offered))
}

const mostListed = 30

func listLabels(labels []string) string {
	quoted := make([]string, min(len(labels), mostListed))
	for i := range quoted {
		quoted[i] = quote.String(labels[i], 60)
	}
	return strings.Join(quoted, ", ")
}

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
