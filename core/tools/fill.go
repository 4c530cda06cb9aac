package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/action/form"
	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/policy/vault"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "fill", Tier: call.Everyday, Category: policy.Input,
		Description: "Replace a field's text, or fill a whole form with fields. Any select takes an option's label, a slider a number, a checkbox true " +
			"or false.",
	}, call.Acting(fill))
}

type field struct {
	Target     string  `json:"target" is:"target" arg:"required"`
	Text       *string `json:"text,omitzero" is:"secret"`
	FromSecret string  `json:"fromSecret,omitempty"`
}

// Check refuses arguments that are missing, malformed or at odds.
func (f field) Check() error {
	switch {
	case f.Text != nil && f.FromSecret != "":
		return wire.Errorf(wire.InvalidArgument, "Give either text or fromSecret.")
	case f.Text == nil && f.FromSecret == "":
		return wire.Errorf(wire.InvalidArgument, "text is required. An empty one clears the field.")
	}
	return nil
}

type fillArgs struct {
	Target     string  `json:"target" is:"target"`
	Text       *string `json:"text" is:"secret"`
	FromSecret string  `json:"fromSecret" help:"Instead of text: a stored password's name"`
	Fields     []field `json:"fields" range:"1 200"`
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args fillArgs) Check() error {
	switch {
	case args.Fields != nil && (args.Target != "" || args.Text != nil || args.FromSecret != ""):
		return wire.Errorf(wire.InvalidArgument, "Give either target and text, or fields.")
	case args.Fields == nil && args.Target == "":
		return wire.Errorf(wire.InvalidArgument, "target is required, unless you give fields.")
	}
	fields := args.fields()
	for i, f := range fields {
		if err := f.Check(); err != nil {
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

func fillOne(ctx context.Context, p *call.PageCall, f field, target action.Target, then form.Then) (form.Filled, error) {
	if f.FromSecret == "" {
		return form.Fill(ctx, p.Actor, target, *f.Text, then)
	}
	secret, err := secretNamed(ctx, p, f.FromSecret)
	if err != nil {
		return form.Filled{}, err
	}
	return form.FillSecret(ctx, p.Actor, target, secret)
}

func fill(ctx context.Context, p *call.PageCall, args fillArgs) (err error) {
	fields := args.fields()
	targets := make([]action.Target, len(fields)+1) // the last field has none after it
	for i, f := range fields {
		if targets[i], err = action.ParseTarget(f.Target); err != nil {
			return inField(i, len(fields), err)
		}
	}
	if len(fields) > 1 {
		if err := p.Actor.PermitFilling(ctx, targets[:len(fields)]); err != nil {
			return err
		}
	}
	var filled []form.Filled
	for i, f := range fields {
		p.RestartTimeout()
		one, failure := fillOne(ctx, p, f, targets[i], form.Then{Field: targets[i+1], Finish: i == len(fields)-1})
		if gate.StopIn(failure) != nil && i > 0 {
			left := fmt.Sprintf("fields[%d] and those after it were not filled.", i)
			failure = gate.GoOnWith(failure, left, "fill", unfinished{TabID: p.Tab.ID, Fields: fields[i:]})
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
		p.Show(fmt.Sprintf("Entered the text in %s.", filled[0]))
	case len(fields) == 1:
		p.Show(fmt.Sprintf("Filled %s.", filled[0]))
	case err != nil:
		p.DidOnly(unfinished{TabID: p.Tab.ID, Fields: fields[:len(filled)]})
		p.Say("Filled the first %d of %d fields.", len(filled), len(fields))
	default:
		p.Say("Filled %d fields.", len(fields))
	}
	readBackLater(ctx, p, filled...)
	return err
}

func inField(index, of int, err error) error {
	if err == nil || of == 1 || gate.StopIn(err) != nil {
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
func readBackLater(ctx context.Context, p *call.PageCall, filled ...form.Filled) {
	p.AfterSettling = func() error {
		readings, err := form.ReadBack(ctx, p.Actor, filled)
		for _, reading := range readings {
			if reading.Remark != "" {
				p.Show(reading.Remark)
			}
		}
		if err != nil {
			return err
		}
		p.Reply.Data = wire.JSON(struct {
			Value  string         `json:"value"`
			Fields []form.Reading `json:"fields"`
		}{readings[0].Value, readings})
		if i := slices.IndexFunc(readings, func(r form.Reading) bool { return r.Altered }); i >= 0 && p.InBatch() {
			return wire.Errorf(wire.NotActionable, "%s does not hold the text that it was given, so the batch stops here.", readings[i].Target)
		}
		return nil
	}
	if !p.Actor.Began() { // a checkbox that was as wanted already
		_ = p.AfterSettling() // it has just been read
	}
}

// secretNamed returns a secret as it is stored now.
func secretNamed(ctx context.Context, p *call.PageCall, name string) (vault.Secret, error) {
	all, err := p.ReadSecrets(ctx)
	if err != nil {
		return vault.Secret{}, err
	}
	if i := vault.Index(all, name); i >= 0 {
		return all[i], nil
	}
	var here []string
	for _, s := range all {
		if s.Allows(p.Page.Loading().URL) {
			here = append(here, quote.String(s.Name, 64))
		}
	}
	if here == nil {
		return vault.Secret{}, wire.Errorf(wire.NotFound, "No secret has that name, and this site has none. "+
			"The user can store one, with `pi-browser secret set NAME SITE`.")
	}
	return vault.Secret{}, wire.Errorf(wire.NotFound, "No secret has that name. This site has %s.", strings.Join(here, ", "))
}
