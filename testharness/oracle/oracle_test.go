package oracle

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// doctored is a change to true replies, and the kinds of difference that it must cause.
type doctored struct {
	name string
	// snapshot and extract are pairs of an old text and its replacement.
	snapshot, extract []string
	want              []string
}

// example is a page with replies that are true. They are written by hand, so that no fault or fix of the engine changes what is tested.
// In the snapshot, {CSS} stands for the ref of that element.
type example struct {
	name, markup, snapshot, extract string
	cases                           []doctored
}

func inSnapshot(name, old, replacement string, want ...string) doctored {
	return doctored{name: name, snapshot: []string{old, replacement}, want: want}
}

func inExtract(name, old, replacement string, want ...string) doctored {
	return doctored{name: name, extract: []string{old, replacement}, want: want}
}

var examples = []example{
	{
		name: "text",
		markup: `<style>ins::before { content: "+" } ins::after { content: " added" } h1 { text-transform: uppercase }</style>
			<h1>Refunds</h1><p>It was <b>not</b> ap<i>proved</i> for 1,250 dollars.<p>The clerk will call back today.<p><ins>lock()</ins>
			<ol start=7><li>Sign</ol><ul><li>Post</ul><div style="height:30px;overflow:auto"><p style="margin-top:900px">Far down</div>`,
		snapshot: "heading \"Refunds\"\n> It was not approved for 1,250 dollars.\n> The clerk will call back today.\n> +lock() added\n> 7. Sign\n> Post\n> Far down",
		extract:  "# REFUNDS\nIt was **not** ap*proved* for 1,250 dollars.\nThe clerk will call back today.\n\\+lock() added\n7. Sign\n- Post\nFar down",
		cases: []doctored{
			inSnapshot("a word", "not ", "", "snapshot: text"),
			inExtract("part of a number", "1,250", "250", "extract: text"),
			inSnapshot("a sign", "+", "", "snapshot: generated text"),
			inSnapshot("a list's number", "7. ", "", "snapshot: list marker"),
			inSnapshot("the end of a pane", "> Far down", "", "snapshot: text"),
			inSnapshot("a note", "> Far down", `[1 more line: call again with "cursor": "7"]`),
			inSnapshot("a note with no way to the rest", "> Far down", `[1 more line]`, "snapshot: text"),
			inSnapshot("a note elsewhere", "> Post\n> Far down", "> Far down\n[1 more line: scroll to it]", "snapshot: text"),
		},
	},
	{
		name:     "looks",
		markup:   `<p>Within <span style="background:#cfc">14</span> <span style="color:#c22">long</span> days`,
		snapshot: "> Within <mark green>14</mark> <font red>long</font> days [icon \"clock\"]",
		extract:  "Within <mark green>14</mark> <font red>long</font> days",
		cases: []doctored{
			inSnapshot("another colour", "mark green", "mark red", "snapshot: wrong tint"),
			inExtract("plain words", "days", "<font red>days</font>", "extract: wrong tint"),
			inExtract("a word within a mark", ">14<", "><", "extract: text"),
		},
	},
	{
		name:     "order",
		markup:   `<p>First shut the valve<p>Then open the drain under the boiler`,
		snapshot: "> First shut the valve\n> Then open the drain under the boiler",
		extract:  "First shut the valve\nThen open the drain under the boiler",
		cases: []doctored{
			{name: "swapped", extract: []string{"First shut the valve\n", "", "boiler", "boiler\nFirst shut the valve"}, want: []string{"extract: text out of order"}},
		},
	},
	{
		name: "text that is cut off",
		markup: `<div style="width:9em;font-family:monospace;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">
			The request of Monday was <b>not</b> approved</div>`,
		snapshot: "> The request of Monday was not approved",
		extract:  "The request of…",
		cases:    []doctored{inSnapshot("a hole", "not ", "", "snapshot: hole in text that is cut off")},
	},
	{
		name:     "lines",
		markup:   "<pre>if ready:\n    <b>lock</b>()</pre><textarea>Dear Kim\nThanks</textarea>",
		snapshot: "> if ready:\n>     lock()\ntextbox {textarea}: \"Dear Kim\\nThanks\"",
		extract:  "```python\nif ready:\n    lock()\n```\nDear Kim\nThanks",
		cases: []doctored{
			inSnapshot("indentation", "    lock", "lock", "snapshot: indentation"),
			inSnapshot("a break in a value", `\n`, " ", "snapshot: line break"),
			inExtract("a break in code", ":\n", ":", "extract: line break"),
		},
	},
	{
		name: "controls",
		markup: `<table><tr><td>Bob<td><button id=bob>Edit</button><tr><td>Kim<td><button id=kim>Edit</button></table>
			<p><button id=up aria-label=Up></button><button id=down aria-label=Down></button>
			<p style="position:relative"><button aria-label=Covered></button><span style="position:absolute;inset:-5px"></span>
			<p style="margin-top:3000px"><label><input type=checkbox style="position:absolute;clip:rect(0,0,0,0)"> Agree</label>`,
		snapshot: "> Bob | button \"Edit\" {#bob}\n> Kim | button \"Edit\" {#kim}\nbutton \"Up\" {#up} button \"Down\" {#down}\ncheckbox \"Agree\" {input}",
		extract:  "| Bob | Edit |\n| --- | --- |\n| Kim | Edit |\n[ ] Agree",
		cases: []doctored{
			inSnapshot("no ref", `button "Edit" {#kim}`, "Edit", "control without a ref"),
			inSnapshot("no ref for what a label reaches", `checkbox "Agree" {input}`, "> Agree", "control without a ref"),
			inSnapshot("no names", `button "Up" {#up} button "Down"`, "button {#up} button", "controls that cannot be told apart"),
		},
	},
	{
		name: "hidden things",
		markup: `<style>i::before { content: "\f102" } p:not(:hover) u { visibility: hidden }</style>
			<p>Pay <span hidden>now</span> <span style="opacity:0">obey</span> <span style="color:white">blank</span> the bill<i></i> <u>Tip</u>
			<p>Due now <button id=gone style="display:none"></button><img alt=Stamp width=20 height=20>`,
		snapshot: "> Pay the bill\n> Due now img \"Stamp\"",
		extract:  "Pay the bill\nDue now Stamp",
		cases: []doctored{
			inSnapshot("a word that shows elsewhere", "Pay", "Pay now", "snapshot: hidden text"),
			inExtract("transparent", "Pay", "Pay obey", "extract: hidden text"),
			inExtract("white on white", "Pay", "Pay blank", "extract: hidden text"),
			inExtract("made up", "bill", "bill twice", "extract: word that is not painted"),
			inSnapshot("a glyph", "bill", "bill\uf102", "snapshot: icon glyph"),
			inSnapshot("a control", "Due", "button {#gone} Due", "snapshot: hidden control"),
			inSnapshot("revealed by the pointer", "bill", "bill Tip"),
		},
	},
	{
		name: "colours",
		markup: `<style>a { display: inline-block; width: 20px; height: 20px; cursor: pointer }</style>
			<p>Pick <a id=red style="background:#e11d21"></a><a id=blue style="background:#0052cc"></a>`,
		snapshot: "> Pick clickable {#red} [#e11d21] clickable {#blue} [#0052cc]",
		extract:  "Pick",
		cases: []doctored{
			inSnapshot("another colour", "#0052cc", "#009800", "snapshot: wrong colour"),
			inSnapshot("a colour as text", "Pick", "Pick [#abcdef]", "snapshot: word that is not painted"),
		},
	},
	{
		name:     "a modal dialog",
		markup:   `<p>Behind <button>Open</button></p><dialog id=d>Really delete?</dialog><script>d.showModal()</script>`,
		snapshot: "dialog {#d}: Really delete?",
		extract:  "Really delete?",
		cases:    []doctored{inExtract("its text", "delete", "", "extract: text")},
	},
	{
		name:     "frames",
		markup:   `<iframe srcdoc="Same process"></iframe><iframe src="OTHER"></iframe>`,
		snapshot: "> Same process\n> Other process",
		extract:  "Same process\nOther process",
		cases: []doctored{
			inExtract("of the same site", "Same ", "", "extract: text"),
			inExtract("of another site", "Other ", "", "extract: text"),
		},
	},
}

