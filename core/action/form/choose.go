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

// chooser sets a drawn select to some values, and to no others.
type chooser struct {
	*list
	before probe.Choice   // as it was opened
	held   []probe.Option // those of its options that were chosen then
	wanted []string       // labels
}

// choose sets a drawn select. It changes nothing unless it has found every value.
func (l *list) choose(ctx context.Context, values []string) (Filled, error) {
	if err := l.Permit(ctx, l.control, action.Entering); err != nil {
		return Filled{}, err
	}
	if err := l.Begin(ctx, l.control.Frame); err != nil {
		return Filled{}, err
	}
	if err := l.open(ctx); err != nil {
		return Filled{}, err
	}
	c := &chooser{list: l, before: l.now}
	c.held = slices.DeleteFunc(slices.Clone(l.now.Options), func(option probe.Option) bool { return !l.holds(option) })
	if len(values) == 1 {
		values = c.split(values[0])
	}
	picks, err := c.plan(ctx, values)
	if err != nil {
		_ = l.restore(ctx) // the miss says more than any trouble with this
		return Filled{}, err
	}
	for _, value := range picks {
		if err := c.toggle(ctx, value); err != nil {
			return Filled{}, err
		}
	}
	// A choice often loads another page, or has this one drawn anew. Then there is nothing to read back.
	filled := Filled{Element: l.control, reread: func(context.Context) (Reading, error) { return Reading{}, probe.ErrDetached }}
	err = l.WhileSameDocument(ctx, func(ctx context.Context) error {
		if err := c.dropOthers(ctx, len(picks) > 0); err != nil {
			return err
		}
		return c.confirm(ctx, &filled)
	})
	return filled, action.UnlessInterrupted(err)
}

// split takes a text for several values if it is no option, and each of its parts between commas is one.
func (c *chooser) split(text string) []string {
	parts := strings.Split(text, ",")
	if c.option(text) != nil || slices.ContainsFunc(parts, func(part string) bool { return c.option(part) == nil && !shows(c.now, part) }) {
		return []string{text}
	}
	return parts
}

// plan finds every value, and returns those that have to be picked.
func (c *chooser) plan(ctx context.Context, values []string) (picks []string, err error) {
	for _, value := range values {
		if c.option(value) == nil && slices.ContainsFunc(chipsOf(c.now), func(chip probe.Shown) bool { return sameText(chip.Text, value) }) {
			c.wanted = append(c.wanted, dom.Squash(value)) // some lists leave out what is chosen
			continue
		}
		option, err := c.find(ctx, value, value != c.tried)
		switch {
		case err != nil:
			return nil, err
		case option == nil:
			return nil, c.missing(value)
		case c.isWanted(labelOf(*option)):
			continue
		}
		c.wanted = append(c.wanted, labelOf(*option))
		switch {
		case c.holds(*option):
		case option.Disabled:
			return nil, wire.Errorf(wire.NotActionable, "The option %s of %s is disabled.", quote.String(labelOf(*option), 80), c.control)
		default:
			picks = append(picks, dom.Squash(option.Text))
		}
	}
	return picks, nil
}

// toggle clicks an option.
func (c *chooser) toggle(ctx context.Context, value string) error {
	if err := c.read(ctx); err != nil {
		return err
	}
	option, err := c.find(ctx, value, true)
	if err != nil {
		return err
	}
	if option == nil {
		return wire.Errorf(wire.NotActionable, "%s no longer has the option %s. It holds %s.", c.control, quote.String(value, 80), c.holding())
	}
	err = c.press(ctx, func() dom.ID {
		if now := c.option(value); now != nil {
			return now.ID
		}
		return 0
	})
	if err != nil {
		return err
	}
	if c.now.Filter == c.control.ID {
		c.filtered = "" // a pick replaces the filter, or empties it
	}
	return action.UnlessInterrupted(c.WhileSameDocument(ctx, c.control.Probe.Painted))
}

// dropOthers takes away what was chosen before and is not wanted. A select of one value has done so itself.
func (c *chooser) dropOthers(ctx context.Context, picked bool) error {
	if err := c.read(ctx); err != nil {
		return err
	}
	for _, chip := range chipsOf(c.before) {
		remover := func() dom.ID {
			if i := slices.IndexFunc(c.now.Shown, func(s probe.Shown) bool { return s.Text == chip.Text }); i >= 0 {
				return c.now.Shown[i].Remover
			}
			return 0
		}
		if c.isWanted(chip.Text) || remover() == 0 || !c.showsWanted() {
			continue
		}
		if err := c.press(ctx, remover); err != nil {
			return err
		}
		if err := c.await(ctx, func() bool { return remover() == 0 }); err != nil {
			return err
		}
	}
	takesSeveral := c.before.Multiple || !picked || c.now.Expanded && len(c.before.Beside) > 0
	for _, option := range c.held {
		if takesSeveral && !c.isWanted(labelOf(option)) && c.stillHolds(option) {
			if err := c.toggle(ctx, dom.Squash(option.Text)); err != nil {
				return err
			}
		}
	}
	return c.read(ctx)
}

