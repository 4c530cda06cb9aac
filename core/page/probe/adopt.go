package probe

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/errgroup"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// Adopt returns the probe's ID of each node that CDP named, or 0 for one that is no element of this document.
func (p *Probe) Adopt(ctx context.Context, nodes []cdp.BackendNodeID) ([]dom.ID, error) {
	return p.adoptWith(ctx, "adopt", nodes)
}

// adoptWith hands the nodes that the probe does not know yet to one of its functions.
func (p *Probe) adoptWith(ctx context.Context, function string, nodes []cdp.BackendNodeID) ([]dom.ID, error) {
	p.mu.Lock()
	fresh := slices.DeleteFunc(slices.Clone(nodes), func(n cdp.BackendNodeID) bool { _, known := p.adopted[n]; return known })
	p.mu.Unlock()
	freshIDs, err := withObjects(ctx, p, func(ctx context.Context) ([]dom.ID, error) { return p.resolve(ctx, function, fresh) })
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

func (p *Probe) resolve(ctx context.Context, function string, nodes []cdp.BackendNodeID) ([]dom.ID, error) {
	if len(nodes) == 0 {
		return nil, nil
	}
	name, release := p.objectGroup()
	defer release()
	objects := make([]*runtime.CallArgument, len(nodes))
	var group errgroup.Group
	group.SetLimit(64)
	for i, node := range nodes {
		group.Go(wire.Recover(func() error {
			params := cdpdom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: p.world, ObjectGroup: name}
			resolved, err := cdp.Call(ctx, p.session, cdpdom.ResolveNode, params)
			// A node that has gone, or belongs to another origin's frame, is passed as undefined.
			objects[i] = &runtime.CallArgument{}
			if err == nil {
				objects[i].ObjectID = resolved.Object.ObjectID
			}
			return ctx.Err()
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	returned, err := p.invoke(ctx, "function(...nodes) { return this."+function+"(nodes) }", true, objects...)
	if err != nil {
		return nil, err
	}
	var ids []dom.ID
	err = wire.ParseJSON(returned.Value, &ids)
	return ids, err
}

var objectGroups atomic.Int64

// objectGroup returns a fresh group for remote objects, and a function that frees them without waiting.
func (p *Probe) objectGroup() (name string, release func()) {
	name = "pi-browser " + strconv.FormatInt(objectGroups.Add(1), 10)
	return name, func() { go p.release(name) }
}

// release frees a group of remote objects. One that cannot be released has gone with its document.
func (p *Probe) release(group string) {
	_, _ = cdp.Call(context.Background(), p.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
}

// object returns an element as a remote object.
func (p *Probe) object(ctx context.Context, id dom.ID) (*runtime.RemoteObject, error) {
	return p.invoke(ctx, "function(id) { return this.elementOf(id) }", false, &runtime.CallArgument{Value: wire.JSON(id)})
}

// BackendID returns CDP's name for an element.
func (p *Probe) BackendID(ctx context.Context, id dom.ID) (cdp.BackendNodeID, error) {
	return withObjects(ctx, p, func(ctx context.Context) (cdp.BackendNodeID, error) { return p.describe(ctx, id) })
}

func (p *Probe) describe(ctx context.Context, id dom.ID) (cdp.BackendNodeID, error) {
	element, err := p.object(ctx, id)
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
