package page

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/page"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Dialog is an alert, confirm, prompt, beforeunload or print dialog.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"defaultText,omitempty"`
	// ByAction says of a print dialog that it opened during an action.
	ByAction bool `json:"-"`

	child string
}

// Kind names the dialog without its text.
func (d *Dialog) Kind() string {
	if d.IsEarlier() {
		return "dialog"
	}
	return d.Type + " dialog"
}

func (d *Dialog) String() string {
	switch d.Type {
	case "beforeunload":
		return "beforeunload dialog, asking whether to leave unsaved changes"
	case PrintDialog:
		return "print dialog (or it is at a breakpoint, if someone is debugging it)"
	case EarlierDialog:
		return "dialog from while the debugger was away, which cannot be read or accepted"
	}
	text := d.Kind() + " " + quote.String(d.Message, 1000)
	if d.Default != "" {
		text += " (default " + quote.String(d.Default, 200) + ")"
	}
	return text
}

// Summary gives the dialog's type and its message.
func (d *Dialog) Summary() string { return strings.TrimSuffix(d.Type+": "+d.Message, ": ") }

// Advice says how to get past the dialog.
func (d *Dialog) Advice() string {
	if d.IsEarlier() {
		return `browser_dialog {"action": "dismiss"} cancels it and keeps the page; or ask the user to answer it.`
	}
	if d.IsPrint() {
		return `browser_request_manual_handoff lets the user print. ` +
			`Or close it with browser_dialog {"action": "dismiss"}; browser_screenshot {"format": "pdf"} then saves the page.`
	}
	return "Answer it with browser_dialog."
}

func (d *Dialog) err() error {
	return wire.Errorf(wire.DialogOpen, "The page is blocked by its %s. %s", d, d.Advice())
}

func (p *Page) onDialogOpening(child string, e page.EventJavascriptDialogOpening) {
	p.block(&Dialog{Type: string(e.Type), Message: e.Message, Default: e.DefaultPrompt, child: child})
}

// block fails the commands that a dialog holds up. The lock must be held.
func (p *Page) block(d *Dialog) {
	p.dialog = d
	p.interrupt(d.err(), func(w *waiter) bool { return !w.throughDialog })
}

func (p *Page) onDialogClosed(_ string, e page.EventJavascriptDialogClosed) {
	if p.dialog != nil && p.dialog.Type == "beforeunload" && !e.Result {
		p.abandonNavigation()
	}
	p.dialog = nil
}

// Dialog returns the open dialog, or nil.
func (p *Page) Dialog() *Dialog { return locked(p, &p.dialog) }

// AsksToLeave reports whether a beforeunload dialog is open.
func (p *Page) AsksToLeave() bool {
	d := p.Dialog()
	return d != nil && d.Type == "beforeunload"
}

// Answer accepts or dismisses a dialog that Dialog returned.
func (p *Page) Answer(ctx context.Context, d *Dialog, accept bool, text string) error {
	if d.IsPrint() {
		return p.closePrint(ctx, d, accept)
	}
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}
	if d.IsEarlier() {
		return p.answerEarlierDialog(ctx, d, params)
	}
	if err := (Session{p, d.child}).Call(ctx, page.CommandHandleJavaScriptDialog, params, nil); err != nil {
		return err
	}
	p.update(func() {
		if p.dialog == d { // the event that says so may come after the answer
			p.onDialogClosed("", page.EventJavascriptDialogClosed{Result: accept})
		}
	})
	return nil
}

// blockUntil takes the page for blocked by a dialog that no event has told of, until gone is done. A dialog that is known already stays.
func (p *Page) blockUntil(gone context.Context, d *Dialog) {
	p.update(func() {
		if p.dialog == nil && gone.Err() == nil {
			d.ByAction = d.IsPrint() && p.requests.Acting
			p.block(d)
		}
	})
	<-gone.Done()
	p.forget(d)
}

func (p *Page) forget(d *Dialog) {
	p.update(func() {
		if p.dialog == d {
			p.dialog = nil
		}
	})
}

func (p *Page) awaitClosed(ctx context.Context, d *Dialog) error {
	return p.AwaitThroughDialogs(ctx, func() bool { return p.Dialog() != d })
}
