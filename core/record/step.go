package record

import (
	"slices"
	"time"

	"pi-browser/core/page/dom"
	"pi-browser/core/routine/durable"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/wire"
)

// Gap names something that the user did and that a routine cannot hold, or holds only in part.
type Gap string

// The gaps.
const (
	Missed       Gap = "missed" // input that the recorder did not get, or whose element it could not describe
	AtPoint      Gap = "point"  // a click or drag of which only the place says what it means
	ForeignDrop  Gap = "drop"   // a drag from or to another frame or program
	BlockedFrame Gap = "frame"  // a frame of a blocked site
	LostPopup    Gap = "popup"  // a popup that cannot be debugged
	OtherFiles   Gap = "files"  // a folder, or a chooser that is not a file input's
	WholeText    Gap = "editor" // an editor's earlier text or formatting, which a run replaces with plain text
	Caret        Gap = "caret"  // where the caret was in an editor whose keys are recorded
	UnknownKey   Gap = "key"    // a key that cannot be pressed by name
	BrowserMenu  Gap = "menu"   // the browser's own context menu
)

// Step is an entry of the step log, or else a gap.
type Step struct {
	steplog.Entry
	Args Args
	Gap  Gap
	// Picked is the name of the option that a click chose.
	Picked string
}

// Args are the arguments of the tools that a recording uses.
type Args struct {
	Action    string   `json:"action,omitempty"`
	URL       string   `json:"url,omitempty"`
	Target    string   `json:"target,omitempty"`
	To        string   `json:"to,omitempty"`
	Text      *string  `json:"text,omitzero"`
	Key       string   `json:"key,omitempty"`
	Values    []string `json:"values,omitzero"`
	Files     []string `json:"files,omitempty"`
	Until     string   `json:"until,omitempty"`
	Button    string   `json:"button,omitempty"`
	Modifiers []string `json:"modifiers,omitempty"`
}

// The composer takes these for refs, and puts a locator in their place.
const ownTarget, otherTarget = "e1", "e2"

// step is a Step that may still change.
type step struct {
	Step
	tab     *tab
	at      time.Time
	element *dom.Node // in the read from before it

	before   *dom.Document
	after    wholeRead
	settling bool

	// doubtful says that it counts only if the page does something. It then becomes that gap, if there is one.
	doubtful  bool
	ifItDid   Gap
	pressed   *dom.Node // what the pointer hit
	held      bool      // the button is still down
	chooser   bool      // it opened a file chooser
	handled   bool      // the page kept its key from the browser
	sent      bool      // the page made a request after it
	traverses bool      // it goes to an entry of the history, and has not arrived
	popups    []*tab
}

// How many steps can be replaced by one, such as the clicks and keys that lead to a field's text.
const openSteps = 6

// last returns the latest step that is no gap, or nil.
func (r *Recorder) last() *step {
	for _, s := range slices.Backward(r.open) {
		if s.Gap == "" {
			return s
		}
	}
	return nil
}

// lastIn is last if that step was taken in the tab, and otherwise nil.
func (r *Recorder) lastIn(t *tab) *step {
	if s := r.last(); s != nil && s.tab == t {
		return s
	}
	return nil
}

func (r *Recorder) remove(s *step) {
	r.open = slices.DeleteFunc(r.open, func(other *step) bool { return other == s })
}

// add begins a step. The element, of a read from just before, may be nil.
func (r *Recorder) add(t *tab, tool string, args Args, element *dom.Node) *step {
	s := &step{tab: t, at: time.Now(), element: element, before: t.whole}
	s.Step = Step{Entry: steplog.Entry{Tool: tool, Tab: t.id, From: t.shown, Outcome: steplog.Outcome{To: t.shown}}, Args: args}
	if element != nil && element.Doc.Owner == nil {
		s.before = element.Doc
	}
	if args.Target != "" {
		s.Targets = map[string]steplog.Target{args.Target: steplog.Describe(element, durable.ToAct)}
	}
	r.noteAddresses(t.shown.URL, args.URL)
	if element != nil {
		r.noteAddresses(element.Doc.URL)
	}
	r.judgeLast(element)
	r.closeSteps(openSteps)
	r.open = append(r.open, s)
	t.waits++
	return s
}

