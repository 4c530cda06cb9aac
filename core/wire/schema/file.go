package schema

import (
	"bytes"
	"errors"
	"strings"

	"pi-browser/core/wire"
)

// The errors of Check speak of a tool's arguments.
var asKeys = strings.NewReplacer("The arguments are", "it is", "The arguments nest", "it nests",
	"The arguments", "it", "is not an argument", "is not a known key")

// ErrEmptyFile is the error of DecodeFile for a file with no value.
var ErrEmptyFile = errors.New("it is empty")

// DecodeFile is Decode for a file that a person may have written. It refuses one whose member "version" is above newest.
// Its errors call the file "it".
func DecodeFile[T any](data []byte, newest int) (value T, err error) {
	text, ok := wire.Text(data)
	if !ok {
		return value, wire.Errorf(wire.InvalidArgument, "it is not UTF-8. Save it as UTF-8, or as UTF-16 with a byte order mark.")
	}
	if content := string(bytes.TrimSpace(text)); content == "" || content == "null" {
		return value, ErrEmptyFile
	}
	var header struct {
		Version float64 `json:"version"`
	}
	// Before the keys are checked, since a newer version has others.
	if nesting(text) <= MaxNesting && wire.ParseJSON(text, &header) == nil && header.Version > float64(newest) {
		return value, wire.Errorf(wire.InvalidArgument, "it is of version %g, which needs a newer pi-browser.", header.Version)
	}
	if value, err = Decode[T](text); err != nil {
		return value, errors.New(asKeys.Replace(err.Error()))
	}
	return value, nil
}
