package probe

import "context"

// ReadStorage returns localStorage or sessionStorage as a JSON list of names and values. It fails in a document of another origin.
func (p *Probe) ReadStorage(ctx context.Context, origin, area string) (string, error) {
	return call[string](ctx, p, "readStorage", origin, area)
}

// WriteStorage adds such a list.
func (p *Probe) WriteStorage(ctx context.Context, origin, area, items string) error {
	return p.do(ctx, "writeStorage", origin, area, items)
}

// RemoveStorage removes the items of a JSON list of names.
func (p *Probe) RemoveStorage(ctx context.Context, origin, area, names string) error {
	return p.do(ctx, "removeStorage", origin, area, names)
}

// AwaitStorage reports whether an origin's localStorage comes to have these items.
func (p *Probe) AwaitStorage(ctx context.Context, origin, items string) (bool, error) {
	return call[bool](ctx, p, "awaitStorage", origin, items)
}

// HasServiceWorker reports whether one handles the document's requests.
func (p *Probe) HasServiceWorker(ctx context.Context) (bool, error) {
	return call[bool](ctx, p, "hasServiceWorker")
}
