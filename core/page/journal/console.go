package journal

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	// Problems and other messages are kept apart, so that a chatty page does not push out its own errors.
	keptMessages = 500
	// Chrome replays up to 1,000 messages a process.
	rememberedMessages = 10_000
	maxMessageLength   = 4000
	maxStackFrames     = 8
)

// Level is how grave a message is.
type Level string

// Rank orders levels, from debug to error.
func (l Level) Rank() int {
	switch l {
	case "debug":
		return 0
	case "warning":
		return 2
	case "error":
		return 3
	}
	return 1
}

// Message is one entry of the console.
type Message struct {
	Level Level
	Parts []Part
	Place string   // the script and line, or the resource, that it is about
	Stack []string // innermost first
	Time  float64  // in milliseconds since 1970
	Child string   // the session that holds its objects
	// Column is that of Place, counted from 1, or 0. With Heard it tells which code the message is about.
	Column int
	Heard  Moment

	epoch int
}

// Text returns the message as the console would print it.
func (m *Message) Text() string {
	var texts []string
	for _, part := range m.Parts {
		texts = append(texts, part.Text)
	}
	return quote.Cut(strings.Join(texts, ""), maxMessageLength)
}

// Console holds the latest messages.
type Console struct {
	// Wanted is set once the console has been read, and so is worth listening to.
	Wanted atomic.Bool

	mu               sync.Mutex
	problems, others []*Message
	dropped          int
	gaps             []Gap
	epoch            int // object ids mean something only in the one they were given in
	// Chrome replays its messages each time it is asked for them, so recent ones are remembered, cleared or not.
	seen, seenBefore map[uint64]bool
}

// ForgetObjects says that the browser has let go of the objects in the messages so far.
func (c *Console) ForgetObjects() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.epoch++
}

// Gap is where a session's messages stopped being listened to.
type Gap struct {
	Child  string
	Domain string  // Runtime or Log, each of which keeps its own messages for a replay
	After  float64 // the time of the last message before it
}

// MarkGap says that messages may have been missed without being counted, unless a replay reaches back to before the gap.
func (c *Console) MarkGap(gap Gap) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.ContainsFunc(c.gaps, func(earlier Gap) bool { return earlier.Child == gap.Child && earlier.Domain == gap.Domain }) {
		c.gaps = append(c.gaps, gap)
	}
}

// Incomplete reports whether a gap is open. The count that Read gives is then a lower bound.
func (c *Console) Incomplete() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.gaps) > 0
}

// Read returns the messages, oldest first, and how many were lost for lack of room.
// Readers take turns, and may put an object's text in the place of its id.
func (c *Console) Read(andClear bool) (messages []*Message, dropped int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	messages, dropped = slices.Concat(c.others, c.problems), c.dropped
	slices.SortStableFunc(messages, func(a, b *Message) int { return cmp.Compare(a.Time, b.Time) })
	for _, m := range messages {
		for i := range m.Parts {
			if m.epoch != c.epoch {
				m.Parts[i].Object = ""
			}
		}
	}
	if andClear {
		c.problems, c.others, c.dropped, c.gaps = nil, nil, 0, nil
	}
	return messages, dropped
}

var seed = maphash.MakeSeed()

func (c *Console) note(f wire.Frame, heard Moment) (known bool) {
	m := decodeMessage(f)
	if m == nil {
		return false
	}
	type identity struct {
		time  float64
		level Level
		place string
		lead  string // an object's text differs in a replay, which has no previews
	}
	id := identity{time: m.Time, level: m.Level, place: m.Place}
	if len(m.Parts) > 0 && m.Parts[0].plain {
		id.lead = m.Parts[0].Text
	}
	key := maphash.Comparable(seed, id)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen[key] || c.seenBefore[key] {
		c.gaps = slices.DeleteFunc(c.gaps, func(gap Gap) bool {
			return gap.Child == f.Child && strings.HasPrefix(f.Method, gap.Domain) && m.Time < gap.After
		})
		return true
	}
	if c.seen == nil || len(c.seen) == rememberedMessages {
		c.seen, c.seenBefore = map[uint64]bool{}, c.seen
	}
	c.seen[key], m.Child, m.Heard, m.epoch = true, f.Child, heard, c.epoch
	kept := &c.others
	if m.Level.Rank() >= Level("warning").Rank() {
		kept = &c.problems
	}
	*kept = append(*kept, m)
	if len(*kept) > keptMessages {
		(*kept)[0], *kept = nil, (*kept)[1:]
		c.dropped++
	}
	return false
}

