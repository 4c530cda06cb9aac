package form

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

var (
	isoDate   = regexp.MustCompile(`^\d{4}-\d\d`)
	isoTime   = regexp.MustCompile(`(\d)T(\d)`)
	dateWords = regexp.MustCompile(`\d+|\pL+`)
)

// sectionsOf returns the spin buttons in which n takes a date or a time, or nil if it has none or any other field.
func sectionsOf(n *dom.Node) (sections []*dom.Node) {
	const mostSections = 7
	for _, inner := range n.Subtree()[1:] {
		if inner.Attr("role") == "spinbutton" {
			sections = append(sections, inner)
		} else if action.IsTextField(inner) && inner.Attr("aria-hidden") != "true" && inner.HasBox() {
			return nil
		}
	}
	if len(sections) < 2 || len(sections) > mostSections {
		return nil
	}
	return sections
}

// sectionText is what one section is to hold.
type sectionText struct {
	*dom.Node
	text string
}

func limitOf(section *dom.Node) float64 {
	most, _ := numberIn(section.Attr("aria-valuemax"))
	return most
}

// Sections are told apart by their limits, since their names differ by language.
func isYear(section *dom.Node) bool  { return limitOf(section) >= 999 }
func isMonth(section *dom.Node) bool { return limitOf(section) == 12 }
func isDay(section *dom.Node) bool   { return 28 <= limitOf(section) && limitOf(section) <= 31 }

// divideDate gives each section its part of a text, which is in the order of the sections or as in ISO 8601. It returns nil if they do not fit.
func divideDate(sections []*dom.Node, text string) []sectionText {
	words := dateWords.FindAllString(isoTime.ReplaceAllString(text, "$1 $2"), -1)
	sections = slices.Clone(sections)
	if isoDate.MatchString(text) {
		for place, is := range []func(*dom.Node) bool{isYear, isMonth, isDay} {
			i := slices.IndexFunc(sections[min(place, len(sections)):], is)
			if i < 0 && place < len(words) {
				return nil
			}
			if i > 0 {
				section := sections[place+i]
				sections = slices.Insert(slices.Delete(sections, place+i, place+i+1), place, section)
			}
		}
	}
	// A clock of 12 hours has a section more than a time of 24. Its hours stand before the minutes.
	hours := slices.IndexFunc(sections, func(n *dom.Node) bool { return limitOf(n) == 59 }) - 1
	if hours >= 0 && len(words) == len(sections)-1 && limitOf(sections[hours]) <= 12 {
		hour, err := strconv.Atoi(words[hours])
		if err != nil || hour > 23 {
			return nil
		}
		words[hours] = fmt.Sprintf("%02d", (hour+11)%12+1)
		words = append(words, []string{"AM", "PM"}[hour/12])
	}
	if len(words) != len(sections) {
		return nil
	}
	parts := make([]sectionText, len(words))
	for i, word := range words {
		parts[i] = sectionText{sections[i], word}
	}
	return parts
}

// checkDate fails for a part beyond its section's limits, and for a day that its month lacks.
func checkDate(e action.Element, parts []sectionText) error {
	number := func(is func(*dom.Node) bool, otherwise int) int {
		for _, part := range parts {
			if n, err := strconv.Atoi(part.text); is(part.Node) && err == nil {
				return n
			}
		}
		return otherwise
	}
	for _, part := range parts {
		// A day's limit is that of the month which it has now.
		if err := inRange(e.With(part.Node), part.text); err != nil && !isDay(part.Node) {
			return err
		}
	}
	const leapYear = 2000
	if day := number(isDay, 1); time.Date(number(isYear, leapYear), time.Month(number(isMonth, 1)), day, 0, 0, 0, 0, time.UTC).Day() != day {
		return wire.Errorf(wire.InvalidArgument, "text for %s is no date: its month has no day %d.", e, day)
	}
	return nil
}

// fillDate types a date or a time into its sections, or clears them.
func fillDate(ctx context.Context, a *action.Actor, e action.Element, text string) (Filled, error) {
	sections := sectionsOf(e.Node)
	parts := divideDate(sections, strings.TrimSpace(text))
	if text == "" {
		for _, section := range sections {
			parts = append(parts, sectionText{Node: section})
		}
	}
	if parts == nil {
		return Filled{}, wire.Errorf(wire.InvalidArgument, "text %s does not fit the %d sections of %s, which shows %s. "+
			"Give it in that form, or as 2031-03-04 or 18:45.",
			quote.String(text, 40), len(sections), e, quote.String(shownDate(e.Node), 60))
	}
	if err := checkDate(e, parts); err != nil {
		return Filled{}, err
	}
	for _, part := range parts {
		if err := typeSection(ctx, a, e.With(part.Node), part.text); err != nil {
			return Filled{}, err
		}
	}
	state := func(now action.Element) (string, bool) {
		return shownDate(now.Node), !slices.ContainsFunc(parts, func(part sectionText) bool { return !sectionHolds(now.Doc.Element(part.ID), part.text) })
	}
	return Filled{Element: e, state: state}, a.RetryBriefly(ctx, func() error {
		now, err := e.Reread(ctx)
		if err != nil {
			return err
		}
		if held, asWanted := state(now); !asWanted {
			return action.NotReady(wire.NotActionable, "%s did not take the text: it holds %s.", e, quote.String(held, 60))
		}
		return nil
	})
}

// typeSection types key by key, which is all that some sections take.
func typeSection(ctx context.Context, a *action.Actor, section action.Element, text string) error {
	if err := a.Permit(ctx, section, action.Entering); err != nil {
		return err
	}
	if err := a.FocusField(ctx, section, probe.SelectAll, probe.InterceptingEntry(section.ID)); err != nil {
		return err
	}
	if text == "" {
		return a.PressChord(ctx, "Backspace")
	}
	if strings.EqualFold(text, "AM") || strings.EqualFold(text, "PM") {
		text = text[:1] // that completes it, and the rest would go to whatever comes next
	}
	return a.Keyboard().Type(ctx, text)
}

func sectionShows(section *dom.Node) string {
	if section.Tag == "input" {
		return section.Attr(dom.Value)
	}
	var text strings.Builder
	for _, n := range section.Subtree() {
		text.WriteString(n.SourceText())
	}
	return strings.Join(dateWords.FindAllString(text.String(), -1), "")
}

func sectionHolds(section *dom.Node, text string) bool {
	if section == nil {
		return false
	}
	shown, showsNumber := numberIn(sectionShows(section))
	value, hasValue := numberIn(section.Attr("aria-valuenow"))
	wanted, isNumber := numberIn(text)
	switch {
	case text == "":
		return !showsNumber
	case !isNumber:
		return strings.EqualFold(sectionShows(section), text)
	case showsNumber:
		return shown == wanted
	}
	return hasValue && value == wanted // a month by its name
}

func shownDate(n *dom.Node) string {
	var shown []string
	for _, section := range sectionsOf(n) {
		shown = append(shown, sectionShows(section))
	}
	return strings.Join(shown, " ")
}
