//go:build apps

package errands

import "slices"

type verb int

const (
	clicks verb = iota
	doubleClicks
	hovers
	focuses
	fills   // a text field
	selects // an option of the browser's own select
	ticks
	sets // a widget that the page draws
	presses
	types  // at the focus
	pastes // at the focus, as one piece
	uploads
	drags
	reads // a text that must come to be on the page

	changes // marks that the next steps need what the page has shown since
	loads   // marks that they are on a new page
)

// step is one thing that a person would do. It names controls as the page does, and has no selector or script.
type step struct {
	verb     verb
	on, onto control
	text     string
	// byHand is how a tool does this if it has no one action for it.
	byHand []step
	// told says that the errand gives the control's name, so a tool that can act on a name need not look first.
	told bool
}

var (
	then     = step{verb: changes}
	nextPage = step{verb: loads}
)

func click(on control) step             { return step{verb: clicks, on: on} }
func doubleClick(on control) step       { return step{verb: doubleClicks, on: on} }
func focus(on control) step             { return step{verb: focuses, on: on} }
func fill(on control, text string) step { return step{verb: fills, on: on, text: text} }
func pick(on control, text string) step { return step{verb: selects, on: on, text: text} }
func tick(on control) step              { return step{verb: ticks, on: on, text: "true"} }
func press(key string) step             { return step{verb: presses, text: key} }
func typeText(text string) step         { return step{verb: types, text: text} }
func paste(text string) step            { return step{verb: pastes, text: text} }
func upload(on control) step            { return step{verb: uploads, on: on} }
func drag(on, onto control) step        { return step{verb: drags, on: on, onto: onto} }
func read(text string) step             { return step{verb: reads, text: text} }

// set gives a drawn widget a value. Several values go on a line each.
func set(on control, text string, byHand ...step) step {
	return step{verb: sets, on: on, text: text, byHand: byHand}
}

// clickTold clicks a control that the step before brings up.
func clickTold(on control) step { return step{verb: clicks, on: on, told: true} }

// choose sets a drawn select to one of the options that it shows when it opens.
func choose(on, option control) step { return set(on, option.name, click(on), clickTold(option)) }

// search sets a drawn select whose options must be filtered first.
func search(on control, value string, option control) step {
	return set(on, value, click(on), typeText(value), clickTold(option))
}

// clickOnHover clicks an action that shows only while the pointer is on its row.
func clickOnHover(row, action control) step {
	return step{verb: clicks, on: action, byHand: []step{{verb: hovers, on: row}, click(action)}}
}

// refill fills a control that a script has given a value.
func refill(on control, text string, byHand ...step) step {
	return step{verb: fills, on: on, text: text, byHand: byHand}
}

func retype(on control, text string) step {
	return refill(on, text, click(on), press("Control+a"), typeText(text))
}

func stepsFor(tool traits, steps []step) (own []step) {
	for _, s := range steps {
		if s.byHand == nil || tool.setsWidgets || s.verb == fills && tool.refills {
			own = append(own, s)
		} else {
			own = append(own, s.byHand...)
		}
	}
	return own
}

// firstRun returns the steps at the start that can all be planned from one look at the page.
func firstRun(steps []step) []step {
	end := slices.IndexFunc(steps[1:], func(s step) bool { return s.told || s.verb >= reads })
	if end < 0 {
		return steps
	}
	return steps[:end+1]
}

func controlsOf(steps []step) (controls []*control) {
	for i := range steps {
		for _, c := range []*control{&steps[i].on, &steps[i].onto} {
			if c.roles != "" {
				controls = append(controls, c)
			}
		}
	}
	return controls
}
