package probe

// What no script can see is asked of CDP: closed shadow roots and event listeners.

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/errgroup"

	"pi-browser/core/dom"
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

var objectGroups atomic.Int64

// objectGroup returns a fresh group for remote objects, and a function that frees them.
func (p *Probe) objectGroup(ctx context.Context) (name string, release func()) {
	name = "pi-browser " + strconv.FormatInt(objectGroups.Add(1), 10)
	return name, func() {
		// A group that cannot be released has gone with its document.
		_, _ = cdp.Call(ctx, p.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: name})
	}
}

// Adopt returns the probe's ID of each node that CDP named, or 0 for one that is no element of this document.
func (p *Probe) Adopt(ctx context.Context, nodes []cdp.BackendNodeID) ([]dom.ID, error) {
	p.mu.Lock()
	fresh := slices.DeleteFunc(slices.Clone(nodes), func(n cdp.BackendNodeID) bool { _, known := p.adopted[n]; return known })
	p.mu.Unlock()
	freshIDs, err := p.resolve(ctx, fresh)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, node := range fresh {
		p.adopted[node] = freshIDs[i]
	}
	ids := make([]dom.ID, len(nodes))
	for i, node := range nodes {
		ids[i] = p.adopted[node]
	}
	return ids, nil
}

func (p *Probe) resolve(ctx context.Context, nodes []cdp.BackendNodeID) ([]dom.ID, error) {
	if len(nodes) == 0 {
		return nil, nil
	}
	name, release := p.objectGroup(ctx)
	defer release()
	objects := make([]*runtime.CallArgument, len(nodes))
	var group errgroup.Group
	group.SetLimit(64)
	for i, node := range nodes {
		group.Go(wire.Guard(func() error {
			resolved, err := cdp.Call(ctx, p.session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: p.world, ObjectGroup: name})
			// A node that has gone, or belongs to another origin's frame, is passed as undefined.
			if objects[i] = (&runtime.CallArgument{}); err == nil {
				objects[i].ObjectID = resolved.Object.ObjectID
			}
			return ctx.Err()
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	returned, err := p.invoke(ctx, "function(...nodes) { return this.adopt(nodes) }", true, objects...)
	if err != nil {
		return nil, err
	}
	var ids []dom.ID
	err = wire.ParseJSON(returned.Value, &ids)
	return ids, err
}

// BackendID returns CDP's name for an element.
func (p *Probe) BackendID(ctx context.Context, id dom.ID) (cdp.BackendNodeID, error) {
	element, err := p.invoke(ctx, "function(id) { return this.elementOf(id) }", false, &runtime.CallArgument{Value: wire.JSON(id)})
	if err != nil {
		return 0, err
	}
	described, err := cdp.Call(ctx, p.session, cdpdom.DescribeNode, cdpdom.DescribeNodeParams{ObjectID: element.ObjectID})
	if err != nil {
		return 0, classify(err)
	}
	_, err = cdp.Call(ctx, p.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: element.ObjectID})
	return described.Node.BackendNodeID, err
}
