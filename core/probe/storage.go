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
