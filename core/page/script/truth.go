package script

import (
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/wire"
)

// Holds is Run for a condition: it reports whether the value is truthy, and does not fetch it.
func (s Script) Holds(ctx context.Context) (bool, error) {
	s.isCondition = true
	value, err := s.Run(ctx)
	return string(value) == "true", err
}

// IsSyntaxError reports whether a script failed because it does not compile.
func IsSyntaxError(err error) bool {
	_, is := errors.AsType[compileError](err)
	return is
}

var falsy = []string{"", "null", "false", "0", `""`, "-0", "0n", "NaN"}

// truth returns true or false, as JSON.
func (s Script) truth(ctx context.Context, value *runtime.RemoteObject) (wire.RawJSON, error) {
	if value.ObjectID == "" {
		return wire.JSON(!slices.Contains(falsy, string(value.Value)+string(value.UnserializableValue))), nil
	}
	awaited, err := s.callOn(ctx, value.ObjectID, "async function() { return !!(await this) }", true, nil)
	if err != nil {
		return nil, err
	}
	return awaited.Value, nil
}