type callFrame struct {
	Function string `json:"functionName"`
	URL      string `json:"url"`
	Line     *int   `json:"lineNumber"`
	Column   *int   `json:"columnNumber"`
}

// column counts from 1, and is 0 if the frame has no position.
func (f callFrame) column() int {
	if f.URL == "" || f.Line == nil || f.Column == nil {
		return 0
	}
	return *f.Column + 1
}

func (f callFrame) String() string {
	text := strings.TrimSpace(quote.Cut(f.Function, 100) + " " + f.place())
	if f.column() == 0 {
		return text
	}
	return fmt.Sprintf("%s:%d", text, f.column())
}

func (f callFrame) place() string {
	if f.URL == "" || f.Line == nil {
		return quote.Cut(f.URL, maxURLLength)
	}
	return fmt.Sprintf("%s:%d", quote.Cut(f.URL, maxURLLength), *f.Line+1)
}

// report has the members of the three kinds of event that make a message.
type report struct {
	Type      string  `json:"type"`
	Level     Level   `json:"level"`
	Text      string  `json:"text"`
	Args      []value `json:"args"`
	Exception *value  `json:"exception"`
	Time      float64 `json:"timestamp"`
	URL       string  `json:"url"`
	Line      *int    `json:"lineNumber"`
	Column    *int    `json:"columnNumber"`
	Trace     struct {
		Frames []callFrame `json:"callFrames"`
	} `json:"stackTrace"`

	Thrown *report `json:"exceptionDetails"`
	Entry  *report `json:"entry"`
}

var levels = map[string]Level{"debug": "debug", "verbose": "debug", "info": "info", "warning": "warning", "error": "error", "assert": "error"}

func decodeMessage(f wire.Frame) *Message {
	if f.Method != "Runtime.consoleAPICalled" && f.Method != "Runtime.exceptionThrown" && f.Method != "Log.entryAdded" {
		return nil
	}
	var r report
	if wire.ParseJSON(f.Body, &r) != nil || r.Type == "endGroup" || r.Type == "clear" {
		return nil
	}
	m := &Message{Level: cmp.Or(levels[r.Type], "log"), Time: r.Time}
	switch {
	case r.Thrown != nil:
		r, m.Level = *r.Thrown, "error"
		m.Parts = thrownParts(r)
	case r.Entry != nil:
		r = *r.Entry
		m.Level, m.Time, m.Parts = cmp.Or(levels[string(r.Level)], "log"), r.Time, []Part{plainPart(r.Text)}
	case r.Type == "assert":
		m.Parts = append([]Part{plainPart("Assertion failed: ")}, format(r.Args)...)
	default:
		m.Parts = format(r.Args)
	}
	frames := r.Trace.Frames
	at := callFrame{URL: r.URL, Line: r.Line, Column: r.Column}
	// The browser's own messages have their column only in the stack.
	if len(frames) > 0 && (at.URL == "" || at.Column == nil && at.place() == frames[0].place()) {
		at = frames[0]
	}
	m.Place, m.Column = at.place(), at.column()
	// An Error brings its own stack.
	if (r.Type == "trace" || r.Exception != nil) && !strings.Contains(m.Text(), "\n    at ") {
		for _, frame := range frames[:min(len(frames), maxStackFrames)] {
			m.Stack = append(m.Stack, frame.String())
		}
	}
	return m
}

// thrownParts words an exception alike whether it is live or replayed. A replay's text has the message in it.
func thrownParts(r report) []Part {
	if r.Exception == nil {
		return []Part{plainPart(r.Text)}
	}
	lead := "Uncaught "
	if strings.HasPrefix(r.Text, "Uncaught (in promise)") {
		lead = "Uncaught (in promise) "
	}
	return []Part{plainPart(lead), r.Exception.part()}
}
