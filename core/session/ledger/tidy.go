package ledger

// Occasion is why a session tidies up.
type Occasion int

// The occasions.
const (
	Cleanup   Occasion = iota // asked for within a turn
	TurnEnd                   // the only one that ages marks
	TurnAbort                 // keeps everything, so that a half-filled form survives
	SessionEnd
	Idle    // a command-line session has been quiet for long
	Release // the user takes every tab as it stands
)

// Plan is what is left to do in the browser after Tidy.
type Plan struct {
	Close    []int // still in the ledger, until they are seen to have closed
	Kept     []int
	Released []int
}

// Tidy applies an occasion to a session's tabs.
func (l *Ledger) Tidy(id string, occasion Occasion) Plan {
	var plan Plan
	session := l.Sessions[id]
	if session == nil {
		return plan
	}
	for _, tabID := range l.TabsOf(id) {
		switch tab := l.Tabs[tabID]; tab.fate(occasion, session.HandedOff) {
		case closed:
			plan.Close = append(plan.Close, tabID)
		case released:
			plan.Released = append(plan.Released, tabID)
			delete(l.Tabs, tabID)
		case kept:
			plan.Kept = append(plan.Kept, tabID)
			if occasion == SessionEnd {
				delete(l.Tabs, tabID)
			}
		}
	}
	return plan
}

type fate int

const (
	kept fate = iota
	closed
	released
)

// fate decides what becomes of the tab, and ages its mark.
func (t *Tab) fate(occasion Occasion, handedOff bool) fate {
	asked := t.Asked || t.Awaiting != ""
	if occasion == TurnEnd || occasion == TurnAbort {
		t.TurnOver = t.Awaiting != ""
	}
	if occasion == TurnEnd && asked {
		t.Asked, t.Renewed = false, false
	}
	switch {
	case occasion == Release:
		return released
	// The user's visit has made it theirs, but they were asked in so that the next turn could go on there.
	case occasion == TurnAbort, (handedOff || asked || t.Taken) && occasion != SessionEnd:
		return kept
	case t.Claimed:
		return released
	case handedOff, occasion == Idle:
		return kept
	}
	if occasion == TurnEnd {
		if !t.Renewed {
			t.Mark = ""
		}
		t.Renewed = false
	}
	if t.Mark == "" {
		return closed
	}
	return kept
}
