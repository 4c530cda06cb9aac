package form

import (
	"context"
	"strings"
	"unicode/utf8"

	"pi-browser/core/action"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// replaceCode replaces the text of a code editor, and reads it back. It reports false if the field has turned out to be none.
func (r *replacement) replaceCode(ctx context.Context, filled *Filled) (isCode bool, err error) {
	old, err := r.copyAll(ctx)
	if err != nil || old == nil && !r.before.Proxy {
		return false, err
	}
	if old != nil {
		r.before.Value = old.Value
	}
	if err := r.keepsSecrets(); err != nil {
		return true, err
	}
	// Backspace in an editor that may be empty could remove the block before it.
	filled.copied = old
	if old == nil && r.text != "" || old != nil && !old.Matches {
		if err := r.paste(ctx); err != nil {
			return true, err
		}
		if filled.copied, err = r.copyAll(ctx); err != nil {
			return true, err
		}
	}
	if filled.copied == nil && old != nil && r.text == "" {
		filled.copied = &probe.Field{Matches: true} // there is nothing left to copy
	}
	filled.Unreadable = filled.copied == nil
	// With all of the text selected, the next key would replace it.
	if err := r.PressChord(ctx, endOfDocument(r.Mac)); err != nil || filled.Unreadable || filled.copied.Matches {
		return true, err
	}
	return true, wire.Errorf(wire.NotActionable, "The editor got the text once, but %s holds %s. It may be read-only, or reformat what is pasted.",
		r.field, action.DescribeValue(*filled.copied))
}

// copyAll selects all of the editor's text, and returns it if the editor gives it for copying.
func (r *replacement) copyAll(ctx context.Context) (*probe.Field, error) {
	if err := r.selectContent(ctx); err != nil {
		return nil, err
	}
	if r.before.Proxy {
		// The selection is in the editor's model, which only its own shortcut reaches.
		if err := r.PressChord(ctx, "ControlOrMeta+a"); err != nil {
			return nil, err
		}
	}
	var text *string
	if err := r.read(ctx, probe.Copying(&text, r.field.ID), probe.InterceptingEntry(r.field.ID)); err != nil || text == nil {
		return nil, err
	}
	if *text == "\n" && r.text != "\n" {
		*text = "" // with nothing to select, editors copy the empty line
	}
	return &probe.Field{Value: *text, Length: utf8.RuneCountInString(*text), Matches: *text == r.text}, nil
}

// paste puts the text in the place of the selection. An editor that ignores a paste gets it as any field does.
func (r *replacement) paste(ctx context.Context) error {
	if r.text != "" {
		switch outcome, err := r.field.Probe.Paste(ctx, r.field.ID, r.text); {
		case err != nil || outcome == probe.PasteTaken:
			return err
		case outcome == probe.PasteStray:
			return r.strayed()
		}
	}
	if err := r.send(ctx); err != nil {
		return err
	}
	return r.readWhenDrawn(ctx)
}

// finishLines follows text of several lines into a rich editor.
func (r *replacement) finishLines(ctx context.Context) error {
	// An editor that splits the text into paragraphs can lose track of the caret.
	if err := r.PressChord(ctx, endOfDocument(r.Mac)); err != nil || !r.wantsOwnLineBreaks() {
		return err
	}
	if err := r.PermitKeys(ctx, action.UseOfKey("Enter")); err != nil {
		return err
	}
	if err := r.field.Probe.Ask(ctx, probe.InterceptingEntry(r.field.ID)); err != nil {
		return err
	}
	if err := r.PressChord(ctx, "Shift+Enter"); err != nil {
		return err
	}
	if err := r.field.Probe.Painted(ctx); err != nil {
		return err
	}
	return r.field.Probe.CopyLineBreak(ctx, r.field.ID, r.text)
}

// wantsOwnLineBreaks reports whether an editor that says it takes several lines has kept all of the text but the browser's line breaks.
// A page's title is left alone, since Enter in it starts the page's body.
func (r *replacement) wantsOwnLineBreaks() bool {
	dropped := strings.Contains(strings.Trim(r.text, "\n"), "\n") && r.now.Value == strings.ReplaceAll(r.text, "\n", "")
	return dropped && r.now.Focused && r.field.Attr("aria-multiline") == "true" && r.field.Tag != "h1"
}

func endOfDocument(mac bool) string {
	if mac {
		return "Meta+ArrowDown"
	}
	return "Control+End"
}
