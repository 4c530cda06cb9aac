package form

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Reading is what a field holds once the page has reacted.
type Reading struct {
	Target   string `json:"target"`
	Value    string `json:"value"` // empty for a secret
	AsWanted bool   `json:"asWanted"`
	// Remark is set if the agent should know more than that the field was filled.
	Remark string `json:"-"`
	// Altered says that the page has done more to the text than format it.
	Altered bool `json:"-"`
}

// ReadBack says what filled fields hold now. It takes one round trip for each frame that they are in.
func ReadBack(ctx context.Context, a *action.Actor, filled []Filled) ([]Reading, error) {
	docs, fields := make([]*dom.Document, len(filled)), make([]*probe.Field, len(filled))
	requests := map[*probe.Probe][]probe.Request{}
	for i, f := range filled {
		fields[i] = f.copied
		if f.early != nil && a.SettledAtOnce() {
			fields[i] = f.early
		}
		if fields[i] != nil || f.reread != nil {
			continue
		}
		request := probe.Checking(&fields[i], f.ID, f.wanted).IfThere()
		if f.state != nil {
			request = f.Probe.Reading(&docs[i], f.ID)
		}
		requests[f.Probe] = append(requests[f.Probe], request)
	}
	for p, asked := range requests {
		err := a.WhileSameDocument(ctx, func(ctx context.Context) error { return p.Ask(ctx, asked...) })
		if action.UnlessInterrupted(err) != nil {
			return nil, err
		}
	}
	readings := make([]Reading, len(filled))
	for i, f := range filled {
		reading := &readings[i]
		reading.Target = f.String()
		switch {
		case f.reread != nil:
			if err := rereadDrawn(ctx, a, f, reading); err != nil {
				return readings[:i], err
			}
		case fields[i] != nil:
			reading.Value = fields[i].Value
			reading.AsWanted, reading.Remark = f.judge(*fields[i])
			reading.Altered = !reading.AsWanted && f.isAltered(*fields[i])
		case docs[i] == nil || docs[i].Element(f.ID) == nil:
			if err := readSuccessor(ctx, a, f, reading); err != nil {
				return readings[:i], err
			}
		default:
			reading.Value, reading.AsWanted = f.state(f.With(docs[i].Element(f.ID)))
			if !reading.AsWanted {
				return readings[:i], wire.Errorf(wire.NotActionable, "%s was set, but the page then changed it to %s. "+
					"It may have acted on the choice first: see what changed before you try again.", f, quote.String(reading.Value, 200))
			}
		}
	}
	return readings, nil
}

func (f Filled) movedOn() string {
	return fmt.Sprintf("%s could not be read back, since the page has moved on.", f)
}

// readSuccessor reads the field that the page has drawn in the place of a filled one: the only one with its id and its name.
func readSuccessor(ctx context.Context, a *action.Actor, f Filled, into *Reading) error {
	into.Remark = f.movedOn()
	if f.Attr("id") == "" || f.Tag != "input" && f.Tag != "select" && f.Tag != "textarea" {
		return nil
	}
	return action.UnlessInterrupted(a.WhileSameDocument(ctx, func(ctx context.Context) error {
		doc, err := f.Frame.Read(ctx, probe.Narrowing{CSS: f.Tag + "[id]"})
		if err != nil || doc.Token != f.Doc.Token {
			return err
		}
		twins := slices.DeleteFunc(slices.Clone(doc.Nodes), func(n *dom.Node) bool { return n.Tag != f.Tag || n.Attr("id") != f.Attr("id") })
		if len(twins) != 1 || f.With(twins[0]).String() != f.String() {
			return nil
		}
		if f.state != nil {
			into.Value, into.AsWanted = f.state(f.With(twins[0]))
			into.Remark = wording.When(!into.AsWanted, fmt.Sprintf("The page drew %s anew, and it now holds %s.", f, quote.String(into.Value, 200)))
			return nil
		}
		field, err := f.Probe.Field(ctx, twins[0].ID, f.wanted)
		if err == nil {
			into.Value = field.Value
			into.AsWanted, into.Remark = f.judge(field)
		}
		return err
	}))
}

