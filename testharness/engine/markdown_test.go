package engine

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/google/go-cmp/cmp"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/markdown"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// extractions are pages by name, each with the right output. In both, ´ stands for a backtick.
type extractions map[string]struct{ markup, want string }

var restoreBackticks = strings.NewReplacer("´", "`")

func (cases extractions) check(t *testing.T, convert func(*dom.Node, bool) string, articleOnly bool) {
	tab := openTab(t, "about:blank")
	pages := site.New(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			tab.Navigate(t, pages.Page(`<base href="http://docs.test/guide/">`+restoreBackticks.Replace(c.markup)))
			got := convert(readForExtraction(t, tab.Probe(t)).Root, articleOnly)
			if want := restoreBackticks.Replace(c.want); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func readForExtraction(t *testing.T, p *probe.Probe) *dom.Document {
	t.Helper()
	doc, err := p.Read(testbrowser.Context(t), probe.Narrowing{})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestMarkdownOfProse(t *testing.T) {
	extractions{
		"blocks": {`<hr><h1>One</h1><p>a
			b<br>c<br><br>d</p><hr><div role=heading aria-level=3>Three</div><div>e</div><div>f</div><h2></h2><hr>`,
			"# One\n\na b\nc\n\nd\n\n---\n\n### Three\n\ne\nf"},
		"emphasis": {`<b>a </b><b>b</b> <i> c <strong>d</strong></i><del>e</del><em> </em>f <b><b>g</b><br>h</b><h2><b>i</b></h2>`,
			"**a b** *c **d***~~e~~ f **g**\n**h**\n\n## i"},
		"spaces": {`<span>a</span> <span>b</span><span>c</span><p style="font-size:0"><b style="font-size:9px">d</b> <span style="font-size:9px">e</span></p>
			<button>f</button><button>g</button><p><span style="margin-right:8px">h</span><span>i</span>&nbsp;&nbsp;10<sup>2</sup>`,
			"a bc\n\n**d** e\n\nf · g\n\nh i 10^2"},
		"flex rows":   {`<div style="display:flex"><span>Price</span><span>$5</span></div><div style="display:flex;flex-direction:column"><span>a</span><span>b</span></div>`, "Price $5\na\nb"},
		"kept breaks": {"<div style='white-space:pre-wrap'>a\n  b\n\n# c</div>", "a\n  b\n\n\\# c"},
		"links": {`<a href="a.html?x=1 2#y">a</a> <a href="/b_(c)"><code>b</code></a> <a href="//other.test/d)">d]</a> <a href="100%">e</a> <a href="mailto:f@docs.test">f</a>`,
			`[a](http://docs.test/guide/a.html?x=1%202#y) [´b´](http://docs.test/b_(c)) [d\]](http://other.test/d%29) [e](http://docs.test/guide/100%25) [f](mailto:f@docs.test)`},
		"dead links": {`<a href=" Java&#10;Script:go()">a</a> <a href="data:text/html,x">b</a> <a>c</a> <a href="/empty"></a>`, "a b c"},
		"cards": {`<a href="/a"><div>New</div><h3>Title</h3><p>Teaser</p></a><a href="/b"><div>c</div><div>d</div></a>`,
			"New\n\n### [Title](http://docs.test/a)\n\nTeaser\n\n[c d](http://docs.test/b)"},
		"images": {`<style>img{display:inline-block;width:99px;height:99px}</style><a href="/big"><img src="a.png" alt="A [chart"></a> <img src="b.png" alt="">
			<img src="data:image/png;base64,AAAA" alt="inline"> <img src="c.png" alt="🎉" style="width:16px;height:16px"><img src="d.png" alt="x" style="width:1px;height:1px">`,
			`[![A \[chart](http://docs.test/guide/a.png)](http://docs.test/big) inline 🎉`},
		"permalinks": {`<h2>a<a href="#a">¶</a></h2><h2><a href="#b">#</a> b</h2><h2><a href="#c">c</a></h2>`, "## a\n\n## b\n\n## c"},
		"quotes":     {`<blockquote><p>a</p><blockquote>b</blockquote><ul><li>c</ul></blockquote>d`, "> a\n>\n> > b\n>\n> - c\n\nd"},
		"definitions": {`<dl><dt>a<dd>b<dd><p>c<p>d<dt>e<dd>f</dl>`,
			"a\n: b\n: c\n\n  d\n\ne\n: f"},
		"lists": {`<ul><li><p>a</p><ol start=9><li>b<li hidden>x<li><p>c<p>d</ol><li><li>e<pre>f
 g</pre></ul>h<ol reversed><li>i<li>j</ol>`,
			"- a\n  9. b\n  10. c\n\n      d\n- e\n\n  ´´´\n  f\n   g\n  ´´´\n\nh\n\n2. i\n1. j"},
		"sublist beside its item": {`<ol><li>a</li><ul><li>b</ul><li>c</ol>`, "1. a\n   - b\n2. c"},
		"tasks": {`<ul><li><input type=checkbox checked> a<li><input type=checkbox><div>b</div><li>[x] c<li><span role=checkbox aria-checked=true>d</span></ul>`,
			"- [x] a\n- [ ] b\n- \\[x] c\n- [x] d"},
		"fields": {`<p>User<input value=robin><p>Pass<input type=password value=x><input style="-webkit-text-security:disc" value=x><input type=hidden value=x>
			<p><select><option>x<option selected value=x>Large</select><input type=submit value=Go><p><textarea id=t>x</textarea><script>t.value = 'a\nb'</script>`,
			"User robin\n\nPass [filled field] [filled field]\n\nLarge Go\n\na\nb"},
		"hidden": {`<div style="visibility:hidden">x<img src=x alt=x><input value=x><p style="visibility:visible">a</p></div><p style="opacity:0">x</p><h1 hidden>x</h1>
			<details><summary>b</summary>x<pre>x</pre></details><div style="display:contents">c</div><ul style="font-size:0"><li>x</ul><pre>d<i style="opacity:0">x</i></pre>`,
			"a\n\nb [collapsed]\n\nc\n\n´´´\nd\n´´´"},
		"shadow roots": {`<div><template shadowrootmode=closed><h2><slot></slot></h2></template>a</div>`, "## a"},
	}.check(t, markdown.Markdown, false)
}

func TestMarkdownKeepsTextFromBecomingSyntax(t *testing.T) {
	const harmless = `snake_case_name, 2 - 9, 2 * 3 * 4, *args, ~5 to ~9, a < b > c, R&D, C:\Users, #1, [1] (see), 3.5 | x, it´s!`
	extractions{
		"harmless":    {"<p>" + harmless, harmless},
		"line starts": {`# a<br>- b<br><span>1</span>. c<br>&gt; d<br>===<br>|-|-|<br>´´´<p>[e]: f<h2>1. g #</h2>`, "\\# a\n\\- b\n1\\. c\n\\> d\n\\===\n\\|-|-|\n\\´´´\n\n\\[e]: f\n\n## 1. g \\#"},
		"inline": {`<p>*a* __init__ ~~b~~<p>´c´ &lt;img src=x&gt; &amp;lt; \*<p>[d]<span>(e)</span> f!<a href=/>g</a><p><b>h*</b>`,
			"\\*a* \\_\\_init__ \\~\\~b~~\n\n\\´c\\´ \\<img src=x> \\&lt; \\\\*\n\n[d]\\(e) f\\![g](http://docs.test/)\n\n**h\\***"},
		"unseen characters": {"<p>a\u202eb\u2066c\U000e0041d\x1be\u200bf 👩‍🚀<pre>g\u202e\x07h</pre>", "abcdef 👩‍🚀\n\n´´´\ngh\n´´´"},
	}.check(t, markdown.Markdown, false)
}

func TestMarkdownOfCode(t *testing.T) {
	extractions{
		"inline": {`<code>set_limit(<b>*a*</b>)</code> <code>b c</code> <code>´d´</code> <code>e <a href=/f>f</a></code>`,
			"´set_limit(*a*)´ ´b c´ ´´ ´d´ ´´ ´e´ [´f´](http://docs.test/f)"},
		"highlighted": {"<pre><button>Copy</button><code class='hljs language-python'><span>def</span> f():<span>\n</span>\tif a &lt; 0:\n\n        <span>pass</span>\n</code></pre>",
			"´´´python\ndef f():\n\tif a < 0:\n\n        pass\n´´´"},
		"fence within":      {"<pre data-lang='a´b'>  ´´´´\nx</pre>", "´´´´´\n  ´´´´\nx\n´´´´´"},
		"named by wrapper":  {`<div class=highlight-go><div class=highlight><pre>x</pre></div></div>`, "´´´go\nx\n´´´"},
		"a div for a line":  {`<pre><div>a<br></div><div><br></div><div style="height:1em"></div><div>  b</div></pre>`, "´´´\na\n\n\n  b\n´´´"},
		"a grid of lines":   {"<pre><code style='display:grid'><span>a</span>\n<span> </span>\n<span>  b</span>\n</code></pre>", "´´´\na\n \n  b\n´´´"},
		"numbers in lines":  {"<pre class=line-numbers><span class=linenos>1</span>a\n<span class=linenos>2</span>  42</pre>", "´´´\na\n  42\n´´´"},
		"numbers in a cell": {"<div class=language-c><table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\n b</pre></table></div>", "´´´c\na\n b\n´´´"},
		"a row for a line":  {`<pre><table><tr><td class=hljs-ln-numbers>1<td>a<tr><td class=hljs-ln-numbers>2<td>  b</table></pre>`, "´´´\na\n  b\n´´´"},
		"flex lines": {`<pre><div style="display:flex"><span class=line-number>1</span><span>a</span><span> b</span></div><div style="display:flex"><span class=line-number>2</span><span> c</span></div></pre>`,
			"´´´\na b\n c\n´´´"},
		"an editor": {`<div><div class=cm-gutters><div>1</div><div>2</div></div><div class=cm-content data-language=js style="white-space:pre"><div>a</div><div>  b</div></div></div>`,
			"´´´js\na\n  b\n´´´"},
	}.check(t, markdown.Markdown, false)
}

func TestMarkdownOfTables(t *testing.T) {
	extractions{
		"data": {`<table><caption>Plans</caption><thead><tr><th><b>Plan</b><th>Mode<th hidden>x</thead><tr><td>- Team<td>r|w <code>a|b</code><tr hidden><td>x<tr><td><td><p>c<ul><li>d</ul></table>`,
			"Plans\n\n| Plan | Mode |\n| --- | --- |\n| - Team | r\\|w ´a\\|b´ |\n| | c<br>d |"},
		"no header": {`<table><tr><th>a<td>b<tr><th>c<td>d</table>`, "| | |\n| --- | --- |\n| a | b |\n| c | d |"},
		"spans": {`<table><tr><td><th colspan=2>a<tr><td rowspan=2>b<td>c<td rowspan=2>d<tr><td>e<tr><td colspan=2>f<td>g</table>`,
			"| | a | ← |\n| --- | --- | --- |\n| b | c | d |\n| b | e | d |\n| f | ← | g |"},
		"grid": {`<div role=grid><div role=row><div role=columnheader>a</div><div role=columnheader>b</div></div>
			<div><div role=row><div><span role=gridcell>c</span><span role=gridcell>d</span></div></div></div></div>`,
			"| a | b |\n| --- | --- |\n| c | d |"},
		"layout": {`<table><tr><td><h1>a</h1><td><table><tr><th>b<tr><td>c</table></table><table role=presentation><tr><td>d<td>e<tr><td>f<td>g</table>`,
			"# a\n\n| b |\n| --- |\n| c |\n\nd e\nf g"},
	}.check(t, markdown.Markdown, false)
}

func TestTextHasNoMarkup(t *testing.T) {
	extractions{
		"everything": {`<h1>a<a href=#a>¶</a></h1><p><b>*b*</b> <a href=/c>c</a><a href=/d>d</a> <code>e</code><hr><ol><li>f</ol><blockquote># g</blockquote><pre> h
  i</pre><table><tr><th>j<th>k<tr><td>l|m<td>n<br>o</table>`,
			"a\n\n*b* c d e\n\n1. f\n\n# g\n\n h\n  i\n\nj\tk\nl|m\tn o"},
	}.check(t, markdown.Text, false)
}

func TestArticleOnly(t *testing.T) {
	const (
		prose = "The tide came in slowly that evening, and the boats that had lain all day on the mud began to lift."
		p     = "<p>" + prose + "</p>"
		gap   = "\n\n[…]"
		links = `<a href=/1>Home</a> <a href=/2>News</a> <a href=/3>About</a>`
	)
	extractions{
		"landmarks": {`<header><h1>Site</h1></header><nav>x</nav><main><article><header><h1>Tides</h1></header>` + p + `<div class=shareBar>x</div>
			<aside class=note>Mind the mud.</aside><form>x<textarea></textarea></form></article><div>x</div></main><aside>x</aside><footer>x</footer>`,
			"# Tides\n\n" + prose + gap + "\n\nMind the mud." + gap},
		"title outside": {`<div><h1>Tides</h1>x</div><div role=main>` + p + `<div style="position:fixed;bottom:0">x</div></div>`,
			"# Tides" + gap + "\n\n" + prose + gap},
		"no landmarks": {`<div>` + links + `</div><h1>Tides</h1><div class="page has-sidebar"><div>` + p + p + `</div><div>Popular ` + links + `</div></div><div>© x</div>
			<div id=cookie-notice>` + p + `</div>`, "# Tides\n\n" + prose + "\n\n" + prose + gap},
		"a lead":           {`<div><h1>Tides</h1><p>In brief.</div><div>` + p + `</div>`, "# Tides\n\nIn brief.\n\n" + prose},
		"no wrapper":       {`<div>` + links + `</div>` + p + `<div>` + links + `</div>`, "[…]\n\n" + prose + gap},
		"layout table":     {`<table><tr><td>` + links + `<td><h2>Tides</h2>` + p + `<tr><td colspan=2>© x</table>`, "## Tides\n\n" + prose + gap},
		"one long section": {`<div><section><h2>a</h2>b</section><section>` + p + `</section></div>`, "## a\n\nb\n\n" + prose},
		"many articles":    {`<main><article>a</article><article>` + p + `</article></main>`, "a\n\n" + prose},
		"topics that sound like clutter": {`<main>` + p + `<section id=cookie-objects><h2>Cookies</h2><pre><div class=comments>a</div></pre></section></main>`,
			prose + "\n\n## Cookies\n\n´´´\na\n´´´"},
		"a wrapper named like clutter": {`<div class=sidebar-layout>` + p + `<div class=sidebar>x</div></div>`, prose + gap},
		"an index": {`<main>` + links + `</main><div class=footer>Made by hand.</div>`,
			"[Home](http://docs.test/1) [News](http://docs.test/2) [About](http://docs.test/3)" + gap},
		"misplaced main":   {`<main>x</main><div>` + p + `</div>`, "[…]\n\n" + prose},
		"nothing but nav":  {`<nav>a</nav><footer>b</footer>`, "a\n\nb"},
		"nothing to write": {`<main></main>`, ""},
	}.check(t, markdown.Markdown, true)
}

func TestMarkdownOfOneElement(t *testing.T) {
	tab := openTab(t, site.New(t).Page(
		"x<pre><code id=code>a\n b</code></pre><ul><li>x<li id=item>c</ul><nav id=menu>d</nav><input id=field value=e>"))
	root := readForExtraction(t, tab.Probe(t)).Root
	for id, want := range map[string]string{"code": "```\na\n b\n```", "item": "- c", "menu": "d", "field": "e"} {
		for _, articleOnly := range []bool{false, true} {
			if got := markdown.Markdown(root.Referenced(id), articleOnly); got != want {
				t.Errorf("#%s, article only %t: got %q, want %q", id, articleOnly, got, want)
			}
		}
	}
}

func TestMarkdownEntersFramesThatShow(t *testing.T) {
	pages := site.New(t)
	pages.Serve("/inner/page", `<h2>b</h2><a href=c>c</a>`)
	tab := openTab(t, pages.Page(
		`a<iframe src=/inner/page></iframe><iframe src=/inner/page style="opacity:0"></iframe>d`))
	doc := readForExtraction(t, tab.Probe(t))
	frames := testbrowser.Must(t, tab, page.GetFrameTree, cdp.Empty{}).FrameTree.ChildFrames
	inner, err := probe.Install(testbrowser.Context(t), tab, frames[0].Frame.ID)
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range doc.Nodes {
		if n.IsFrame() {
			n.Content = readForExtraction(t, inner)
		}
	}
	if diff := cmp.Diff("a\n\n## b\n\n[c](/inner/c)\n\nd", markdown.Markdown(doc.Root, false)); diff != "" {
		t.Error(diff)
	}
}

func TestMarkdownStaysInProportionToThePage(t *testing.T) {
	tab := openTab(t, "about:blank")
	pages := site.New(t)
	const words = 400
	for name, markup := range map[string]string{
		"lists":  strings.Repeat("<ul><li>word", words/2) + strings.Repeat("<li>word", words/2),
		"quotes": strings.Repeat("<blockquote>word", words),
		"spans":  "<table>" + strings.Repeat("<tr><td colspan=1000 rowspan=65534>word", words),
	} {
		t.Run(name, func(t *testing.T) {
			tab.Navigate(t, pages.Page(markup))
			got := markdown.Markdown(readForExtraction(t, tab.Probe(t)).Root, false)
			if count := strings.Count(got, "word"); count < words || len(got) > 100*words {
				t.Errorf("%d words became %d, in %d bytes", words, count, len(got))
			}
		})
	}
}
