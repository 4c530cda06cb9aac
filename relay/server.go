// Package relay authenticates clients and browsers, and forwards frames between them by their envelope.
package relay

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

// Router decides where calls go. Its methods are called concurrently.
type Router interface {
	// Route answers a call, usually by forwarding it to a browser.
	Route(ctx context.Context, call *Call) wire.Frame
	// Joined and Left tell of browsers that have announced themselves. Joined is called again when an identity changes.
	Joined(b *Browser, identity wire.Identity)
	Left(b *Browser)
	// Waking tells that some browser is about to connect. Nothing proves that.
	Waking()
}

// Server is the relay's HTTP handler.
type Server struct {
	Pairing link.Pairing
	Router  Router
	// Files returns what does the file work of a call. That is given one request at a time, and ctx ends with the call.
	Files func(ctx context.Context, call wire.Frame) func(request wire.Frame) wire.Frame

	fileWork sync.RWMutex // held for reading by each file request that is under way

	mu       sync.Mutex
	browsers map[*Browser]bool
	present  map[string]int // connected clients by session
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Host defeats DNS rebinding. Pages cannot leave out or forge Origin on a
	// WebSocket, and their other requests say where they come from in Sec-Fetch-Site.
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	fromWeb := !strings.HasPrefix(origin, "chrome-extension://") && (origin != "" || site != "" && site != "none")
	switch {
	case r.Host != s.Pairing.Address() || fromWeb:
		w.WriteHeader(http.StatusForbidden)
	case r.URL.Path == link.PingPath:
		w.WriteHeader(http.StatusNoContent)
	case r.URL.Path == link.WakingPath:
		s.Router.Waking()
		w.WriteHeader(http.StatusNoContent)
	case r.URL.Path == link.Path:
		s.serveLink(w, r)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func (s *Server) serveLink(w http.ResponseWriter, r *http.Request) {
	conn, peer, err := link.Accept(w, r, s.Pairing)
	if err != nil {
		return // the peer has been told why
	}
	defer conn.Close()
	if peer.Role == link.RoleBrowser {
		s.serveBrowser(r.Context(), conn, peer)
	} else {
		s.serveClient(r.Context(), conn)
	}
}

// update changes who is connected, then tells every browser which sessions have a client.
func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.browsers == nil {
		s.browsers, s.present = map[*Browser]bool{}, map[string]int{}
	}
	change()
	maps.DeleteFunc(s.present, func(_ string, clients int) bool { return clients == 0 })
	presence := wire.Frame{Kind: wire.KindPresence, Body: wire.JSON(slices.Sorted(maps.Keys(s.present)))}
	for b := range s.browsers {
		b.conn.Send(presence)
	}
}
