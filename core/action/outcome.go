package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/text/quote"
)

// Outcome is what an action set going, besides what the page now shows.
type Outcome struct {
	Notes []string
	// Quiet says that the page surely looks as it did when the top frame had made Changes changes.
	Quiet       bool
	Changes     int
	Unconfirmed bool
	// Refused says that a server has answered a request that writes with an error.
	Refused bool
}

func (s *settler) outcome(ctx context.Context) Outcome {
	out := Outcome{Notes: append(s.action.notes, s.promptNotes()...), Unconfirmed: s.action.unconfirmed}
	out.Quiet = len(s.action.watched) == 1 && !s.action.restyled && s.animations == 0 && !s.Page.HasFrames()
	for _, frame := range s.action.watched { // a batch tells by this whether anything happened
		out.Changes += frame.last.Changes
	}
	const listed = 3
	work := s.Page.Work()
	for _, r := range work.Failed {
		out.Refused = out.Refused || r.Status >= 400 && r.Method != "GET"
	}
	for _, r := range work.Failed[:min(len(work.Failed), listed)] {
		reason := r.Failure
		if r.Status >= 400 {
			reason = fmt.Sprintf("HTTP %d", r.Status)
		}
		out.Notes = append(out.Notes, fmt.Sprintf("Request failed: %s %s (%s).", quote.Line(r.Method), quote.URL(r.URL), reason))
	}
	if len(work.Open) > 0 && s.Page.Dialog() == nil {
		r := work.Open[0]
		out.Notes = append(out.Notes, fmt.Sprintf("Still waiting for %s %s; browser_wait can wait for its result.", quote.Line(r.Method), quote.URL(r.URL)))
	}
	for _, w := range s.action.watched {
		s.thrown = append(s.thrown, w.last.Errors...)
		if strings.TrimSpace(w.last.Selected) != "" {
			out.Notes = append(out.Notes, fmt.Sprintf("Selected the text %s.", quote.String(w.last.Selected, 200)))
		}
		for _, invalid := range w.last.Invalid {
			if field, err := ElementOf(ctx, w.frame, invalid.ID); err == nil {
				out.Notes = append(out.Notes, fmt.Sprintf("Invalid: %s: %s", field, quote.String(invalid.Message, 200)))
			}
		}
	}
	out.Notes = append(out.Notes, s.errorNotes(ctx, s.thrown[:min(len(s.thrown), listed)])...)
	return out
}

// What the browser asks the user, by the probe's name for it.
var (
	permissions = map[string]string{
		"geolocation": "know their location", "notifications": "show notifications", "clipboard-read": "read the clipboard",
		"camera": "use the camera", "microphone": "use the microphone",
	}
	blockingPrompts = map[string]string{"passkey": "for a passkey", "screen": "what to share of their screen"}
)

const wayPastPrompt = "browser_request_manual_handoff lets them answer; browser_reload cancels it."

// promptNotes names the browser's prompts that are open, and says why a press may not have arrived.
func (s *settler) promptNotes() (notes []string) {
	blocked := false
	for _, w := range s.action.watched {
		for _, kind := range w.last.Prompts {
			if wanted := permissions[kind]; wanted != "" {
				notes = append(notes, "The browser is asking the user whether the page may "+wanted+". "+
					"Only they can answer: use browser_request_manual_handoff if you need that.")
			} else if asked := blockingPrompts[kind]; asked != "" {
				notes, blocked = append(notes, "The browser is asking the user "+asked+", and lets no click or key through until then. "+wayPastPrompt), true
			}
		}
	}
	if !s.action.unheard || blocked {
		return slices.Compact(notes)
	}
	// No event tells of the prompt for a request of the page's own.
	if r, found := s.Page.Unanswered(); found {
		return append(notes, fmt.Sprintf("The page did not confirm the press. The browser may be asking the user for a name and password for %s %s, "+
			"and lets no click or key through until then. %s", quote.Line(r.Method), quote.URL(r.URL), wayPastPrompt))
	}
	return append(notes, "The page did not confirm the press: it may keep its events to itself. Check what happened before you click again.")
}
