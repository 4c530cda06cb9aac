package wasmrun

import (
	"io"
	"strings"
	"testing"
)

// build.sh runs this first, to fill the cache: under the race detector, compiling takes minutes.
func TestTheCoreEndsWithItsInput(t *testing.T) {
	module, err := Built("../../../dist")
	if err == nil {
		err = module.Run(t.Context(), strings.NewReader(""), io.Discard)
	}
	if err != nil {
		t.Fatal(err)
	}
}