// stillHolds is holds for an option as it was drawn at first.
func (c *chooser) stillHolds(option probe.Option) bool {
	if now := c.option(option.Text); now != nil {
		return c.holds(*now)
	}
	return shows(c.now, labelOf(option))
}

// confirm closes the list, and sees that the control holds what is wanted.
func (c *chooser) confirm(ctx context.Context, filled *Filled) error {
	// A control may show no more than "3 chosen", so a list that marks what is chosen is believed.
	marked := c.marksChosen() && c.now.Open && slices.Equal(slices.Sorted(slices.Values(c.marked())), slices.Sorted(slices.Values(c.wanted)))
	if err := c.close(ctx); err != nil {
		return err
	}
	asWanted := func() bool { return marked || c.showsWanted() && !c.showsOthers() }
	if err := c.await(ctx, asWanted); err != nil {
		return err
	}
	reading, confirmed := Reading{Value: strings.Join(c.wanted, ", "), AsWanted: asWanted()}, c.holding()
	switch {
	case reading.AsWanted:
	case len(c.wanted) == 1 && !c.showsOthers() && !slices.Equal(textsOf(c.now), textsOf(c.before)):
		reading.Value = strings.Join(textsOf(c.now), " ") // as "+47" for Norway
		reading.Remark = fmt.Sprintf("Picked %s, for which %s shows %s.", quote.String(c.wanted[0], 80), c.control, confirmed)
	default:
		return wire.Errorf(wire.NotActionable, "%s did not take the choice: it holds %s.", c.control, confirmed)
	}
	filled.reread = func(ctx context.Context) (Reading, error) {
		if err := c.read(ctx); err != nil || c.holding() == confirmed || c.showsWanted() {
			return reading, err
		}
		return reading, wire.Errorf(wire.NotActionable, "%s was set, but the page then changed it to %s.", c.control, c.holding())
	}
	return nil
}

func (c *chooser) isWanted(label string) bool {
	return slices.ContainsFunc(c.wanted, func(wanted string) bool { return sameText(wanted, label) })
}

// marksChosen reports whether aria-selected means chosen. In the list of a select of one value it may only mean highlighted.
func (l *list) marksChosen() bool { return l.now.Multiple || l.isAlwaysOpen() }

func (l *list) marked() (labels []string) {
	for _, option := range l.now.Options {
		if option.Selected {
			labels = append(labels, labelOf(option))
		}
	}
	return labels
}

func (l *list) holds(option probe.Option) bool {
	return l.marksChosen() && option.Selected || shows(l.now, labelOf(option))
}

func (c *chooser) showsWanted() bool {
	return !slices.ContainsFunc(c.wanted, func(label string) bool { return !shows(c.now, label) && !sameText(c.now.Typed, label) })
}

// showsOthers reports whether the control shows an option that is not wanted.
func (c *chooser) showsOthers() bool {
	return slices.ContainsFunc(chipsOf(c.before), func(chip probe.Shown) bool { return !c.isWanted(chip.Text) && shows(c.now, chip.Text) }) ||
		slices.ContainsFunc(c.before.Options, func(o probe.Option) bool {
			return !c.isWanted(labelOf(o)) && (shows(c.now, labelOf(o)) || sameText(c.now.Typed, labelOf(o)))
		})
}

// holding says what the control holds, for a reply.
func (l *list) holding() string {
	texts := textsOf(l.now)
	if l.isAlwaysOpen() {
		texts = l.marked()
	}
	if len(texts) == 0 {
		return "nothing"
	}
	return quote.String(strings.Join(texts, ", "), 200)
}

func sameText(a, b string) bool { return a != "" && strings.EqualFold(dom.Squash(a), dom.Squash(b)) }

// shows reports whether a label stands in a select as a text of its own, or in a row of several. A select that
// shows only a caption has its values beside it.
func shows(choice probe.Choice, label string) bool {
	var whole []string
	for _, shown := range choice.Shown {
		whole = append(whole, shown.Text)
		if choice.Multiple && slices.ContainsFunc(strings.Split(shown.Text, ","), func(part string) bool { return sameText(part, label) }) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(whole, choice.Beside, []string{strings.Join(whole, " ")}), func(text string) bool { return sameText(text, label) })
}

func textsOf(choice probe.Choice) (texts []string) {
	for _, shown := range choice.Shown {
		texts = append(texts, shown.Text)
	}
	if choice.Typed != "" {
		texts = append(texts, choice.Typed)
	}
	return append(texts, choice.Beside...)
}

func chipsOf(choice probe.Choice) []probe.Shown {
	return slices.DeleteFunc(slices.Clone(choice.Shown), func(shown probe.Shown) bool { return shown.Remover == 0 })
}
