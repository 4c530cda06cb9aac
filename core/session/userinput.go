package session

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// How long a page gets to say what input it has had. One that is stuck, or behind a dialog, never does.
const inputPollTimeout = time.Second

// inFront reports whether a tab is the active one of its window. The lock must be held.
func (b *Browser) inFront(id int) bool {
	for _, f := range b.focus.fronts {
		if f.tab == id {
			return true
		}
	}
	return false
}

// hasUnseenUser reports whether a person may be at the browser, though the host does not tell what they do.
func (b *Browser) hasUnseenUser() bool {
	return !b.Host.Can(port.CanWatchInput) && (b.Host.Attached || b.Host.Watched)
}

// watchInput has the host tell of input to a held tab, or to one frame of it. The lock must be held.
func (b *Browser) watchInput(id, frame int) {
	if b.book.Tabs[id] == nil || !b.Host.Can(port.CanWatchInput) {
		return
	}
	t := b.tab(id)
	t.watched = true
	answered := b.Port.Begin(port.OpWatchInput, port.Params{TabID: id, FrameID: frame})
	background(func() {
		ctx, cancel := b.choreContext()
		defer cancel()
		_ = t.takeInputs(ctx, answered) // the browser's own pages cannot be watched, and hold no work of the user's
	})
}

func (t *Tab) takeInputs(ctx context.Context, answered port.Await) error {
	var inputs []port.Input
	err := answered(ctx, &inputs)
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for _, input := range inputs {
		t.onInput(input)
	}
	return err
}

// onInput takes input for the user's unless the agent's own accounts for it. The lock must be held.
func (t *Tab) onInput(input port.Input) {
	at := time.UnixMilli(input.At)
	var isAgents bool
	switch kind := journal.InputKind(input.Kind); kind {
	case port.RecentInput:
		isAgents = t.Config.Input.Covers(journal.AnyInput, at.Add(-port.ActivationSpan), at)
	case journal.PressInput:
		isAgents = t.Config.Input.AccountsForPress(at)
	default:
		isAgents = t.Config.Input.Covers(kind, at, at)
	}
	if at.After(t.userInput) && !isAgents {
		t.userInput, t.userSeen = at, at
		t.browser.yieldToUser(t.ID)
	}
}

// yieldToUser makes an agent's tab count as claimed. The lock must be held.
func (b *Browser) yieldToUser(id int) {
	if held := b.book.Tabs[id]; held != nil && !held.Claimed {
		held.Claimed = true
		b.saveSoon()
	}
}

// onNavigated watches a new document, and tells by the browser's transition whether the user asked for it. The lock must be held.
func (b *Browser) onNavigated(id int, detail port.EventDetail) {
	if b.book.Tabs[id] == nil {
		return
	}
	t, inFront := b.tab(id), b.inFront(id)
	if inFront {
		b.watchInput(id, detail.FrameID)
	}
	by := func(transitions ...string) bool {
		return slices.ContainsFunc(transitions, func(name string) bool { return slices.Contains(detail.Transition, name) })
	}
	switch {
	case detail.FrameID != 0:
	case by("from_address_bar", "auto_bookmark") && !by("forward_back", "reload"):
		t.userSeen = time.Now()
		b.yieldToUser(id)
	case !inFront, t.isOrWasActing(): // the agent's navigations look like the rest
	case by("forward_back"), by("typed") && t.calls == 0:
		t.userSeen = time.Now()
		b.yieldToUser(id)
	}
}

// userIsLeaving reports whether a tab in front is on its way to an address that no action asked for. The lock must be held.
func (b *Browser) userIsLeaving(tab port.Tab) bool {
	return tab.Active && tab.PendingURL != "" && tab.PendingURL != tab.URL && !b.tab(tab.ID).isOrWasActing()
}

// pollInput catches up with the input that a tab has had, before something is decided by that.
func (t *Tab) pollInput() error {
	b := t.browser
	ctx, cancel := context.WithTimeout(b.lifetime, inputPollTimeout)
	defer cancel()
	if b.hasUnseenUser() {
		return t.pollProbes(ctx)
	}
	b.mu.Lock()
	watched := t.watched
	b.mu.Unlock()
	if !watched {
		return nil
	}
	return t.takeInputs(ctx, b.Port.Begin(port.OpWatchInput, port.Params{TabID: t.ID}))
}

// pollProbes asks the documents that the agent has read. In one that it has not, anything may have happened.
func (t *Tab) pollProbes(ctx context.Context) error {
	p, err := t.attach()
	if err != nil {
		return err
	}
	if err := p.Ready(ctx, inputPollTimeout); err != nil {
		return err
	}
	latest, err := p.LatestInput(ctx)
	b := t.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	if latest != 0 {
		t.onInput(port.Input{Kind: string(journal.AnyInput), At: latest})
	}
	if held := b.book.Tabs[t.ID]; held != nil && held.Document != "" && held.Document != p.Loading().Document && !t.isOrWasActing() {
		b.yieldToUser(t.ID)
	}
	return err
}

// pollOwnTabs is pollInput for each tab that tidying might close.
func (s Session) pollOwnTabs() {
	b := s.browser
	var polls errgroup.Group
	b.mu.Lock()
	for _, id := range b.book.TabsOf(s.ID) {
		if !b.book.Tabs[id].Claimed {
			polls.Go(wire.Recover(b.tab(id).pollInput))
		}
	}
	b.mu.Unlock()
	_ = polls.Wait() // a page that cannot answer now has told of its input as that came
}

// IsUsers reports whether the tab counts as claimed, by all that the user has done up to now.
func (t *LockedTab) IsUsers() bool {
	if !t.Record().Claimed {
		_ = t.pollInput() // a page that cannot answer now has told of its input as that came
	}
	return t.Record().Claimed
}
