package record

import (
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// message is what the script of ts/ reports.
type message struct {
	Kind   string `json:"kind"`
	Frame  string `json:"frame"`
	Token  string `json:"token"`  // of the document
	Number int    `json:"number"` // counts the document's messages
	Missed bool   `json:"missed"` // the document got input while nothing listened

	ID     dom.ID `json:"id"`
	Read   string `json:"read"`   // of the frame, from before the page reacted
	Narrow bool   `json:"narrow"` // it has only the element

	Button    int      `json:"button"`
	Modifiers []string `json:"modifiers"`
	Key       string   `json:"key"`
	Time      int64    `json:"time"` // of the key, in Unix milliseconds

	// How the pointer came to a press.
	Trail    []dom.ID          `json:"trail"`    // what it passed over, in order
	Causes   map[dom.ID]dom.ID `json:"causes"`   // for an element that came or changed, what the pointer had just reached
	Scroller dom.ID            `json:"scroller"` // what the user scrolled last
	Drawn    bool              `json:"drawn"`    // the element came or changed while that was being scrolled

	// Where a drag ended.
	At       probe.Point `json:"at"`
	Under    []dom.ID    `json:"under"`
	Scrolled bool        `json:"scrolled"`
	Selects  bool        `json:"selects"` // it has selected text

	// What a field holds.
	Text      string   `json:"text"`
	HadText   bool     `json:"hadText"`
	Masked    bool     `json:"masked"` // it is or was a password field
	Formatted bool     `json:"formatted"`
	ByKey     bool     `json:"byKey"` // the latest key that was reported made the change
	Options   []string `json:"options"`
	Names     []string `json:"names"` // of files
	Folder    bool     `json:"folder"`
	Dropped   bool     `json:"dropped"`
}

// heard is a message with its tab, and its read decoded.
type heard struct {
	message
	tab *tab
	doc *dom.Document // nil without a read
}

// element returns the element that the message is about, or nil.
func (h heard) element() *dom.Node {
	if h.doc == nil {
		return nil
	}
	return h.doc.Element(h.ID)
}

var hearers = map[string]func(*Recorder, heard){
	"press": (*Recorder).onPress, "release": (*Recorder).onRelease, "double": (*Recorder).onDouble, "drag": (*Recorder).onDrag,
	"undo": (*Recorder).onUndo, "browserMenu": (*Recorder).onBrowserMenu, "foreignDrop": (*Recorder).onForeignDrop,
	"key": (*Recorder).onKey, "handled": (*Recorder).onHandled, "stroke": (*Recorder).onStroke,
	"edit": (*Recorder).onEdit, "select": (*Recorder).onSelect, "files": (*Recorder).onFiles, "traverse": (*Recorder).onTraverse,
}

func (r *Recorder) onMessage(t *tab, m message) {
	previous, known := t.numbers[m.Token]
	t.numbers[m.Token] = m.Number
	hear := hearers[m.Kind]
	if hear != nil {
		previous++ // a sign of life has the number of the message before it
	}
	if m.Missed || known && m.Number != previous {
		r.addGap(t, Missed)
	}
	if hear == nil {
		return
	}
	t.arrived = true // the user can act in a popup before it has come to rest
	h := heard{message: m, tab: t}
	if m.Read != "" {
		h.doc = r.place(t, m)
		if h.doc == nil {
			r.addGap(t, Missed)
			return
		}
	}
	hear(r, h)
}

// place decodes a message's read, and joins it to the frames around it and in it. It returns nil if that fails.
func (r *Recorder) place(t *tab, m message) *dom.Document {
	doc, err := dom.Decode(m.Read[1:], nil) // the first character is for the probe
	if err != nil {
		return nil
	}
	doc.Frame = m.Frame
	isTop := m.Frame == t.topFrame
	if !isTop && frameIn(t.whole, m.Frame) == nil {
		r.takeWhole(t, t.readWhole(r.life))
	}
	earlier := frameIn(t.whole, m.Frame)
	switch {
	case earlier == nil && !isTop:
		return nil
	case earlier == nil:
		return doc
	}
	doc.Owner = earlier.Owner
	if earlier.Token != doc.Token {
		return doc
	}
	// Only the debugger can tell these.
	for _, n := range earlier.Nodes {
		if now := doc.Element(n.ID); now != nil && !n.IsText() {
			now.Flags, now.Content = now.Flags|n.Flags&dom.Listens, n.Content
		}
	}
	return doc
}

// frameIn returns a frame's document in a read of its tab, or nil. The read may be nil.
func frameIn(top *dom.Document, frame string) *dom.Document {
	if top == nil {
		return nil
	}
	for doc := range top.WithFrames() {
		if doc.Frame == frame {
			return doc
		}
	}
	return nil
}
