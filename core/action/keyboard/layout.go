package keyboard

import (
	"strconv"
	"strings"
	"sync"
)

// Where a key lies, as KeyboardEvent.location counts it.
const (
	leftSide  = 1
	rightSide = 2
	numpad    = 3
)

// key is one key of a US keyboard, or a character that such a keyboard lacks.
type key struct {
	name     string // KeyboardEvent.key
	shifted  string // the name while Shift is held, if that differs
	code     string // KeyboardEvent.code
	keyCode  int64
	location int64
	prints   bool  // the name is a character that the key types
	modifier int64 // the bit that is set while it is held
}

var (
	altKey     = key{name: "Alt", code: "AltLeft", keyCode: 18, location: leftSide, modifier: alt}
	controlKey = key{name: "Control", code: "ControlLeft", keyCode: 17, location: leftSide, modifier: control}
	metaKey    = key{name: "Meta", code: "MetaLeft", keyCode: 91, location: leftSide, modifier: meta}
	shiftKey   = key{name: "Shift", code: "ShiftLeft", keyCode: 16, location: leftSide, modifier: shift}
	enterKey   = key{name: "Enter", code: "Enter", keyCode: 13}
	tabKey     = key{name: "Tab", code: "Tab", keyCode: 9}
)

// otherKeys are those that follow no pattern.
var otherKeys = []key{
	altKey, controlKey, metaKey, shiftKey, enterKey, tabKey,
	{name: "Alt", code: "AltRight", keyCode: 18, location: rightSide, modifier: alt},
	{name: "Control", code: "ControlRight", keyCode: 17, location: rightSide, modifier: control},
	{name: "Meta", code: "MetaRight", keyCode: 92, location: rightSide, modifier: meta},
	{name: "Shift", code: "ShiftRight", keyCode: 16, location: rightSide, modifier: shift},
	{name: "Enter", code: "NumpadEnter", keyCode: 13, location: numpad},
	printing("Space", 32, " ", ""),
	printing("Semicolon", 186, ";", ":"),
	printing("Equal", 187, "=", "+"),
	printing("Comma", 188, ",", "<"),
	printing("Minus", 189, "-", "_"),
	printing("Period", 190, ".", ">"),
	printing("Slash", 191, "/", "?"),
	printing("Backquote", 192, "`", "~"),
	printing("BracketLeft", 219, "[", "{"),
	printing("Backslash", 220, `\`, "|"),
	printing("BracketRight", 221, "]", "}"),
	printing("Quote", 222, "'", `"`),
	onNumpad("Multiply", 106, "*"),
	onNumpad("Add", 107, "+"),
	onNumpad("Subtract", 109, "-"),
	onNumpad("Decimal", 110, "."),
	onNumpad("Divide", 111, "/"),
}

// functionKeys have one name for both key and code.
var functionKeys = map[string]int64{
	"Backspace": 8, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "PrintScreen": 44, "Insert": 45, "Delete": 46,
	"ContextMenu": 93, "NumLock": 144, "ScrollLock": 145, "AudioVolumeMute": 173, "AudioVolumeDown": 174,
	"AudioVolumeUp": 175, "MediaTrackNext": 176, "MediaTrackPrevious": 177, "MediaStop": 178, "MediaPlayPause": 179,
}

// aliases lead from what people call a key to its code.
var aliases = map[string]string{
	"alt": "AltLeft", "option": "AltLeft", "opt": "AltLeft", "shift": "ShiftLeft",
	"control": "ControlLeft", "ctrl": "ControlLeft",
	"meta": "MetaLeft", "cmd": "MetaLeft", "command": "MetaLeft", "super": "MetaLeft", "win": "MetaLeft",
	"return": "Enter", "esc": "Escape", "del": "Delete", "ins": "Insert", "spacebar": "Space", "menu": "ContextMenu",
	"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	"pgup": "PageUp", "pgdn": "PageDown", "pgdown": "PageDown",
}

func printing(code string, keyCode int64, name, shifted string) key {
	return key{name: name, shifted: shifted, code: code, keyCode: keyCode, prints: true}
}

// onNumpad makes a key of the numeric keypad, with NumLock on.
func onNumpad(code string, keyCode int64, name string) key {
	return key{name: name, code: "Numpad" + code, keyCode: keyCode, location: numpad, prints: true}
}

type layout struct {
	byName      map[string]key // by code or alias, in lower case
	byCharacter map[string]key // by what it types, with or without Shift
}

var usLayout = sync.OnceValue(func() layout {
	l := layout{
		byName:      map[string]key{},
		byCharacter: map[string]key{"\n": enterKey, "\r": enterKey, "\r\n": enterKey, "\t": tabKey},
	}
	for _, k := range otherKeys {
		l.add(k)
	}
	for name, keyCode := range functionKeys {
		l.add(key{name: name, code: name, keyCode: keyCode})
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		upper := string(letter)
		l.add(printing("Key"+upper, int64(letter), strings.ToLower(upper), upper))
	}
	for i, symbol := range ")!@#$%^&*(" {
		digit := strconv.Itoa(i)
		l.add(printing("Digit"+digit, int64('0'+i), digit, string(symbol)))
		l.add(onNumpad(digit, int64(96+i), digit))
	}
	for i := 1; i <= 24; i++ {
		name := "F" + strconv.Itoa(i)
		l.add(key{name: name, code: name, keyCode: int64(111 + i)})
	}
	for alias, code := range aliases {
		l.byName[alias] = l.byName[strings.ToLower(code)]
	}
	return l
})

func (l layout) add(k key) {
	l.byName[strings.ToLower(k.code)] = k
	if !k.prints || k.location == numpad {
		return
	}
	l.byCharacter[k.name] = k
	if k.shifted != "" {
		l.byCharacter[k.shifted] = k
	}
}

func (k key) isLetter() bool { return strings.HasPrefix(k.code, "Key") }

// nameWith returns KeyboardEvent.key while those modifiers are held.
func (k key) nameWith(modifiers int64) string {
	if modifiers&shift != 0 && k.shifted != "" {
		return k.shifted
	}
	return k.name
}

// textWith returns what the key types while those modifiers are held. A shortcut types nothing.
func (k key) textWith(modifiers int64) string {
	switch {
	case modifiers&^shift != 0:
		return ""
	case k.prints:
		return k.nameWith(modifiers)
	case k.name == enterKey.name:
		return "\r"
	}
	return ""
}
