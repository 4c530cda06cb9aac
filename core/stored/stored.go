// Package stored keeps the core's data in the host's storage, each kind under a key of its own and with the version of its format.
// docs/formats.md has the rule for changing one.
package stored

import (
	"context"
	"errors"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Format is one kind of data.
type Format struct {
	key, name string
	version   int
}

// The formats.
var (
	Settings = Format{"settings", "settings", 1}
	Ledger   = Format{"ledger", "tab ledger", 1}
	Rules    = Format{"guard", "rules", 1}
	Records  = Format{"guard.records", "records of Guarded Mode", 1}
)

// ErrDamaged marks data that no release can have written. Its reader starts again from whatever is safe.
var ErrDamaged = errors.New("the stored data is damaged")

// entry is the same in every version, so that the version can be told whatever has become of the data.
type entry struct {
	Version int          `json:"version"`
	Data    wire.RawJSON `json:"data"`
}

// Load decodes what is stored into data, which it leaves as it is if nothing is.
// It fails with UNSUPPORTED for a newer version, which must then not be written over.
func (f Format) Load(ctx context.Context, browser *port.Port, data any) error {
	text, err := port.Ask[string](ctx, browser, port.OpLoad, port.Params{Key: f.key})
	if err != nil || text == "" {
		return err
	}
	var found entry
	switch err := wire.ParseJSON([]byte(text), &found); {
	case found.Version > f.version:
		return wire.Errorf(wire.Unsupported, "A newer pi-browser has stored the %s in this browser (version %d; this one reads %d), so nothing runs and nothing is changed. Update the extension.",
			f.name, found.Version, f.version)
	case err != nil || found.Version < 1 || found.Data == nil || wire.ParseJSON(found.Data, data) != nil:
		return ErrDamaged
	}
	return nil
}

// Params returns those with which port.OpStore stores data.
func (f Format) Params(data any) port.Params {
	return port.Params{Key: f.key, Value: string(wire.JSON(entry{f.version, wire.JSON(data)}))}
}
