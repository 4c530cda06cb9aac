package probe

import (
	"bytes"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page/dom"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

const (
	describeDepth = 48   // Chrome cannot serialise a tree much over a hundred levels deep
	maxListening  = 3000 // elements with listeners that one read looks up
	// An element that listens for this many kinds of event is a framework's root, not a control.
	delegationTypes = 24
)

var closedRootMarkup = []byte(`<template shadowrootmode=\"closed\"`)

// FindClosedRoots lets the probe into closed shadow roots, and reports whether it met new ones.
// Counting them in the markup is cheap; describing the tree to find them is not.
func (p *Probe) FindClosedRoots(ctx context.Context) (bool, error) {
	var markup wire.RawJSON
	params := cdpdom.GetOuterHTMLParams{ObjectID: p.objects.Load().document, IncludeShadowDOM: new(true)}
	if err := p.session.Call(ctx, cdpdom.CommandGetOuterHTML, params, &markup); wire.HasCode(err, wire.TooLarge) {
		return false, nil
	} else if err != nil {
		return false, classify(err)
	}
	count := bytes.Count(markup, closedRootMarkup)
	if count == 0 {
		return false, nil
	}
	known, err := call[int](ctx, p, "countClosedRoots")
	if err != nil || int64(count-known) == p.unreachableRoots.Load() {
		return false, err
	}
	roots, err := p.describeClosedRoots(ctx)
	if err != nil {
		return false, err
	}
	if _, err := p.Adopt(ctx, roots); err != nil {
		return false, err
	}
	now, err := call[int](ctx, p, "countClosedRoots")
	p.unreachableRoots.Store(int64(count - now))
	return now > known, err
}

func (p *Probe) describeClosedRoots(ctx context.Context) ([]cdp.BackendNodeID, error) {
	var roots []cdp.BackendNodeID
	queue := []cdpdom.DescribeNodeParams{{ObjectID: p.objects.Load().document}}
	var visit func(n *cdp.Node)
	visit = func(n *cdp.Node) {
		if n.ShadowRootType == cdp.ShadowRootTypeUserAgent {
			return
		}
		if n.ShadowRootType == cdp.ShadowRootTypeClosed {
			roots = append(roots, n.BackendNodeID)
		}
		if n.ChildNodeCount > 0 && len(n.Children) == 0 {
			queue = append(queue, cdpdom.DescribeNodeParams{BackendNodeID: n.BackendNodeID})
			return
		}
		for _, child := range slices.Concat(n.ShadowRoots, n.Children) {
			visit(child)
		}
	}
	asked := map[cdp.BackendNodeID]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		params := queue[0]
		if asked[params.BackendNodeID] {
			continue // its only children are white space, which Chrome leaves out
		}
		asked[params.BackendNodeID] = true
		params.Depth, params.Pierce = new(int64(describeDepth)), new(true)
		described, err := cdp.Call(ctx, p.session, cdpdom.DescribeNode, params)
		if err == nil {
			visit(described.Node)
		} else if params.BackendNodeID == 0 || !port.Refused(err) { // any other node may have been collected since
			return nil, classify(err)
		}
	}
	return roots, nil
}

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
	return p.Adopt(ctx, nodes[:min(len(nodes), maxListening)])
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
