package session

import (
	"context"
	"slices"

	"pi-browser/core/panel/activity"
	"pi-browser/core/port"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/wire"
)

// The side panel's actions are in the host's memory too, since the core is often replaced just after a session has gone quiet.
const historyKey = "activity"

// recallHistory takes up the actions that an earlier core has left.
func (b *Browser) recallHistory(ctx context.Context) {
	if b.Host.ExtensionID == "" {
		return
	}
	var history activity.History
	text, err := port.Ask[string](ctx, b.Port, port.OpRecall, port.Params{Key: historyKey})
	if err != nil || wire.ParseJSON([]byte(text), &history) != nil {
		return // there are none
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = history.Ended
	for id := range b.book.Sessions {
		b.state(id).activity.Replace(history.Live[id])
	}
}

// rememberHistory leaves the actions for a later core. The lock must be held.
func (b *Browser) rememberHistory() {
	if b.Host.ExtensionID == "" {
		return
	}
	history := activity.History{Ended: b.ended, Live: map[string][]activity.Action{}}
	for id := range b.book.Sessions {
		history.Live[id] = b.state(id).activity.Latest()
	}
	b.Port.Tell(port.OpRemember, port.Params{Key: historyKey, Value: string(wire.JSON(history))})
}

// The step logs are there too, so that an errand can be saved in a later turn.
const stepsKey = "steps "

// recallSteps takes up the step logs that an earlier core has left.
func (b *Browser) recallSteps(ctx context.Context) {
	if b.Host.ExtensionID == "" {
		return
	}
	for id := range b.book.Sessions {
		// A session with tabs may have worked since, and a part of an errand must not pass for the whole.
		kept := steplog.Kept{Cut: len(b.book.TabsOf(id)) > 0}
		if !kept.Cut {
			text, _ := port.Ask[string](ctx, b.Port, port.OpRecall, port.Params{Key: stepsKey + id})
			_ = wire.ParseJSON([]byte(text), &kept) // without one, there is nothing to save
		}
		b.mu.Lock()
		b.state(id).steps.Restart(kept)
		b.mu.Unlock()
	}
}

// rememberSteps leaves a session's step log for a later core, or takes it away if the session has ended. The lock must be held.
func (b *Browser) rememberSteps(id string) {
	if b.Host.ExtensionID == "" {
		return
	}
	params := port.Params{Key: stepsKey + id}
	if state := b.sessions[id]; state != nil && b.book.Sessions[id] != nil {
		params.Value = string(wire.JSON(state.steps.Copy()))
	}
	b.Port.Tell(port.OpRemember, params)
}

// keepActions keeps those of a session that is ending. The lock must be held.
func (b *Browser) keepActions(id string) {
	if s, actions := b.book.Sessions[id], b.state(id).activity.Latest(); s != nil && len(actions) > 0 {
		b.ended = activity.Prepend(b.ended, activity.Finished{ID: id, Name: s.Name, Client: s.Client, Actions: activity.Settled(actions)})
	}
}

// Ended returns the latest sessions that have ended, the latest first.
func (b *Browser) Ended() []activity.Finished {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.ended)
}

// ClearHistory forgets the actions of the sessions that have ended, and of these that have not.
func (b *Browser) ClearHistory(dormant []State) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = nil
	for _, s := range dormant {
		s.Activity.Replace(nil)
	}
	b.rememberHistory()
	b.Changed()
}
