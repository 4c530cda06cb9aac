package routine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/routine/steplog"
)

// Holds says what a piece of a locator holds.
type Holds int

// Only the last two are compared with a page's text, and so can hold an input.
const (
	Syntax  Holds = iota // calls, selectors and regular expressions
	Text                 // a string, with its quotes
	OwnText              // a string of the form 'text="…"'
)

// Piece is a stretch of a locator.
type Piece struct {
	Source string
	Holds  Holds
}

var (
	chainStart = regexp.MustCompile(`^\s*(page\.)?(getBy\w+|locator|frameLocator)\(`)
	literal    = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`(?:[^`\\\\]|\\\\.)*`" + `|/(?:[^/\\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+/`)
	beforeText = regexp.MustCompile(`(\b(name|description|hasText|hasNotText)\s*:|\bgetBy(Text|Label|Placeholder|Title|AltText|TestId)\s*\()\s*$`)
	ownText    = regexp.MustCompile(`^'text="[^"\\]*"'$`)
)

// Pieces cuts a locator at the strings that are compared with a page's text.
func Pieces(target string) (pieces []Piece) {
	if !chainStart.MatchString(target) {
		return []Piece{{target, Syntax}}
	}
	done, previous := 0, 0
	for _, at := range literal.FindAllStringIndex(target, -1) {
		source, before := target[at[0]:at[1]], target[previous:at[0]]
		previous = at[1]
		holds := Syntax
		if source[0] != '/' && beforeText.MatchString(before) {
			holds = Text
		} else if ownText.MatchString(source) && strings.HasSuffix(before, "locator(") {
			holds = OwnText
		}
		if holds != Syntax {
			pieces, done = append(pieces, Piece{target[done:at[0]], Syntax}, Piece{source, holds}), at[1]
		}
	}
	return append(pieces, Piece{target[done:], Syntax})
}

// PinnedText returns a text in the step's target that has a fixed number beside an input, as "Bug #101: {{subject}}" does, or "".
func (s Step) PinnedText() string {
	for _, piece := range Pieces(textArgument(steplog.Entry{Args: s.Args}, "target")) {
		hasNumber := slices.ContainsFunc(Split(piece.Source), func(part Part) bool { return strings.ContainsAny(part.Text, "0123456789") })
		if piece.Holds == Text && hasNumber && namesIn(piece.Source) != nil {
			return piece.Source[1 : len(piece.Source)-1]
		}
	}
	return ""
}

var targetEncoders = map[Holds]encoder{
	Syntax:  refusing("a selector or a regular expression, but only in a text that a locator looks for"),
	Text:    inString(`\u`),
	OwnText: inString(`\\u`), // a string within a string
}

func inString(escapePrefix string) encoder {
	return func(name, value, _ string) (string, error) {
		if strings.TrimSpace(value) == "" {
			return "", fmt.Errorf("the input %s is empty, so it cannot find an element", name)
		}
		return escapeRunes(value, escapePrefix, func(r rune) bool { return r < ' ' || strings.ContainsRune("\\'\"`$", r) }), nil
	}
}

// expandTarget puts the values into a locator.
func (v Values) expandTarget(template string) (string, error) {
	var target strings.Builder
	for _, piece := range Pieces(template) {
		text, err := v.expand(piece.Source, targetEncoders[piece.Holds])
		if err != nil {
			return "", err
		}
		target.WriteString(text)
	}
	return target.String(), nil
}
