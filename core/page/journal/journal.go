// Package journal keeps what a tab has logged and requested, in bounded buffers that outlive its documents and the debugger.
package journal

import "pi-browser/core/wire"

// Journal is safe for concurrent use. The zero value is empty.
type Journal struct {
	Console Console
	Network Network
	Scripts Scripts
}

// Note records a CDP event from the tab, and reports whether it is a console message that had come before.
func (j *Journal) Note(f wire.Frame) (known bool) {
	j.Network.note(f)
	j.Scripts.note(f)
	return j.Console.note(f, j.Scripts.Now())
}

// Resume says that the debugger has attached, and so that something may have been missed.
func (j *Journal) Resume() {
	j.Console.ForgetObjects()
	j.Scripts.beginEra()
	j.Network.note(wire.Frame{Method: resumed})
}

// Reset drops what is kept, and that it was wanted.
func (j *Journal) Reset() {
	j.Console.Wanted.Store(false)
	j.Network.Wanted.Store(false)
	j.Console.Read(true)
	j.Network.take(true)
}
