// Package oracle compares what the product says of a page with the browser's own account of it.
// It shares no code with the engine, and uses the product only through its tools. docs/contributing/checks.md gives the method.
package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// Check is one of the four promises that are checked.
type Check string

// The checks.
const (
	Missing  Check = "missing"  // every painted word is there, in order, or is covered by a note
	Controls Check = "controls" // every control has a ref, and can be told from the others
	Phantom  Check = "phantom"  // nothing is there that a person could not see or reveal
	Change   Check = "change"   // "No change on the page" is true
)

// Difference is one place where a reply and the browser disagree.
type Difference struct {
	Check Check
	Kind  string // the same for differences that probably have one cause
	What  string // the words or the control
	Path  string // the end of a CSS path

	node *node
}

func (d Difference) String() string {
	return fmt.Sprintf("%s (%s): %s at %s", d.Check, d.Kind, d.What, d.Path)
}

// Replies are the complete texts that the product gives for a page.
type Replies struct{ Snapshot, Extract string }

// Result is the outcome for one page.
type Result struct {
	Replies
	Words, Controls int // how many were owed
	Differences     []Difference
}

// Tab is an agent's tab, seen over the oracle's own CDP sessions.
type Tab struct {
	t        testing.TB
	browser  testbrowser.Browser
	agent    *rig.Agent
	target   target.ID
	sessions map[target.ID]testbrowser.Target
}

// Watch attaches to the agent's current tab. The sessions end with the tab.
func Watch(t testing.TB, browser testbrowser.Browser, agent *rig.Agent) *Tab {
	return &Tab{t, browser, agent, target.ID(agent.Tab.TargetID), map[target.ID]testbrowser.Target{}}
}

func (tab *Tab) attach(id target.ID) testbrowser.Target {
	if _, ok := tab.sessions[id]; !ok {
		tab.sessions[id] = tab.browser.Attach(tab.t, id)
	}
	return tab.sessions[id]
}

// call makes a call that must succeed, and keeps its long reply out of the test's log.
func (tab *Tab) call(tool string, args rig.Args) wire.Reply {
	reply := <-tab.agent.Start(testbrowser.Context(tab.t), tool, args)
	if !reply.OK {
		tab.t.Fatalf("%s failed: %s", tool, reply.Text[max(0, len(reply.Text)-1000):])
	}
	return reply
}

// captureAtRest captures the page until no animation that will end is running, and two captures look the same.
func (tab *Tab) captureAtRest() (page *account, view View) {
	testbrowser.Eventually(tab.t, "the page coming to rest", func() bool {
		earlier, isFirst := view, page == nil
		page = tab.capture()
		view = tab.viewOf(page)
		return !isFirst && view.Equal(earlier) && !slices.ContainsFunc(page.documents, tab.isAnimating)
	})
	return page, view
}

func (tab *Tab) isAnimating(document *node) (running bool) {
	tab.callOn(document, `function () {
		return this.getAnimations().some((a) => a.playState === "running" && a.effect.getComputedTiming().endTime < 3000);
	}`, &running)
	return running
}

// Read takes a complete snapshot and extract, and checks them. It starts again if the page changes meanwhile.
func (tab *Tab) Read() Result {
	const attempts = 5
	for range attempts {
		page, view := tab.captureAtRest()
		replies := tab.replies()
		if view.Equal(tab.viewOf(tab.capture())) {
			return tab.check(page, replies)
		}
	}
	tab.t.Fatalf("the page changed during each of %d readings", attempts)
	return Result{}
}

// Check checks the given texts against the page as it is now.
func (tab *Tab) Check(replies Replies) Result {
	page, _ := tab.captureAtRest()
	return tab.check(page, replies)
}

var (
	extractPattern = regexp.MustCompile(`(?s)<page-\d+>\n(.*)</page-\d+>(.*)`)
	cursorPattern  = regexp.MustCompile(`"cursor": "([^"]+)"`)
)

func (tab *Tab) replies() Replies {
	const everything = 5_000_000
	args := rig.Args{"maxChars": everything, "secrets": true, "timeoutMs": testbrowser.Patience.Milliseconds()}
	replies := Replies{Snapshot: tab.call("snapshot", args).Text}
	for {
		parts := extractPattern.FindStringSubmatch(tab.call("extract", args).Text)
		if parts == nil {
			return replies // the page has no text
		}
		replies.Extract += parts[1]
		cursor := cursorPattern.FindStringSubmatch(parts[2])
		if cursor == nil {
			replies.Extract += strings.Join(notePattern.FindAllString(parts[2], -1), "\n")
			return replies
		}
		args["cursor"] = cursor[1]
	}
}

func (tab *Tab) check(page *account, replies Replies) Result {
	page.readAccessibility(tab.t)
	result, words, snapshot := Result{Replies: replies}, page.words(), parseSnapshot(replies.Snapshot)
	for _, w := range words.words {
		if w.duty == owed {
			result.Words++
		}
	}
	located := tab.locate(page, snapshot.elements)
	phantoms := slices.Concat(hiddenControls(page, located), wrongColours(page, located))
	extract := parseExtract(replies.Extract)
	phantoms = slices.Concat(phantoms, wrongTints(page, snapshot), wrongTints(page, extract))
	comparisons := []*comparison{compare(words, snapshot), compare(words, extract)}
	for _, c := range comparisons {
		result.Differences = slices.Concat(result.Differences, c.missing(), c.lostLayout())
		phantoms = append(phantoms, c.phantoms()...)
	}
	withoutRef, controls := tab.withoutRef(page, located, comparisons[0])
	result.Controls = controls
	result.Differences = slices.Concat(result.Differences, withoutRef, lookAlikes(page, snapshot, located), tab.dropRevealed(page, phantoms))
	return result
}
