// Package keyboard presses keys in a page as a person at a US keyboard would.
package keyboard

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
)

// Keyboard sends keys to whatever has the focus in a tab. It keeps no state:
// every event carries its own modifiers, so a call that is cut short leaves none held for the next.
type Keyboard struct {
	Session cdp.Session
	Mac     bool // the browser runs on macOS
}

// Press holds the chord's modifiers, strikes its key, and lets go in reverse order.
func (k Keyboard) Press(ctx context.Context, chord Chord) error {
	var modifiers int64
	for _, held := range chord.held {
		modifiers |= held.modifier
		if err := k.down(ctx, held, modifiers); err != nil {
			return err
		}
	}
	if err := k.strike(ctx, chord.key, modifiers); err != nil {
		return err
	}
	for _, held := range slices.Backward(chord.held) {
		modifiers &^= held.modifier
		if err := k.up(ctx, held, modifiers); err != nil {
			return err
		}
	}
	return nil
}

// Type enters text key by key. A line break is Enter and a tab is Tab.
// A character that a US keyboard lacks comes from a key of its own or, if it has several code points, is inserted whole.
func (k Keyboard) Type(ctx context.Context, text string) error {
	for text != "" {
		length := graphemeLength(text)
		if err := k.typeCharacter(ctx, text[:length]); err != nil {
			return err
		}
		text = text[length:]
	}
	return nil
}

func (k Keyboard) typeCharacter(ctx context.Context, character string) error {
	struck, onKeyboard := usLayout().byCharacter[character]
	switch {
	case !onKeyboard && strings.ContainsFunc(character, unicode.IsControl):
		return k.insert(ctx, character)
	case !onKeyboard:
		return k.strike(ctx, key{name: character, prints: true}, 0)
	case character == struck.shifted:
		return k.strike(ctx, struck, shift)
	}
	return k.strike(ctx, struck, 0)
}

func (k Keyboard) strike(ctx context.Context, struck key, modifiers int64) error {
	// A key event has room for one code point only.
	if text := struck.textWith(modifiers); utf8.RuneCountInString(text) > 1 {
		return k.insert(ctx, text)
	}
	if err := k.down(ctx, struck, modifiers|struck.modifier); err != nil {
		return err
	}
	return k.up(ctx, struck, modifiers)
}

func (k Keyboard) down(ctx context.Context, pressed key, modifiers int64) error {
	event := keyEvent(input.DispatchKeyEventTypeRawKeyDown, pressed, modifiers)
	if text := pressed.textWith(modifiers); text != "" {
		event.Type, event.Text, event.UnmodifiedText = input.DispatchKeyEventTypeKeyDown, text, text
	}
	if k.Mac {
		event.Commands = macCommands(pressed, modifiers)
	}
	return send(ctx, k.Session, input.DispatchKeyEvent, event)
}

func (k Keyboard) up(ctx context.Context, released key, modifiers int64) error {
	return send(ctx, k.Session, input.DispatchKeyEvent, keyEvent(input.DispatchKeyEventTypeKeyUp, released, modifiers))
}

func (k Keyboard) insert(ctx context.Context, text string) error {
	return send(ctx, k.Session, input.InsertText, input.InsertTextParams{Text: text})
}

// keyEvent leaves out the native key code: with one, Chrome hands a key that the page ignores on to its own shortcuts.
func keyEvent(kind input.DispatchKeyEventType, k key, modifiers int64) input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{
		Type: kind, Modifiers: modifiers, Key: k.nameWith(modifiers), Code: k.code, WindowsVirtualKeyCode: k.keyCode,
	}
	if k.location == numpad {
		event.IsKeypad = new(true)
	} else {
		event.Location = k.location
	}
	return event
}

// send looks at ctx first, because a session may send a command before it does.
func send[P any](ctx context.Context, session cdp.Session, command cdp.Command[P, cdp.Empty], params P) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := cdp.Call(ctx, session, command, params)
	return err
}
