package cdphost

import (
	"sync"

	"pi-browser/relay/devtools"
)

// muting drops a session's console messages while a command to turn them off is under way.
// Its answer comes after all that the browser has queued, which the core would take long to work through.
type muting struct{ sessions sync.Map }

// during takes in a command. The function that it returns takes in the answer.
func (m *muting) during(session, method string) (answered func()) {
	if method != "Runtime.disable" {
		return func() {}
	}
	m.sessions.Store(session, true)
	return func() { m.sessions.Delete(session) }
}

func (m *muting) drops(e devtools.Event) bool {
	if e.Method != "Runtime.consoleAPICalled" && e.Method != "Runtime.exceptionThrown" && e.Method != "Log.entryAdded" {
		return false
	}
	_, muted := m.sessions.Load(e.Session)
	return muted
}
