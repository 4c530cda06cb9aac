package engine

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/google/go-cmp/cmp"

	"pi-browser/core/action/keyboard"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

const keyLogPage = `<textarea id=first></textarea><input id=second><script>
	window.log = [];
	for (const type of ['keydown', 'keypress', 'keyup']) addEventListener(type, e => {
		const held = ['alt', 'ctrl', 'meta', 'shift'].filter(name => e[name + 'Key']);
		if (e.isTrusted) log.push([type, e.key, e.code, e.keyCode, e.location, ...held].join(' '));
	});
	addEventListener('input', e => log.push('input ' + (e.data ?? e.inputType)));
</script>`

type keyLogTab struct{ testbrowser.Target }

func openKeyLog(t *testing.T) keyLogTab {
	return keyLogTab{openTab(t, site.New(t).Page(keyLogPage))}
}

// reset empties the log and puts the caret after value in the first field.
func (tab keyLogTab) reset(t *testing.T, value string) {
	testbrowser.Eval[any](t, tab, "first.value = `"+value+"`; second.value = ''; first.focus(); log = []")
}

func (tab keyLogTab) press(t *testing.T, mac bool, keys string) {
	t.Helper()
	for key := range strings.FieldsSeq(keys) {
		chord, err := keyboard.ParseChord(key, mac)
		if err == nil {
			err = keyboard.Keyboard{Session: tab, Mac: mac}.Press(testbrowser.Context(t), chord)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (tab keyLogTab) enter(t *testing.T, text string) {
	t.Helper()
	if err := (keyboard.Keyboard{Session: tab}).Type(testbrowser.Context(t), text); err != nil {
		t.Fatal(err)
	}
}

func (tab keyLogTab) expect(t *testing.T, expression string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, testbrowser.Eval[[]string](t, tab, expression)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", expression, diff)
	}
}

func TestPressSendsWhatAKeyboardWould(t *testing.T) {
	tab := openKeyLog(t)
	for key, want := range map[string][]string{
		"a":      {"keydown a KeyA 65 0", "keypress a KeyA 97 0", "input a", "keyup a KeyA 65 0"},
		"Space":  {"keydown   Space 32 0", "keypress   Space 32 0", "input  ", "keyup   Space 32 0"},
		"Enter":  {"keydown Enter Enter 13 0", "keypress Enter Enter 13 0", "input insertLineBreak", "keyup Enter Enter 13 0"},
		"Escape": {"keydown Escape Escape 27 0", "keyup Escape Escape 27 0"},
		"F2":     {"keydown F2 F2 113 0", "keyup F2 F2 113 0"},
		"Shift+Digit1": {
			"keydown Shift ShiftLeft 16 1 shift", "keydown ! Digit1 49 0 shift", "keypress ! Digit1 33 0 shift", "input !",
			"keyup ! Digit1 49 0 shift", "keyup Shift ShiftLeft 16 1",
		},
		"Control+Alt+K": {
			"keydown Control ControlLeft 17 1 ctrl", "keydown Alt AltLeft 18 1 alt ctrl", "keydown k KeyK 75 0 alt ctrl",
			"keyup k KeyK 75 0 alt ctrl", "keyup Alt AltLeft 18 1 ctrl", "keyup Control ControlLeft 17 1",
		},
		"ShiftRight": {"keydown Shift ShiftRight 16 2 shift", "keyup Shift ShiftRight 16 2"},
		"Numpad7":    {"keydown 7 Numpad7 103 3", "keypress 7 Numpad7 55 3", "input 7", "keyup 7 Numpad7 103 3"},
		"é":          {"keydown é  0 0", "keypress é  233 0", "input é", "keyup é  0 0"},
		"👩‍🚀":        {"input 👩‍🚀"},
	} {
		t.Run(key, func(t *testing.T) {
			tab.reset(t, "")
			tab.press(t, false, key)
			tab.expect(t, "log", want...)
		})
	}
}

func TestPressEdits(t *testing.T) {
	tab := openKeyLog(t)
	for _, c := range []struct {
		mac        bool
		keys, want string
	}{
		{false, "Backspace Left Left Delete", "one two the"},
		{false, "🎉", "one two three🎉"},
		{false, "Tab Shift+Tab A", "one two threeA"},
		// The commands work on any system, and no other has these shortcuts by itself.
		{true, "ControlOrMeta+A x", "x"},
		{true, "Meta+a Meta+c Right Meta+v", "one two threeone two three"},
		{true, "Alt+Shift+Left Meta+x Meta+Up Meta+v", "threeone two "},
		{true, "Alt+Backspace Alt+Backspace", "one "},
		{true, "Meta+Backspace x", "x"},
		{true, "x Meta+z", "one two three"},
		{true, "x Meta+z Meta+Shift+z", "one two threex"},
		{true, "Meta+Left Control+d Control+f Control+k", "n"},
		{true, "Backspace Left Left Delete Shift+Right y", "one two thy"},
	} {
		t.Run(c.keys, func(t *testing.T) {
			tab.reset(t, "one two three")
			tab.press(t, c.mac, c.keys)
			tab.expect(t, "[first.value]", c.want)
		})
	}
}

func TestTypeGoesKeyByKey(t *testing.T) {
	tab := openKeyLog(t)
	tab.reset(t, "")
	tab.enter(t, "A?")
	tab.expect(t, "log",
		"keydown A KeyA 65 0 shift", "keypress A KeyA 65 0 shift", "input A", "keyup A KeyA 65 0 shift",
		"keydown ? Slash 191 0 shift", "keypress ? Slash 63 0 shift", "input ?", "keyup ? Slash 191 0 shift")

	var ascii string
	for c := ' '; c <= '~'; c++ {
		ascii += string(c)
	}
	tab.reset(t, "")
	tab.enter(t, ascii)
	tab.expect(t, "[first.value, log.filter(line => line.startsWith('keydown')).map(line => line[8]).join('')]", ascii, ascii)

	tab.reset(t, "")
	tab.enter(t, "a\nb\r\nc\td")
	tab.expect(t, "[first.value, second.value]", "a\nb\nc", "d")
}

func TestTypeKeepsCharactersWhole(t *testing.T) {
	tab := openKeyLog(t)
	characters := []string{
		"é", "e\u0301", "東", "𠮷", "한", "\u1112\u1161\u11ab", "क्षि", "น้ำ", "م", "👩‍🚀", "👍🏽", "🇵🇹", "🇯🇵", "1\ufe0f\u20e3",
		"🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f", "❤\ufe0f", "x",
	}
	tab.reset(t, "")
	tab.enter(t, strings.Join(characters, ""))
	tab.expect(t, "log.filter(line => line.startsWith('input')).map(line => line.slice(6))", characters...)
	tab.expect(t, "[first.value]", strings.Join(characters, ""))
}

// cancellingSession ends a context once it has passed on so many commands.
type cancellingSession struct {
	cdp.Session
	left   int
	cancel context.CancelFunc
}

func (s *cancellingSession) Call(ctx context.Context, method string, params, result any) error {
	err := s.Session.Call(context.WithoutCancel(ctx), method, params, result)
	if s.left--; s.left == 0 {
		s.cancel()
	}
	return err
}

func TestTypeStopsWhenCancelled(t *testing.T) {
	tab := openKeyLog(t)
	tab.reset(t, "")
	ctx, cancel := context.WithCancel(testbrowser.Context(t))
	defer cancel()
	session := &cancellingSession{Session: tab, left: 4, cancel: cancel}
	if err := (keyboard.Keyboard{Session: session}).Type(ctx, "abcdef"); !errors.Is(err, context.Canceled) {
		t.Errorf("Type returned %v", err)
	}
	tab.expect(t, "[first.value]", "ab")
}
