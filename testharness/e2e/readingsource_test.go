package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check what browsers of source code show: blames, logs and the files of a commit.
func TestReadingSource(t *testing.T) {
	t.Parallel()
	sourceScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

var sourceScenarios = scenarios{
	"a bar of cells has its shares, and a cell without width no colour": func(s scene) {
		file := func(name string, added, removed int) string {
			return fmt.Sprintf(`<tr><td>%s<td><table class=bar><tr><td class=add width=%d%%><td class=rem width=%d%%><td width=%d%%></table>`,
				name, added, removed, 100-added-removed)
		}
		s.readsAs(`<style>.bar { width: 100px; border-collapse: collapse } .bar td { padding: 0; height: 9px } .add { background: #5c5 } .rem { background: #c55 }
			td[width="0%"] { width: 0 }</style><table>`+file("new", 20, 0)+file("mixed", 10, 30)+file("same", 0, 0)+`</table>`,
			"new | [bar about 20% green]", "mixed | [bar about 10% green, about 30% red]")
		s.Lacks("cell]", "[icon")
	},
	"each line of a blame has its commit and its number": func(s scene) {
		s.Open("<style>td { vertical-align: top } pre { margin: 0 }</style><table><tr><td><pre>db8db32\n\n\n</pre><pre>f8025dd\n</pre>"+
			"<td><pre>1\n2\n3\n</pre><pre>4\n</pre><td><div style='position:relative;width:300px'><pre> \n\n\n</pre><pre> \n</pre>"+
			"<pre style='position:absolute;top:0'>RATE = 0.21\n\ndef tax(amount):\n    return amount * RATE\n</pre></div></table>",
			"db8db32 | 1 | RATE = 0.21", "| 3 | def tax", "f8025dd | 4 |     return")
		s.Do("extract", rig.Args{"main": true}, "db8db32 | 1 | RATE = 0.21", "| 3 | def tax", "f8025dd | 4 |     return")
	},
	"links of several colours in a column are marked, and those of one are not": func(s scene) {
		s.Open(`<table><tr><td><a href=/a style="color:green">new.txt</a><td><a href=/a style="color:orange">log</a>
			<tr><td><a href=/b>changed.txt</a><td><a href=/b style="color:orange">log</a><tr><td><a href=/c>moved.txt</a><td>none</table>`, "[green]")
		s.times("[green]", 1)
		s.Lacks("[orange]")
	},
	"links that are badges have their colours, and stand apart": func(s scene) {
		s.Open(`<style>.branch { background: #8f8 } .tag { background: #ff8 }</style><table><tr><th>Message<th>Author
			<tr><td><a href=/1>Raise VAT</a><span><a class=tag href=/n>nightly</a><a class=branch href=/r>release</a></span><td>Chen
			<tr><td><a href=/2>Add a test</a><span><a class=branch href=/m>main</a></span><td>Ana</table>`, "[on yellow]", "[on green]")
		s.Do("extract", nil, "[Raise VAT](/1) [<mark yellow>nightly")
	},
	"code keeps its indentation after the link of its number, or after a sign": func(s scene) {
		s.Open(`<div style="white-space:pre"><div><a href=#1>1</a> if late:</div><div><a href=#2>2</a>     warn()</div><div>-<span>  </span>depth: 3</div></div>`,
			"[e1] if late:", "[e2]     warn()", "-  depth: 3")
		s.Do("extract", nil, "(#1) if late:", "(#2)     warn()", "-  depth: 3")
	},
	"a link that spans rows is repeated in words": func(s scene) {
		s.readsAs(`<table><tr><th>Commit<th>Code<tr><td rowspan=2><a href="/commit/`+strings.Repeat("cbe72265", 10)+`">cbe72265</a><td>def tax():<tr><td>return 1</table>`,
			"cbe72265 | return 1")
	},
	"the sides of a diff are named": func(s scene) {
		s.readsAs(`<style>.box { overflow: hidden } .old { float: left; width: 50% } .new { margin-left: 50% } .line { white-space: pre }</style>
			<div class=box><div class=old><div class=line>charge()</div></div><div class=new><div class=line>charge()</div></div></div>
			<div class=box><div class=old><div class=line>-log()</div></div></div>`, "[right side]")
		s.times("[left side]", 2)
	},
	"a line of code that is a number is no gutter, and lines in a cell stay apart": func(s scene) {
		s.Open(`<style>div { white-space: pre }</style><div> 30</div><div>+31</div>
			<table width=600><tr><td>tax.py<td><div><a href=#1>1</a> RATE</div><div><a href=#7>7</a> LIMIT</div></table>`, ">  30\n> +31", "RATE\n")
	},
	"badges of one colour stay apart": func(s scene) {
		s.readsAs(`<style>span { padding: 0 6px; background: #ffa }</style><div>Tidy up <span>nightly</span> <span>stable</span>
			<span style="background:#afa">main</span></div>`, "nightly</mark> · <mark yellow>stable")
	},
	"a blame beside a table of numbered code is paired with it": func(s scene) {
		s.readsAs("<table><tr><td><pre>80ab83f\n&nbsp;\n5544655</pre><td><table><tr><td><pre>1\n2\n3</pre><td><pre>import os\nimport re\nRATE = 1</pre></table></table>",
			"5544655 | 3 | RATE = 1")
	},
	"a blank line of a diff is marked only if it has a colour": func(s scene) {
		line := func(number, class, code string) string {
			return `<tr><td class=n>` + number + `<td class=n>` + number + `<td class="` + class + `"><a name=x></a><span>` + code + `</span>`
		}
		s.readsAs(`<style>.n { color: #888 } .add { background: #dfd }</style><table>`+
			line("1", "", "import os")+line("2", "", "")+line("3", "add", "")+line("4", "", "RATE = 1")+`</table>`, "3 | 3 | [pale green cell]")
		s.Lacks("faded")
	},
	"folders differ from files by the picture before them": func(s scene) {
		s.readsAs(`<style>a::before { content: url(/page.png) } .dir::before { content: url("data:image/gif;base64,R0lGODlhAQABAAAAACw=") }</style>
			<ul><li><a href=/1 class=dir>LICENSES</a><li><a href=/2>CHANGES</a><li><a href=/3>NOTES</a></ul>`, `[icon "dir"]`, `[icon "page"]`)
	},
	"what opens a menu on hover has a ref": func(s scene) {
		s.Open(`<style>.menu ul { display: none } .menu:hover ul { display: block }</style>
			<div class=menu style="margin:50px"><span>master</span><ul><li><a href=/s>stable</a></ul></div>`, `clickable "master" [e1]`)
		s.locate("e1", "hover", `link "stable"`)
	},
	"a diff in one cell keeps its blank lines and tabs": func(s scene) {
		s.Open("<table><tr><td style='white-space:pre'><div>+RATE = 0.21</div><div> </div><div> all:</div><div>-\tmake test</div></table>",
			"+RATE = 0.21\n  >\n  >  all:")
		s.Do("extract", nil, "0.21\n\n", "-\tmake test")
	},
}
