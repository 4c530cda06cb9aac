package e2e

import (
	"fmt"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check that things are read in the order, and at the depth, at which they show.
func TestReadingOrder(t *testing.T) {
	t.Parallel()
	orderScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// readsInOrder checks a pattern against the snapshot and the extract of a page.
func (s scene) readsInOrder(markup, pattern string) {
	s.Helper()
	s.Open(markup)
	s.matches(pattern)
	s.Do("extract", nil)
	s.matches(pattern)
}

func placedCard(name string, left, top int) string {
	return fmt.Sprintf(`<div class=card style="position: absolute; left: %dpx; top: %dpx; width: 150px; height: 80px">%s</div> `, left, top, name)
}

var orderScenarios = scenarios{
	"cards that a script has placed come row by row": func(s scene) {
		cards := placedCard("Fig", 0, 100) + placedCard("Date", 200, 0) + `<div class=card hidden>Gone</div>` + placedCard("Apple", 0, 0)
		s.readsInOrder(`<div style="position: relative; height: 200px">`+cards+`</div>`, `(?s)Apple.*Date.*Fig`)
		s.readsInOrder(`<div dir=rtl style="position: relative; height: 200px">`+cards+`</div>`, `(?s)Date.*Apple.*Fig`)
	},
	"what floats right ends its line": func(s scene) {
		const bar = `<style>li { display: inline } .right { float: right; margin: 0 4px }</style>
			<ul><li class=right>index<li class=right>next<li class=right>previous<li>Manual</ul>`
		s.readsInOrder(bar, `(?s)Manual.*previous.*next.*index`)
		s.readsInOrder(`<div><span style="float: right">unread</span>Inbox</div>`, `(?s)Inbox\s.*unread`)
	},
	"a float keeps its place where it starts the line, or is ignored": func(s scene) {
		s.readsInOrder(`<div dir=rtl><span style="float: right">first</span>second</div>`, `(?s)first.*second`)
		s.readsInOrder(`<div style="display: flex; justify-content: end"><b style="float: right">first</b><b>x</b></div>`, `(?s)first.*x`)
	},
	"a list of terms within a term's text is indented, and its lines are not joined": func(s scene) {
		s.Open(`<dl> <dt>Basics</dt> <dd> <dl> <dt>Console</dt> <dd> <dl> <dt>Prompt</dt> </dl> </dd> </dl> </dd> <dt>Packages</dt> </dl>`,
			"> Basics\n  > Console\n    > Prompt\n> Packages")
	},
	"code keeps each of its blank lines": func(s scene) {
		s.Open("<pre>one\n\ntwo\n\nthree\n\nfour</pre>", "> one\n>\n> two\n>\n> three\n>\n> four")
	},
}
