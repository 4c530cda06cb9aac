package form

import (
	"context"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// A list that loads more whenever it is scrolled has no end.
const maxListScrolls = 200

// list works the list of a select that the page draws: it opens, searches and closes it.
type list struct {
	*action.Actor
	control  action.Element
	patience time.Duration // for each step
	now      probe.Choice

	seen     []string // the labels that have been drawn without a filter
	filtered string   // the text that is in the filter
	tried    string   // a text that the filter has had already
	typed    string   // what the control's own input held at first
}

func listOf(ctx context.Context, a *action.Actor, control action.Element) (*list, error) {
	l := &list{Actor: a, control: control, patience: max(time.Until(a.Deadline), time.Second)}
	err := l.read(ctx)
	l.typed = l.now.Typed
	return l, err
}

func (l *list) read(ctx context.Context) (err error) {
	l.now, err = l.control.Probe.Choice(ctx, l.control.ID)
	return err
}

// await reads the list until done holds, or the page has finished what the action has started.
func (l *list) await(ctx context.Context, done func() bool) error {
	if err := l.control.Probe.Painted(ctx); err != nil {
		return err
	}
	if err := l.read(ctx); err != nil || done() {
		return err
	}
	if _, err := l.Settle(ctx, time.Now().Add(l.patience), func() action.Busy { return action.NotBusy }); err != nil {
		return err
	}
	return l.read(ctx)
}

// press clicks a part of the control. It asks for the part anew at each attempt, since lists redraw theirs.
func (l *list) press(ctx context.Context, part func() dom.ID) error {
	l.Deadline = time.Now().Add(l.patience)
	return l.ClickPart(ctx, l.control, func(ctx context.Context) (action.Element, error) {
		if err := l.read(ctx); err != nil {
			return action.Element{}, err
		}
		return action.ElementOf(ctx, l.control.Frame, part())
	})
}

// isAlwaysOpen reports whether the control is the list itself. A listbox that has a popup is only the face of a select.
func (l *list) isAlwaysOpen() bool {
	return l.control.Attr("role") == "listbox" && !l.control.Has("aria-haspopup")
}

func (l *list) isOpen() bool { return l.now.Open || l.now.Expanded }

func (l *list) open(ctx context.Context) error {
	if l.isOpen() {
		return nil
	}
	if err := l.press(ctx, func() dom.ID { return l.now.Opener }); err != nil {
		return err
	}
	return l.await(ctx, func() bool { return len(l.now.Options) > 0 })
}

// close also discards the filter. Escape comes last, since it may close a dialog around the control too.
func (l *list) close(ctx context.Context) error {
	if l.isAlwaysOpen() || !l.isOpen() && l.filtered == "" {
		return nil
	}
	if l.filtered != "" && l.now.Filter != 0 && l.now.Filter != l.control.ID {
		if err := l.filter(ctx, ""); err != nil {
			return err
		}
	}
	l.filtered = ""
	if err := l.control.Probe.LeaveChoice(ctx, l.control.ID); err != nil {
		return err
	}
	if err := l.await(ctx, func() bool { return !l.isOpen() }); err != nil || !l.now.Expanded || !l.now.Floats {
		return err
	}
	return l.escape(ctx)
}

func (l *list) escape(ctx context.Context) error {
	focused, err := l.control.Probe.Focused(ctx)
	if err == nil && focused == 0 {
		err = l.control.Probe.Ask(ctx, probe.Focusing(new(bool), l.control.ID, probe.KeepCaret))
	}
	if err != nil {
		return err
	}
	if err := l.PressChord(ctx, "Escape"); err != nil {
		return err
	}
	return l.await(ctx, func() bool { return !l.isOpen() })
}

// restore closes the list, and gives the control's input its first text back if the page does not.
func (l *list) restore(ctx context.Context) error {
	if err := l.close(ctx); err != nil || l.now.Typed == l.typed || l.now.Filter != l.control.ID {
		return err
	}
	if err := replaceText(ctx, l.Actor, &Filled{Element: l.control, wanted: l.typed}, Then{}); err != nil {
		return err
	}
	if err := l.read(ctx); err != nil {
		return err
	}
	return l.close(ctx)
}

func (l *list) filter(ctx context.Context, text string) error {
	input, err := action.ElementOf(ctx, l.control.Frame, l.now.Filter)
	if err != nil {
		return err
	}
	if err := l.Permit(ctx, input, action.Entering); err != nil {
		return err
	}
	l.filtered = text
	if err := replaceText(ctx, l.Actor, &Filled{Element: input, wanted: text}, Then{}); err != nil {
		return err
	}
	return l.await(ctx, func() bool { return text == "" || l.option(text) != nil })
}

// find brings the option that a value names into the list, by the filter or else by scrolling. It returns nil if there is none.
func (l *list) find(ctx context.Context, value string, filters bool) (*probe.Option, error) {
	if err := l.open(ctx); err != nil || l.option(value) != nil {
		return l.option(value), err
	}
	if filters && l.now.Filter != 0 && value != "" {
		if err := l.filter(ctx, value); err != nil {
			return nil, err
		}
		if found, err := l.scrollTo(ctx, value); found != nil || err != nil {
			return found, err
		}
	}
	if l.filtered != "" { // a filter may go by something other than the labels
		if err := l.restore(ctx); err != nil {
			return nil, err
		}
		if err := l.open(ctx); err != nil {
			return nil, err
		}
	}
	return l.scrollTo(ctx, value)
}

func (l *list) scrollTo(ctx context.Context, value string) (*probe.Option, error) {
	var seen []string
	known := map[string]bool{}
	for scrolls := 0; scrolls < maxListScrolls && l.option(value) == nil; scrolls++ {
		moved, err := l.control.Probe.ScrollOptions(ctx, l.control.ID, scrolls == 0)
		if err != nil {
			return nil, err
		}
		if err := l.read(ctx); err != nil {
			return nil, err
		}
		for _, option := range l.now.Options {
			if !known[option.Text] {
				known[option.Text], seen = true, append(seen, labelOf(option))
			}
		}
		if !moved && scrolls > 0 {
			break
		}
	}
	l.seen = seen
	return l.option(value), nil
}

// labelOf returns an option's text without its description.
func labelOf(option probe.Option) string {
	label, _, _ := strings.Cut(option.Text, "\n")
	return dom.Squash(label)
}

// option returns the drawn option that a value names, or nil. A label that options with other descriptions share names none.
func (l *list) option(value string) *probe.Option {
	value = dom.Squash(value)
	for _, matches := range []func(probe.Option) bool{
		func(o probe.Option) bool { return dom.Squash(o.Text) == value },
		func(o probe.Option) bool { return labelOf(o) == value },
		func(o probe.Option) bool { return o.Value == value && value != "" },
		func(o probe.Option) bool { return strings.EqualFold(labelOf(o), value) },
	} {
		if i := slices.IndexFunc(l.now.Options, matches); i >= 0 {
			first := l.now.Options[i]
			if slices.ContainsFunc(l.now.Options, func(o probe.Option) bool { return matches(o) && o.Text != first.Text }) {
				return nil
			}
			return &first
		}
	}
	return nil
}

// missing is the error for a value that find has not found.
func (l *list) missing(value string) error {
	if len(l.seen) == 0 {
		return wire.Errorf(wire.NotFound, "%s shows no options, so %s could not be chosen.", l.control, quote.String(value, 80))
	}
	return wire.Errorf(wire.NotFound, "%s", noOption(l.control, value, l.seen))
}
