package journal

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// A console floods once it has had more messages than this at once, beyond the steady rate. A replay alone is no flood.
const (
	burstMessages     = 3000
	messagesPerSecond = 500
)

// Source is where messages come from: the Runtime or Log domain of one session.
type Source struct{ Child, Domain string }

// SourceOf returns the source of a CDP event, if it is one that makes a message.
func SourceOf(child, method string) (Source, bool) {
	domain, _, _ := strings.Cut(method, ".")
	return Source{child, domain}, method == "Runtime.consoleAPICalled" || method == "Runtime.exceptionThrown" || method == "Log.entryAdded"
}

// flood is a leaky bucket, and what is known of the time for which sources were off. The console's lock guards it.
type flood struct {
	level  float64
	filled time.Time

	paused     map[Source]bool
	replaying  map[Source]bool // on again, and yet to show whether its replay reaches back to the pause
	incomplete bool
}

// Overflows counts messages that have come from a source, kept or not. It reports, once, that the source should be turned off.
func (c *Console) Overflows(source Source, count int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	f, now := &c.flood, time.Now()
	f.level, f.filled = max(0, f.level-now.Sub(f.filled).Seconds()*messagesPerSecond)+float64(count), now
	if f.level <= burstMessages || f.paused[source] {
		return false
	}
	if f.paused == nil {
		f.paused = map[Source]bool{}
	}
	f.paused[source] = true
	return true
}

// Unpause returns the sources that are off, for the caller to turn on. The browser replays nothing of a document that has been left.
func (c *Console) Unpause(sameDocument bool) []Source {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := &c.flood
	if len(f.paused) == 0 {
		return nil
	}
	*f = flood{replaying: f.paused, incomplete: f.incomplete || !sameDocument || len(f.replaying) > 0}
	return slices.Collect(maps.Keys(f.replaying))
}

// noteReplay takes in whether a source's message is one that had come before. If the first after a pause had, none was missed.
func (f *flood) noteReplay(source Source, known bool) {
	if f.replaying[source] {
		delete(f.replaying, source)
		f.incomplete = f.incomplete || !known
	}
}

// Incomplete reports whether messages may have been missed while a source was off. The count that Read gives is then a lower bound.
func (c *Console) Incomplete() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.flood.incomplete || len(c.flood.paused)+len(c.flood.replaying) > 0
}

// CountLost adds messages that the host has dropped.
func (c *Console) CountLost(count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropped += count
}
