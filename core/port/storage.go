package port

import (
	"context"
	"errors"

	"pi-browser/core/wire"
)

// StoredFormat is one kind of data in the host's storage, kept under a key of its own with the version of its format.
// docs/formats.md has the rule for changing one.
type StoredFormat struct {
	key, name string
	version   int
}

// The formats.
var (
	StoredSettings = StoredFormat{"settings", "settings", 1}
	StoredLedger   = StoredFormat{"ledger", "tab ledger", 1}
	StoredRules    = StoredFormat{"guard", "rules", 1}
	StoredRecords  = StoredFormat{"guard.records", "records of Guarded Mode", 1}
	StoredRoutines = StoredFormat{"routines", "routines", 1}
)

// ErrDamaged marks data that no release can have written. Its reader starts again from whatever is safe.
var ErrDamaged = errors.New("the stored data is damaged")

// storedEntry is the same in every version, so that the version can be told whatever has become of the data.
type storedEntry struct {
	Version int          `json:"version"`
	Data    wire.RawJSON `json:"data"`
}

// Load decodes what is stored into data, which it leaves as it is if nothing is.
// It fails with UNSUPPORTED for a newer version, which must then not be written over.
func (f StoredFormat) Load(ctx context.Context, browser *Port, data any) error {
	text, err := Ask[string](ctx, browser, OpLoad, Params{Key: f.key})
	if err != nil || text == "" {
		return err
	}
	var found storedEntry
	switch err := wire.ParseJSON([]byte(text), &found); {
	case found.Version > f.version:
		return wire.Errorf(wire.Unsupported, "A newer pi-browser has stored the %s in this browser (version %d; this one reads %d), "+
			"so nothing runs and nothing is changed. Update the extension.",
			f.name, found.Version, f.version)
	case err != nil || found.Version < 1 || found.Data == nil || wire.ParseJSON(found.Data, data) != nil:
		return ErrDamaged
	}
	return nil
}

// Params returns those with which port.OpStore stores data.
func (f StoredFormat) Params(data any) Params {
	return Params{Key: f.key, Value: string(wire.JSON(storedEntry{f.version, wire.JSON(data)}))}
}
