package tools

import (
	"testing"

	"pi-browser/core/wire"
)

// The relay knows none of these methods, but the core must not rely on that.
func TestLocalMethodsRefuseOtherCalls(t *testing.T) {
	if localMethods["guard.answer"] == nil {
		t.Fatal("guard.answer is not a local method")
	}
	for name, method := range localMethods {
		if err := method(t.Context(), &call{frame: wire.Frame{Kind: wire.KindCall, Method: name}}); !wire.HasCode(err, wire.Denied) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
