//go:build apps

package errands

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// tool is a browser tool, as an agent uses it. What it replies to open and perform goes into its transcript.
type tool interface {
	open(url string) error
	// perform takes steps whose controls have refs, in as few calls as it can.
	perform(steps []step) error
	// looks returns the ways to see some controls or a text, the cheapest first.
	looks(wanted) []look
	traits() traits
}

type traits struct {
	elements    *regexp.Regexp // see elementsIn
	setsWidgets bool
	refills     bool // its fill replaces what a slider, or a field that a script controls, holds
	takesNames  bool // in place of refs
}

// wanted is what an agent looks for: controls, or else a text.
type wanted struct {
	controls []*control
	text     string
	// alongside are controls that the same search should find.
	alongside []*control
	// onNewPage says that the agent has not seen this page, and so cannot know what its controls are called.
	onNewPage bool
}

// names returns a regular expression for what is wanted.
func (w wanted) names() string {
	if w.text != "" {
		return regexp.QuoteMeta(w.text)
	}
	var names []string
	for _, c := range slices.Concat(w.controls, w.alongside) {
		for name := range strings.SplitSeq(c.name+"|"+c.below, "|") {
			if name != "" {
				names = append(names, regexp.QuoteMeta(strings.TrimSuffix(name, "*")))
			}
		}
	}
	return strings.Join(names, "|")
}

type look struct {
	take  func() (string, error)
	calls int // none if it can be a part of the call before it
}

// transcript is what an agent has read in one errand.
type transcript struct {
	calls   int
	replies []string
	// views are the replies about the present page, also those that were not counted.
	views []string
	// inBatch says that further commands can join the last call, since the agent has not had to read its reply.
	inBatch  bool
	retryFor time.Duration

	// These are for pi-browser alone.
	targetID  string          // of its latest reply's tab
	lags      []time.Duration // from the page's last change to each action's reply
	measuring time.Duration   // spent on finding those out
}

// act records an action's reply. Attempts that a peer refuses, as while a menu fades, are not counted.
func (r *transcript) act(calls int, action func() (string, error)) error {
	deadline := time.Now().Add(r.retryFor)
	reply, err := action()
	for err != nil && time.Now().Before(deadline) {
		reply, err = action()
	}
	r.calls, r.replies, r.views = r.calls+calls, append(r.replies, reply), append(r.views, reply)
	return err
}

// agent does an errand from a tool's replies alone.
type agent struct {
	tool
	*transcript
	t        testing.TB
	patience time.Duration

	outdated  int // how many of the views came before the change that the next step needs
	onNewPage bool
	nextLook  cost
}

type cost bool

const counted, free cost = false, true

func (a *agent) run(url string, steps []step) (err error) {
	steps = stepsFor(a.traits(), steps)
	err, a.onNewPage = a.open(url), true
	for err == nil && len(steps) > 0 {
		taken := 1
		switch s := steps[0]; {
		case s.verb == changes:
			a.outdated = len(a.views) - 1
		case s.verb == loads:
			a.views, a.outdated, a.onNewPage = a.views[len(a.views)-1:], 0, true
		case s.verb == reads:
			err, a.outdated = a.find(wanted{text: s.text}, counted), 0
		case s.told:
			err = a.takeTold(s)
		default:
			taken, err = a.take(slices.Clone(firstRun(steps)))
		}
		steps = steps[taken:]
	}
	return err
}

// take performs as many of the steps as it has controls for.
func (a *agent) take(run []step) (int, error) {
	first, all := controlsOf(run[:1]), controlsOf(run)
	if err := a.find(wanted{controls: first, alongside: all, onNewPage: a.onNewPage}, a.nextLook); err != nil {
		return 0, err
	}
	a.outdated, a.onNewPage = 0, false
	if rest := a.missing(wanted{controls: all[len(first):]}); !rest.isNothing() {
		_, _ = a.lookOnce(rest, a.nextLook) // a control may have no ref until a step has enabled it
	}
	if len(all) > 0 {
		a.nextLook = counted
	}
	if end := slices.IndexFunc(run, func(s step) bool { return s.on.roles != "" && s.on.ref == "" }); end >= 0 {
		run = run[:end]
	}
	return len(run), a.perform(run)
}

// takeTold uses a ref in any case. So for a tool that could have used the name, that look is free, as is the one that renews its other refs.
func (a *agent) takeTold(s step) error {
	a.views, a.outdated = nil, 0
	if a.traits().takesNames {
		a.nextLook = free
	}
	if err := a.find(wanted{controls: []*control{&s.on}}, a.nextLook); err != nil {
		return err
	}
	if a.nextLook == free {
		a.views = nil
	}
	return a.perform([]step{s})
}

// A search's first line repeats what it was asked for.
var searchSummary = regexp.MustCompile(`(No line of|No matches found|Found \d+ match).*`)

// missing gives the controls their refs, from the latest reply that has each. It returns what no reply has.
func (a *agent) missing(w wanted) wanted {
	var views []string
	for _, view := range slices.Backward(a.views[a.outdated:]) {
		views = append(views, searchSummary.ReplaceAllString(view, ""))
	}
	if len(views) > 0 && strings.Contains(views[0], w.text) {
		w.text = ""
	}
	w.controls = slices.DeleteFunc(slices.Clone(w.controls), func(c *control) bool {
		return slices.ContainsFunc(views, func(view string) bool {
			c.ref = c.refIn(view, a.traits().elements)
			return c.ref != ""
		})
	})
	return w
}

func (w wanted) isNothing() bool { return w.text == "" && len(w.controls) == 0 }

// find looks until it has seen what is wanted. Only the last round of looks counts, as if the agent always knew when to look.
func (a *agent) find(w wanted, cost cost) error {
	if w = a.missing(w); w.isNothing() {
		return nil
	}
	deadline := time.Now().Add(a.patience)
	for {
		found, err := a.lookOnce(w, cost)
		if found {
			return nil
		}
		if time.Now().After(deadline) {
			a.t.Logf("the last look:\n%s", strings.Join(a.views[max(len(a.views)-1, 0):], ""))
			return errors.Join(fmt.Errorf("no reply has %s", a.missing(w).names()), err)
		}
	}
}

// lookOnce tries each way to look. Only the one that works counts.
func (a *agent) lookOnce(w wanted, cost cost) (found bool, err error) {
	for _, l := range a.looks(w) {
		var reply string
		if reply, err = l.take(); err != nil {
			continue
		}
		if a.views = append(a.views, reply); !a.missing(w).isNothing() {
			continue
		}
		if cost == counted {
			a.calls, a.replies, a.inBatch = a.calls+l.calls, append(a.replies, reply), false
		}
		return true, nil
	}
	return false, err
}
