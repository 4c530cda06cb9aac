package form

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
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
		return selectDrawn(ctx, a, e, values)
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

func selectDrawn(ctx context.Context, a *action.Actor, e action.Element, values []string) (Filled, error) {
	l, err := listOf(ctx, a, e)
	if err != nil {
		return Filled{}, action.ExplainDetached(e, err)
	}
	filled, err := l.choose(ctx, values)
	return filled, action.ExplainDetached(e, err)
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
		if i := slices.IndexFunc(found, func(o *dom.Node) bool { return !o.Is(dom.Disabled) }); i >= 0 {
			return found[i].ID, nil
		} else if len(found) > 0 {
			return 0, action.NotReady(wire.NotActionable, "The option %s of %s is disabled.", quote.String(found[0].OptionLabel(), 80), list)
		}
	}
	return 0, action.NotReady(wire.NotFound, "%s", noOption(list, value, labels(list.Node, func(*dom.Node) bool { return true })))
}

// noOption says that a select lacks a value, and lists its labels: of very many, those that come close.
func noOption(list action.Element, value string, all []string) string {
	const listed = 30
	start := strings.ToLower(string([]rune(value)[:min(len([]rune(value)), 2)]))
	offered := slices.DeleteFunc(slices.Clone(all), func(label string) bool { return !strings.Contains(strings.ToLower(label), start) })
	if len(all) <= listed || len(offered) == 0 {
		offered = slices.Clone(all)
	}
	offered = offered[:min(len(offered), listed)]
	for i, label := range offered {
		offered[i] = quote.String(label, 60)
	}
	return fmt.Sprintf("%s has no option %s. Among its %d: %s", list, quote.String(value, 80), len(all), strings.Join(offered, ", "))
}
