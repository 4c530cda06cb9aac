package panel

import (
	"testing"

	"pi-browser/core/call"
	"pi-browser/core/wire"
)

func TestLocalMethodsRefuseOtherCalls(t *testing.T) {
	if methods["guard.answer"] == nil {
		t.Fatal("guard.answer is not a method of the panel")
	}
	for name, method := range methods {
		if err := method(t.Context(), &call.Call{Frame: wire.Frame{Kind: wire.KindCall, Method: name}}); !wire.HasCode(err, wire.Denied) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
