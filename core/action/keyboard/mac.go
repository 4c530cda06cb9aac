package keyboard

import (
	"fmt"
	"strings"
)

type shortcut struct {
	modifiers int64
	name      string
}

// On macOS the system turns keys into editing commands before a page gets them.
// Events from CDP pass it by, so they have to bring the commands along.
var macEdits = map[shortcut]string{
	{meta, "a"}:         "selectAll",
	{meta, "c"}:         "copy",
	{meta, "x"}:         "cut",
	{meta, "v"}:         "paste",
	{meta | shift, "v"}: "pasteAndMatchStyle",
	{meta, "z"}:         "undo",
	{meta | shift, "z"}: "redo",

	{0, "Backspace"}:       "deleteBackward",
	{shift, "Backspace"}:   "deleteBackward",
	{control, "Backspace"}: "deleteBackward",
	{alt, "Backspace"}:     "deleteWordBackward",
	{meta, "Backspace"}:    "deleteToBeginningOfLine",
	{0, "Delete"}:          "deleteForward",
	{alt, "Delete"}:        "deleteWordForward",
	{control, "h"}:         "deleteBackward",
	{control, "d"}:         "deleteForward",
	{control, "k"}:         "deleteToEndOfParagraph",
	{control, "y"}:         "yank",
	{control, "t"}:         "transpose",

	{shift, "Home"}: "moveToBeginningOfDocumentAndModifySelection",
	{shift, "End"}:  "moveToEndOfDocumentAndModifySelection",
}

// macMoves move the caret, and with Shift they extend the selection.
var macMoves = map[shortcut]string{
	{0, "ArrowLeft"}:     "moveLeft",
	{0, "ArrowRight"}:    "moveRight",
	{0, "ArrowUp"}:       "moveUp",
	{0, "ArrowDown"}:     "moveDown",
	{alt, "ArrowLeft"}:   "moveWordLeft",
	{alt, "ArrowRight"}:  "moveWordRight",
	{alt, "ArrowUp"}:     "moveToBeginningOfParagraph",
	{alt, "ArrowDown"}:   "moveToEndOfParagraph",
	{meta, "ArrowLeft"}:  "moveToLeftEndOfLine",
	{meta, "ArrowRight"}: "moveToRightEndOfLine",
	{meta, "ArrowUp"}:    "moveToBeginningOfDocument",
	{meta, "ArrowDown"}:  "moveToEndOfDocument",
	{control, "a"}:       "moveToBeginningOfParagraph",
	{control, "e"}:       "moveToEndOfParagraph",
	{control, "b"}:       "moveBackward",
	{control, "f"}:       "moveForward",
	{control, "p"}:       "moveUp",
	{control, "n"}:       "moveDown",
}

func macCommands(k key, modifiers int64) []string {
	if edit, ok := macEdits[shortcut{modifiers, k.name}]; ok {
		return []string{edit}
	}
	move, ok := macMoves[shortcut{modifiers &^ shift, k.name}]
	if !ok {
		return nil
	}
	if modifiers&shift != 0 {
		move += "AndModifySelection"
	}
	return []string{move}
}

// MacAdvice says how to do on macOS what the chord does elsewhere, if it is an editing shortcut that differs.
func (c Chord) MacAdvice() string {
	if len(c.held) != 1 || c.held[0].modifier != control || macEdits[shortcut{meta, strings.ToLower(c.key.name)}] == "" || !c.key.isLetter() {
		return ""
	}
	return fmt.Sprintf("The browser is on macOS, where %s does not do what it does on Windows and Linux. For that, press ControlOrMeta+%s.", c, c.key.name)
}

// MacClickAdvice is MacAdvice for the modifiers of a click with the left button.
func MacClickAdvice(modifiers int64) string {
	if modifiers&control == 0 {
		return ""
	}
	return "The browser is on macOS, where a click with Control opens the context menu. To add to a selection or open a tab, use ControlOrMeta."
}
