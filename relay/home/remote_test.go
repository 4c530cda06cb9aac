package home

import (
	"os"
	"testing"
)

func TestANewSecretKeepsWhereTheBrowserIs(t *testing.T) {
	t.Setenv("PI_BROWSER_HOME", t.TempDir())
	for _, remote := range []bool{true, false} {
		h, err := Find()
		if err != nil {
			t.Fatal(err)
		}
		old, err := h.Pairing()
		if err != nil {
			t.Fatal(err)
		}
		old.Remote = remote
		if err := h.SavePairing(old); err != nil {
			t.Fatal(err)
		}
		if err := os.Remove(h.Path(PairingFile)); err != nil {
			t.Fatal(err)
		}
		if h, err = Find(); err != nil {
			t.Fatal(err)
		}
		got, err := h.Pairing()
		if err != nil || got.Secret == old.Secret || got.Remote != remote || remote && got.Port != old.Port {
			t.Fatalf("after %+v came %+v (%v)", old, got, err)
		}
	}
}
