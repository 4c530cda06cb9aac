package action

import (
	"fmt"
	"slices"

	"pi-browser/core/text/quote"
)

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
				notes = append(notes, "The browser is asking the user whether the page may "+wanted+". Only they can answer: use browser_request_manual_handoff if you need that.")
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
