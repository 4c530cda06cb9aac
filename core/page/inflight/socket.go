package inflight

import "time"

// Sockets sums up the traffic on a page's WebSockets.
type Sockets struct {
	Opened, Sent bool      // by the running action
	Received     int       // how many messages the page has ever had
	Owed         bool      // the server has not been heard from since the page connected or wrote
	Latest       time.Time // of anything that happened on them
}

func (t *Tracker) socketsOfAction() Sockets {
	s := t.sockets
	s.Opened, s.Sent = t.Acting && t.openedIn == t.actions, t.Acting && t.sentIn == t.actions
	return s
}

// SocketOpened records that the page has begun to connect.
func (t *Tracker) SocketOpened() {
	t.sockets.Owed, t.sockets.Latest = true, time.Now()
	if t.Acting {
		t.openedIn = t.actions
	}
}

// SentMessage records a message to a WebSocket.
func (t *Tracker) SentMessage() {
	t.sockets.Owed, t.sockets.Latest = true, time.Now()
	if t.Acting {
		t.sentIn = t.actions
	}
}

// SocketAnswered records that the server has accepted a connection, or that one has ended.
func (t *Tracker) SocketAnswered() { t.sockets.Owed, t.sockets.Latest = false, time.Now() }

// ReceivedMessage records a message from a WebSocket.
func (t *Tracker) ReceivedMessage() {
	t.SocketAnswered()
	t.sockets.Received++
}
