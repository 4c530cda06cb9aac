package engine

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestHTMLLeavesOutSecretsAndNoTrace(t *testing.T) {
	pages := site.New(t)
	var pictures atomic.Int64
	pages.HandleFunc("/picture", func(w http.ResponseWriter, _ *http.Request) {
		pictures.Add(1)
		w.Header().Set("Cache-Control", "no-store")
	})
	pages.HandleFunc("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'nonce-n'; require-trusted-types-for 'script'; trusted-types 'none'")
		site.WritePage(w, `<form id=f title='"a"&'>1 &lt; 2<!-- x --><style>x{}</style><noscript><input type=password value=x></noscript><img src=/picture>`+
			`<input name=getAttributeNames value=b><input type=PASSWORD value=x><textarea style="-webkit-text-security:disc">x</textarea>`+
			`<x-card><template shadowrootmode=closed><input type=password value=x><slot></slot></template>c</x-card>`+
			`<template><input type=password value=x></template><script>x</script></form><script nonce=n>
			window.traces = [];
			customElements.define('x-card', class extends HTMLElement { constructor() { super(); traces.push('built') } });
			new MutationObserver(() => traces.push('changed')).observe(f, {subtree: true, childList: true, attributes: true});
			addEventListener('securitypolicyviolation', e => e.violatedDirective.includes('trusted') && traces.push('violated'));
		</script>`)
	})
	tab := openTab(t, pages.URL("/strict"))
	p := tab.Probe(t)
	form := readForExtraction(t, p).Root.Referenced("f").ID
	requests := pictures.Load()
	got, err := p.HTML(testbrowser.Context(t), form)
	want := `<form id="f" title="&quot;a&quot;&amp;">1 &lt; 2<style></style><noscript></noscript><img src="/picture">` +
		`<input name="getAttributeNames" value="b"><input type="PASSWORD"><textarea style="-webkit-text-security:disc"></textarea>` +
		`<x-card><template shadowrootmode="closed"><input type="password"><slot></slot></template>c</x-card>` +
		`<template><input type="password"></template><script></script></form>`
	if err != nil || got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	if traces := testbrowser.Eval[string](t, tab, "traces.join()"); traces != "built" || pictures.Load() != requests {
		t.Errorf("the page saw %q and %d more requests", traces, pictures.Load()-requests)
	}
}

func TestHTMLOfDeepHugeAndRemovedElements(t *testing.T) {
	tab := openTab(t, site.New(t).Page(`<div id=d hidden></div>
		<script>for (let e = d, i = 0; i < 5000; i++) e = e.appendChild(document.createElement('b'))</script>`))
	p, ctx := tab.Probe(t), testbrowser.Context(t)
	id := readForExtraction(t, p).Root.Referenced("d").ID
	want := `<div id="d" hidden="">` + strings.Repeat("<b>", 5000) + strings.Repeat("</b>", 5000) + "</div>"
	if got, err := p.HTML(ctx, id); err != nil || got != want {
		t.Errorf("a deep element gave %d bytes, not %d: %v", len(got), len(want), err)
	}
	testbrowser.Eval[any](t, tab, "void d.replaceChildren('x'.repeat(17 << 20))")
	if _, err := p.HTML(ctx, id); !wire.HasCode(err, wire.TooLarge) {
		t.Errorf("a huge element gave %v", err)
	}
	testbrowser.Eval[any](t, tab, "d.remove()")
	if _, err := p.HTML(ctx, id); !errors.Is(err, probe.ErrDetached) {
		t.Errorf("a removed element gave %v", err)
	}
}
