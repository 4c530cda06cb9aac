package call

import (
	"context"

	"pi-browser/core/policy/vault"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// It says "a read", since an action that is made again happens twice.
const maskedNote = `[*** hides a secret; a read with "secrets": true shows it]`

// Masker is what all the text of a call passes through: its lines, its error and its progress.
// It masks secrets and escapes control characters, so a tool need not think of either. A reply's data does not pass through it.
type Masker struct {
	Named     *vault.Known // these are hidden whatever the call asks for
	Reveals   bool         // the call asked for secrets
	isData    bool         // its lines are no prose, so names give secrets away too
	HidSecret bool         // something has been masked, and the reply must say so
}

// MaskText returns text as a reply may show it.
func (m *Masker) MaskText(text string) string {
	if m.isData {
		return quote.Printable(m.Hide(mask.Data, text))
	}
	return quote.Printable(m.Hide(mask.Prose, text))
}

// Hide applies a mask unless the call asked for secrets. Tools call it themselves only for what is masked in their data too.
func (m *Masker) Hide(with func(string) string, text string) string {
	text = m.Named.Hide(text)
	exact := mask.Unmark(text)
	if m.Reveals {
		return exact
	}
	hidden := with(text)
	m.HidSecret = m.HidSecret || hidden != exact
	return hidden
}

func (m *Masker) maskError(err error) *wire.Error {
	masked, with := *wire.AsError(err), mask.Prose
	if masked.Code == wire.ScriptError {
		with = mask.Data
	}
	masked.Message = quote.Printable(m.Hide(with, masked.Message))
	return &masked
}

// ShowPart adds text that a part of the call has masked by its own arguments.
func (c *Call) ShowPart(text string, masked bool) {
	c.Lines, c.HidSecret = append(c.Lines, text), c.HidSecret || masked
}

// learnSecrets reads the named secrets once in the core's life, since a page may show one that an earlier core entered.
func (c *Call) learnSecrets(ctx context.Context) {
	if !c.Frame.Local && !c.Named.Loaded() {
		_, _ = c.ReadSecrets(ctx) // the next call tries again, and one that needs a secret says what is wrong
	}
}

// ReadSecrets returns the named secrets as they are stored now.
func (c *Call) ReadSecrets(ctx context.Context) (all []vault.Secret, err error) {
	if err := c.Files().Secrets(ctx, &all); err != nil {
		return nil, err
	}
	c.Named.Add(all)
	return all, nil
}

// hideNamedInData covers the parts of a reply that are otherwise exact. A model can read those too, through a script or --json.
func (c *Call) hideNamedInData() {
	if tab := c.Reply.Tab; tab != nil {
		tab.Title, tab.URL = c.Named.Hide(tab.Title), c.Named.Hide(tab.URL)
	}
	hidden := c.Named.HideInJSON(string(c.Reply.Data))
	if hidden == string(c.Reply.Data) {
		return
	}
	c.Reply.Data = wire.RawJSON(hidden)
	if !c.Reply.Data.IsValid() { // the secret took a quote or a part of an escape with it
		c.Reply.Data = nil
	}
}
