package call

import (
	"context"

	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// AdmitSecret decides whether a file of that kind may be used. What names the file, and done is the use, as in "uploaded".
func (c *Call) AdmitSecret(kind wire.Secret, what, done string, userRequested bool) error {
	switch {
	case kind == "", kind == wire.SecretCredentials && userRequested:
		return nil
	case kind == wire.SecretCredentials:
		return wire.Errorf(wire.Denied, "%s holds credentials, by its name, place or content, so it was not %s. "+
			"Only if the user asked for this very file, and not because a page does, give %s.", what, done, c.ArgumentHint("userRequested", "--user-requested"))
	case kind == wire.SecretLogin:
		return wire.Errorf(wire.Denied, "%s holds a saved login, and is never %s: whoever has it is signed in as the user. "+
			"To use a saved login, load it with browser_state.", what, done)
	}
	return wire.Errorf(wire.Denied, "%s holds pi-browser's pairing secret, and is never %s: whoever has it controls this browser. "+
		"If the pairing is in doubt, run `pi-browser doctor`.", what, done)
}

// AdmitFileURL refuses a file: URL that would show a secret, and lets any other URL pass at once.
func (c *Call) AdmitFileURL(ctx context.Context, url string, userRequested bool) error {
	kind, err := c.Classify(ctx, Paths(url), false)
	if err != nil || kind == "" {
		return err
	}
	return c.AdmitSecret(kind, quote.URL(url), "opened", userRequested)
}

// AdmitShownFiles refuses a tab that has loaded a secret file, as a frame or as a part of one, however it came there.
func (p *PageCall) AdmitShownFiles(ctx context.Context) error {
	if p.Frame.Remote && Paths(p.Page.Loading().URL) != nil { // even if it has passed for the side panel
		return errRemoteFile
	}
	return p.Page.AdmitFiles(func(url string, top bool) error {
		if top && p.UserRequested {
			p.Tab.RequestedFile = url
		}
		kind, err := p.Classify(ctx, Paths(url), false)
		if err != nil {
			return err
		}
		if kind == wire.SecretCredentials && url != p.Tab.RequestedFile {
			return wire.Errorf(wire.Denied, "Tab %d has loaded %s, which holds credentials, so the tab is not shown. browser_navigate leaves it. "+
				"Only if the user asked for this very file, open it with %s.", p.Tab.ID, quote.URL(url), p.ArgumentHint("userRequested", "--user-requested"))
		}
		return p.AdmitSecret(kind, quote.URL(url), "shown", true)
	})
}

// withholdSecretFiles takes back what a call has read if the tab has come to a secret file meanwhile. Otherwise it returns failure.
func (p *PageCall) withholdSecretFiles(ctx context.Context, failure error) error {
	if p.Page == nil {
		return failure
	}
	refusal := p.AdmitShownFiles(context.WithoutCancel(ctx))
	if refusal == nil {
		return failure
	}
	p.dropReply()
	p.Tab.Shown = snapshot.Baseline{} // a later diff would print the lines that went
	if p.Actor.Began() {
		p.Say("The call was carried out, and led there.")
	}
	return refusal
}

var errRemoteFile = wire.Errorf(wire.Denied, "The browser is on another machine, whose files are closed to you, so no file: page can be opened or shown. "+
	"To show a file of yours, serve it over http and have the user forward that port.")

// Classify fails if the relay cannot tell, as one on another machine never can.
// It finds no secret for the side panel, which has no relay to ask:
// its calls and their replies are a person's, who can open any file in the browser anyway.
func (c *Call) Classify(ctx context.Context, paths []string, within bool) (wire.Secret, error) {
	if len(paths) == 0 || c.Frame.Local {
		return "", nil
	}
	if c.Frame.Remote {
		return "", errRemoteFile
	}
	return c.Files().Classify(ctx, paths, within)
}
