package probe

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

const (
	describeDepth = 48 // Chrome cannot serialise a tree much over a hundred levels deep
	// A root that is attached to an element which was there already, and changes no size, leaves no sign. It is found this much later.
	rootsTrustedFor = 2 * time.Second
)

// rootSearch looks for closed shadow roots beside a read or a query. That takes the document's whole markup, so it does so only for a reason.
type rootSearch struct {
	*Probe
	searched, found bool
}

// ifDue searches if the page is known to have gained elements, or has not been searched for a while.
func (s *rootSearch) ifDue(ctx context.Context) error {
	if time.Since(time.UnixMilli(s.rootsChecked.Load())) < rootsTrustedFor {
		return nil
	}
	found, err := s.FindClosedRoots(ctx)
	s.searched, s.found = true, s.found || found
	return err
}

// ifGained follows the read, which has told whether the page has gained elements. A search that ran beside it has seen those.
func (s *rootSearch) ifGained(ctx context.Context) error {
	if s.searched {
		s.rootsChecked.Store(time.Now().UnixMilli())
	}
	return s.ifDue(ctx)
}

func (p *Probe) noteGain(gained bool) {
	if gained {
		p.rootsChecked.Store(0)
	}
}

var closedRootMarkup = []byte(`<template shadowrootmode=\"closed\"`)

// FindClosedRoots lets the probe into closed shadow roots, and reports whether it met new ones.
// Counting them in the markup is cheap; describing the tree to find them is not.
func (p *Probe) FindClosedRoots(ctx context.Context) (bool, error) {
	return withObjects(ctx, p, p.findClosedRoots)
}

func (p *Probe) findClosedRoots(ctx context.Context) (_ bool, err error) {
	p.rootsChecked.Store(time.Now().UnixMilli())
	defer func() { p.noteGain(err != nil) }()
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