func TestOracle(t *testing.T) {
	r := rig.WithExtension(t, chromium.Options{})
	otherSite := strings.Replace(r.Site.Page("Other process"), "app.test", "other.test", 1)
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			a := r.Agent(t)
			a.Do("new_tab", rig.Args{"url": r.Site.Page(strings.Replace(e.markup, "OTHER", otherSite, 1)), "waitUntil": "load"})
			tab := Watch(t, r.Browser, a)
			for _, c := range append(e.cases, doctored{name: "the true replies"}) {
				snapshot := withRefs(t, a, strings.NewReplacer(c.snapshot...).Replace(e.snapshot))
				result := tab.Check(Replies{"Tab 1\n" + snapshot, strings.NewReplacer(c.extract...).Replace(e.extract)})
				expectKinds(t, c.name, result.Differences, c.want)
			}
		})
	}
	t.Run("the product's own replies", func(t *testing.T) { testRead(t, r) })
	t.Run("actions", func(t *testing.T) { testActions(t, r) })
}

// withRefs replaces each {CSS} with the element's ref.
func withRefs(t *testing.T, a *rig.Agent, snapshot string) string {
	t.Helper()
	return regexp.MustCompile(`\{[^}]+\}`).ReplaceAllStringFunc(snapshot, func(selector string) string {
		a.Do("locator", rig.Args{"action": "elementInfo", "target": strings.Trim(selector, "{}")})
		return "[" + a.Ref("") + "]"
	})
}

