package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"pi-browser/core/text/quote"
)

// meter keeps one line of progress on standard error, if that is a terminal. It is safe for concurrent use.
type meter struct {
	started time.Time

	mu    sync.Mutex
	timer *time.Timer // nil if there is nothing to show, or no more
	text  string
	shown int // characters
}

// The latest meter. A terminal has room for one.
var latestMeter atomic.Pointer[meter]

func startMeter() *meter {
	m := &meter{started: time.Now(), text: "Waiting for the browser"}
	latestMeter.Store(m)
	if term.IsTerminal(int(os.Stderr.Fd())) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.timer = time.AfterFunc(time.Second, func() { m.show("") })
	}
	return m
}

// show draws the line, with new text unless that is empty.
func (m *meter) show(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	m.text = cmp.Or(quote.Line(text), m.text)
	m.timer.Reset(time.Second)
	width, _, _ := term.GetSize(int(os.Stderr.Fd()))
	line := fmt.Sprintf("[%ds] %s", int(time.Since(m.started).Seconds()), m.text)
	m.erase()
	line = quote.Cut(line, max(cmp.Or(width, 80)-1, 2)) // a line that wraps cannot be erased
	m.shown = utf8.RuneCountInString(line)
	fmt.Fprint(os.Stderr, line)
}

// erase uses no escape codes, which not every terminal knows. The lock must be held.
func (m *meter) erase() {
	if m.shown > 0 {
		fmt.Fprint(os.Stderr, "\r", strings.Repeat(" ", m.shown), "\r")
		m.shown = 0
	}
}

// aside runs write with the line out of its way.
func (m *meter) aside(write func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.erase()
	write()
}

// asideOfMeter is aside for what does not know whether there is a meter.
func asideOfMeter(write func()) { cmp.Or(latestMeter.Load(), &meter{}).aside(write) }

func (m *meter) stop() {
	m.aside(func() {
		if m.timer != nil {
			m.timer.Stop()
			m.timer = nil
		}
	})
}
