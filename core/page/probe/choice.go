package probe

import (
	"context"

	"pi-browser/core/page/dom"
)

// Option is an entry in the list of a select that the page draws.
type Option struct {
	ID       dom.ID `json:"id"`
	Text     string `json:"text"` // a description may follow the label, on further lines
	Value    string `json:"value"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
	Link     bool   `json:"link"`
}

// Shown is a text that a select shows: a value, a placeholder or a caption.
type Shown struct {
	Text    string `json:"text"`
	Remover dom.ID `json:"remover"` // the icon that takes the value away, if it is a chip
}

// Choice is the state of a select that the page draws.
type Choice struct {
	Open     bool     `json:"open"`     // its list is drawn
	Expanded bool     `json:"expanded"` // it says that it is open, with or without a list
	Floats   bool     `json:"floats"`   // the list lies over the page
	Multiple bool     `json:"multiple"` // the list says that it takes several values, which not all such lists do
	Options  []Option `json:"options"`  // those that are drawn
	Opener   dom.ID   `json:"opener"`   // what to press to open it
	Filter   dom.ID   `json:"filter"`   // the input that narrows the list, if any
	Typed    string   `json:"typed"`    // its value, if it is an input
	Shown    []Shown  `json:"shown"`
	Beside   []string `json:"beside"` // the texts next to a select that shows only a caption
}

// Choice reads a select that the page draws.
func (p *Probe) Choice(ctx context.Context, id dom.ID) (Choice, error) {
	return call[Choice](ctx, p, "choiceState", id)
}

// ScrollOptions scrolls a select's list to its start, or on by all that it has drawn, and reports whether it moved.
func (p *Probe) ScrollOptions(ctx context.Context, id dom.ID, toStart bool) (bool, error) {
	return call[bool](ctx, p, "scrollOptions", id, toStart)
}

// LeaveChoice takes the focus off a select, and waits until the page has been drawn.
func (p *Probe) LeaveChoice(ctx context.Context, id dom.ID) error {
	return p.do(ctx, "leaveChoice", id)
}
