package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
)

// do makes a command's one call, and prints the reply.
func (c caller) do(method string, args wire.RawJSON) error {
	if tool := findTool(method); c.tab != "" && tool.Name != "" && property(tool, "tabId") == nil {
		return usagef("--tab does not go with %s, which works in no one tab", shortName(tool))
	}
	reply := c.callWithProgress(method, args)
	if c.IsSet(fromEnv) {
		reply = withheld(reply, c.String(fromEnv))
	}
	return c.report(reply)
}

// callWithProgress makes a call, with its progress on the terminal.
func (c caller) callWithProgress(method string, args wire.RawJSON) wire.Reply {
	progress := startProgress()
	defer progress.stop()
	return c.call(client.WithProgress(c.ctx, progress.show), method, args)
}

func (in invocation) report(reply wire.Reply) error {
	if reply.OK || in.Bool("json") {
		in.print(reply.Text, reply)
	} else {
		fmt.Fprintln(os.Stderr, reply.Text)
	}
	if reply.Failed(wire.ConfirmationRequired) {
		return errHeld
	}
	if !reply.OK {
		return errReported
	}
	return nil
}

// print writes a result: text for people, or value with --json.
func (in invocation) print(text string, value any) {
	if in.Bool("json") {
		text = string(wire.JSON(value))
	}
	fmt.Println(text)
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// joinNotes leaves out the empty ones.
func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")
}

// progressLine keeps one line of progress on standard error, if that is a terminal. It is safe for concurrent use.
type progressLine struct {
	started time.Time

	mu    sync.Mutex
	timer *time.Timer // nil if there is nothing to show, or no more
	text  string
	shown int // characters
}

// The latest line. A terminal has room for one.
var latestProgress atomic.Pointer[progressLine]

func startProgress() *progressLine {
	p := &progressLine{started: time.Now(), text: "Waiting for the browser"}
	latestProgress.Store(p)
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.timer = time.AfterFunc(time.Second, func() { p.show("") })
	}
	return p
}

// show draws the line, with new text unless that is empty.
func (p *progressLine) show(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.text = cmp.Or(quote.Line(text), p.text)
	p.timer.Reset(time.Second)
	width, _, _ := term.GetSize(int(os.Stderr.Fd()))
	line := fmt.Sprintf("[%ds] %s", int(time.Since(p.started).Seconds()), p.text)
	p.erase()
	line = quote.Cut(line, max(cmp.Or(width, 80)-1, 2)) // a line that wraps cannot be erased
	p.shown = utf8.RuneCountInString(line)
	fmt.Fprint(os.Stderr, line)
}

// erase uses no escape codes, which not every terminal knows. The lock must be held.
func (p *progressLine) erase() {
	if p.shown > 0 {
		fmt.Fprint(os.Stderr, "\r", strings.Repeat(" ", p.shown), "\r")
		p.shown = 0
	}
}

// hideDuring runs write with the line out of its way.
func (p *progressLine) hideDuring(write func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	write()
}

// withoutProgress is hideDuring for a caller that does not know whether there is a line.
func withoutProgress(write func()) { cmp.Or(latestProgress.Load(), &progressLine{}).hideDuring(write) }

func (p *progressLine) stop() {
	p.hideDuring(func() {
		if p.timer != nil {
			p.timer.Stop()
			p.timer = nil
		}
	})
}
