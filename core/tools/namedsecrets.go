package tools

import (
	"context"
	"strings"

	"pi-browser/core/policy/vault"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// learnSecrets reads the named secrets once in the core's life, since a page may show one that an earlier core entered.
func (c *call) learnSecrets(ctx context.Context) {
	if !c.frame.Local && !c.named.Loaded() {
		_, _ = c.readSecrets(ctx) // the next call tries again, and one that needs a secret says what is wrong
	}
}

func (c *call) readSecrets(ctx context.Context) (all []vault.Secret, err error) {
	if err = c.keeper.Port.Files(c.frame.ID).Secrets(ctx, &all); err == nil {
		c.named.Add(all)
	}
	return all, err
}

// secretNamed returns a secret as it is stored now.
func (p *pageCall) secretNamed(ctx context.Context, name string) (vault.Secret, error) {
	all, err := p.readSecrets(ctx)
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
		return vault.Secret{}, wire.Errorf(wire.NotFound, "No secret has that name, and this site has none. The user can store one, with `pi-browser secret set NAME SITE`.")
	}
	return vault.Secret{}, wire.Errorf(wire.NotFound, "No secret has that name. This site has %s.", strings.Join(here, ", "))
}

// hideNamedInData covers the parts of a reply that are otherwise exact. A model can read those too, through a script or --json.
func (c *call) hideNamedInData() {
	if tab := c.reply.Tab; tab != nil {
		tab.Title, tab.URL = c.named.Hide(tab.Title), c.named.Hide(tab.URL)
	}
	hidden := c.named.Hide(string(c.reply.Data))
	if hidden == string(c.reply.Data) {
		return
	}
	if c.reply.Data = wire.RawJSON(hidden); !c.reply.Data.IsValid() { // the secret was written as a number
		c.reply.Data = nil
	}
}
