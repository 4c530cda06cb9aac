package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pi-browser/core/action"
	"pi-browser/core/wire"
)

func init() {
	declare("fill", Everyday, Operating, "Replace a field's text, or fill a whole form with fields. Any select takes an option's label, a slider a number, a checkbox true or false.", acting(fill))
}

type field struct {
	Target     string  `json:"target" arg:"required"`
	Text       *string `json:"text,omitzero"`
	FromSecret string  `json:"fromSecret,omitempty"`
}

func (f field) check() error {
	switch {
	case f.Text != nil && f.FromSecret != "":
		return wire.Errorf(wire.InvalidArgument, "Give either text or fromSecret.")
	case f.Text == nil && f.FromSecret == "":
		return wire.Errorf(wire.InvalidArgument, "text is required. An empty one clears the field.")
	}
	return nil
}

type fillArgs struct {
	Target     string  `json:"target"`
	Text       *string `json:"text"`
	FromSecret string  `json:"fromSecret" help:"In place of text: the name of a password that the user has stored"`
	Fields     []field `json:"fields" range:"1 200"`
	OnPage
}

func (args fillArgs) check() error {
	switch {
	case args.Fields != nil && (args.Target != "" || args.Text != nil || args.FromSecret != ""):
		return wire.Errorf(wire.InvalidArgument, "Give either target and text, or fields.")
	case args.Fields == nil && args.Target == "":
		return wire.Errorf(wire.InvalidArgument, "target is required, unless you give fields.")
	}
	fields := args.fields()
	for i, f := range fields {
		if err := f.check(); err != nil {
			return inField(i, len(fields), err)
		}
	}
	return nil
}

func (args fillArgs) fields() []field {
	if args.Fields == nil {
		return []field{{args.Target, args.Text, args.FromSecret}}
	}
	return args.Fields
}

func fill(ctx context.Context, p *pageCall, args fillArgs) error {
	return p.fill(ctx, args.fields())
}

func (p *pageCall) fillOne(ctx context.Context, f field, target, next action.Target) (action.Filled, error) {
	if f.FromSecret == "" {
		return p.Fill(ctx, target, *f.Text, next)
	}
	secret, err := p.secretNamed(ctx, f.FromSecret)
	if err != nil {
		return action.Filled{}, err
	}
	return p.FillSecret(ctx, target, secret)
}

func (p *pageCall) fill(ctx context.Context, fields []field) (err error) {
	targets := make([]action.Target, len(fields)+1) // the last field has none after it
	for i, f := range fields {
		if targets[i], err = action.ParseTarget(f.Target); err != nil {
			return inField(i, len(fields), err)
		}
	}
	if len(fields) > 1 {
		if err := p.PermitFilling(ctx, targets[:len(fields)]); err != nil {
			return err
		}
	}
	var filled []action.Filled
	for i, f := range fields {
		p.restartClock()
		one, failure := p.fillOne(ctx, f, targets[i], targets[i+1])
		if stopIn(failure) != nil && i > 0 {
			failure = goOnWith(failure, fmt.Sprintf("fields[%d] and those after it were not filled.", i), "fill", unfinished{TabID: p.turn.ID, Fields: fields[i:]})
		}
		if err = inField(i, len(fields), failure); err != nil {
			break
		}
		filled = append(filled, one)
	}
	switch {
	case len(filled) == 0:
		return err
	case len(fields) == 1 && (filled[0].Consumed || filled[0].Unreadable):
		p.show(fmt.Sprintf("Entered the text in %s.", filled[0]))
	case len(fields) == 1:
		p.show(fmt.Sprintf("Filled %s.", filled[0]))
	case err != nil:
		p.say("Filled the first %d of %d fields.", len(filled), len(fields))
	default:
		p.say("Filled %d fields.", len(fields))
	}
	p.readBackLater(ctx, filled...)
	return err
}

func inField(index, of int, err error) error {
	if err == nil || of == 1 || stopIn(err) != nil {
		return err
	}
	if errors.Is(err, action.ErrNewDocument) && index > 0 {
		err = wire.Errorf(wire.StaleTab, "An earlier field made the tab load another page.")
	} else if errors.Is(err, action.ErrNewDocument) {
		return err
	}
	cause := wire.AsError(err)
	return wire.Errorf(cause.Code, "fields[%d]: %s", index, cause.Message)
}

// readBackLater reads fields once the page has reacted, since it may rewrite one when another changes.
func (p *pageCall) readBackLater(ctx context.Context, filled ...action.Filled) {
	p.afterSettling = func() error {
		readings, err := p.ReadBack(ctx, filled)
		for _, reading := range readings {
			if reading.Remark != "" {
				p.show(reading.Remark)
			}
		}
		if err != nil {
			return err
		}
		p.reply.Data = wire.JSON(struct {
			Value  string           `json:"value"`
			Fields []action.Reading `json:"fields"`
		}{readings[0].Value, readings})
		if i := slices.IndexFunc(readings, func(r action.Reading) bool { return r.Altered }); i >= 0 && p.batch != nil {
			return wire.Errorf(wire.NotActionable, "%s does not hold the text that it was given, so the batch stops here.", readings[i].Target)
		}
		return nil
	}
	if !p.Began() { // a checkbox that was as wanted already
		_ = p.afterSettling() // it has just been read
	}
}
