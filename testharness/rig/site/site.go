// Package site serves fixture pages on loopback.
package site

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// Site is a web server that answers for every host under .test.
type Site struct {
	*http.ServeMux
	Port int

	pages atomic.Int64
}

// New starts a site that stops with the test.
func New(t testing.TB) *Site {
	s := &Site{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(s)
	s.Port = server.Listener.Addr().(*net.TCPAddr).Port
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

// URL returns the address of a path at app.test.
func (s *Site) URL(path string) string { return s.At("app.test", path) }

// At returns the address of a path at another host.
func (s *Site) At(host, path string) string { return fmt.Sprintf("http://%s:%d%s", host, s.Port, path) }

// Serve serves markup as a page at path, and returns its address.
func (s *Site) Serve(path, markup string) string {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { WritePage(w, markup) })
	return s.URL(path)
}

// Page serves markup at a new address, and returns that.
func (s *Site) Page(markup string) string {
	return s.Serve(fmt.Sprintf("/page%d", s.pages.Add(1)), markup)
}

// WritePage answers with markup in standards mode.
func WritePage(w http.ResponseWriter, markup string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,">`+markup)
}