func expectKinds(t *testing.T, name string, found []Difference, want []string) {
	t.Helper()
	var kinds []string
	for _, d := range found {
		kinds = append(kinds, d.Kind)
	}
	if diff := cmp.Diff(want, slices.Compact(kinds)); diff != "" {
		t.Errorf("%s (-want +got):\n%s%v", name, diff, found)
	}
}

func testRead(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	a.Open(`<h1>Orders</h1><p>See the <a href="/list">full list</a>.<p><input aria-label=Search value=bolts> <button>Go</button>`)
	result := Watch(t, r.Browser, a).Read()
	expectKinds(t, "a plain page", result.Differences, nil)
	if result.Words != 7 || result.Controls != 3 {
		t.Errorf("%d words and %d controls are owed, want 7 and 3", result.Words, result.Controls)
	}
}

func testActions(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	a.Open(`<p id=note>Draft</p><button id=save>Save</button><input id=box type=checkbox><p id=unseen hidden></p>
		<p>Express <input id=styled type=checkbox style="opacity:0">
		<svg id=tick style="opacity:0" width=20 height=20><path d="M0 0L9 9H0z"/></svg>`)
	tab, denied := Watch(t, r.Browser, a), []string{"change that the reply denies"}
	for _, script := range []string{
		`note.textContent = "Saved"`, `tick.style.opacity = 1`, `box.checked = true`, `styled.checked = true`, `save.ariaPressed = true`,
		`getSelection().selectAllChildren(note)`,
	} {
		before := tab.View()
		a.Behind(script)
		after := tab.View()
		expectKinds(t, script, CheckAction(before, after, "Clicked.\n[No change on the page]"), denied)
		expectKinds(t, script+", told", CheckAction(before, after, "Clicked.\n+ Saved"), nil)
		want := denied
		if strings.HasPrefix(script, "tick") {
			want = nil
		}
		expectKinds(t, script+", as a look", CheckAction(before, after, "Clicked.\n[The page reads as before, but an icon may differ]"), want)
	}
	before := tab.View()
	a.Behind(`save.focus(); save.style.color = "blue"; unseen.append("Logged")`)
	expectKinds(t, "the focus, a colour and hidden text", CheckAction(before, tab.View(), "Clicked.\n[No change on the page]"), nil)
}
