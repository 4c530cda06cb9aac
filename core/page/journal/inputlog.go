package journal

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/wire"
)

const (
	// A page tells of input within moments, so only the latest matter.
	keptInputs = 500
	// The page's clock and ours are read apart, and tick coarsely on some systems.
	clockSlack = 30 * time.Millisecond
)

// InputKind is what sort of input a page has had.
type InputKind string

// The kinds. AnyInput is for an effect that either can have, such as an edit.
const (
	PressInput InputKind = "press"
	KeyInput   InputKind = "key"
	AnyInput   InputKind = "any"
)

// InputLog records when the agent's presses and keys were on their way to a tab. To a page they are as
// trusted as a person's, so only the time tells them apart. It outlives attachments, and is safe for concurrent use.
type InputLog struct {
	mu    sync.Mutex
	sent  []*sentInput
	since time.Time // it does not reach back further
}

type sentInput struct {
	kind     InputKind
	from, to time.Time // to is zero until the browser has answered

	// A button of the mouse makes one press as it goes down, and none as it comes up. A touch can make several.
	down, up bool
	press    time.Time // that which down has accounted for
}

func (s *sentInput) overlaps(from, to time.Time) bool {
	over := !s.to.IsZero() && s.to.Add(clockSlack).Before(from)
	return !over && s.from.Add(-clockSlack).Before(to)
}

// kindOf returns "" for a command that presses nothing, such as a move of the pointer or the wheel.
func kindOf(method string, params any) InputKind {
	switch {
	case method == "Input.dispatchMouseEvent":
		event := wire.JSON(params)
		if bytes.Contains(event, []byte(`"mouseMoved"`)) || bytes.Contains(event, []byte(`"mouseWheel"`)) {
			return ""
		}
		return PressInput
	case method == "Input.dispatchKeyEvent", method == "Input.insertText", method == "Input.imeSetComposition":
		return KeyInput
	case strings.HasPrefix(method, "Input.") && !strings.HasPrefix(method, "Input.set"):
		return PressInput
	}
	return ""
}

// Begin notes that a command is being sent. The function that it returns notes the answer.
func (l *InputLog) Begin(method string, params any) (answered func()) {
	kind := kindOf(method, params)
	if kind == "" {
		return func() {}
	}
	input := &sentInput{kind: kind, from: time.Now()}
	if method == "Input.dispatchMouseEvent" {
		input.up = bytes.Contains(wire.JSON(params), []byte(`"mouseReleased"`))
		input.down = !input.up
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sent = append(l.sent, input)
	if len(l.sent) > keptInputs {
		l.sent = l.sent[1:]
		l.since = l.sent[0].from
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		input.to = time.Now()
	}
}

// ForgetUntil says that the log knows nothing of the time before then.
func (l *InputLog) ForgetUntil(then time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.since = then
}

// Covers reports whether input of that kind was on its way at some time between from and to, or may have been for all that the log knows.
func (l *InputLog) Covers(kind InputKind, from, to time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return to.Before(l.since) || slices.ContainsFunc(l.sent, func(input *sentInput) bool {
		return (kind == AnyInput || kind == input.kind) && input.overlaps(from, to)
	})
}

// AccountsForPress is Covers for a press that a page has had. Of two during one click of the agent's, one is someone else's.
// A page may tell of the same press again.
func (l *InputLog) AccountsForPress(at time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if at.Before(l.since) || slices.ContainsFunc(l.sent, func(input *sentInput) bool { return input.press.Equal(at) }) {
		return true
	}
	for _, input := range l.sent {
		if input.kind != PressInput || input.up || !input.press.IsZero() || !input.overlaps(at, at) {
			continue
		}
		if input.down {
			input.press = at
		}
		return true
	}
	return false
}
