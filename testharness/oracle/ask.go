package oracle

import (
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// callOn calls a function with a node as `this`, and decodes its result, which is in the form of CDP's deep serialization.
// It does nothing if the node has gone.
func (tab *Tab) callOn(n *node, function string, result any) {
	resolved, err := cdp.Call(testbrowser.Context(tab.t), n.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: n.backend})
	if err != nil {
		return
	}
	returned := testbrowser.Must(tab.t, n.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: resolved.Object.ObjectID, FunctionDeclaration: function, SerializationOptions: &runtime.SerializationOptions{Serialization: "deep"},
	})
	if returned.ExceptionDetails != nil {
		tab.t.Fatalf("%s threw %s", function, wire.JSON(returned.ExceptionDetails))
	}
	if result != nil {
		rig.Check(tab.t, wire.ParseJSON(returned.Result.DeepSerializedValue.Value, result))
	}
}

// askProduct has the product leave the element of each ref on its document, and collects them from there.
func (tab *Tab) askProduct(page *account, elements []element) map[element]*node {
	for some := range slices.Chunk(elements, 100) {
		var steps []rig.Args
		for _, e := range some {
			leave := fmt.Sprintf(`e => { (e.ownerDocument.oracleRefs ??= new Map).set(%q, e) }`, e.ref)
			steps = append(steps, rig.Args{"tool": "evaluate", "args": rig.Args{"target": e.ref, "expression": leave}})
		}
		tab.call("batch", rig.Args{"steps": steps})
	}
	byRef, found := map[string]element{}, map[element]*node{}
	for _, e := range elements {
		byRef[e.ref] = e
	}
	for _, document := range page.documents {
		var refs []struct {
			Value string `json:"value"`
		}
		var nodes []struct {
			Value struct {
				Backend cdp.BackendNodeID `json:"backendNodeId"`
			} `json:"value"`
		}
		tab.callOn(document, `function () { return [...this.oracleRefs?.keys() ?? []] }`, &refs)
		tab.callOn(document, `function () { const left = this.oracleRefs; delete this.oracleRefs; return [...left?.values() ?? []] }`, &nodes)
		for i, ref := range refs {
			if n := page.nodes[id{document.target, nodes[i].Value.Backend}]; n != nil {
				found[byRef[ref.Value]] = n
			}
		}
	}
	return found
}

// hitTest reports whether a click can land on an element, if need be after scrolling, which it undoes.
func (tab *Tab) hitTest(n *node) (hit bool) {
	tab.callOn(n, `function () {
		const isHit = () => [...this.getClientRects()].some((box) => [0.5, 0.1, 0.9].some((share) =>
			this.contains(this.getRootNode().elementFromPoint(box.x + box.width * share, box.y + box.height * share))));
		if (isHit()) return true;
		const offsets = [];
		for (let e = this; e; e = e.assignedSlot ?? e.parentElement ?? e.getRootNode().host ?? e.ownerDocument.defaultView.frameElement) {
			offsets.push([e, e.scrollLeft, e.scrollTop]);
		}
		this.scrollIntoView({block: "center", inline: "center", behavior: "instant"});
		const hit = isHit();
		for (const [e, left, top] of offsets) e.scrollTo({left, top, behavior: "instant"});
		return hit;
	}`, &hit)
	return hit
}

// dropRevealed returns the phantoms that stay hidden while the pointer is over them and their ancestors.
func (tab *Tab) dropRevealed(page *account, phantoms []Difference) []Difference {
	hovered := map[*node]bool{}
	for _, d := range phantoms {
		for n := d.node; n != nil && !hovered[n] && !d.node.shown(); n = n.parent {
			hovered[n] = true
		}
	}
	if len(hovered) == 0 {
		return phantoms
	}
	for _, session := range tab.sessions {
		testbrowser.Must(tab.t, session, dom.GetDocument, dom.GetDocumentParams{})
		testbrowser.Must(tab.t, session, css.Enable, struct{}{})
		defer testbrowser.Must(tab.t, session, css.Disable, struct{}{}) // ends the forced states
	}
	for n := range hovered {
		if !n.isElement() {
			continue
		}
		pushed := testbrowser.Must(tab.t, n.session, dom.PushNodesByBackendIDsToFrontend, dom.PushNodesByBackendIDsToFrontendParams{BackendNodeIDs: []cdp.BackendNodeID{n.backend}})
		testbrowser.Must(tab.t, n.session, css.ForcePseudoState, css.ForcePseudoStateParams{NodeID: pushed.NodeIDs[0], ForcedPseudoClasses: []string{"hover"}})
	}
	for _, document := range page.documents {
		tab.callOn(document, `function () { for (const a of this.getAnimations()) if (Number.isFinite(a.effect.getComputedTiming().endTime)) a.finish() }`, nil)
	}
	revealed := tab.capture()
	return slices.DeleteFunc(phantoms, func(d Difference) bool {
		if d.node == nil || d.node.shown() {
			return false
		}
		n := revealed.nodes[d.node.id]
		return n != nil && n.shown()
	})
}
