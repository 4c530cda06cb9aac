package selftest

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

//go:embed page.html
var pageMarkup string

// sample is what is typed, uploaded and downloaded. It is not all ASCII.
const sample = "Zoë 你好"

// How long a page gets to tell of something that a reply says is done.
const reportBound = 3 * time.Second

// site serves the test's pages on loopback, and hears from them.
type site struct {
	*http.Server
	url     string // no other tab's address begins so
	reports chan string
}

func serve(port int) (*site, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	mux, path := http.NewServeMux(), "/"+strings.ToLower(rand.Text())+"/"
	s := &site{&http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}, "http://" + listener.Addr().String() + path, make(chan string, 100)}
	mux.HandleFunc(path+"{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, pageMarkup) })
	mux.HandleFunc(path+"file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="pi-browser-self-test.txt"`)
		_, _ = io.WriteString(w, sample)
	})
	mux.HandleFunc(path+"saw", func(_ http.ResponseWriter, r *http.Request) {
		report, _ := io.ReadAll(io.LimitReader(r.Body, 1000))
		select {
		case s.reports <- string(report):
		default:
		}
	})
	go func() { _ = s.Serve(listener) }() // until Close
	return s, nil
}

// saw waits until a page makes a report.
func (s *site) saw(ctx context.Context, want string) error {
	ctx, cancel := context.WithTimeout(ctx, reportBound)
	defer cancel()
	for {
		select {
		case report := <-s.reports:
			if report == want {
				return nil
			}
		case <-ctx.Done():
			return fmt.Errorf("the reply told of success, but the page did not report %q", want)
		}
	}
}
