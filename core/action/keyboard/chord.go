package keyboard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/wire"
)

// The bits of CDP's modifier mask.
const (
	alt int64 = 1 << iota
	control
	meta
	shift
)

const (
	possibleModifiers = "Alt, Control, ControlOrMeta, Meta or Shift"
	possibleKeys      = "one character, Enter, Tab, Escape, Space, Backspace, Delete, Insert, Home, End, PageUp, PageDown, " +
		"ArrowUp, ArrowDown, ArrowLeft, ArrowRight, F1 to F24, or a code such as KeyA, Digit1 or Numpad1"
)

// Chord is a key, and the modifiers that are held while it is pressed.
type Chord struct {
	held []key
	key  key
}

// String spells the chord in a way that ParseChord reads back.
func (c Chord) String() string {
	var spelled strings.Builder
	for _, k := range c.held {
		spelled.WriteString(k.spelling() + "+")
	}
	return spelled.String() + c.key.spelling()
}

// Physical is String with a key that Shift changes given by its code, as in Shift+KeyA.
func (c Chord) Physical() string {
	if c.key.shifted == "" || !slices.ContainsFunc(c.held, shiftKey.sameModifier) {
		return c.String()
	}
	return strings.TrimSuffix(c.String(), c.key.spelling()) + c.key.code
}

func (k key) spelling() string {
	if k.code == "" || k.location == leftSide || k.shifted != "" {
		return k.name
	}
	return k.code
}

// ParseChord reads a key with its modifiers, such as "Enter" or "Control+a".
// On a Mac, ControlOrMeta is Meta.
//
// A character that needs Shift brings it along, except for a letter in a
// shortcut: whoever writes "Control+A" does not mean Control+Shift+A.
func ParseChord(key string, mac bool) (Chord, error) {
	modifiers, last := splitChord(key)
	var c Chord
	for _, name := range modifiers {
		modifier, err := findModifier(name, mac)
		if err != nil {
			return Chord{}, wire.Errorf(wire.InvalidArgument, "key %.60q: %v Only the last part of a chord may be another key.", key, err)
		}
		c.hold(modifier)
	}
	if last == "" || len(last) > 1 && strings.HasSuffix(last, "+") {
		return Chord{}, wire.Errorf(wire.InvalidArgument, "key %.60q names no key to press. Use %s.", key, possibleKeys)
	}
	if strings.EqualFold(last, "plus") {
		last = "+"
	}
	var known bool
	if c.key, known = findKey(last, mac); !known {
		return Chord{}, wire.Errorf(wire.InvalidArgument,
			"key: %.60q is not a key. Use %s; put modifiers first, as in ControlOrMeta+a. To enter text, type it.", last, possibleKeys)
	}
	if last == c.key.shifted && (len(c.held) == 0 || !c.key.isLetter()) {
		c.hold(shiftKey)
	}
	c.held = slices.DeleteFunc(c.held, c.key.sameModifier)
	return c, nil
}

// splitChord minds that the last key may itself be a plus sign or white space.
func splitChord(chord string) (modifiers []string, last string) {
	if trimmed := strings.TrimSpace(chord); trimmed != "" && !strings.HasSuffix(trimmed, "+") {
		chord = trimmed
	}
	cut := strings.LastIndexByte(chord[:max(len(chord)-1, 0)], '+')
	if last = chord[cut+1:]; strings.TrimSpace(last) != "" {
		last = strings.TrimSpace(last)
	}
	if cut < 0 {
		return nil, last
	}
	return strings.Split(chord[:cut], "+"), last
}

func (c *Chord) hold(modifier key) {
	if !slices.ContainsFunc(c.held, modifier.sameModifier) {
		c.held = append(c.held, modifier)
	}
}

func (k key) sameModifier(other key) bool { return k.modifier == other.modifier }

var withoutSeparators = strings.NewReplacer(" ", "", "_", "", "-", "")

func findKey(name string, mac bool) (key, bool) {
	if k, ok := usLayout().byCharacter[name]; ok {
		return k, true
	}
	if first, _ := utf8.DecodeRuneInString(name); first != utf8.RuneError && !unicode.IsControl(first) && graphemeLength(name) == len(name) {
		return key{name: name, prints: true}, true
	}
	name = strings.ToLower(withoutSeparators.Replace(name))
	switch name {
	case "controlormeta", "ctrlormeta", "cmdorctrl", "ctrlorcmd", "commandorcontrol", "mod":
		if mac {
			return metaKey, true
		}
		return controlKey, true
	}
	k, ok := usLayout().byName[name]
	return k, ok
}

func findModifier(name string, mac bool) (key, error) {
	k, _ := findKey(name, mac)
	if k.modifier == 0 {
		return key{}, wire.Errorf(wire.InvalidArgument, "%.60q is not a modifier. Use %s.", name, possibleModifiers)
	}
	return k, nil
}

// Modifiers returns the mask that CDP's mouse events take for the named modifiers.
func Modifiers(names []string, mac bool) (int64, error) {
	var mask int64
	for _, name := range names {
		k, err := findModifier(name, mac)
		if err != nil {
			return 0, wire.Errorf(wire.InvalidArgument, "modifiers: %v", err)
		}
		mask |= k.modifier
	}
	return mask, nil
}
