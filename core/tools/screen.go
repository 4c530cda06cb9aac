package tools

import (
	"pi-browser/core/policy/vault"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// It says "a read", since an action that is made again happens twice.
const maskedNote = `[*** hides a secret; a read with "secrets": true shows it]`

// screen is what all the text of a call passes through: its lines, its error and its progress.
// It masks secrets and escapes control characters, so a tool need not think of either. A reply's data does not pass through it.
type screen struct {
	named   *vault.Known // these are hidden whatever the call asks for
	reveals bool         // the call asked for secrets
	isData  bool         // its lines are no prose, so names give secrets away too
	masked  bool         // something has been masked, and the reply must say so
}

// setScreenFor takes arguments that have been checked.
func (s *screen) setScreenFor(tool Tool, args wire.RawJSON) {
	var common Anywhere
	_ = wire.ParseJSON(args, &common)
	s.reveals, s.isData = s.reveals || common.Secrets, tool.Category == Scripting
}

func (s *screen) screened(text string) string {
	if s.isData {
		return quote.Printable(s.hide(mask.Data, text))
	}
	return quote.Printable(s.hide(mask.Prose, text))
}

// hide applies a mask unless the call asked for secrets. Tools call it themselves only for what is masked in their data too.
func (s *screen) hide(with func(string) string, text string) string {
	text = s.named.Hide(text)
	exact := mask.Unmark(text)
	if s.reveals {
		return exact
	}
	hidden := with(text)
	s.masked = s.masked || hidden != exact
	return hidden
}

func (s *screen) screenedError(err error) *wire.Error {
	screened, with := *wire.AsError(err), mask.Prose
	if screened.Code == wire.ScriptError {
		with = mask.Data
	}
	screened.Message = quote.Printable(s.hide(with, screened.Message))
	return &screened
}

// showPart adds text that a part of the call has screened by its own arguments.
func (c *call) showPart(text string, masked bool) {
	c.lines, c.masked = append(c.lines, text), c.masked || masked
}
