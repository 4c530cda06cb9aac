package probe

import (
	"context"

	"pi-browser/core/page/dom"
)

// Selection says what focusing does to the caret.
type Selection string

// The choices of Selection.
const (
	SelectAll Selection = "all"
	CaretEnd  Selection = "end" // unless the element has the focus already
	KeepCaret Selection = "keep"
)

// Focusing focuses an element, and tells whether it has the focus then.
func Focusing(focused *bool, id dom.ID, selection Selection) Request {
	return request(focused, "focusOn", id, selection)
}

// Focused returns the element that takes key presses in this frame, or 0.
func (p *Probe) Focused(ctx context.Context) (dom.ID, error) {
	return call[dom.ID](ctx, p, "focusedId")
}

// Field is what a field or editor holds.
type Field struct {
	Value   string `json:"value"` // empty if Secret
	Secret  bool   `json:"secret"`
	Length  int    `json:"length"`
	Matches bool   `json:"matches"` // it is exactly what was wanted
	Spread  int    `json:"spread"`  // over how many boxes, from this one on, the page has spread what was wanted
	Focused bool   `json:"focused"`
	Invalid string `json:"invalid"` // the browser's validation message
	// Proxy says that it only takes the keys for a code editor, which keeps the text.
	Proxy bool `json:"proxy"`
	// Verbatim says that it is editable content with the spelling check turned off, as that of a code editor is.
	Verbatim bool `json:"verbatim"`
}

// Field reads a field, and compares it with wanted within the page, so that a secret need not leave it.
func (p *Probe) Field(ctx context.Context, id dom.ID, wanted string) (Field, error) {
	return call[Field](ctx, p, "fieldState", id, wanted)
}

// Checking is Field as a request.
func Checking(into **Field, id dom.ID, wanted string) Request {
	return request(into, "fieldState", id, wanted)
}

// Entry is what the interceptor saw of the keys or text that were sent to a field. The zero value says that none arrived.
type Entry struct {
	Stray   bool `json:"stray"`   // it would have changed something outside the field, and was kept from the page
	Edited  bool `json:"edited"`  // the field took it and told the page, which may have undone that since
	Reacted bool `json:"reacted"` // the page has changed its markup, the focus or another field since
	Timer   bool `json:"timer"`   // the page has set one since
}

// InterceptingEntry keeps the next key or text from the page unless it would change only the field.
func InterceptingEntry(id dom.ID) Request { return request(nil, "interceptEntry", id) }

// AskingAboutEntry ends that interceptor. It may be asked again, to see what has followed since.
func AskingAboutEntry(into *Entry) Request { return request(into, "entryOutcome") }

// IfFieldHolds is the condition that a field holds exactly that text.
func IfFieldHolds(id dom.ID, text string) Request { return condition("fieldHolds", id, text) }

// ReleasingKey sends a keyup to an input that holds the text, since some suggest only then.
func ReleasingKey(id dom.ID, text string) Request { return request(nil, "releaseKey", id, text) }

// Copying asks what an editor of plain text would copy, which is nil if it does not say. The clipboard is not touched.
func Copying(into **string, id dom.ID) Request { return request(into, "copyText", id) }

// PasteOutcome is what came of a paste.
type PasteOutcome string

// The outcomes of a paste that the page did not ignore.
const (
	PasteTaken PasteOutcome = "taken"
	PasteStray PasteOutcome = "stray" // as in Entry
)

// Paste gives an editor text in the place of its selection. The clipboard is not touched.
func (p *Probe) Paste(ctx context.Context, id dom.ID, text string) (PasteOutcome, error) {
	return call[PasteOutcome](ctx, p, "pasteText", id, text)
}

// CopyLineBreak parts the lines of an editor's text with copies of a line break that the editor has made itself.
func (p *Probe) CopyLineBreak(ctx context.Context, id dom.ID, text string) error {
	return p.do(ctx, "copyLineBreak", id, text)
}

// UnsavedField returns a field that may hold what the user has entered, or 0.
func (p *Probe) UnsavedField(ctx context.Context) (dom.ID, error) {
	return call[dom.ID](ctx, p, "unsavedField")
}

// Sanitized returns what an input would make of text, without touching it.
func (p *Probe) Sanitized(ctx context.Context, id dom.ID, text string) (string, error) {
	return call[string](ctx, p, "sanitized", id, text)
}

// SetValue sets an input that takes no typed text, as its picker would.
func (p *Probe) SetValue(ctx context.Context, id dom.ID, text string) error {
	return p.do(ctx, "setValue", id, text)
}

// SelectOptions chooses options of a select, as its popup would.
func (p *Probe) SelectOptions(ctx context.Context, id dom.ID, options []dom.ID) error {
	return p.do(ctx, "selectOptions", id, options)
}

// Texts returns the "innerText" or "textContent" of elements.
func (p *Probe) Texts(ctx context.Context, ids []dom.ID, property string) ([]string, error) {
	return call[[]string](ctx, p, "textsOf", ids, property)
}

// Attributes returns every attribute of an element, except a secret's value.
func (p *Probe) Attributes(ctx context.Context, id dom.ID) (map[string]string, error) {
	return call[map[string]string](ctx, p, "attributesOf", id)
}

// Submitters returns the buttons that Enter in a field may press.
func (p *Probe) Submitters(ctx context.Context, id dom.ID) ([]dom.ID, error) {
	return call[[]dom.ID](ctx, p, "submittersOf", id)
}
