package act

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pi-browser/core/dom"
	"pi-browser/core/probe"
	"pi-browser/core/quote"
	"pi-browser/core/wire"
)

func holding(field probe.Field) string {
	switch {
	case field.Length == 0:
		return "nothing"
	case field.Secret:
		return fmt.Sprintf("%d hidden characters", field.Length)
	}
	return quote.String(field.Value, 200)
}

// Reading is what a field holds once the page has reacted.
type Reading struct {
	Target   string `json:"target"`
	Value    string `json:"value"` // empty for a secret
	AsWanted bool   `json:"asWanted"`
	// Remark is set if the agent should know more than that the field was filled.
	Remark string `json:"-"`
}

// ReadBack says what a filled field holds now.
func (a *Actor) ReadBack(ctx context.Context, f Filled) (reading Reading, err error) {
	reading.Target = f.String()
	err = a.whileSameDocument(ctx, func(ctx context.Context) error {
		if f.state != nil {
			now, err := f.reread(ctx)
			if err != nil {
				return err
			}
			if reading.Value, reading.AsWanted = f.state(now); !reading.AsWanted {
				return wire.Errorf(wire.NotActionable, "%s was set, but the page then changed it to %s.", f, quote.String(reading.Value, 200))
			}
			return nil
		}
		field, err := f.Probe.Field(ctx, f.ID, f.wanted)
		reading.Value = field.Value
		reading.AsWanted = field.Matches || f.Is(dom.Editable) && dom.Squash(field.Value) == dom.Squash(f.wanted)
		switch wantedLength := len([]rune(f.wanted)); {
		case reading.AsWanted && field.Invalid != "":
			reading.Remark = fmt.Sprintf("Invalid: %s: %s", f, quote.String(field.Invalid, 200))
		case reading.AsWanted:
		case field.Length > 0 && field.Length < wantedLength && (field.Secret || strings.HasPrefix(f.wanted, field.Value)):
			reading.Remark = fmt.Sprintf("The page cut the text to %d of %d characters: %s holds %s.", field.Length, wantedLength, f, holding(field))
		default:
			reading.Remark = fmt.Sprintf("The page changed the text: %s holds %s.", f, holding(field))
		}
		return err
	})
	if err != nil && unlessInterrupted(err) == nil {
		return Reading{Target: f.String(), Remark: fmt.Sprintf("%s could not be read back, since the page has moved on.", f)}, nil
	}
	return reading, err
}

// Value reads the field that an element is, labels or wraps.
func Value(ctx context.Context, e Element) (probe.Field, error) {
	field := cmp.Or(fieldOf(e.Node), e.Node)
	if field.Tag != "input" && field.Tag != "textarea" && field.Tag != "select" && !field.Is(dom.Editable) {
		return probe.Field{}, wire.Errorf(wire.InvalidArgument, "target is %s, which is not a field. Read its text with innerText.", e)
	}
	return e.Probe.Field(ctx, field.ID, "")
}
