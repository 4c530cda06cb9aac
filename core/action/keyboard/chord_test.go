package keyboard

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/core/wire"
)

func TestParseChord(t *testing.T) {
	for written, want := range map[string]string{
		"Enter": "Enter", "return": "Enter", "\n": "Enter", "ESC": "Escape", "Up": "ArrowUp", "Del": "Delete",
		"PgDn": "PageDown", "page_down": "PageDown", "Page Up": "PageUp", "f5": "F5", "F24": "F24",
		"a": "a", "KeyA": "a", "A": "Shift+a", "Digit1": "1", "!": "Shift+1", "-": "-", "_": "Shift+-",
		" ": "Space", "space": "Space", "Control+ ": "Control+Space",
		"+": "Shift+=", "Control++": "Control+Shift+=", "Ctrl + +": "Control+Shift+=", "ctrl+plus": "Control+Shift+=",
		"Control+a": "Control+a", "Control+A": "Control+a", "ControlOrMeta+A": "Control+a", " Ctrl + Shift + K ": "Control+Shift+k",
		"Cmd+Option+i": "Meta+Alt+i", "Shift+Tab": "Shift+Tab", "Ctrl+Control+a": "Control+a",
		"Shift": "Shift", "Shift+Shift": "Shift", "Control+ShiftRight": "Control+ShiftRight",
		"numpad7": "Numpad7", "NumpadAdd": "NumpadAdd", "NumpadEnter": "NumpadEnter",
		"é": "é", "Alt+ß": "Alt+ß", "👩‍🚀": "👩‍🚀",
	} {
		if chord, err := ParseChord(written, false); err != nil || chord.String() != want {
			t.Errorf("ParseChord(%q) = %q, %v; want %q", written, chord, err, want)
		}
	}
	if chord, err := ParseChord("ControlOrMeta+A", true); err != nil || chord.String() != "Meta+a" {
		t.Errorf("on a Mac, ControlOrMeta+A is %q, %v", chord, err)
	}
}

func TestParseChordNamesTheBadPart(t *testing.T) {
	for written, wants := range map[string][]string{
		"":            {"no key", "Enter"},
		"Control+":    {`"Control+"`, "no key"},
		"Entr":        {`"Entr"`, "Enter, Tab"},
		"Shift+hello": {`"hello"`, "type it"},
		"F25":         {`"F25"`, "F1 to F24"},
		"Hyper+a":     {`"Hyper"`, "ControlOrMeta"},
		"a+b":         {`"a" is not a modifier`},
		"+a":          {`"" is not a modifier`},
		"\x00":        {`"\x00"`},
		"\xff":        {`"\xff"`},
	} {
		_, err := ParseChord(written, false)
		if !wire.HasCode(err, wire.InvalidArgument) {
			t.Errorf("ParseChord(%q) gave %v", written, err)
			continue
		}
		for _, want := range wants {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("ParseChord(%q) said %q, without %q", written, err, want)
			}
		}
	}
}

func TestModifiers(t *testing.T) {
	for _, c := range []struct {
		names []string
		mac   bool
		want  int64
	}{
		{nil, false, 0},
		{[]string{"Alt"}, false, 1},
		{[]string{"ControlOrMeta"}, false, 2},
		{[]string{"ControlOrMeta"}, true, 4},
		{[]string{"Shift", "ctrl", "Control", "Meta"}, false, 14},
	} {
		if got, err := Modifiers(c.names, c.mac); err != nil || got != c.want {
			t.Errorf("Modifiers(%q, %t) = %d, %v; want %d", c.names, c.mac, got, err, c.want)
		}
	}
	if _, err := Modifiers([]string{"Shift", "Enter"}, false); !wire.HasCode(err, wire.InvalidArgument) || !strings.Contains(err.Error(), `"Enter"`) {
		t.Errorf("Enter as a modifier gave %v", err)
	}
}

func TestAnyChordIsRefusedOrSpelledSoThatItReadsBack(t *testing.T) {
	modifier := rapid.SampledFrom([]string{"Alt", "ctrl", "ControlOrMeta", "CMD", "Shift", "ShiftRight"})
	names := slices.Concat(slices.Sorted(maps.Keys(usLayout().byName)), slices.Sorted(maps.Keys(usLayout().byCharacter)))
	rapid.Check(t, func(t *rapid.T) {
		mac := rapid.Bool().Draw(t, "mac")
		last := rapid.OneOf(rapid.SampledFrom(names), rapid.StringN(0, 3, -1)).Draw(t, "key")
		written := strings.Join(append(rapid.SliceOfN(modifier, 0, 4).Draw(t, "modifiers"), last), "+")
		chord, err := ParseChord(written, mac)
		if err != nil {
			if slices.Contains(names, last) || !wire.HasCode(err, wire.InvalidArgument) {
				t.Fatalf("%q: %v", written, err)
			}
			return
		}
		again, err := ParseChord(chord.String(), mac)
		if err != nil || again.key != chord.key || !slices.Equal(again.held, chord.held) {
			t.Fatalf("%q is spelled %q, which reads as %q, %v", written, chord, again, err)
		}
	})
}
