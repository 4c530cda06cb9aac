package probe

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// Request is a call of the script that can share its round trip with others.
type Request struct {
	function    string
	args        []any
	take        func(answer wire.RawJSON) error
	optional    bool
	isCondition bool
}

// request decodes the function's result into a pointer, which is nil if there is no result.
func request(into any, function string, args ...any) Request {
	return Request{function: function, args: args, take: func(answer wire.RawJSON) error { return wire.ParseJSON(answer, into) }}
}

// condition returns a request that leaves all after it unanswered, unless the function gives true.
func condition(function string, args ...any) Request {
	r := request(new(bool), function, args...)
	r.isCondition = true
	return r
}

// IfThere returns a request that is left unanswered, and is no failure, if its element has left the page.
func (r Request) IfThere() Request {
	r.optional = true
	return r
}

// Ask runs requests in order, in one round trip. One that fails does not stop the rest; the error is that of the first.
func (p *Probe) Ask(ctx context.Context, requests ...Request) error {
	if len(requests) == 0 {
		return nil
	}
	calls, names := make([][3]any, len(requests)), make([]string, len(requests))
	for i, r := range requests {
		calls[i], names[i] = [3]any{r.function, r.args, r.isCondition}, r.function
	}
	trace.Note(ctx, "probe: "+strings.Join(names, ", "))
	answers, err := call[[]struct {
		Value  wire.RawJSON `json:"value"`
		Thrown string       `json:"thrown"`
	}](ctx, p, "runInOrder", calls)
	if err != nil {
		return err
	}
	for i, answer := range answers {
		if answer.Thrown == "" {
			err = cmp.Or(err, requests[i].take(answer.Value))
		} else if failure := threw(answer.Thrown); !requests[i].optional || !errors.Is(failure, ErrDetached) {
			err = cmp.Or(err, failure)
		}
	}
	return err
}
