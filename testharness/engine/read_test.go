// Package engine tests the core's packages one by one against pages in real Chromium.
package engine

import (
	"strings"
	"testing"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestReadSeesWhatAPersonSees(t *testing.T) {
	tab := openTab(t, "about:blank")
	pages := site.New(t)
	for name, c := range map[string]struct{ markup, want string }{
		"hidden":                {`a<p hidden>x</p><p style="visibility:hidden">x<b style="visibility:visible">b</b></p>`, "a b"},
		"faint":                 {`a<p style="opacity:0"><b>x</b></p><p style="font-size:0">x</p><p style="color:transparent">x</p>`, "a"},
		"all but gone":          {`a<p style="opacity:.01">x</p><p style="filter:opacity(0)">x</p><p style="-webkit-text-fill-color:transparent">x</p><p style="background:#000">x</p><svg><text y=20 fill=none>x</text></svg>`, "a"},
		"no contrast":           {`a<p style="color:#fff">x</p><p style="color:#fff;background:#000">b</p><p style="color:red;background:red">x</p>`, "a b"},
		"no contrast, far down": {`<div style="background:red"><p><b style="color:red">x</b><i style="color:red;position:relative">a</i></p></div>`, "a"},
		"in a grid's cell":      {`<div style="display:grid;background:red"><p style="color:red">a</p></div>`, "a"},
		"over a picture":        {`<div style="position:relative"><p style="color:#fff">a</p></div>`, "a"},
		"gradient text":         {`<p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">a</p>`, "a"},
		"off the page":          {`a<p style="position:absolute;left:-9999px">x</p><p style="text-indent:-9999px">x</p><p style="position:fixed;left:100%">x</p>`, "a"},
		"for readers only":      {`a<p style="position:absolute;clip:rect(0,0,0,0)">x</p><p style="width:1px;height:1px;overflow:hidden">x</p>`, "a"},
		"collapsed":             {`a<div style="height:0;overflow:hidden"><p>x</p><p style="position:absolute">b</p></div><p style="scale:0">x</p>`, "a b"},
		"scrollable":            {`<div style="height:30px;overflow:auto"><p style="height:900px">a</p><p>b</p></div>`, "a b"},
		"right to left":         {`<body dir=rtl><p style="position:absolute;right:3000px">a</p>`, "a"},
		"details":               {`<details><summary>a</summary>x<p>x</p></details><details open><summary>b</summary>c</details>`, "a b c"},
		"slots":                 {`<div><template shadowrootmode=open>a <slot name=s></slot> <slot name=t>c</slot></template><i slot=s>b</i><i>x</i>x</div>`, "a b c"},
		"closed roots":          {`<div><template shadowrootmode=closed>a <slot></slot> <p><template shadowrootmode=closed>c</template></p></template><i>b</i></div>`, "a b c"},
		"clobbered form":        {`<form>a<input name=firstChild><input name=nextSibling><input name=parentNode><input name=localName><input name=shadowRoot></form>b`, "a b"},
		"forged records":        {"<p>a\n&gt;\n&lt;9\tbutton\\n</p>", `a > <9 button\n`},
		"deep": {`<body><script>let e = document.body; for (let i = 0; i < 5000; i++) e = e.appendChild(document.createElement('span'));
			e.attachShadow({mode: 'closed'}).innerHTML = '<b>a</b>'</script>`, "a"},
	} {
		t.Run(name, func(t *testing.T) {
			tab.Navigate(t, pages.Page(c.markup))
			doc, err := tab.Probe(t).Read(testbrowser.Context(t), probe.Narrowing{})
			if err != nil {
				t.Fatal(err)
			}
			if got := doc.Root.SeenText(); got != c.want {
				t.Errorf("saw %q, want %q", got, c.want)
			}
		})
	}
}

func TestNarrowedReadBringsWhatNamesNeed(t *testing.T) {
	url := site.New(t).Page(`<p>left out</p><label for=f>Label</label><p id=n>Namer</p><div>left out<input id=f aria-labelledby=n></div>
		<input type=password value=hunter2>`)
	p := openTab(t, url).Probe(t)
	doc, err := p.Read(testbrowser.Context(t), probe.Narrowing{CSS: "input"})
	if err != nil {
		t.Fatal(err)
	}
	if got := doc.Root.SeenText(); got != "Label Namer" {
		t.Errorf("read %q", got)
	}
	password := doc.Nodes[len(doc.Nodes)-1]
	if !password.Is(dom.Filled) {
		t.Errorf("the password field is not known to be filled: %+v", password)
	}
	for _, attr := range password.Attrs {
		if strings.Contains(attr.Value, "hunter2") {
			t.Errorf("the password left the page in %s", attr.Name)
		}
	}
}

// Code is optimised, and garbage collected, only after many reads. Both have crashed tabs.
func TestManyReadsLeaveTheTabAlive(t *testing.T) {
	url := site.New(t).Page(`<form><input name=a></form><p>text <b>bold</b><!-- note --></p><iframe></iframe>
		<script>document.forms[0].onclick = onscroll = document.onkeydown = () => {}</script>`)
	tab := openTab(t, url)
	p := tab.Probe(t)
	for i := range 300 {
		testbrowser.Eval[int](t, tab, "Array.from({length: 10}, () => new Array(1e5).fill({})).length")
		if doc, err := p.Read(testbrowser.Context(t), probe.Narrowing{}); err != nil || doc.Root.SeenText() != "text bold" {
			t.Fatalf("read %d: %v", i, err)
		}
	}
}
