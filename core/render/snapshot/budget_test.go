package snapshot

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

var (
	omission   = regexp.MustCompile(`^\[(\d+) more lines: browser_snapshot \{"cursor": "(.+)"\}\]$`)
	lineNumber = regexp.MustCompile(`^ *line (\d+)`)
)

// numbered returns lines that start with their own index.
func numbered(count int) []Line {
	lines := make([]Line, count)
	for i := range lines {
		lines[i].Text = fmt.Sprint("line ", i)
	}
	return lines
}

func drawLines(t *rapid.T) []Line {
	lines := numbered(rapid.IntRange(1, 150).Draw(t, "lines"))
	for i := range lines {
		l := &lines[i]
		if i > 0 {
			l.Depth = rapid.IntRange(0, min(lines[i-1].Depth+1, 3)).Draw(t, "depth")
		}
		l.Text += strings.Repeat(" word", rapid.IntRange(0, 12).Draw(t, "words"))
		l.InView = rapid.Bool().Draw(t, "in view")
		l.zone = rapid.SampledFrom([]zone{0, 0, 0, surrounding}).Draw(t, "zone")
		if rapid.Bool().Draw(t, "has a ref") {
			l.Text, l.Nodes = l.Text+refMark, []*dom.Node{{}}
		}
	}
	return lines
}

// checkReply checks that a reply prints or counts each line from first on, in order.
// It returns the indexes of the printed lines, and the cursors of the omissions by their first line.
func checkReply(t *rapid.T, reply string, first, total int) (shown []int, cursors map[int]string) {
	cursors, next := map[int]string{}, first
	for line := range strings.SplitSeq(reply, "\n") {
		if note := omission.FindStringSubmatch(line); note != nil {
			count, _ := strconv.Atoi(note[1])
			cursors[next], next = note[2], next+count
			continue
		}
		index, _ := strconv.Atoi(lineNumber.FindStringSubmatch(line)[1])
		if index < first && next == first {
			continue // the first line lies under it
		}
		if index != next {
			t.Fatalf("line %d came in the place of %d:\n%s", index, next, reply)
		}
		shown, next = append(shown, index), next+1
	}
	if next != total {
		t.Fatalf("the reply accounts for %d of %d lines:\n%s", next, total, reply)
	}
	return shown, cursors
}

func TestBudgetMarksEveryOmissionAndCursorsReachEveryLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines, budget := drawLines(t), rapid.IntRange(800, 4000).Draw(t, "budget")
		reached, followed := map[int]bool{}, map[int]bool{}
		var follow func(reply string, first int)
		follow = func(reply string, first int) {
			if len(reply) > budget {
				t.Fatalf("the reply has %d characters:\n%s", len(reply), reply)
			}
			shown, cursors := checkReply(t, reply, first, len(lines))
			for _, index := range shown {
				reached[index] = true
			}
			for start, cursor := range cursors {
				if followed[start] {
					continue
				}
				followed[start] = true
				next, err := pagerOf(lines, budget).FromCursor(cursor)
				if err != nil {
					t.Fatal(err)
				}
				follow(next, start)
			}
		}
		follow(pagerOf(lines, budget).FromView(), 0)
		if len(reached) != len(lines) {
			t.Fatalf("%d of %d lines were reached", len(reached), len(lines))
		}
	})
}

func TestViewComesFirst(t *testing.T) {
	lines := numbered(1000)
	lines[500].InView, lines[501].InView = true, true
	reply := pagerOf(lines, 500).FromView()
	if !strings.HasPrefix(reply, "[500 more lines: ") || !strings.Contains(reply, "]\nline 500\nline 501\nline 502\n") {
		t.Error(reply)
	}
}

func TestCursorFindsItsLineAfterThePageHasShifted(t *testing.T) {
	lines := numbered(10)
	cursor := pagerOf(lines, DefaultBudget).cursor(8)
	reply, err := pagerOf(lines[3:], DefaultBudget).FromCursor(cursor)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, reply, "line 8", "line 9")
	for _, bad := range []string{cursor, "next", "-1-0"} {
		if _, err := pagerOf(lines[:8], DefaultBudget).FromCursor(bad); !wire.HasCode(err, wire.InvalidArgument) {
			t.Errorf("cursor %q gave %v", bad, err)
		}
	}
}

func TestFind(t *testing.T) {
	find := func(lines []Line, budget int, text, cursor string) string {
		reply, err := pagerOf(lines, budget).Find(text, cursor)
		if err != nil {
			t.Fatal(err)
		}
		return reply
	}
	var items string
	for word := range strings.FieldsSeq("ant bee cat dog eel fox gnu") {
		items += paragraph(word)
	}
	lines := linesOf(t, block("main", items))
	expect(t, find(lines, DefaultBudget, "EEL", ""), "main [e1]", "[…]", "  > dog", "  > eel", "  > fox")
	expect(t, find(lines, DefaultBudget, "yak", ""), `[No line of 8 has "yak"]`)

	more := regexp.MustCompile(`\[\d+ more matches: add "cursor": "(.+)"\]$`)
	lines, all := numbered(300), ""
	for cursor, calls := "", 0; calls < len(lines); calls++ {
		reply := find(lines, 500, "7", cursor)
		all += reply + "\n"
		note := more.FindStringSubmatch(reply)
		if note == nil {
			break
		}
		cursor = note[1]
	}
	for _, l := range lines {
		if strings.Contains(l.Text, "7") && !strings.Contains(all, l.Text+"\n") {
			t.Errorf("no reply has %q", l.Text)
		}
	}
}
