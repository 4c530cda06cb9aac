package routine

import "pi-browser/core/wire"

// BoundArgs returns a step's arguments with the values in them. The tests are in another package, since they need the tools.
func (r *Routine) BoundArgs(step int, values Values) (wire.RawJSON, error) {
	bound, err := r.bind(r.Steps[step], values)
	return bound.call.Args, err
}

var (
	Escape     = escape
	NewPattern = Values.pattern
)
