package cdphost

import (
	"sync"
	"sync/atomic"

	"pi-browser/relay/host/devtools"
)

// This many of the queued messages still pass, since the page may leave before the browser can replay them.
const queuedMessages = 800

// muting drops a session's further console messages while a command to turn them off is under way.
// Its answer comes after all that the browser has queued, which the core would take long to work through.
type muting struct{ sessions sync.Map }

// during takes in a command. The function that it returns takes in the answer.
func (m *muting) during(session, method string) (answered func()) {
	if method != "Runtime.disable" {
		return func() {}
	}
	m.sessions.Store(session, new(atomic.Int32))
	return func() { m.sessions.Delete(session) }
}

func (m *muting) drops(e devtools.Event) bool {
	if e.Method != "Runtime.consoleAPICalled" && e.Method != "Runtime.exceptionThrown" && e.Method != "Log.entryAdded" {
		return false
	}
	value, _ := m.sessions.Load(e.Session)
	queued, muted := value.(*atomic.Int32)
	return muted && queued.Add(1) > queuedMessages
}
