package sourcemap

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/text/wording"
)

// frameLine matches a frame as V8 writes it, with or without a function's name.
var frameLine = regexp.MustCompile(`^(\s+at (?:.* )?\(?)(\S+):([1-9]\d{0,8}):([1-9]\d{0,8})(\)?)$`)

// stackLine is a line of text, which is a frame if it has a position.
type stackLine struct {
	before, after string
	Position
}

func (l stackLine) isFrame() bool { return l.URL != "" }

func (l stackLine) String() string {
	if !l.isFrame() {
		return l.before
	}
	return fmt.Sprintf("%s%s:%d%s", l.before, l.Position, l.Column, l.after)
}

func parseStack(text string) (lines []stackLine) {
	for line := range strings.SplitSeq(text, "\n") {
		match := frameLine.FindStringSubmatch(line)
		if match == nil {
			lines = append(lines, stackLine{before: line})
			continue
		}
		number, _ := strconv.Atoi(match[3]) // the pattern allows only what fits
		column, _ := strconv.Atoi(match[4])
		lines = append(lines, stackLine{match[1], match[5], Position{URL: match[2], Line: number, Column: column}})
	}
	return lines
}

// Frames returns the positions in an error's stack, innermost first.
func Frames(stack string) (positions []Position) {
	for _, line := range parseStack(stack) {
		if line.isFrame() {
			positions = append(positions, line.Position)
		}
	}
	return positions
}

// rewrite puts originals, one for each frame, into a stack. It folds library frames, but for the one that threw.
func rewrite(stack string, originals []Position) string {
	var written []string
	folded, inStack := 0, false
	for _, line := range parseStack(stack) {
		innermost := !inStack
		inStack = line.isFrame() || strings.HasPrefix(line.before, "    at ") // a built-in function has no position
		if line.isFrame() {
			line.Position, originals = originals[0], originals[1:]
		}
		if innermost || !line.IsLibrary() {
			written, folded = append(written, line.String()), 0
			continue
		}
		if folded > 0 {
			written = written[:len(written)-1]
		}
		folded++
		written = append(written, "    … "+wording.Count(folded, "library frame"))
	}
	return strings.Join(written, "\n")
}

// Logged is a console message with its originals.
type Logged struct{ Text, Place string }

// Messages returns the text, with its stack, and the place of each console message. The console must be listened to.
func (r Resolver) Messages(ctx context.Context, messages []*journal.Message) []Logged {
	logged, ends := make([]Logged, len(messages)), make([]int, len(messages))
	var positions []Position
	var moments []journal.Moment
	for i, m := range messages {
		logged[i] = Logged{strings.Join(append([]string{m.Text()}, m.Stack...), "\n    at "), m.Place}
		positions = append(append(positions, placeOf(m)), Frames(logged[i].Text)...)
		moments = append(moments, slices.Repeat([]journal.Moment{m.Heard}, len(positions)-len(moments))...)
		ends[i] = len(positions)
	}
	originals := r.resolve(ctx, positions, func(i int) journal.Moment { return moments[i] })
	start := 0
	for i, end := range ends {
		if originals[start] != positions[start] {
			logged[i].Place = originals[start].String()
		}
		logged[i].Text, start = rewrite(logged[i].Text, originals[start+1:end]), end
	}
	return logged
}

// placeOf has no address if the message is not about a place in a script.
func placeOf(m *journal.Message) Position {
	if frames := Frames(fmt.Sprintf(" at %s:%d", m.Place, m.Column)); len(frames) == 1 {
		return frames[0]
	}
	return Position{}
}

// Thrown is an uncaught error.
type Thrown struct {
	Message string
	At      *Position // its innermost frame that is no library's, or else its innermost; nil if it has none
}

// Errors splits errors that these frames have just thrown, each a message and a stack, into what and where.
func (r Resolver) Errors(ctx context.Context, frames []*page.Frame, stacks []string) (all []Thrown) {
	originals := r.resolveNow(ctx, frames, Frames(strings.Join(stacks, "\n")))
	for _, stack := range stacks {
		message, _, _ := strings.Cut(stack, "\n    at ")
		thrown, count := Thrown{Message: message}, len(Frames(stack))
		if count > 0 {
			thrown.At = &originals[max(0, slices.IndexFunc(originals[:count], func(p Position) bool { return !p.IsLibrary() }))]
		}
		all, originals = append(all, thrown), originals[count:]
	}
	return all
}
