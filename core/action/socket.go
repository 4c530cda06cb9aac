package action

import (
	"context"
	"slices"
	"time"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

const (
	socketPause       = 150 * time.Millisecond // after which a server has probably said all that it had to
	socketBoundFilled = 800 * time.Millisecond
	socketBoundBare   = 2500 * time.Millisecond
)

// awaitMessage waits for the answer to what the action has sent on a WebSocket. Many messages get none, so a page that looks finished is not waited for.
func (s *settler) awaitMessage(ctx context.Context, received int, moved func() bool) (bool, error) {
	if s.busy == nil || !s.Page.Work().Sockets.Sent {
		return false, nil
	}
	s.action.early = nil
	bound := s.socketDeadline(timerBoundUnchanged)
	if time.Now().After(bound) || s.busy() == NotBusy {
		return false, nil
	}
	return s.Page.Await(ctx, bound, func() bool { return s.Page.Work().Sockets.Received > received || moved() })
}

func (s *settler) socketDeadline(bound time.Duration) time.Time {
	if s.socketSince.IsZero() {
		s.socketSince = time.Now()
	}
	return s.socketSince.Add(bound)
}

// awaitSocketContent waits for what a new page gets through the WebSocket that it has opened. Some apps load as an empty shell.
func (s *settler) awaitSocketContent(ctx context.Context, moved func() bool) (bool, error) {
	sockets := s.Page.Work().Sockets
	if !sockets.Opened {
		return false, nil
	}
	next := sockets.Latest.Add(socketPause)
	if (sockets.Owed || time.Now().Before(next)) && time.Now().Before(s.socketDeadline(socketBoundFilled)) {
		_, err := s.Page.Await(ctx, time.Now().Add(socketPause), moved)
		return true, err
	}
	var doc *dom.Document
	err := s.WhileSameDocument(ctx, func(ctx context.Context) (err error) {
		doc, err = s.Page.Main().Read(ctx, probe.Narrowing{Near: true})
		return err
	})
	if err != nil || !isBare(doc) {
		return false, err
	}
	if time.Now().After(s.socketDeadline(socketBoundBare)) {
		s.Note("The page has opened a WebSocket and shows little so far; browser_wait can wait for more.")
		return false, nil
	}
	_, err = s.Page.Await(ctx, time.Now().Add(socketPause), moved)
	return true, err
}

// isBare reports whether a page has no more than the few words of an app's frame, and nothing to type in or look at.
func isBare(doc *dom.Document) bool {
	const fewLetters = 40
	if doc.Root == nil {
		return true
	}
	return len(doc.Root.SeenText()) < fewLetters && !slices.ContainsFunc(doc.Nodes, func(n *dom.Node) bool {
		return n.Is(dom.Seen) && (IsTextField(n) || n.Is(dom.Editable) || n.Tag == "canvas" || n.Tag == "video" || n.Tag == "iframe")
	})
}