func (r *Recorder) addGap(t *tab, gap Gap) {
	if n := len(r.open); n == 0 || r.open[n-1].Gap != gap {
		r.open = append(r.open, &step{Step: Step{Gap: gap}, tab: t})
	}
}

func (r *Recorder) addGapOnce(t *tab, gap Gap) {
	if !slices.ContainsFunc(r.recording.Steps, func(s Step) bool { return s.Gap == gap }) &&
		!slices.ContainsFunc(r.open, func(s *step) bool { return s.Gap == gap }) {
		r.addGap(t, gap)
	}
}

// judgeLast drops the latest step if it has done nothing. Next is the element of the step after it, or nil.
func (r *Recorder) judgeLast(next *dom.Node) {
	s := r.last()
	if s == nil {
		return
	}
	s.settling = false
	switch {
	case !s.doubtful:
	case !s.hadEffect(next):
		r.remove(s)
	case s.ifItDid != "":
		s.Step = Step{Gap: s.ifItDid}
	}
	s.doubtful = false
}

func (s *step) hadEffect(next *dom.Node) bool {
	o := s.Outcome
	if o.To != s.From || o.Dialog != "" || o.Download || o.Closed || s.popups != nil || s.sent || s.handled {
		return true
	}
	before, after := s.element.Doc, frameIn(s.after.top, s.element.Doc.Frame)
	if after == nil && next != nil && next.Doc.Frame == before.Frame {
		after = next.Doc
	}
	if after == nil { // nothing tells. A key is most likely the browser's own, but a click is not
		return s.pressed != nil
	}
	return after.Token != before.Token || after.Changes != before.Changes
}

// closeSteps moves all but the latest few steps to the recording.
func (r *Recorder) closeSteps(keep int) {
	if keep == 0 {
		r.judgeLast(nil)
	}
	for ; len(r.open) > keep; r.open = slices.Delete(r.open, 0, 1) {
		s := r.open[0]
		switch {
		case s.chooser: // the user cancelled it
		case s.Gap != "":
			r.recording.Steps = append(r.recording.Steps, s.Step)
		default:
			s.Entry = r.withOutcome(s)
			r.recording.Steps = append(r.recording.Steps, s.Step)
		}
	}
}

// withOutcome has the step log compare the reads from before and after a step.
func (r *Recorder) withOutcome(s *step) (entry steplog.Entry) {
	s.Entry.Args = wire.JSON(s.Args)
	for _, popup := range s.popups {
		if popup.arrived {
			s.Outcome.Popup = popup.id
		}
	}
	var log steplog.Log
	log.Restart(r.recording.Kept(nil))
	if s.before != nil {
		log.Saw(s.Tab, s.From.Document, s.before)
	}
	log.Add(s.Entry)
	if s.after.top != nil {
		s.tab.hidePassing(s.after.top)
		log.Saw(s.Tab, s.after.document, s.after.top)
	}
	// A copy, since each of its texts would keep a whole read in memory.
	entries := log.Copy().Entries
	_ = wire.ParseJSON(wire.JSON(entries[len(entries)-1]), &entry)
	return entry
}

// hidePassing takes out of a read what shows only because of where the user's pointer happens to be.
func (t *tab) hidePassing(top *dom.Document) {
	for doc := range top.WithFrames() {
		for _, n := range doc.Nodes {
			if n.IsText() || !n.Is(dom.Seen) || n.Attr("role") != "tooltip" && !t.onHover[doc.Token][n.ID] {
				continue
			}
			for _, inner := range n.Subtree() {
				inner.Flags &^= dom.Seen
			}
		}
	}
}
