package probe

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page/dom"
)

const (
	maxListening = 3000 // elements with listeners that one read looks up
	// An element that listens for this many kinds of event is a framework's root, not a control.
	delegationTypes = 24
)

// clickListeners returns the elements that listen for a click or for its parts.
func (p *Probe) clickListeners(ctx context.Context) ([]dom.ID, error) {
	var found struct {
		Listeners []struct {
			Type string            `json:"type"`
			Node cdp.BackendNodeID `json:"backendNodeId"`
		} `json:"listeners"`
	}
	document, err := p.pageDocument(ctx)
	if err != nil {
		return nil, classify(err)
	}
	params := domdebugger.GetEventListenersParams{ObjectID: document, Depth: new(int64(-1)), Pierce: new(true)}
	if err := p.session.Call(ctx, domdebugger.CommandGetEventListeners, params, &found); err != nil {
		return nil, classify(err)
	}
	types := map[cdp.BackendNodeID]int{}
	var nodes []cdp.BackendNodeID
	for _, listener := range found.Listeners {
		types[listener.Node]++
		switch listener.Type {
		case "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup":
			nodes = append(nodes, listener.Node)
		}
	}
	nodes = slices.DeleteFunc(slices.Compact(nodes), func(n cdp.BackendNodeID) bool { return types[n] >= delegationTypes })
	return p.adoptWith(ctx, "adoptListeners", nodes[:min(len(nodes), maxListening)])
}

// pageDocument returns the document as the page's own world has it. Asked for the
// listeners of our world's document, Chromium 156 crashes the tab at some later garbage collection.
func (p *Probe) pageDocument(ctx context.Context) (runtime.RemoteObjectID, error) {
	if known := p.documentInPage.Load(); known != nil {
		return *known, nil
	}
	described, err := cdp.Call(ctx, p.session, cdpdom.DescribeNode, cdpdom.DescribeNodeParams{ObjectID: p.objects.Load().document, Depth: new(int64(0))})
	if err != nil {
		return "", err
	}
	resolved, err := cdp.Call(ctx, p.session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
	if err != nil {
		return "", err
	}
	p.documentInPage.Store(&resolved.Object.ObjectID)
	return resolved.Object.ObjectID, nil
}