func rereadDrawn(ctx context.Context, a *action.Actor, f Filled, into *Reading) error {
	err := a.WhileSameDocument(ctx, func(ctx context.Context) (err error) {
		*into, err = f.reread(ctx)
		return err
	})
	if err != nil {
		*into = Reading{Remark: f.movedOn()}
	}
	into.Target = f.String()
	return action.UnlessInterrupted(err)
}

// judge compares what a text field holds with what it was given.
func (f Filled) judge(field probe.Field) (asWanted bool, remark string) {
	held, wanted := writtenLines(field.Value), writtenLines(f.wanted)
	asWanted = field.Matches || field.Spread > 0 || f.Is(dom.Editable) && slices.Equal(held, wanted)
	switch wantedLength := len([]rune(f.wanted)); {
	case f.Unreadable:
		asWanted = false
		remark = fmt.Sprintf("%s belongs to an editor, so its text cannot be read back here. Check what the editor shows: old text may be left.", f)
	case field.Spread > 0:
		remark = fmt.Sprintf("The page spread the text over %d fields, from %s on.", field.Spread, f)
	case f.Consumed && field.Length == 0:
		remark = fmt.Sprintf("The page took the text and emptied %s. Do not enter it again unless the page asks for that.", f)
	case asWanted && field.Invalid != "":
		remark = fmt.Sprintf("Invalid: %s: %s", f, quote.String(field.Invalid, 200))
	case asWanted:
	case f.Is(dom.Editable) && len(held) < len(wanted) && unformatted(field.Value) == unformatted(f.wanted):
		remark = fmt.Sprintf("The page dropped line breaks: %s holds %s. To keep them, fill the first line, "+
			"and add each other with browser_press_key (Enter or Shift+Enter) and browser_type.", f, action.DescribeValue(field))
	case field.Length > 0 && field.Length < wantedLength && (field.Secret || strings.HasPrefix(f.wanted, field.Value)):
		remark = fmt.Sprintf("The page cut the text to %d of %d characters: %s holds %s.", field.Length, wantedLength, f, action.DescribeValue(field))
	default:
		remark = fmt.Sprintf("The page changed the text: %s holds %s.", f, action.DescribeValue(field))
	}
	return asWanted, remark
}

// isAltered reports whether a field that does not hold the very text holds another, and not just another form of it.
func (f Filled) isAltered(field probe.Field) bool {
	if f.Unreadable || f.Consumed && field.Length == 0 {
		return false
	}
	return field.Secret || !isFormOf(field.Value, f.wanted)
}

// isFormOf reports whether held is text as a mask would write it. In a number, the sign and the point are no formatting.
func isFormOf(held, text string) bool {
	// Leading zeros are those of a code or a date.
	if wanted, ok := numberIn(text); ok && !strings.HasPrefix(strings.Replace(text, "0.", "", 1), "0") {
		bare := strings.Map(func(r rune) rune {
			if r == ',' || r == '%' || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) {
				return -1
			}
			return r
		}, held)
		if number, ok := numberIn(bare); ok {
			return number == wanted
		}
	}
	return unformatted(held) == unformatted(text) && len(writtenLines(held)) >= len(writtenLines(text))
}

// writtenLines returns the lines of a text that are not blank, without the spacing that editors differ in.
func writtenLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = dom.Squash(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Value reads the field that an element is, labels or wraps.
func Value(ctx context.Context, e action.Element) (probe.Field, error) {
	field := cmp.Or(action.FieldOf(e.Node), e.Node)
	if field.Tag != "input" && field.Tag != "textarea" && field.Tag != "select" && !field.Is(dom.Editable) {
		return probe.Field{}, wire.Errorf(wire.InvalidArgument, "target is %s, which is not a field. Read its text with innerText.", e)
	}
	return e.Probe.Field(ctx, field.ID, "")
}
