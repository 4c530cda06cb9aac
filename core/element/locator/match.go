package locator

import (
	"slices"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
)

// A test says yes or no to each element of a document.
type test interface {
	on(page *texts) func(*dom.Node) bool
}

type visible struct{}

func (visible) on(*texts) func(*dom.Node) bool { return (*dom.Node).HasBox }

type containsText struct{ text *pattern }

func (t containsText) on(page *texts) func(*dom.Node) bool { return page.matcher(t.text) }

// smallestWithText passes an element whose text matches while that of no child does.
type smallestWithText struct{ text *pattern }

func (t smallestWithText) on(page *texts) func(*dom.Node) bool {
	matches := page.matcher(t.text)
	return func(n *dom.Node) bool {
		return matches(n) && holdsText(n) && !hasChild(n, func(child *dom.Node) bool { return holdsText(child) && matches(child) })
	}
}

// ownTextIs passes an element that has this text between two of its tags. An empty text also passes one that has none of its own.
type ownTextIs string

func (t ownTextIs) on(*texts) func(*dom.Node) bool {
	return func(n *dom.Node) bool {
		run, hasText := []byte(writtenText(n)), false
		endRun := func() bool {
			equal := len(run) > 0 && normalize(string(run)) == string(t)
			run, hasText = run[:0], hasText || len(run) > 0
			return equal
		}
		endsEqualRun := func(child *dom.Node) bool {
			run = append(run, child.SourceText()...)
			return !child.IsText() && endRun()
		}
		return holdsText(n) && (hasChild(n, endsEqualRun) || endRun() || t == "" && !hasText)
	}
}

// holdsText reports whether n is an element that text can be found in.
// A slot is not: its text belongs to the element around it, which has a box.
func holdsText(n *dom.Node) bool {
	switch n.Tag {
	case "", "head", "script", "style", "noscript", "slot":
		return false
	}
	return n.Parent == nil || n.Parent.Tag != "head"
}

// hasChild is slices.ContainsFunc over n's children, with each slot replaced by what it shows.
func hasChild(n *dom.Node, wanted func(*dom.Node) bool) bool {
	return slices.ContainsFunc(n.Children, func(child *dom.Node) bool {
		if child.Tag == "slot" {
			return hasChild(child, wanted)
		}
		return wanted(child)
	})
}

type labelled struct{ text *pattern }

func (t labelled) on(*texts) func(*dom.Node) bool {
	return func(n *dom.Node) bool { return slices.ContainsFunc(aria.LabelTexts(n), t.text.matches) }
}

type attribute struct {
	name  string
	value *pattern
}

func (t attribute) on(*texts) func(*dom.Node) bool {
	return func(n *dom.Node) bool {
		value, present := n.Lookup(t.name)
		return present && t.value.matches(value)
	}
}

const testIDAttribute = "data-testid"

type testID string

func (t testID) on(*texts) func(*dom.Node) bool {
	return func(n *dom.Node) bool { return n.Has(testIDAttribute) && n.Attr(testIDAttribute) == string(t) }
}

// withRole leaves open whatever is nil or NotApplicable.
type withRole struct {
	role          string
	name          *pattern
	description   *pattern
	includeHidden bool
	level         *int
	disabled      *bool

	checked, pressed, expanded, selected aria.Tristate
}

func (t withRole) on(page *texts) func(*dom.Node) bool {
	return func(n *dom.Node) bool {
		return page.roleOf(n) == t.role && (t.includeHidden || !aria.Hidden(n)) && t.stateMatches(n) && t.nameMatches(n) &&
			(t.description == nil || t.description.matches(aria.Description(n)))
	}
}

func (t withRole) stateMatches(n *dom.Node) bool {
	// To Playwright, a plain button is not pressed, but it is neither expanded nor collapsed.
	fits := func(wanted aria.Tristate, state func(*dom.Node) aria.Tristate) bool {
		return wanted == aria.NotApplicable || wanted == max(state(n), aria.False)
	}
	return fits(t.checked, aria.Checked) && fits(t.pressed, aria.Pressed) && fits(t.selected, aria.Selected) &&
		(t.expanded == aria.NotApplicable || t.expanded == aria.Expanded(n)) &&
		(t.level == nil || *t.level == aria.Level(n)) &&
		(t.disabled == nil || *t.disabled == aria.Disabled(n))
}

// nameMatches takes the name that a snapshot shows, or the one in the page's source.
// They differ only in case, which most patterns ignore.
func (t withRole) nameMatches(n *dom.Node) bool {
	if t.name == nil || t.name.matches(aria.Name(n)) {
		return true
	}
	return (t.name.exact || t.name.regex != nil) && t.name.matches(aria.NameAsWritten(n))
}
